package linkfile

import (
	"strings"
	"testing"
)

func TestFeeds(t *testing.T) {
	checkAll(t, []example{
		{name: "RSS", source: "RSS", text: `<rss xmlns:m="m"><channel><link>https://a.com/</link><image><link>https://a.com/</link></image>
<item><m:title>M</m:title><title>A&nbsp;&amp; B</title><link> https://a.com/1?a=1&b=2 </link><pubDate>Mon</pubDate><category>x</category><category>y</category></item>
<item><guid>https://a.com/2</guid><description><p>One<br>two</p></description></item>
<item><guid isPermaLink="false">https://a.com/?p=3</guid></item></channel></rss>`,
			want: `2 https://a.com/1?a=1&b=2 title="A\u00a0& B" published="Mon" tags="x,y"` + "\n" + `3 https://a.com/2 guid="https://a.com/2"` + "\n4 ! no link"},
		{name: "RSS 1.0", text: `<r:RDF xmlns:r="r" xmlns="rss"><channel/><item r:about="https://a.com/1"><link>https://a.com/2</link></item></r:RDF>`, want: "1 https://a.com/2"},
		{name: "Atom", source: "Atom", text: `<feed xmlns="atom" xml:base="https://a.com/blog/"><link href="/"/><entry><link rel="edit" href="e"/><link href="1"/>
<source><link href="https://b.com/"/></source><title type="xhtml"><div>A <b>B</b></div></title></entry></feed>`, want: `1 https://a.com/blog/1 title="A B"`},
		{name: "a podcast's files", opts: Options{Column: "enclosure"}, text: `<rss><channel><item><enclosure url="https://a.com/1.mp3"/></item></channel></rss>`,
			want: "1 https://a.com/1.mp3"},
		{name: "a declared encoding", text: "<?xml version='1.0' encoding='ISO-8859-1'?><rss><item><link>https://a.com/\xe9</link></item></rss>", want: "1 https://a.com/é"},
		{name: "an episode with no page", text: `<rss><item><enclosure url="a.com/1.mp3"/></item></rss>`, want: `1 a.com/1.mp3 enclosure="a.com/1.mp3"`},
		{name: "a stray end tag", text: "<rss><item><description>x</p></description><link>a.com/1</link></item></rss>", want: "1 a.com/1"},
		{name: "control characters", text: "<rss><item><title>\b</title><link>a.com/1</link></item><item><link>a.com/\b</link></item></rss>",
			want: "1 a.com/1 title=\"\ufffd\"\n1 ! a character is damaged, so it could be taken for another URL"},
		{name: "cut short", text: "<rss><item><link>https://a.com/1", want: "error: unexpected EOF"},
		{name: "an item left open", text: "<rss><item><link>https://a.com/1</link><item></item></rss>", want: "error: <item> is not closed"},
		{name: "no items", text: "<rss><channel/></rss>", want: "error: no links found, reading it as RSS"},
	})
}

func TestOtherXML(t *testing.T) {
	checkAll(t, []example{
		{name: "a sitemap", text: `<urlset xmlns:i="i"><url><loc>https://a.com/1</loc><i:image><i:loc>https://i.com/1</i:loc></i:image><lastmod>2024</lastmod></url></urlset>`,
			want: `1 https://a.com/1 lastmod="2024"`},
		{name: "an index", text: `<sitemapindex><sitemap><loc>https://a.com/1.xml</loc></sitemap></sitemapindex>`, want: "1 https://a.com/1.xml", source: "an index of sitemaps"},
		{name: "OPML", text: `<opml><body><outline text="F"><outline text="A" xmlurl="https://a.com/f" htmlUrl="https://a.com/"/></outline><outline url="https://b.com/"/></body></opml>`,
			want: `1 https://a.com/f title="A" htmlUrl="https://a.com/" folder="F"` + "\n1 https://b.com/"},
		{name: "XBEL", text: `<xbel><folder><title>F</title><bookmark href="a.com/1"><title>A</title></bookmark></folder></xbel>`, want: `1 a.com/1 title="A"`},
		{name: "Pinboard", text: `<posts><post href="a.com/1" description="A" tag="x"/></posts>`, want: `1 a.com/1 description="A" tag="x"`},
		{name: "too many attributes", text: "<rss>\n<item " + strings.Repeat(`a="" `, maxBreaks) + ">", want: "error: line 2: a tag has more than"},
		{name: "too many in an entry", text: "<rss><item>" + strings.Repeat("<x "+strings.Repeat("a ", 1000)+"/>", 1000), want: "error: longer than 16 MiB"},
		{name: "a long post", text: "<rss><item><link>a.com/1</link><x> <![CDATA[" + strings.Repeat("b ", 2*maxBreaks) + "]]></x></item></rss>", want: "1 a.com/1"},
		{name: "unknown", text: `<?xml version="1.0"?><svg><a href="https://a.com/"/></svg>`, want: "error: XML with the root <svg>"},
		{name: "too deep", text: "<rss>" + strings.Repeat("<a>", 300), want: "error: nested more than 256 deep"},
		{name: "too long", text: "<rss>" + strings.Repeat("x", maxValue+1<<20), want: "error: longer than 16 MiB"},
	})
}

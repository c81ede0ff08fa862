package linkfile

import (
	"strings"
	"testing"
)

// fuzz checks that no text makes a reader panic, or give more than the text could hold, or succeed with entries and no link.
func fuzz(f *testing.F, format string, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed, "")
	}
	f.Add(seeds[0], "url")
	f.Fuzz(func(t *testing.T, text, column string) {
		isPacked := strings.HasPrefix(text, "PK") || strings.HasPrefix(text, gzipMagic)
		opts, entries, links := Options{Format: format, Column: column, Paths: format == "log"}, 0, 0
		_, err := Read(strings.NewReader(text), "", opts, func(r Record) error {
			if entries++; r.Fault == "" && (hasKey(r.URL) || opts.isPath(r.URL)) {
				links++
			}
			if r.Line < 1 || !isPacked && (r.Line > len(text) || entries > len(text)) {
				t.Errorf("entry %d at line %d of %d bytes", entries, r.Line, len(text))
			}
			return nil
		})
		if err == nil && entries > 0 && links == 0 {
			t.Error("no link, and no error")
		}
	})
}

func FuzzList(f *testing.F) {
	fuzz(f, "", "https://a.com/1 | A\nb.com/2 words\r\n\"c.com\"", "URL\rhttps://a.com/a b.pdf", "<rss>", "- http://a.b", "{}")
}

func FuzzCSV(f *testing.F) {
	fuzz(f, "", "url,title\nhttps://a.com/1,\"a\nb\"\n", "x\ty\n1\thttps://a.com\n", "https://a.com/1,2\n,\n", "T;\n;\na;b\n1;a.com/@1.5;2.5")
}

func FuzzJSON(f *testing.F) {
	fuzz(f, "json", `{"a":[{"url":"https://a.com"},1,null]}`, `{"7":{"t":[],"c":{"uri":"https://a.com"}},"b":{"x":"b.com/1"}}`,
		`{"f":{"x":{"url":"a.com/1"},"y":{"url":"a.com/2","children":[["a.com/3"]]}}} {"url":"a.com"}`)
}

func FuzzJSONLines(f *testing.F) { fuzz(f, "jsonl", "{\"u\":\"a.com/1\"}\n[]\n{\n\"a.com\"") }

func FuzzHTML(f *testing.F) {
	fuzz(f, "html", `<dl><dt><h3>F</h3><dl><dt><a href="https://a.com?a&b" tags=x>x<!-- y --></a><dd>y</dl>`)
}

func FuzzXML(f *testing.F) {
	fuzz(f, "xml", `<rss><item><link>https://a.com</link><guid>x</guid></item></rss>`, `<feed xml:base="https://a.com/"><entry><link href="a"/></entry></feed>`,
		`<opml><body><outline text="a"><outline xmlUrl="a.com"/></outline></body></opml>`, `<urlset><url><loc><![CDATA[a.com]]></loc></url></urlset>`)
}

func FuzzMarkdown(f *testing.F) {
	fuzz(f, "markdown", "# H\n- [a](https://a.com) www.b.com [c][d]\n\n[d]: c.com\n```\nx\n```\n<p><a href=a.com>\n\n|a|\n|-|\n|<a href=a.com>[^1]|\n\n[^1]: http://a.com")
}

func FuzzAccessLog(f *testing.F) {
	fuzz(f, "log", `::1 - - [02/Jan/2024:03:04:05 +0000] "GET /a HTTP/1.1" 200 5`)
}

func FuzzZIP(f *testing.F) { fuzz(f, "", zipped(f, "a.csv", "url\na.com/1", "b.json", `["a.com/2"]`)) }

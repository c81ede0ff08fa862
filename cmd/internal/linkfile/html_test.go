package linkfile

import (
	"strings"
	"testing"
)

func TestBookmarks(t *testing.T) {
	checkAll(t, []example{
		{name: "folders and notes", text: `<!DOCTYPE NETSCAPE-Bookmark-file-1>
<DL><p><DT><H3>A</H3><DL><p><DT><H3>B</H3><DL><p>
<DT><A HREF="https://a.com/1" ICON="data:," TAGS="x">One &amp; two</A>
<DD>A note
</DL><p></DL><p>
<DT><A HREF="https://a.com/2">Two</A></DL>`,
			want: `3 https://a.com/1 title="One & two" tags="x" folder="A/B" description="A note"` + "\n" + `6 https://a.com/2 title="Two"`},
		{name: "older Pocket", text: `<html><h1>Unread</h1><ul><li><a href='https://a.com/1' time_added=7>One</a></li></ul>`,
			want: `1 https://a.com/1 title="One" time_added="7"`},
		{name: "a bare ampersand", text: `<a href="https://a.com/?a&copy_id=1&amp;reg">x</a>`, want: `1 https://a.com/?a&copy_id=1&reg title="x"`},
		{name: "a tag in a title", text: `<a href="https://a.com/1">On <title></a><a href="https://a.com/2"></a>`,
			want: "1 https://a.com/1 title=\"On\"\n1 https://a.com/2 title=\"\""},
		{name: "cut short", text: `<dl><a href="a.com"></a><a href="https://a.co`, want: "1 a.com title=\"\"\n1 ! the file ends inside a tag"},
		{name: "a quote left open", text: `<DL><DT><A HREF="https://a.com/1>A</A>` + "\n" + `<DT><A HREF="https://a.com/2">B</A>`, want: "error: runs on over other bookmarks"},
		{name: "a bookmark in a comment", text: `<DL><!-- <DT><A HREF="https://a.com/1">A</A> --><DT><A HREF="https://a.com/2">B</A>`, want: `1 https://a.com/2 title="B"`},
		{name: "a page with no link", text: "<html><p>Nothing", want: "error: no links found, reading it as HTML"},
		{name: "folders too deep", text: strings.Repeat("<DL>", 300), want: "error: folders are nested more than 256 deep"},
		{name: "a large icon", text: `<a href="a.com" icon="` + strings.Repeat("x", 8<<20) + `">`, want: `1 a.com title=""`},
		{name: "too many attributes", text: "<html><a " + strings.Repeat("b ", 2*maxBreaks) + ">", want: "error: line 1: a tag has more than"},
		{name: "a long folder", text: "<DL><H3>" + strings.Repeat("x", 2000) + "</H3><DL>", want: "error: longer than 1024 bytes"},
	})
}

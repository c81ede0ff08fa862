package linkfile

import "testing"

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
		{name: "cut short", text: `<dl><a href="https://a.co`, want: "1 ! the file ends inside a tag"},
	})
}

package linkfile

import (
	"fmt"
	"strings"
	"testing"
)

func TestMarkdown(t *testing.T) {
	var long, want strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&long, "- https://a.com/%d\n", i)
		fmt.Fprintf(&want, "%d https://a.com/%d title=\"\"\n", i+2, i)
	}
	checkAll(t, []example{
		{name: "links", file: "a.md", text: "# Later\n[*A* &amp; B](https://a.com/x\\_(1)) [up](#later) [![b](https://i.com/b.svg)](https://a.com/2)\n\n" +
			"See https://a.com/日本, <https://a.com/4> and `https://a.com/code`.",
			want: `2 https://a.com/x_(1) title="A & B" folder="Later"` + "\n" + `2 https://a.com/2 title="b" folder="Later"` + "\n" +
				`4 https://a.com/日本 title="" folder="Later"` + "\n" + `4 https://a.com/4 title="" folder="Later"`},
		{name: "bare URLs", file: "a.md", text: "at:https://a.com/x_y_z_ [https://a.com/2] (https://a.com/3_(b)). _https://a.com/4_ www.a.com/5?u=https://b.com",
			want: `1 https://a.com/x_y_z_ title=""` + "\n" + `1 https://a.com/2 title=""` + "\n" + `1 https://a.com/3_(b) title=""` + "\n" +
				`1 https://a.com/4 title=""` + "\n" + `1 www.a.com/5?u=https://b.com title=""`},
		{name: "references", file: "a.md", text: "[A][1]\n\n[1]: https://a.com/1\n", want: `1 https://a.com/1 title="A"`},
		{name: "a table", file: "a.md", text: "|a|b|\n|-|-|\n| https://a.com/1|x|\n", want: `3 https://a.com/1 title=""`},
		{name: "HTML", file: "a.md", text: "<p>\n<a href=\"https://a.com/1\">A</a></p>\n", want: `2 https://a.com/1 title="A"`},
		{name: "by content", text: "- [A](https://a.com/1)\n", want: `1 https://a.com/1 title="A"`, source: "Markdown"},
		{name: "by content, below HTML", text: "<p><a href=\"#top\"></a></p>\n\n[A](https://a.com/1) [B](https://a.com/2)", want: "3 https://a.com/1 title=\"A\"\n3 https://a.com/2 title=\"B\""},
		{name: "in parts", file: "a.md", text: "[A][far]\n" + long.String() + "\n[far]: https://b.com/\n", want: want.String() + `5003 https://b.com/ title="far"`},
		{name: "a long nested list", file: "a.md", text: "- All\n" + strings.ReplaceAll(long.String(), "- ", "    - ** ** ** "), want: want.String()},
		{name: "long code", file: "a.md", text: "```\n" + strings.Repeat(long.String(), 4) + "```\nhttps://b.com/", want: `20003 https://b.com/ title=""`},
		{name: "too deep", file: "a.md", text: strings.Repeat("- ", 300) + "a", want: "error: nested more than 256 deep"},
		{name: "too many marks", file: "a.md", text: strings.Repeat("[a](", 100_000), want: "error: marks of Markdown"},
	})
}

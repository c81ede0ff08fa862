package linkfile

import (
	"strings"
	"testing"
)

func TestSeparatorsAndLineEnds(t *testing.T) {
	const text = "Title~URL$\"A~\nB\"~https://a.com/1$C~\"https://a.com/2~3\"$"
	for _, separator := range []string{",", ";", "\t", "|"} {
		for _, end := range []string{"\n", "\r\n", "\r"} {
			r := strings.NewReplacer("~", separator, "$", end)
			second := "4"
			if end == "\r" {
				second = "3"
			}
			title := strings.ReplaceAll(separator, "\t", `\t`)
			example{text: r.Replace(text), want: `2 https://a.com/1 Title="A` + title + `\nB"` + "\n" +
				second + " https://a.com/2" + separator + `3 Title="C"`}.check(t)
		}
	}
}

func TestTableLayouts(t *testing.T) {
	const twoLinks = "from,to\nhttps://a.com/1,https://b.com/1\n"
	checkAll(t, []example{
		{name: "title and empty rows", text: "sep=;\nMy links;\n;\nname;Link\n\nA;https://a.com/1\n;\n", want: `6 https://a.com/1 name="A"`},
		{name: "a link in the title", text: "From https://a.com/export\nurl,n\nhttps://a.com/1,2\n",
			want: "1 ! above the header\n3 https://a.com/1 n=\"2\""},
		{name: "header only", text: "title,url\n"},
		{name: "the header decides", text: "title,url\nhttps://t.com/,https://a.com/1\n", want: `2 https://a.com/1 title="https://t.com/"`},
		{name: "the content decides", text: "Page,Hits\nhttps://a.com/1,7\n", want: `2 https://a.com/1 Hits="7"`},
		{name: "a street is no link", text: "address,home\n1 Main St,https://a.com/\n", want: `2 https://a.com/ address="1 Main St"`},
		{name: "two columns of links", text: twoLinks, want: "error: both hold links [Column]"},
		{name: "a title or picture is no rival", text: "Title,Page,Cover URL\nt.com,a.com/1,i.com/1\n", want: `2 a.com/1 Title="t.com" Cover URL="i.com/1"`},
		{name: "column by name", opts: Options{Column: "TO"}, text: twoLinks, want: `2 https://b.com/1 from="https://a.com/1"`},
		{name: "column by number", opts: Options{Column: "1"}, text: twoLinks, want: `2 https://a.com/1 to="https://b.com/1"`},
		{name: "no such column", opts: Options{Column: "via"}, text: twoLinks, want: `error: no column "via" among ["from" "to"]`},
		{name: "no header", text: "1,example.com\n2,example.org\n", want: "1 example.com column_1=\"1\"\n2 example.org column_1=\"2\""},
		{name: "no header, link first", file: "a.csv", text: "https://a.com/,One day\nb.com,2\n",
			want: "1 https://a.com/ column_2=\"One day\"\n2 b.com column_2=\"2\""},
		{name: "coordinates in a short row", text: "url,a,b\nhttps://a.com/@1.5,2.5,Paris\n", want: "error: may be part of the URL"},
		{name: "a comma and an underscore", text: "url,a,b\nhttps://a.com/Paris,_Texas,x\n", want: "error: may be part of the URL"},
		{name: "a decimal after a link", text: "url,score\nhttps://a.com/v1.5,0.75\n", want: `2 https://a.com/v1.5 score="0.75"`},
		{name: "too wide", text: "url" + strings.Repeat(",a", MaxColumns) + "\na.com/1", want: "error: line 1: more than 1000 columns"},
		{name: "commas that may be the URL's", file: "a.csv", text: "https://a.com/0,1\nhttps://a.com/0,2\n", want: "error: [Format]"},
		{name: "a comma in each of many sites' lines", text: strings.Repeat("https://a.com/x,1\nhttps://b.com/x,2\n", 5), want: "error: [Format]"},
		{name: "a comma in each query", text: "hello,world\nhttps://a.com/?ids=1,2\nhttps://a.com/?ids=1,3\n", want: "error: [Format]"},
		{name: "no header, two sites", file: "a.csv", text: "https://a.com/1,news\nhttps://b.com/2,tech\n",
			want: "1 https://a.com/1 column_2=\"news\"\n2 https://b.com/2 column_2=\"tech\""},
		{name: "two sites, and cut links alike", file: "a.csv", text: "https://a.com/t/x,y\nhttps://a.com/t/x,z\nhttps://b.com/t/x,z\n", want: "error: [Format]"},
		{name: "two sites, and the ends of URLs", file: "a.csv", text: "https://a.com/0,1.html\nhttps://b.com/0,2.html\n", want: "error: [Format]"},
		{name: "one row with more cells", file: "a.csv", text: "https://a.com/1\nhttps://a.com/2,read,\"x,y\",\nhttps://a.com/3\n",
			want: "1 https://a.com/1\n2 https://a.com/2 column_2=\"read\" column_3=\"x,y\"\n3 https://a.com/3"},
		{name: "format settles it", opts: Options{Format: "csv"}, text: "https://a.com/0,1\n", want: `1 https://a.com/0 column_2="1"`},
	})
}

func TestBrokenRowsSpoilNoOthers(t *testing.T) {
	checkAll(t, []example{
		{name: "a quote left open", text: "title,url\n\"Open,https://a.com/1\nB,https://a.com/2\n",
			want: `2 https://a.com/1 title="\"Open"` + "\n" + `3 https://a.com/2 title="B"`},
		{name: "inches", text: "title\turl\n12\" LP\thttps://a.com/1\n7\" EP\thttps://a.com/2\n",
			want: `2 https://a.com/1 title="12\" LP"` + "\n" + `3 https://a.com/2 title="7\" EP"`},
		{name: "two stray quotes", text: "url,title\nhttps://a.com/1,\"Open\nhttps://a.com/2,B\nhttps://a.com/3,Shut\"\n", want: "error: line 2 opens a quote"},
		{name: "short and long rows", text: "url,title\nhttps://a.com/1\nhttps://a.com/2,3,B\n",
			want: "2 https://a.com/1\n" + `3 ! 3 cells where other rows have 2, so a "," needs quotes`},
		{name: "two links in a cell", text: "url,n\n\"https://a.com/1\nhttps://a.com/2\",x\na.com/3,y", opts: Options{Format: "csv"},
			want: "2 ! the URL's cell holds several lines\n4 a.com/3 n=\"y\""},
		{name: "a title of two lines", text: "title,url\n\"A\nB\",https://a.com/1\n", want: `2 https://a.com/1 title="A\nB"`},
	})
}

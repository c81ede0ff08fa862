package linkfile

import (
	"go/build"
	"slices"
	"strings"
	"testing"
)

func TestJSON(t *testing.T) {
	unclosed := "cut short"
	if slices.Contains(build.Default.ReleaseTags, "go1.27") { // its encoding/json calls this a syntax error
		unclosed = "not valid JSON from line 1: unexpected end"
	}
	checkAll(t, []example{
		{name: "empty list", text: "[]"},
		{name: "strings", text: "[\n\"junk\",\n\"https:\\/\\/a.com/1\",\n7]", want: "2 junk\n3 https://a.com/1\n4 7"},
		{name: "values keep their types", text: `[{"URL":"https://a.com/1","i":1,"f":1.5,"b":true,"z":null,"big":12345678901234567890,"tags":[ "x" ]}]`,
			want: `1 https://a.com/1 i=1 f=1.5 b=true big="12345678901234567890" tags="[\"x\"]"`},
		{name: "an object on each line", text: "[\n{\"url\":\"https://a.com/1\"},\n{\"n\":1}\n]", want: "2 https://a.com/1\n3 ! no link in a \"url\" field"},
		{name: "one entry", text: `{"url":"https://a.com/1","by":{"url":"https://b.com"}}`, want: `1 https://a.com/1 by="{\"url\":\"https://b.com\"}"`},
		{name: "wrapped", text: `{"tags":["x"],"data":{"items":[{"href":"https://a.com/1"}]}}`, want: "1 https://a.com/1"},
		{name: "a tree of folders", text: `{"children":[{"title":"F","children":[{"uri":"https://a.com/1"}]}]}`, want: "1 https://a.com/1"},
		{name: "entries by id", text: `{"7":{"url":"https://a.com/1","n":1}}`, want: "1 https://a.com/1 n=1"},
		{name: "entries by id keep what is nested", text: `{"7":{"url":"a.com/1","t":[1],"by":{"url":"b.com"}},"x":{"url":"a.com/2"}}`,
			want: `1 a.com/1 t="[1]" by="{\"url\":\"b.com\"}"` + "\n1 a.com/2"},
		{name: "entries by id with two links", text: `{"list":{"7":{"given":"a.com/1","final":"a.com/2","by":{"9":{"url":"b.com"}}}}}`, want: "error: --column"},
		{name: "entries by id in a large wrapper", text: `{"list":{"pad":"` + strings.Repeat("x", 2*maxMember) + `",` + "\n" + `"7":{"page":"a.com/1","t":[1]}}}`,
			want: `2 a.com/1 t="[1]"`},
		{name: "paging is no entry", text: `{"paging":{"next":"a.com/p2"},"data":{"items":[{"page":"a.com/1"}]}}`, want: "1 a.com/1"},
		{name: "a link one level down", text: `[{"title":"A","cover":"i.com/1","content":{"url":"https://a.com/1"},"tags":[{"n":1}]}]`,
			want: `1 https://a.com/1 title="A" cover="i.com/1" tags="[{\"n\":1}]"`},
		{name: "a wrapper's link hides no list", text: `{"url":"a.com","r":{"url":"b.com","d":{"links":["https://a.com/1"]}}}`, want: "1 https://a.com/1\n1 b.com\n1 a.com"},
		{name: "one entry with a list", text: `{"url":"a.com/1","tags":[{"n":1}]}`, want: `1 a.com/1 tags="[{\"n\":1}]"`},
		{name: "a folder with a blank link", text: `[{"url":"","tabs":[{"url":"https://a.com/1"}]},{"children":[]}]`, want: "1 https://a.com/1"},
		{name: "each list has its own field", text: `{"a":[{"page":"a.com/1"}],"b":[{"site":"a.com/2"}]}`, want: "1 a.com/1\n1 a.com/2"},
		{name: "a guess after junk", text: `[{"title":"t.com"},{"page":"a.com/1","thumbnail":"i.com/1"}]`,
			want: "1 ! no link in a \"url\" field\n" + `1 a.com/1 thumbnail="i.com/1"`},
		{name: "a link without a host", text: `[{"uri":"place:sort=8"}]`, want: "1 place:sort=8"},
		{name: "as jq prints", text: "{\n \"url\": \"https://a.com/1\",\n \"t\": [1]\n}\n{\n \"url\": \"https://a.com/2\"\n}\n",
			want: "1 https://a.com/1 t=\"[1]\"\n5 https://a.com/2"},
		{name: "the only link", text: `[{"page":"https://a.com/1"},{"page":"junk"}]`, want: "1 https://a.com/1\n1 junk"},
		{name: "a null link", text: `[{"cover":"https://b.com/1","url":null},{"cover":"https://b.com/2","url":"https://a.com/2"}]`,
			want: "1 ! no link in a \"url\" field\n1 https://a.com/2 cover=\"https://b.com/2\""},
		{name: "a usual name beats a guess", text: `[{"name":"b.com"},{"name":"B","url":"https://a.com/2"}]`, want: "1 b.com\n1 https://a.com/2 name=\"B\""},
		{name: "two links", text: `[{"a":"https://a.com/1","b":"https://b.com/1"}]`, want: "error: choose one with --column"},
		{name: "chosen", opts: Options{Column: "b"}, text: `[{"url":"https://a.com/1","b":"https://b.com/1"}]`, want: `1 https://b.com/1 url="https://a.com/1"`},
		{name: "no links", text: `{"error":"denied"}`, want: "error: no links found"},
		{name: "cut short", text: "[\"https://a.com/1\",\n\"https://a.c", want: "1 https://a.com/1\nerror: cut short"},
		{name: "unclosed", text: `["https://a.com/1"`, want: "1 https://a.com/1\nerror: " + unclosed},
		{name: "broken", text: "[\"https://a.com/1\",\n]", want: "1 https://a.com/1\nerror: not valid JSON"},
		{name: "too deep", text: strings.Repeat("[", 500) + strings.Repeat("]", 500), want: "error: nested more than 100 deep"},
	})
}

func TestJSONLines(t *testing.T) {
	const one, two = `{"url":"https://a.com/1"}`, `{"url":"https://a.com/2"}`
	checkAll(t, []example{
		{name: "a broken line", text: one + "\n{\"url\":\n\n" + two, want: "1 https://a.com/1\n2 ! not valid JSON\n4 https://a.com/2"},
		{name: "a broken first line", file: "a.json", text: "{\"url\n" + two, want: "1 ! not valid JSON\n2 https://a.com/2"},
		{name: "strings", file: "a.jsonl.gz", text: `"https://a.com/1"`, want: "1 https://a.com/1"},
		{name: "a list under that name", file: "a.jsonl", text: "[\n" + one + ",\n" + two + "\n]", want: "2 https://a.com/1\n3 https://a.com/2"},
	})
}

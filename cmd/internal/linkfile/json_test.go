package linkfile

import (
	"fmt"
	"strings"
	"testing"
)

const severalPlaces = "error: links at more than one place [Column]"

func TestJSONEntries(t *testing.T) {
	checkAll(t, []example{
		{name: "empty list", text: "[]"},
		{name: "strings", text: "[\n\"junk\",\n\"https:\\/\\/a.com/1\",\n7]", want: "2 junk\n3 https://a.com/1\n4 7"},
		{name: "hosts", text: `["a.com"]`, want: "1 a.com"},
		{name: "values keep their types", text: `[{"URL":"https://a.com/1","i":1,"f":1.5,"b":true,"z":null,"big":12345678901234567890,"tags":[ "x" ]}]`,
			want: `1 https://a.com/1 i=1 f=1.5 b=true big="12345678901234567890" tags="[\"x\"]"`, source: "JSON .[].URL"},
		{name: "an object on each line", text: "[\n{\"url\":\"https://a.com/1\"},\n{\"n\":1}\n]", want: "2 https://a.com/1\n3 ! an entry with no link"},
		{name: "one entry", text: `{"url":"https://a.com/1","by":{"url":"https://b.com"}}`, want: `1 https://a.com/1 by="{\"url\":\"https://b.com\"}"`},
		{name: "as jq prints", text: "{\n \"url\": \"https://a.com/1\",\n \"t\": [1]\n}\n{\n \"url\": \"https://a.com/2\"\n}\n",
			want: "1 https://a.com/1 t=\"[1]\"\n5 https://a.com/2"},
		{name: "a link one level down", text: `[{"title":"A","cover":"i.com/1","content":{"type":"link","url":"https://a.com/1"},"tags":[{"n":1}]}]`,
			want: `1 https://a.com/1 title="A" cover="i.com/1" type="link" tags="[{\"n\":1}]"`},
		{name: "a link without a host", text: `[{"uri":"place:sort=8"}]`, want: "1 place:sort=8"},
		{name: "a null link", text: `[{"website":"https://b.com/1","url":null},{"url":"https://a.com/2"},{"link":"https://a.com/3"}]`,
			want: "1 ! an entry with no link\n1 https://a.com/2\n1 https://a.com/3"},
		{name: "half a surrogate pair", text: `[{"url":"https://a.com/\ud800"},{"url":"https://a.com/1","t":"\ud800"}]`,
			want: "1 ! a character is damaged, so it could be taken for another URL\n1 https://a.com/1 t=\"\ufffd\""},
		{name: "paths", opts: Options{Paths: true}, text: `[{"url":"/a","referrer":"https://b.com/"}]`, want: `1 /a referrer="https://b.com/"`},
	})
}

func TestJSONRule(t *testing.T) {
	const nested = `[{"url":"a.com/1","items":[{"url":"a.com/2"}]}]`
	var many []string
	for i := range 2 * MaxColumns {
		many = append(many, fmt.Sprintf(`"k%d":{"url":"a.com/1"}`, i))
	}
	checkAll(t, []example{
		{name: "wrapped", text: `{"tags":["x"],"data":{"items":[{"href":"https://a.com/1"}]}}`, want: "1 https://a.com/1"},
		{name: "a wrapper's links", text: `{"url":"a.com/","paging":{"next":"a.com/p2"},"data":{"items":[{"url":"a.com/1"}]}}`,
			want: "1 a.com/1", source: ".data.items[].url 1 at .url, 1 at .paging.next"},
		{name: "a wrapper with two links", text: `{"next":"a.com/p2","previous":"a.com/p0","results":[{"page":"a.com/1"}]}`, want: "1 a.com/1"},
		{name: "a wrapper's site", text: `{"meta":{"website":"a.com/"},"links":[{"url":"a.com/1","runs":[{"cmd":["a.com/1"]}]}]}`, want: `1 a.com/1 runs="[{\"cmd\":[\"a.com/1\"]}]"`},
		{name: "grouped by tag", text: `{"tags":[{"links":[{"url":"a.com/1"}]}],"rest":[{"url":"a.com/2"}]}`, want: "1 a.com/1\n1 a.com/2"},
		{name: "a list of pictures is named", text: `{"images":[{"url":"a.com/1"}],"rest":[{"url":"a.com/2"}]}`, want: "1 a.com/2", source: "1 at .images[].url"},
		{name: "nothing but notes", text: `{"annotations":[{"uri":"a.com/1","target":[{"source":"https://a.com/2"}]}]}`, want: `1 a.com/1 target="[{\"source\":\"https://a.com/2\"}]"`},
		{name: "a wrapper or an entry", text: `{"url":"a.com/1","cmd":["https://a.com/2"]}`, want: severalPlaces},
		{name: "a tree", text: `{"b":[{"name":"b.com","children":[{"uri":"a.com/1"},{"children":[]}]},{"uri":"a.com/2"}]}`, want: "1 a.com/1\n1 a.com/2"},
		{name: "a folder with a blank link", text: `[{"url":"","tabs":[{"url":"https://a.com/1"}]}]`, want: "1 https://a.com/1"},
		{name: "lists with one field", text: `{"a":[{"page":"a.com/1"}],"b":[{"page":"a.com/2"}]}`, want: "1 a.com/1\n1 a.com/2"},
		{name: "lists with two", text: `{"a":[{"page":"a.com/1"}],"b":[{"site":"a.com/2"}]}`, want: severalPlaces + " .a[].page\t1\ta.com/1; .b[].site\t1\ta.com/2"},
		{name: "lists of strings", text: `{"work":["a.com/1"],"home":["a.com/2"]}`, want: "1 a.com/1\n1 a.com/2"},
		{name: "by number", text: `[{"windows":{"1":{"5":{"url":"a.com/1"}},"2":{"5":{"url":"a.com/2"}}}}]`, want: "1 a.com/1\n1 a.com/2", source: ".[].windows[][].url"},
		{name: "by id", text: `{"7":{"url":"a.com/1","t":[1]},"x":{"url":"a.com/2"},"y":{"n":1}}`, want: "1 a.com/1 t=\"[1]\"\n1 a.com/2\n1 ! an entry with no link"},
		{name: "by id in folders", text: `{"f":{"x":{"url":"a.com/1"},"y":{"url":"a.com/2"}},"g":{"z":{"url":"a.com/3"}}}`, want: "1 a.com/1\n1 a.com/2\n1 a.com/3"},
		{name: "by many ids", text: "{" + strings.Join(many, ",") + "}", want: strings.Repeat("1 a.com/1\n", len(many))},
		{name: "by many ids, after a count", text: `{"n":1,` + strings.Join(many, ",") + "}", want: "1 1\n" + strings.Repeat("1 a.com/1\n", len(many))},
		{name: "a folder of other fields is counted", text: `[{"url":"a.com/1"},{"children":[{"page":"https://a.com/2"}]}]`, want: "1 a.com/1\n1 ! an entry with no link"},
		{name: "a list inside pictures", text: `[{"thumbnails":{"sizes":[{"url":"i.com/1"}]}}]`, want: "error: of pictures, people or the like"},
		{name: "by name", text: `{"One":"a.com/1","Two":"a.com/2"}`, want: "1 a.com/1\n1 a.com/2"},
		{name: "by name, at two levels", text: `{"One":"a.com/1","Folder":{"Two":"a.com/2","Three":"a.com/3"}}`, want: severalPlaces},
		{name: "two objects are no ids", text: `[{"post":{"url":"a.com/1"},"feed":{"url":"a.com/2"}}]`, want: severalPlaces},
		{name: "an entry's outgoing links", text: `[{"url":"a.com/1","out":["a.com/2"]}]`, want: `1 a.com/1 out="[\"a.com/2\"]"`},
		{name: "an entry's pictures", text: `[{"link":"a.com/1","media":[{"link":"i.com/2"}]}]`, want: `1 a.com/1 media="[{\"link\":\"i.com/2\"}]"`},
		{name: "entries in an entry", text: nested, want: severalPlaces},
		{name: "all by name", opts: Options{Column: "URL"}, text: nested, want: "1 a.com/2\n1 a.com/1"},
		{name: "one by path", opts: Options{Column: ".[].items[].url"}, text: nested, want: "1 a.com/2"},
		{name: "the only link", text: `[{"page":"https://a.com/1","thumbnail":"i.com/1"},{"page":"junk"}]`, want: "1 https://a.com/1 thumbnail=\"i.com/1\"\n1 junk"},
		{name: "a host is a mere name", text: `[{"name":"b.com","page":"https://a.com/2"}]`, want: "1 https://a.com/2 name=\"b.com\""},
		{name: "two links", text: `[{"a":"https://a.com/1","b":"https://b.com/1"}]`, want: severalPlaces},
		{name: "chosen", opts: Options{Column: "b"}, text: `[{"url":"https://a.com/1","b":"https://b.com/1"}]`, want: `1 https://b.com/1 url="https://a.com/1"`},
		{name: "chosen wrongly", opts: Options{Column: "c"}, text: `[{"url":"a.com/1"}]`, want: "error: no links found at c [Column] .[].url"},
		{name: "no links", text: `{"error":"denied"}`, want: "error: no links found"},
	})
}

func TestJSONExports(t *testing.T) {
	const video = `{"formats":[{"url":"v.com/1","fragments":[{"url":"v.com/2"}]}],"requested_downloads":[{"url":"v.com/1"}],` +
		`"automatic_captions":{"en":[{"url":"v.com/3"}]},"url":"v.com/1","webpage_url":"a.com/1"}`
	for name, text := range map[string]string{
		"a video of yt-dlp": video,
		"its playlist":      `{"entries":[` + video + `],"webpage_url":"a.com/list"}`,
		"Pocket":            `{"list":{"7":{"given_url":"a.com/1","resolved_url":"https://b.com/1"}}}`,
		"Google Reader":     `{"items":[{"canonical":[{"href":"a.com/1"}],"alternate":[{"href":"a.com/1"}],"origin":{"streamId":"feed/1","htmlUrl":"https://a.com/"}}]}`,
		"a session":         `{"windows":[{"tabs":[{"entries":[{"url":"a.com/1","children":[{"url":"b.com/frame"}]}]}]}]}`,
		"Takeout":           `[{"header":"Maps","titleUrl":"a.com/1","locationInfos":[{"url":"b.com/1"}]}]`,
		"Mastodon":          `{"id":"outbox.json","orderedItems":[{"actor":"https://a.com/ann","object":{"url":"a.com/1"}}]}`,
	} {
		var links []string
		_, err := Read(strings.NewReader(text), "", Options{}, func(r Record) error { links = append(links, r.URL); return nil })
		if got := strings.Join(links, " "); err != nil || got != "a.com/1" {
			t.Errorf("%s: got %q and %v", name, got, err)
		}
	}
}

func TestBrokenJSON(t *testing.T) {
	checkAll(t, []example{
		{name: "cut short", text: "[\"https://a.com/1\",\n\"https://a.c", want: "error: cut short"},
		{name: "unclosed", text: `["https://a.com/1"`, want: "error: cut short"},
		{name: "broken", text: "[\"https://a.com/1\",\n]", want: "error: not valid JSON"},
		{name: "too deep", text: strings.Repeat("[", 500), want: "error: nested more than 256 deep"},
		{name: "too long", text: `["` + strings.Repeat("x", maxValue+1<<20), want: "error: longer than 16 MiB"},
		{name: "too wide", text: `[{"url":"a.com"` + strings.Repeat(`,"n":1`, MaxColumns) + "}]", want: "error: more than 1000 columns"},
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

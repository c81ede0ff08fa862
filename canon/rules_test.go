package canon_test

import (
	"go/build"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/canonurl/canonurl/canon"
)

func TestCustomLists(t *testing.T) {
	checkKeys(t, `{"drop":["sid","ga_*","k[]"],"keep":["ref","ga_id","utm_id"],"hosts":{
		"Example.org":{"only":["id","utm_term"]},"shop.example.org":{"drop":["ref"],"keep":["sid"]},"bücher.example":{"only":[]}}}`, [][2]string{
		{"https://example.com/a?sid=1&SID=2&ga_x=3&ga_id=4&k%5B%5D=5&ref=home&utm_id=6&utm_source=7", "https://example.com/a?SID=2&ga_id=4&ref=home&utm_id=6"},
		{"https://www.example.org/a?x=1&id=2&utm_term=3&ref=4", "https://www.example.org/a?id=2&ref=4&utm_term=3"},
		{"https://example.org/a?x=1;id=2", same},
		{"https://shop.example.org/a?x=1&ref=2&sid=3", "https://shop.example.org/a?sid=3&x=1"},
		{"https://notexample.org/a?x=1", same},
		{"https://xn--bcher-kva.example/a?x=1", "https://xn--bcher-kva.example/a"},
	})
	checkKeys(t, `{"drop":["*"],"keep":["id"]}`, [][2]string{{"https://example.com/a?x=1&id=2&é", "https://example.com/a?id=2"}})
	checkKeys(t, `{"profile":"strict","drop":["sid"]}`, [][2]string{
		{"https://example.com/a/?z=1&sid=2&&utm_source=3#top", "https://example.com/a/?z=1&&utm_source=3#top"},
	})
}

func TestStrictProfileWithOnly(t *testing.T) {
	checkKeys(t, `{"profile":"strict","hosts":{"example.com":{"only":["z","a"]}}}`, [][2]string{
		{"https://example.com/?z=%2f&&b=1&amp;b=2&a", "https://example.com/?z=%2F&amp;b=2&a"},
	})
}

func TestHostListsAreNotLeftBehind(t *testing.T) {
	checkKeys(t, `{"profile":"loose","hosts":{"m.example.com":{"keep":["source"]},"youtube.com":{"keep":["t"]}}}`, [][2]string{
		{"https://m.example.com/a?source=1", same},
		{"https://youtu.be/AAAAbbbb111?t=5", "https://youtube.com/watch?t=5&v=AAAAbbbb111"},
	})
}

func TestPairsWithSemicolons(t *testing.T) {
	checkKeys(t, `{"drop":["C","O=A"],"hosts":{"example.org":{"only":[]}}}`, [][2]string{
		{"https://example.com/a?C=N;O=A", "https://example.com/a"},
		{"https://example.com/a?C=N;O=D", same},
		{"https://example.org/a?x=1;y=2", same},
	})
}

func TestHostEntries(t *testing.T) {
	checkKeys(t, `{"hosts":{
		"example.com":{"https":true,"aliases":["m.example.com","example.net"]},
		"www.example.org":{"www":true,"exact":true,"drop":["a"],"also":["example.edu"]},
		"*.shop.(de|fr)":{"exact":true,"aliases":["*.m.shop.{same}"]},
		"cache.example.com":{"profile":"strict"},
		"feed.example.com":{"profile":"loose","fragments":"keep"},
		"news.example":{"publisher":true,"any_case":true,"drop":["sid","m=1"],"drop_fragments":["/home*"]}}}`, [][2]string{
		{"http://m.example.com/a", "https://example.com/a"},
		{"http://example.net/a", "https://example.com/a"},
		{"http://blog.example.com/a", "https://blog.example.com/a"},
		{"http://example.net:8080/a", "http://example.com:8080/a"},
		{"http://www.example.net/a", same},
		{"http://example.org/a?a=1", "http://www.example.org/a"},
		{"http://www.example.edu/a?a=1", "http://example.edu/a"},
		{"http://blog.example.org/a?a=1", same},
		{"http://ann.m.shop.fr/a", "http://ann.shop.fr/a"},
		{"http://a.b.m.shop.fr/a", same},
		{"https://cache.example.com/a/?utm_source=x#top", same},
		{"https://href.li/?https://cache.example.com/a/?utm_source=x", "https://cache.example.com/a/?utm_source=x"},
		{"http://feed.example.com/a/index.html?source=x#top", "https://feed.example.com/a#top"},
		{"https://news.example/2020/01/on-tides?smid=x&SID=1&m=1&page=2#/home/1", "https://news.example/2020/01/on-tides?page=2"},
		{"https://news.example/search?m=2", same},
	})
}

func TestPages(t *testing.T) {
	checkKeys(t, `{"pages":[{"path":["/thread/{:digits}"],"drop":["from"]}],"hosts":{"example.com":{"pages":[
		{"path":["/item/{:digits}"],"only":["variant"],"from_fragment":["variant"]},
		{"path":["/(item|product)/{id:digits}(|-*)/**","/*-g-{id:digits{2,3}}.html"],"to":"/item/{id}"},
		{"path":["/view.php"],"needs":["id={id}"],"to":"/doc/{id}"},
		{"path":["/find/{words}"],"to":"/search?q={words}"},
		{"path":["/u/{name}/{rest:**}"],"to":"/u/{name|lower}/{rest}","drop":["tab"]},
		{"path":["/pkg/{name}"],"to":"{name|lower|dashes}.example.org/"},
		{"path":["/app"],"fragments":"keep"}]}}}`, [][2]string{
		{"https://example.com/product/7-blue-mug/reviews?variant=2&x=1", "https://example.com/item/7?variant=2"},
		{"https://example.com/a-g-b-g-77.html#variant=2", "https://example.com/item/77?variant=2"},
		{"https://example.com/a-g-7.html", same},
		{"https://example.com/item/7x", same},
		{"https://example.com/view.php?z=1&id=a/../b+c", "https://example.com/doc/a%2F..%2Fb%20c?z=1"},
		{"https://example.com/view.php?id=1&id=2", same},
		{"https://example.com/find/a&b+c", "https://example.com/search?q=a%26b%2Bc"},
		{"https://example.com/u/AnnÉ/Posts/?tab=1", "https://example.com/u/ann%C3%89/Posts"},
		{"https://example.com/pkg/Blue._Kettle", "https://blue-kettle.example.org"},
		{"https://example.com/pkg/evil.example@a", same},
		{"https://example.com/app#top", same},
		{"https://forum.example.net/thread/7?from=a", "https://forum.example.net/thread/7"},
	})
	checkKeys(t, `{"profile":"strict","hosts":{"example.com":{"https":true,"pages":[{"path":["/{name}"],"to":"/{name|lower}","drop":["a"]}]}}}`,
		[][2]string{{"http://example.com/Ann/?z=1&a=2&utm_source=x", "https://example.com/ann/?z=1&utm_source=x"}})
}

func TestOwnWrappers(t *testing.T) {
	checkKeys(t, `{"hosts":{"go.example":{"pages":[
		{"path":["/out"],"target":["to"]},
		{"path":["/b"],"needs":["u=a1{u}"],"target":["{u}"],"encoding":"base64"},
		{"path":["/v2"],"target":["u"],"encoding":"proofpoint-v2"},
		{"path":["/v3/__{scheme}/{rest:**}"],"target":["{scheme}/{rest}{?query}"],"encoding":"proofpoint-v3"},
		{"path":["/s/{rest:**}"],"target":["https://{rest}{?query}"]}]}}}`, [][2]string{
		{"https://go.example/out?to=https%3A%2F%2Fexample.com%2Fa%2F", "https://example.com/a"},
		{"https://go.example/out?to=javascript:alert(1)", same},
		{"https://go.example/b?u=a1aHR0cHM6Ly9leGFtcGxlLmNvbS9h", "https://example.com/a"},
		{"https://go.example/b?u=a1!", same},
		{"https://go.example/v2?u=https-3A__example.com_a-2Db", "https://example.com/a-b"},
		{"https://go.example/v3/__https://example.com/a*b?q=**A__;K1td!!x$", "https://example.com/a+b?q=[]"},
		{"https://go.example/v3/__https://example.com/a*b__;!!x$", same},
		{"https://go.example/s/example.com/a?b=1", "https://example.com/a?b=1"},
	})
}

func TestEntriesAddToWhatIsBuiltIn(t *testing.T) {
	checkKeys(t, `{"hosts":{"youtube.com":{"drop":["list"],"aliases":["tube.example"],"pages":[
		{"path":["/embed/*"],"keep":["autoplay"]},{"path":["/shorts/*"],"drop":["t"]}]}}}`, [][2]string{
		{"http://tube.example/watch?v=AAAAbbbb111&list=1&feature=x", "https://www.youtube.com/watch?v=AAAAbbbb111"},
		{"https://youtu.be/AAAAbbbb111?list=1&t=5", "https://www.youtube.com/watch?t=5&v=AAAAbbbb111"},
		{"https://www.youtube.com/shorts/AAAAbbbb111?t=5", "https://www.youtube.com/watch?v=AAAAbbbb111"},
		{"https://www.youtube.com/embed/AAAAbbbb111?autoplay=1", same},
	})
	checkKeys(t, `{"hosts":{"twitter.com":{"aliases":["x.com"]}}}`, [][2]string{{"https://x.com/ann/status/20?s=1", "https://twitter.com/i/status/20"}})
	checkKeys(t, `{"hosts":{"youtube.com":{"replace":true}}}`, [][2]string{{"http://www.youtube.com/watch?feature=x", same}})
}

func TestRulesThatNeverSettleGiveTheStrictKey(t *testing.T) {
	for _, pages := range []string{
		`{"path":["/a"],"to":"/b"},{"path":["/b"],"to":"/a"}`,
		`{"path":["/{rest:**}"],"to":"/{rest}/{rest}"}`,
		`{"path":["/a"],"to":"/a?b=1"}`,
		`{"path":["/{x}"],"target":["https://example.com/{x}"]}`,
	} {
		checkKeys(t, `{"hosts":{"example.com":{"pages":[`+pages+`]}}}`, [][2]string{{"https://Example.com/a/?utm_source=x", "https://example.com/a/?utm_source=x"}})
	}
}

func TestCompileLeavesItsSpecAlone(t *testing.T) {
	build := func() canon.Spec {
		lists := func() canon.Params { return canon.Params{Drop: []string{"b", "a", "b"}} }
		return canon.Spec{Profile: "default", Params: lists(), Routes: []string{"/b", "/a"}, Hosts: map[string]canon.HostSpec{
			"Example.com": {Aliases: []string{"B.example", "a.example"}, Pages: []canon.PageSpec{{Path: []string{"/a"}, Params: lists()}}},
		}}
	}
	spec := build()
	rules, err := spec.Compile()
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(build(), spec); diff != "" {
		t.Error(diff)
	}
	if again, err := rules.Spec().Compile(); err != nil || again.String() != rules.String() {
		t.Errorf("%s reads back as %s, %v", rules, again, err)
	}
}

func TestFragmentPolicies(t *testing.T) {
	checkKeys(t, `{"fragments":"keep"}`, [][2]string{{"https://example.com/a#top", same}, {"https://example.com/a#", "https://example.com/a"}})
	checkKeys(t, `{"fragments":"drop"}`, [][2]string{{"https://example.com/a#/b", "https://example.com/a"}})
	checkKeys(t, `{"profile":"strict","fragments":"auto"}`, [][2]string{{"https://example.com/a/#top", "https://example.com/a/"}})
}

func TestNormalForm(t *testing.T) {
	for spec, want := range map[string]string{
		"":                    "default",
		" loose\n":            "loose",
		`{"profile":"loose"}`: "loose",
		`{"profile":"default","drop":[],"fragments":"auto"}`:          "default",
		`{ "keep":["b","a","b"], "hosts":{"É.example.":{"only":[]}}}`: `{"keep":["a","b"],"hosts":{"xn--9ca.example":{"only":[]}}}`,
	} {
		if got := mustRules(t, spec).String(); got != want || mustRules(t, got).String() != want {
			t.Errorf("%s: got %s, want %s", spec, got, want)
		}
	}
}

func TestBadRules(t *testing.T) {
	element := `"drop"`
	if slices.Contains(build.Default.ReleaseTags, "go1.27") { // its encoding/json adds the index
		element = `"drop.0"`
	}
	for spec, want := range map[string]string{
		`{"drop":["a"],"DROP":["b"]}`:                                             `"drop" is named twice`,
		`{"hosts":{"a.com":{},"a.com":{}}}`:                                       "named twice",
		`{"hosts":{"a.com":{"only":["a"],"only":[]}}}`:                            `"only" is named twice`,
		`{"hosts":{"a.com":{"aliases":["b.com"]},"b.com":{"aliases":["a.com"]}}}`: "named twice",
		`{"hosts":{"*.a.com":{"aliases":["b.com"]}}}`:                             "lacks the label",
		`{"hosts":{"a.com":{"https":"yes"}}}`:                                     "where true or false belongs",
		`{"pages":[{"to":"/a"}]}`:                                                 `page 1: "path" is missing`,
		`{"pages":[{"path":["a"]}]}`:                                              "want a path",
		`{"pages":[{"path":["/{a:digit}"]}]}`:                                     `unknown shape "digit"`,
		`{"pages":[{"path":["/{a}/{a}"]}]}`:                                       "{a} is named twice",
		`{"pages":[{"path":["/**/a"]}]}`:                                          `"**" comes last`,
		`{"pages":[{"path":["/{a}","/b"],"to":"/{a}"}]}`:                          "must be in every path",
		`{"pages":[{"path":["/{a}"],"to":"/{a|upper}"}]}`:                         "unknown filter",
		`{"pages":[{"path":["/{a}"],"to":"/{a}{a}{a}"}]}`:                         "more than twice",
		`{"pages":[{"path":["/a"],"to":"https://a.com/"}]}`:                       "no scheme",
		`{"pages":[{"path":["/a"],"target":["u"],"encoding":"hex"}]}`:             "unknown encoding",
		`{"pages":[{"path":["/` + strings.Repeat("(a|b)", 40) + `"]}]}`:           "too many alternatives",
		"{\n\"drop\":[],\n}":                                                      "line 3",
		"lose":                                                                    `unknown profile "lose"`,
		`{"dorp":["a"]}`:                                                          `unknown field "dorp"`,
		`{"hosts":{"a.com":{"olny":[]}}}`:                                         `unknown field "olny"`,
		`{"drop":"a"}`:                                                            `"drop" holds a JSON string where an array belongs`,
		`{"drop":[1]}`:                                                            element + " holds a JSON number where a string belongs",
		`{"drop":[""]}`:                                                           "not a parameter's name",
		`{"drop":["*_id"]}`:                                                       "not a parameter's name",
		`{"fragments":"some"}`:                                                    `unknown fragments "some"`,
		`{"hosts":{"":{}}}`:                                                       "not a host name",
		`{"hosts":{"a.*.com":{}}}`:                                                "not a host name",
		`{"hosts":{"https://a.com":{}}}`:                                          "not a host name",
		`{"hosts":{"a.com:80":{}}}`:                                               "not a host name",
		`{"hosts":{"a.com":{},"A.com.":{}}}`:                                      "named twice",
		`{"drop":["a"]`:                                                           "unexpected EOF",
		"// mine\n{}":                                                             "text before",
		`{} {}`:                                                                   "text after",
	} {
		if _, err := canon.ParseRules(spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", spec, err, want)
		}
	}
}

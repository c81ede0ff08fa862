package canon_test

import (
	"go/build"
	"slices"
	"strings"
	"testing"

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

func TestHostListsAreNotLeftBehind(t *testing.T) {
	checkKeys(t, `{"profile":"loose","hosts":{"m.example.com":{"keep":["source"]},"youtube.com":{"keep":["t"]}}}`, [][2]string{
		{"https://m.example.com/a?source=1", same},
		{"https://youtu.be/AAAAbbbb111?t=5", "https://youtube.com/watch?t=5&v=AAAAbbbb111"},
	})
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
		"lose":                               `unknown profile "lose"`,
		`{"dorp":["a"]}`:                     `unknown field "dorp"`,
		`{"hosts":{"a.com":{"olny":[]}}}`:    `unknown field "olny"`,
		`{"drop":"a"}`:                       `"drop" holds a JSON string where an array belongs`,
		`{"drop":[1]}`:                       element + " holds a JSON number where a string belongs",
		`{"drop":[""]}`:                      "not a parameter's name",
		`{"drop":["*_id"]}`:                  "not a parameter's name",
		`{"fragments":"some"}`:               `unknown fragments "some"`,
		`{"hosts":{"":{}}}`:                  "not a host name",
		`{"hosts":{"a.*.com":{}}}`:           "not a host name",
		`{"hosts":{"https://a.com":{}}}`:     "not a host name",
		`{"hosts":{"a.com:80":{}}}`:          "not a host name",
		`{"hosts":{"a.com":{},"A.com.":{}}}`: "named twice",
		`{"drop":["a"]`:                      "unexpected EOF",
		`{} {}`:                              "text after",
	} {
		if _, err := canon.ParseRules(spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", spec, err, want)
		}
	}
}

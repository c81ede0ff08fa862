// The race detector empties pools at random.
//go:build !race

package canon_test

import (
	"strings"
	"testing"
)

func TestAllocations(t *testing.T) {
	buf := make([]byte, 0, 4096)
	for _, spec := range []string{"strict", "default", "loose", `{"drop":["a"],"hosts":{"example.com":{"only":["id"]}}}`} {
		rules := mustRules(t, spec)
		for _, raw := range []string{
			"https://example.com/a", "HTTP://ann@Example.com:80/é/../%7e/?z=1&utm_source=%41&b&c&d&e&f&ref=hn#top", "http://0x7f.1:81/",
			"https://youtu.be/AAAAbbbb111?t=1", "https://www.google.com/url?q=https%3A%2F%2Fm.example.com%2Fa%2Famp",
			"https://example.com/a/?utm_source=x&id=1&ref=HN", "https://github.com/Ann/Tool.git",
			"https://example.com/" + strings.Repeat("long/", 400),
		} {
			key, _ := rules.URL(raw)
			count := func(f func()) float64 { return testing.AllocsPerRun(20, f) }
			if n := count(func() { _, _ = rules.Append(buf, raw) }); n > 0 {
				t.Errorf("%s: Append(%.50q) allocates %v times", spec, raw, n)
			}
			if n := count(func() { _, _ = rules.AppendClean(buf, raw) }); n > 0 {
				t.Errorf("%s: AppendClean(%.50q) allocates %v times", spec, raw, n)
			}
			if n := count(func() { _, _ = rules.URL(raw) }); n > 1 {
				t.Errorf("%s: URL(%.50q) allocates %v times", spec, raw, n)
			}
			if n := count(func() { _, _ = rules.URL(key) }); n > 0 {
				t.Errorf("%s: URL(%.50q), a key, allocates %v times", spec, key, n)
			}
		}
	}
}

package canon_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/canonurl/canonurl/canon"
)

// worstShapes are URLs of about size bytes that would make careless code quadratic.
func worstShapes(size int) map[string]string {
	fill := func(start, unit string) string { return start + strings.Repeat(unit, (size-len(start))/len(unit)) }
	var descending strings.Builder
	for i := size / 10; i > 3; i-- {
		fmt.Fprintf(&descending, "%07d=1&", i)
	}
	longPath := "https://example.com/" + strings.Repeat("a-", size/4)
	return map[string]string{
		"parameters":    "https://example.com/?" + descending.String(),
		"tiny-pairs":    fill("https://example.com/?", "b&a&"),
		"dot-segments":  fill("https://example.com/"+strings.Repeat("a/", size/5), "../"),
		"wrappers":      fill("", "https://www.google.com/url?q="),
		"host-labels":   fill("https://", "m.www.") + "com",
		"non-ascii":     fill("https://", "日本"),
		"escapes":       fill("https://example.com/", "%%34"),
		"ampersands":    fill("https://example.com/?a&", "amp;"),
		"sessions":      fill("https://example.com/a", ";jsessionid=1/"),
		"variants":      fill("https://example.com/a", "/amp/index.html"),
		"refs":          fill(longPath+"?", "ref=hn&mkt_tok=1&sid="+md5+"&"),
		"article-query": fill("https://www.nytimes.com/"+longPath+"?", "x=1&"),
		"fragment":      fill("https://example.com/#", "aB-"),
	}
}

func TestMemoryGrowsWithTheInput(t *testing.T) {
	rules := mustRules(t, `{"profile":"loose","hosts":{"example.org":{"only":["id"]}}}`)
	for name, raw := range worstShapes(canon.MaxLength - 10) {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		key, err := rules.URL(raw)
		runtime.ReadMemStats(&after)
		if (err != nil) != (name == "non-ascii") || len(key) > len(raw) {
			t.Errorf("%s: key of %d bytes, %v", name, len(key), err)
		}
		if times := int(after.TotalAlloc-before.TotalAlloc) / len(raw); times > 40 {
			t.Errorf("%s: allocated %d times its size", name, times)
		}
	}
}

// Throughput should be about the same at both sizes.
func BenchmarkWorstShapes(b *testing.B) {
	rules := mustRules(b, "loose")
	for name := range worstShapes(1000) {
		for _, size := range []int{canon.MaxLength / 16, canon.MaxLength - 10} {
			raw := worstShapes(size)[name]
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				b.SetBytes(int64(len(raw)))
				for b.Loop() {
					_, _ = rules.URL(raw)
				}
			})
		}
	}
}

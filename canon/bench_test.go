package canon_test

import (
	"testing"

	"github.com/canonurl/canonurl/canon"
)

func BenchmarkAppend(b *testing.B) {
	for _, name := range []string{"reddit", "newsletter", "directory", "access-log"} {
		for _, profile := range []string{"default", "loose"} {
			b.Run(name+"/"+profile, func(b *testing.B) {
				urls, rules := corpus(b, "urls-"+name+".txt"), mustRules(b, profile)
				buf := make([]byte, 0, canon.MaxLength)
				for i := 0; b.Loop(); i++ {
					if i == len(urls) {
						i = 0
					}
					buf, _ = rules.Append(buf[:0], urls[i])
				}
			})
		}
	}
}

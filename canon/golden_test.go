package canon_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/canonurl/canonurl/canon"
)

var rewriteKeys = flag.Bool("rewrite-keys", false, "rewrite this format's golden keys; never do so once it is released")

// goldenLine is a URL and its key under each profile.
func goldenLine(profiles []*canon.Rules, raw string) string {
	line := raw
	for _, rules := range profiles {
		key, _ := rules.URL(raw)
		line += "\t" + key
	}
	return line
}

// A changed key corrupts users' indexes, so the file's name holds the format number that it belongs to.
func TestGoldenKeys(t *testing.T) {
	name := fmt.Sprintf("../testdata/keys-v%d.tsv", canon.Version)
	profiles := newLaws(t).profiles
	if *rewriteKeys {
		var lines strings.Builder
		for _, raw := range slices.Compact(slices.Sorted(slices.Values(seeds(t)))) {
			fmt.Fprintln(&lines, goldenLine(profiles, raw))
		}
		if err := os.WriteFile(name, []byte(lines.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for _, want := range readLines(t, name) {
		raw, _, _ := strings.Cut(want, "\t")
		if got := goldenLine(profiles, raw); got != want {
			t.Errorf("key format %d changed:\n got %q\nwant %q", canon.Version, got, want)
		}
	}
}

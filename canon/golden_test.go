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

// goldenLine is a URL, its key under each profile, its clean link and its pattern.
func goldenLine(profiles []*canon.Rules, raw string) string {
	line := raw
	for _, rules := range profiles {
		key, _ := rules.URL(raw)
		line += "\t" + key
	}
	link, _ := canon.Clean(raw)
	return line + "\t" + link + "\t" + canon.Pattern(raw)
}

// goldenFile returns the lines of a file that belongs to the current format, after writing them if asked to.
func goldenFile(t *testing.T, stem string, lines func() []string) []string {
	name := fmt.Sprintf("../testdata/%s-v%d.tsv", stem, canon.Version)
	if *rewriteKeys {
		if err := os.WriteFile(name, []byte(strings.Join(lines(), "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return readLines(t, name)
}

func goldenKeys(t *testing.T) []string {
	profiles := newLaws(t).profiles
	return goldenFile(t, "keys", func() (lines []string) {
		for _, raw := range slices.Compact(slices.Sorted(slices.Values(seeds(t)))) {
			lines = append(lines, goldenLine(profiles, raw))
		}
		return lines
	})
}

// A changed key corrupts users' indexes, so the file's name holds the format number that it belongs to.
func TestGoldenKeys(t *testing.T) {
	profiles := newLaws(t).profiles
	for _, want := range goldenKeys(t) {
		raw, _, _ := strings.Cut(want, "\t")
		if got := goldenLine(profiles, raw); got != want {
			t.Errorf("key format %d changed:\n got %q\nwant %q", canon.Version, got, want)
		}
	}
}

package canon_test

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/canonurl/canonurl/canon"
	"github.com/canonurl/canonurl/canon/internal/sites"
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

// The digest also catches a change that no golden key shows, such as a new host or parameter.
func TestGoldenDigest(t *testing.T) {
	name := fmt.Sprintf("../testdata/keys-v%d.sha256", canon.Version)
	digest, profiles := sha256.New(), newLaws(t).profiles
	for _, site := range sites.Sites() {
		fmt.Fprintln(digest, strings.Fields(site.Hosts), site.Drop, site.Keep, site.Loose, site.Publisher, site.Fragments)
		for _, page := range site.Pages {
			fmt.Fprintln(digest, page.Path, page.Needs, page.Only, page.Drop, page.Loose, page.Article, page.To, page.Target)
		}
	}
	for _, raw := range corpus(t, "urls-reddit.txt") {
		fmt.Fprintln(digest, goldenLine(profiles, raw))
	}
	got := fmt.Sprintf("%x", digest.Sum(nil))
	if *rewriteKeys {
		if err := os.WriteFile(name, []byte(got+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if want := readLines(t, name)[0]; got != want {
		t.Errorf("key format %d changed: digest %s, want %s", canon.Version, got, want)
	}
}

package canon_test

import (
	"slices"
	"strings"
	"testing"
)

// variations returns raw with each of its parameters repeated, so that a rule may drop one copy and need the other,
// and with a tracker or an anchor added.
func variations(raw string) []string {
	address, fragment, _ := strings.Cut(raw, "#")
	page, query, _ := strings.Cut(address, "?")
	pairs := strings.FieldsFunc(query, func(r rune) bool { return r == '&' })
	with := func(pairs ...string) string { return page + "?" + strings.Join(pairs, "&") + "#" + fragment }
	urls := []string{raw, address + "#top", address + "#t=5", page + "/?" + query, with(append([]string{"UTM_source=a"}, pairs...)...)}
	for i, pair := range pairs {
		name, _, _ := strings.Cut(pair, "=")
		for _, repeated := range []string{pair, name, name + "=0", name + "=1", name + "=5s", name + "=rss", name + "=1abcd", name + "=a;b"} {
			urls = append(urls, with(slices.Insert(slices.Clone(pairs), i, repeated)...), with(append(slices.Clone(pairs), repeated)...))
		}
	}
	return urls
}

func TestLawsOnVariationsOfEachExample(t *testing.T) {
	l := newLaws(t)
	for _, raw := range seeds(t) {
		for _, variation := range variations(raw) {
			l.check(t, variation)
		}
	}
}

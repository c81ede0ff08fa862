package sites_test

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/canonurl/canonurl/canon/internal/sites"
)

// These tests compare each fast matcher with a slow one that is plainly right.

func randomText(random *rand.Rand, pieces string, most int) (text string) {
	choices := strings.Fields(pieces)
	for range 1 + random.IntN(most) {
		text += choices[random.IntN(len(choices))]
	}
	return text
}

func TestNamesAgreeWithASearch(t *testing.T) {
	const pieces = "a b A q _ 1 utm_ aaaaaaaaaaaaaaa"
	random := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		entries, anyCase := []string{}, random.IntN(2) == 0
		for range random.IntN(20) {
			entries = append(entries, randomText(random, pieces, 3)+[]string{"", "*", "=1", "=a*"}[random.IntN(4)])
		}
		names := sites.NewNames(entries, anyCase)
		for range 50 {
			name, value := randomText(random, pieces, 4), randomText(random, "1 a", 2)
			want := slices.ContainsFunc(entries, func(entry string) bool {
				entryName, entryValue, hasValue := strings.Cut(entry, "=")
				if anyCase {
					return fits(strings.ToLower(name), strings.ToLower(entryName)) && (!hasValue || fits(value, entryValue))
				}
				return fits(name, entryName) && (!hasValue || fits(value, entryValue))
			})
			if names.Match(name, value) != want {
				t.Fatalf("%q, any case %v: %s=%s: want %v", entries, anyCase, name, value, want)
			}
		}
	}
}

func fits(text, pattern string) bool {
	prefix, isPrefix := strings.CutSuffix(pattern, "*")
	return text == pattern || isPrefix && strings.HasPrefix(text, prefix)
}

func TestIndexFindsTheNearestHost(t *testing.T) {
	const labels = "a. b. www. example. averylonglabel."
	random := rand.New(rand.NewPCG(2, 2))
	for range 2000 {
		var hosts []sites.Host
		for range 1 + random.IntN(8) {
			hosts = append(hosts, sites.Host{Pattern: []string{"", "*.", "**."}[random.IntN(3)] + randomText(random, labels, 3) + "io"})
		}
		index, err := sites.NewIndex(slices.Clone(hosts))
		if err != nil { // two are the same
			continue
		}
		for range 50 {
			name, want, got := randomText(random, labels, 4)+"io", "", ""
			for _, host := range hosts {
				parent := strings.TrimLeft(host.Pattern, "*")
				rest, isUnder := strings.CutSuffix(name, parent)
				matches := name == host.Pattern || isUnder && host.Pattern[0] == '*' && (host.Pattern[1] == '*' || !strings.Contains(rest, "."))
				if matches && len(parent) > len(strings.TrimLeft(want, "*")) {
					want = host.Pattern
				}
			}
			if host, _ := index.Lookup(name); host != nil {
				got = host.Pattern
			}
			if got != want {
				t.Fatalf("%s: got %q, want %q", name, got, want)
			}
		}
	}
}

func TestTemplatesAgreeWithRegularExpressions(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for template, expression := range map[string]string{
		"/{x}-{y:digits}":              `/([^/]+)-([0-9]+)`,
		"/{x:digits{1,2}}-a{y}":        `/([0-9]{1,2})-a([^/]+)`,
		"/a{x:[a1-]}-{y:[a-b]{2}}1/**": `/a([a1-]+)-([ab]{2})1(?:/.*)?`,
		"/a/{x}/{y:**}":                `/a/([^/]+)(?:/(.*))?`,
	} {
		asWritten := func(s string) string { return s }
		page, err := sites.NewPage([]string{template}, nil, asWritten)
		if err != nil {
			t.Fatal(err)
		}
		if err := page.Wrap([]string{"{x} {y}"}, ""); err != nil {
			t.Fatal(err)
		}
		var site sites.Site
		site.Add(page)
		reference, matched := regexp.MustCompile("^"+expression+"$"), 0
		for range 100_000 {
			path := strings.TrimRight("/"+randomText(random, "a ab 1 - - /", 8), "/")
			var captures sites.Captures
			var got []byte
			if found, _ := site.NextPage(path, sites.OutlineOf(path, 0), 0, &captures); found != nil {
				got, _ = page.Target.Append(nil, &captures)
			}
			want := ""
			if groups := reference.FindStringSubmatch(path); groups != nil {
				want = groups[1] + " " + groups[2]
				matched++
			}
			if string(got) != want || (site.Mover(path, false, nil) != nil) != (want != "") {
				t.Fatalf("%s on %s: got %q, want %q", template, path, got, want)
			}
		}
		if matched == 0 {
			t.Errorf("no path matched %s", template)
		}
	}
}

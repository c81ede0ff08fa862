package canon_test

import (
	"strings"
	"testing"

	"github.com/canonurl/canonurl/canon"
	"github.com/canonurl/canonurl/canon/internal/sites"
)

func wantKey(t *testing.T, raw, want string) {
	t.Helper()
	if got, _ := canon.URL(raw); got != want {
		t.Errorf("%s\n got %s\nwant %s", raw, canon.Explain(raw).JSON(), want)
	}
}

func TestPageExamples(t *testing.T) {
	for _, site := range sites.Sites() {
		for _, page := range site.Pages {
			raw, key, ok := strings.Cut(page.Example, " ")
			if !ok {
				t.Errorf("%s %s has no example", site.Hosts, page.Path)
			}
			wantKey(t, raw, key)
			wantKey(t, key, key)
		}
	}
}

// Every host and listed parameter is its own example.
func TestHostsAndTheirParameters(t *testing.T) {
	const path = "/no/such/kind/of/page"
	for _, site := range sites.Sites() {
		for aliases := range strings.FieldsSeq(strings.ReplaceAll(site.Hosts, "*", "label")) {
			home, _, _ := strings.Cut(aliases, "=")
			if strings.HasPrefix(home, "out.") { // wraps every path
				continue
			}
			key := "https://" + home + path
			for alias := range strings.SplitSeq(aliases, "=") {
				if host, _ := sites.Lookup(alias); host == nil || host.Site != site {
					t.Errorf("%s is listed twice, or is too short a wildcard", alias)
				}
				wantKey(t, "http://"+alias+path+"?zz=1", key+"?zz=1")
				wantKey(t, "http://"+alias+".example.net"+path, "http://"+alias+".example.net"+path)
				wantKey(t, "http://a.b.not"+alias+path, "http://a.b.not"+alias+path)
			}
			for name := range strings.FieldsSeq(strings.ReplaceAll(site.Drop, "*", "x")) {
				wantKey(t, key+"?"+name, key)
			}
			for name := range strings.FieldsSeq(strings.ReplaceAll(site.Keep, "*", "x")) {
				wantKey(t, key+"?"+name+"=home", key+"?"+name+"=home")
			}
			if site.Publisher {
				article := "https://" + home + "/2020/01/02/on-tides"
				if !canon.SamePage(article+"?zz=1", article) || canon.SamePage(article+"?page=2", article) {
					t.Errorf("%s: want only the page number to matter", article)
				}
				wantKey(t, "https://"+home+"/search/on-the-spring-tides?zz=1", "https://"+home+"/search/on-the-spring-tides?zz=1")
			}
		}
	}
}

package canon_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/canonurl/canonurl/canon"
	"github.com/canonurl/canonurl/canon/internal/sites"
)

// siteFiles reads the built-in knowledge as a user's rules are read.
func siteFiles(t testing.TB) map[string]canon.Spec {
	t.Helper()
	names, err := filepath.Glob("sites/*.json")
	if err != nil || len(names) == 0 {
		t.Fatal("no files in sites/", err)
	}
	files := map[string]canon.Spec{}
	for _, name := range names {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		if files[name], err = canon.ParseSpec(string(text)); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
	}
	return files
}

func builtinHosts(t testing.TB) map[string]canon.HostSpec {
	hosts := map[string]canon.HostSpec{}
	for _, spec := range siteFiles(t) {
		maps.Copy(hosts, spec.Hosts)
	}
	return hosts
}

func pagesOf(spec canon.Spec) []canon.PageSpec {
	pages := slices.Clone(spec.Pages)
	for _, host := range spec.Hosts {
		pages = append(pages, host.Pages...)
	}
	return pages
}

func examplesOf(spec canon.Spec) []string {
	examples := slices.Clone(spec.Examples)
	for _, host := range spec.Hosts {
		examples = append(examples, host.Examples...)
	}
	for _, page := range pagesOf(spec) {
		examples = append(examples, page.Examples...)
	}
	return examples
}

func wantKey(t *testing.T, raw, want string) {
	t.Helper()
	if got, _ := canon.URL(raw); got != want {
		t.Errorf("%s\n got %s\nwant %s", raw, canon.Explain(raw).JSON(), want)
	}
}

func TestSiteExamples(t *testing.T) {
	for name, spec := range siteFiles(t) {
		if err := (canon.Spec{Comments: canon.Comments{Examples: examplesOf(spec)}}).Check(); err != nil {
			t.Errorf("%s:\n%v", name, err)
		}
		for _, page := range pagesOf(spec) {
			if len(page.Examples) == 0 {
				t.Errorf("%s: the page %s has no example", name, page.Path)
			}
		}
	}
}

// Start-up reads the files by their layout, and takes the hosts' names as they are written.
func TestSiteFilesCanBeReadAtStartUp(t *testing.T) {
	for name, spec := range siteFiles(t) {
		if len(spec.Hosts) > 0 && !cmp.Equal(spec, canon.Spec{Hosts: spec.Hosts, Comments: spec.Comments}) {
			t.Errorf("%s: a file of hosts can hold nothing for every host", name)
		}
		for host, entry := range spec.Hosts {
			if entry.Profile != "" || entry.Exact || entry.HTTPS || entry.WWW || entry.Replace {
				t.Errorf(`%s: %s: leave out "profile", "exact", "https", "www" and "replace"`, name, host)
			}
			entry.Exact, entry.WWW = true, true
			rules, err := canon.Spec{Hosts: map[string]canon.HostSpec{host: entry}}.Compile()
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			normal := rules.Spec().Hosts[host]
			if !normal.Exact || !sameSet(normal.Also, entry.Also) || !sameSet(normal.Aliases, entry.Aliases) {
				t.Errorf("%s: %s: write each name once, as a key spells it", name, host)
			}
		}
	}
}

func sameSet(a, b []string) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}

// hostsOf returns hosts that patterns match.
func hostsOf(t *testing.T, patterns ...string) (hosts []string) {
	for _, pattern := range patterns {
		names, err := sites.Alternatives(strings.NewReplacer("**", "two.labels", "*", "label").Replace(pattern))
		if err != nil {
			t.Fatal(err)
		}
		hosts = append(hosts, names...)
	}
	return hosts
}

func builtinFor(host string) (spec canon.Spec, known bool) {
	spec, _ = canon.Builtin(host)
	for _, entry := range spec.Hosts {
		known = entry.Replace
	}
	return spec, known
}

func takesAnyDepth(page canon.PageSpec) bool {
	return strings.Contains(strings.Join(page.Path, " "), "**")
}

// Every host and listed parameter is its own example.
func TestHostsAndTheirParameters(t *testing.T) {
	const path = "/no/such/kind/of/page/at/all"
	for name, entry := range builtinHosts(t) {
		for _, host := range hostsOf(t, append([]string{name}, entry.Also...)...) {
			if _, known := builtinFor(host); !known {
				t.Fatalf("%s is not found: indent each entry's name, and nothing else, by four spaces", host)
			}
			wantKey(t, "http://"+host+".example.net"+path, "http://"+host+".example.net"+path)
			key := "https://" + host + path
			if got, _ := canon.URL("http://" + host + path + "?zz=1"); got != key+"?zz=1" {
				if !slices.ContainsFunc(entry.Pages, takesAnyDepth) {
					t.Errorf("%s: a path of unknown shape has the key %s", host, got)
				}
				continue
			}
			for _, parameter := range entry.Drop {
				wantKey(t, key+"?"+strings.ReplaceAll(parameter, "*", "x"), key)
			}
			for _, parameter := range entry.Keep {
				if parameter = strings.ReplaceAll(parameter, "*", "x"); !strings.Contains(parameter, "=") {
					parameter += "=home"
				}
				wantKey(t, key+"?"+parameter, key+"?"+parameter)
			}
		}
	}
}

func TestAliases(t *testing.T) {
	for name, entry := range builtinHosts(t) {
		for _, home := range hostsOf(t, name) {
			printed, _ := canon.Builtin(home)
			for _, narrowed := range printed.Hosts {
				if len(narrowed.Aliases) < len(entry.Aliases) {
					t.Errorf("%s: some of the aliases %q are not found", home, entry.Aliases)
				}
				for _, alias := range hostsOf(t, narrowed.Aliases...) {
					if !canon.SamePage("https://"+alias+"/no/such/page", "https://"+home+"/no/such/page") && len(entry.Pages) == 0 {
						t.Errorf("%s is no alias of %s", alias, home)
					}
				}
			}
		}
	}
}

// What Builtin returns must take the place of the built-in entry without changing any key.
func TestBuiltinRulesGiveTheDefaultKeys(t *testing.T) {
	compiled := map[string][]*canon.Rules{}
	profiles := []*canon.Rules{canon.Default(), mustRules(t, "loose")}
	for _, raw := range seeds(t) {
		spec, known := builtinFor(raw)
		if !known {
			continue
		}
		name := slices.Collect(maps.Keys(spec.Hosts))[0]
		for i, profile := range profiles {
			if spec.Profile = profile.String(); len(compiled[name]) == i {
				rules, err := spec.Compile()
				if err != nil {
					t.Fatal(err)
				}
				compiled[name] = append(compiled[name], rules)
			}
			want, _ := profile.URL(raw)
			if got, _ := compiled[name][i].URL(raw); got != want {
				t.Errorf("%s, %s: got %s, want %s", raw, profile, got, want)
			}
		}
	}
}

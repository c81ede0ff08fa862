package learn

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/canonurl/canonurl/canon"
)

// A Rule is one change to the keys of a host. One of Drop, Alias and HTTPS is set.
type Rule struct {
	Host string `json:"host"`
	// Path is the template of the paths on which Drop applies, such as "/blog/**". "" means all.
	Path string `json:"path,omitempty"`
	// Drop is a parameter's name, or "name=value" for one of its values. Several that go together are joined by ";".
	Drop string `json:"drop,omitempty"`
	// Alias is another host that serves the pages of Host.
	Alias string `json:"alias,omitempty"`
	// HTTPS means that http and https serve the same pages.
	HTTPS bool `json:"https,omitempty"`
}

// String describes the rule, as in "example.com/blog/**: drop from".
func (r Rule) String() string {
	switch {
	case r.HTTPS:
		return r.Host + ": http is https"
	case r.Alias != "":
		return r.Host + ": alias " + r.Alias
	}
	return r.Host + r.Path + ": drop " + r.Drop
}

// compare puts a rule before those that it covers, and a short host, which makes the better name for a site, before a long one.
func (r Rule) compare(other Rule) int {
	return cmp.Or(compareHosts(r.Host, other.Host), strings.Compare(r.Drop, other.Drop), strings.Compare(r.Alias, other.Alias),
		comparePaths(r.Path, other.Path))
}

func compareHosts(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) }

// comparePaths puts a template before those that it covers.
func comparePaths(a, b string) int {
	narrowness := func(template string) int {
		if prefix, open := strings.CutSuffix(template, anyRest); open || template == "" {
			return strings.Count(prefix, "/")
		}
		return 1 + maxPrefixDepth
	}
	return cmp.Or(narrowness(a)-narrowness(b), strings.Count(b, "*")-strings.Count(a, "*"), strings.Compare(a, b))
}

const anyRest = "/**"

// coversPath reports whether a template matches a path, or all the paths of another template.
func coversPath(template, path string) bool {
	for template != "" && template != anyRest {
		if path == "" || path == anyRest {
			return false
		}
		wanted, got := firstSegment(template), firstSegment(path)
		template, path = template[len(wanted):], path[len(got):]
		if wanted != got && (wanted != "/*" || got == "/") || template == "" && path != "" {
			return false
		}
	}
	return true
}

// firstSegment includes the slash before it.
func firstSegment(path string) string {
	if end := strings.IndexByte(path[1:], '/'); end >= 0 {
		return path[:1+end]
	}
	return path
}

// drops reports whether the rule drops a pair, written "name=value", on a path. Given another rule's Drop and Path,
// it reports whether that rule adds nothing.
func (r Rule) drops(pair, path string) bool {
	return r.Drop != "" && (r.Drop == pair || r.Drop == nameOf(pair)) && coversPath(r.Path, path)
}

// isNarrow reports whether the rule drops a parameter only on some paths, or only with one value.
func (r Rule) isNarrow() bool { return r.Path != "" || r.Drop != nameOf(r.Drop) }

// nameOf returns "page" for "page=2", and "C;O" for Apache's "C=N;O=A", which rules drop as a whole or not at all.
func nameOf(pair string) string {
	if !strings.Contains(pair, ";") {
		name, _, _ := strings.Cut(pair, "=")
		return name
	}
	parts := strings.Split(pair, ";")
	for i, part := range parts {
		parts[i] = nameOf(part)
	}
	return strings.Join(parts, ";")
}

// extend returns base with rules added.
func extend(base *canon.Rules, sites map[string][]Rule) (*canon.Rules, error) {
	spec := base.Spec()
	if spec.Hosts == nil {
		spec.Hosts = map[string]canon.HostSpec{}
	}
	for host, rules := range sites {
		entry, known := spec.Hosts[host]
		entry.Exact = entry.Exact || !known // the evidence says nothing of subdomains
		paths := map[string]bool{}
		for _, r := range rules {
			switch {
			case r.HTTPS:
				entry.HTTPS = true
			case r.Alias != "":
				entry.Aliases = append(entry.Aliases, r.Alias)
			case r.Path == "":
				entry.Drop = append(entry.Drop, strings.Split(r.Drop, ";")...)
			default:
				paths[r.Path] = true
			}
		}
		// Only the first page that matches applies, so the narrow ones come first, and repeat the drops of the wide ones.
		for _, path := range slices.Backward(slices.SortedFunc(maps.Keys(paths), comparePaths)) {
			page := canon.PageSpec{Path: []string{path}}
			for _, r := range rules {
				if r.Path != "" && coversPath(r.Path, path) {
					page.Drop = append(page.Drop, strings.Split(r.Drop, ";")...)
				}
			}
			entry.Pages = append(entry.Pages, page)
		}
		spec.Hosts[host] = entry
	}
	return spec.Compile()
}

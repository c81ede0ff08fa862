package learn

import (
	"bytes"
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/canonurl/canonurl/canon"
	"github.com/canonurl/canonurl/canon/internal/ids"
	"github.com/canonurl/canonurl/canon/internal/route"
	"github.com/canonurl/canonurl/canon/learn/internal/pathtree"
)

// RouteLearner finds the route templates, such as example.com/users/{name}, that many URLs imply.
// Its result depends on which URLs were added and how often, but not on their order.
// Its memory is bounded: past about 130,000 distinct patterns, it learns from a sample of them.
//
// The zero value is ready to use. A RouteLearner is not safe for concurrent use.
type RouteLearner struct {
	sample  patternSample
	pattern []byte
}

// maxRouteLength is in bytes. Anything longer is data, not a route.
const maxRouteLength = 2048

// Add takes in an http or https URL or a path, and reports whether it was one.
func (l *RouteLearner) Add(url string) bool {
	var err error
	if l.pattern, err = canon.AppendPattern(l.pattern[:0], url); err != nil {
		return false
	}
	pattern := l.pattern
	if scheme, rest, found := bytes.Cut(pattern, []byte("://")); found && (string(scheme) == "http" || string(scheme) == "https") {
		pattern = rest
	} else if pattern[0] != '/' {
		return false
	}
	if len(pattern) <= maxRouteLength {
		l.sample.add(pattern)
	}
	return true
}

// Routes returns the templates that the URLs so far imply, sorted by host and path, for the Routes of a [canon.Spec].
func (l *RouteLearner) Routes() []string {
	return l.routesBeside(nil, func(string, string) bool { return false })
}

// Extend returns known routes, such as those of [OpenAPIRoutes], and then those that the URLs which they miss imply.
// It fails if a known route is invalid.
func (l *RouteLearner) Extend(known []string) ([]string, error) {
	if len(known) == 0 {
		return l.Routes(), nil
	}
	// With a number as the placeholder for ids, a pattern has a brace only if a route matched.
	rules, err := canon.Spec{Routes: known, Placeholder: new("7")}.Compile()
	if err != nil {
		return nil, err
	}
	isCovered := func(host, path string) bool {
		example := strings.ReplaceAll(path, pathtree.ID, "7")
		if host != "" {
			example = "//" + host + example
		}
		return strings.Contains(rules.Pattern(example), "{")
	}
	known = rules.Spec().Routes // sorted
	routes := slices.Clone(known)
	for _, text := range l.routesBeside(known, isCovered) {
		if _, found := slices.BinarySearch(known, text); !found {
			routes = append(routes, text)
		}
	}
	return routes, nil
}

// routesBeside learns from the patterns that the known routes do not cover.
func (l *RouteLearner) routesBeside(known []string, isCovered func(host, path string) bool) (routes []string) {
	patterns := map[string][]string{}
	for pattern := range l.sample.hits {
		if host, path := cutRouteHost(pattern); canBeRoute(host, path) && !isCovered(host, path) {
			patterns[host] = append(patterns[host], pattern)
		}
	}
	// A host falls back on the routes of its name without a port, and then of no host. Both sort before it.
	matchers := map[string]*route.Tree{}
	for _, host := range slices.Sorted(maps.Keys(patterns)) {
		var tree pathtree.Node
		for _, pattern := range patterns[host] {
			tree.Insert(strings.TrimSuffix(pattern[len(host):], "/"), *l.sample.hits[pattern])
		}
		tree.Generalise(host)
		matchers[host] = &route.Tree{}
		withoutPort := routePort.ReplaceAllString(host, "")
		templates := selectRoutes(tree.Leaves(), matchers[host], matchers[withoutPort], matchers[""])
		if host != "" && len(templates) > 0 {
			templates = append(templates, hiddenRoutes(known, matchers[host])...)
		}
		slices.Sort(templates)
		for _, template := range slices.Compact(templates) {
			routes = append(routes, spellRoute(host, template))
		}
	}
	return routes
}

var routePort = regexp.MustCompile(`:\d+$`)

func cutRouteHost(pattern string) (host, path string) {
	host, _, _ = strings.Cut(pattern, "/")
	return host, pattern[len(host):]
}

// canBeRoute is false for what rules refuse or read otherwise: wildcards, other routers' placeholders,
// and a path that starts like a host.
func canBeRoute(host, path string) bool {
	return !strings.ContainsAny(host, "{}*") && (host != "" || !strings.HasPrefix(path, "//")) &&
		!slices.ContainsFunc(strings.Split(path, "/"), ids.IsForeignPlaceholder)
}

func spellRoute(host, template string) string {
	if host != "" && !strings.ContainsAny(host, ".:") {
		host = "//" + host
	}
	return cmp.Or(host+template, "/")
}

// selectRoutes returns the templates that need a route, and adds them to own: those that join patterns, such as
// /users/{name}, and those that another route would match, such as /users/me.
func selectRoutes(leaves []pathtree.Leaf, own *route.Tree, fallbacks ...*route.Tree) []string {
	// To the matcher {id} and {name} are the same, so the busier of two such templates speaks for both.
	slices.SortStableFunc(leaves, func(a, b pathtree.Leaf) int { return b.URLs - a.URLs })
	var selected []string
	add := func(leaf pathtree.Leaf) {
		// A pattern's text is escaped already.
		template, err := route.Parse(leaf.Template, func(literal string) string { return literal })
		if err == nil && own.Add(template) {
			selected = append(selected, leaf.Template)
		}
	}
	for _, leaf := range leaves {
		if leaf.Patterns > 1 || strings.Contains(leaf.Template, pathtree.Name) {
			add(leaf)
		}
	}
	matchers := append(fallbacks, own)
	for count := -1; count < len(selected); {
		count = len(selected)
		for _, leaf := range leaves {
			// The template's own text stands in for its URLs, since a placeholder matches any segment.
			if slices.ContainsFunc(matchers, func(m *route.Tree) bool {
				match := m.Match(leaf.Template)
				return match != nil && match.String() != leaf.Template
			}) {
				add(leaf)
			}
		}
	}
	return selected
}

// hiddenRoutes returns the known routes for every host that a host's own routes, which are tried first, would hide.
func hiddenRoutes(known []string, own *route.Tree) (hidden []string) {
	for _, text := range known {
		if strings.HasPrefix(text, "/") && !strings.HasPrefix(text, "//") && own.Match(text) != nil {
			hidden = append(hidden, text)
		}
	}
	return hidden
}

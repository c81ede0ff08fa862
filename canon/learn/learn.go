// Package learn finds the route templates, such as example.com/users/{name}, that many URLs imply.
// The result depends on which URLs were added and how often, but not on their order.
package learn

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/canonurl/canonurl/canon"
)

const (
	id   = "{id}" // as canon.Pattern writes it
	name = "{name}"

	maxPattern = 2048 // bytes; anything longer is data, not a route
)

// Learner gathers URLs in bounded memory. Past that bound it uses a temporary file, which Close removes.
type Learner struct {
	tally
	pattern []byte
}

// New returns a Learner that has seen nothing.
func New() *Learner {
	const budget = 64 << 20
	return &Learner{tally: tally{budget: budget, counts: map[string]int{}}}
}

// Add takes in an http or https URL or a path, and reports whether it was one.
func (l *Learner) Add(url string) (ok bool, err error) {
	l.pattern, _ = canon.AppendPattern(l.pattern[:0], url) // empty on error
	place := l.pattern
	if scheme, rest, found := bytes.Cut(place, []byte("://")); found && (string(scheme) == "http" || string(scheme) == "https") {
		place = rest
	} else if !bytes.HasPrefix(place, []byte("/")) {
		return false, nil
	}
	if len(place) > maxPattern || !canBeRoute(place) {
		return true, nil
	}
	return true, l.add(place)
}

// canBeRoute is false for what rules refuse or read otherwise: wildcards, other routers' placeholders,
// and a path that starts like a host.
func canBeRoute(place []byte) bool {
	host, _, _ := bytes.Cut(place, []byte("/"))
	return !bytes.ContainsAny(host, "{}*") && !bytes.HasPrefix(place, []byte("//")) &&
		!slices.ContainsFunc([]string{"/:", "/*", "/%3C", "/["}, func(start string) bool { return bytes.Contains(place, []byte(start)) })
}

// Routes returns the templates, sorted, for the "routes" of canon's rules. Nothing may be added afterwards.
func (l *Learner) Routes() ([]string, error) {
	counts, err := l.sample()
	if err != nil {
		return nil, err
	}
	hosts := map[string][]string{}
	for place := range counts {
		host, _, _ := strings.Cut(place, "/")
		hosts[host] = append(hosts[host], place)
	}
	routes := []string{}
	for _, host := range slices.Sorted(maps.Keys(hosts)) {
		root := &node{}
		for _, place := range hosts[host] {
			root.insert(strings.Split(strings.TrimSuffix(place, "/"), "/")[1:], counts[place])
		}
		root.generalise(nil)
		ofHost, err := selectRoutes(host, root.appendLeaves(nil, ""))
		if err != nil {
			return nil, err
		}
		routes = append(routes, ofHost...)
	}
	return routes, nil
}

// selectRoutes returns the templates that join patterns, and then each one that those would swallow.
func selectRoutes(host string, leaves []leaf) ([]string, error) {
	// To the matcher {id} and {name} are the same, so the busier of two such templates speaks for both.
	slices.SortStableFunc(leaves, func(a, b leaf) int { return b.hits - a.hits })
	origin := host
	if host != "" && !strings.ContainsAny(host, ".:") {
		origin = "//" + host
	}
	var routes []string
	taken := map[string]bool{}
	needed := func(l leaf) bool { return l.patterns > 1 }
	for {
		count := len(routes)
		leaves = slices.DeleteFunc(leaves, func(l leaf) bool {
			need := needed(l)
			if shape := strings.ReplaceAll(l.template, name, id); need && !taken[shape] {
				taken[shape] = true
				routes = append(routes, origin+l.template)
			}
			return need
		})
		if len(routes) == count {
			slices.Sort(routes)
			return routes, nil
		}
		rules, err := Rules(routes)
		if err != nil {
			return nil, err
		}
		needed = func(l leaf) bool {
			example := exemplify.Replace(l.template)
			if host != "" {
				example = "https://" + host + example
			}
			return rules.Pattern(example) != canon.Pattern(example)
		}
	}
}

var exemplify = strings.NewReplacer(id, "1234567", name, "name")

// Spec is the rules object that states some routes.
type Spec struct {
	Routes []string `json:"routes"`
}

// Rules returns the default rules with these routes.
func Rules(routes []string) (*canon.Rules, error) {
	spec, err := json.Marshal(Spec{routes})
	if err != nil {
		return nil, err
	}
	return canon.ParseRules(string(spec))
}

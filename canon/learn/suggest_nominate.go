package learn

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/canonurl/canonurl/canon"
	"github.com/canonurl/canonurl/canon/internal/ascii"
	"github.com/canonurl/canonurl/canon/internal/ids"
	"github.com/canonurl/canonurl/canon/internal/sites"
)

const (
	maxNominees    = 200_000
	maxHostRules   = 500 // the best supported ones are tried
	maxPrefixDepth = 3   // of a template that ends in "/**"
	maxDepth       = 8   // of any other
)

// support is what speaks for a rule before it is tried.
type support struct {
	pages    int
	lastPage uint64
	// For a rule that drops a name: the first pair seen, whether there was another, and whether any value was no number.
	pair          string
	varies, words bool
}

// nominees are the rules that would merge two URLs with the same value and path.
type nominees map[Rule]*support

// nominate also counts the rows into busy.
func nominate(ctx context.Context, rows *sorter, busy busyPaths) (nominees, error) {
	n := nominees{}
	var changes []pairChange
	err := rows.eachGroup(ctx, func(page []row) error {
		for _, r := range page {
			busy.add(r)
		}
		value := page[0].group
		if len(page) == 1 || value == unknown || countPaths(page) >= sharedPaths {
			return nil
		}
		var first keyParts
		var templates []string
		for i, r := range page {
			k := splitKey(r.key)
			if i == 0 || k.path != first.path {
				first, templates = k, nil
				continue
			}
			if k.scheme != first.scheme {
				n.add(Rule{Host: k.host, HTTPS: true}, value)
			}
			if k.host != first.host {
				hosts := []string{k.host, first.host}
				slices.SortFunc(hosts, compareHosts)
				n.add(Rule{Host: hosts[0], Alias: hosts[1]}, value)
			}
			changes = appendPairChanges(changes[:0], first.query, k.query)
			if len(changes) > 0 && templates == nil {
				templates = templatesOf(k.path)
			}
			for _, change := range changes {
				n.addName(first.host, templates, change[0], value)
				n.addName(k.host, templates, change[1], value)
				if change[0] == "" || change[1] == "" {
					n.addDefault(k.host, change[0]+change[1], value)
				}
			}
			if compareHosts(k.host, first.host) < 0 {
				first = k
			}
		}
		n.prune()
		return nil
	})
	maps.DeleteFunc(n, func(_ Rule, s *support) bool { return s.pages == 1 })
	return n, err
}

// Other bytes have a meaning in the rules language.
var (
	hostBytes    = ascii.Of("-._", ascii.Alnum)
	literalBytes = ascii.Of("-._~%,;:@+!$'", ascii.Alnum)
)

// templatesOf returns templates that match path, from "", which matches all, to the path itself with "*" for each id.
func templatesOf(path string) []string {
	templates, pattern := []string{""}, canon.Pattern(path)
	if path == "/" {
		return append(templates, path)
	}
	segments := strings.Split(pattern, "/")
	if len(segments) < 2 || slices.Contains(segments[1:], "") {
		return templates
	}
	for depth := 1; depth < len(segments); depth++ {
		if !literalBytes.All(segments[depth]) {
			segments[depth] = "*"
		}
		if depth > maxPrefixDepth {
			continue
		}
		templates = append(templates, strings.Join(segments[:depth+1], "/")+anyRest)
		if depth > 1 && segments[depth-1] != "*" && segments[depth] != "*" { // a name, then a kind of page: /*/log/**
			templates = append(templates, strings.Join(segments[:depth-1], "/")+"/*/"+segments[depth]+anyRest)
		}
	}
	if len(segments) > maxDepth {
		return templates
	}
	return append(templates, strings.Join(segments, "/"))
}

// canBeListed reports whether a rules list reads a name or a pair as itself.
func canBeListed(text string) bool {
	if strings.Count(text, ";") > 3 || strings.Contains(text, "*") {
		return false
	}
	for part := range strings.SplitSeq(text, ";") {
		if part == "" || part[0] == '=' {
			return false
		}
	}
	return true
}

func (n nominees) addName(host string, templates []string, pair string, page uint64) {
	name := nameOf(pair)
	_, value, _ := strings.Cut(pair, "=")
	if !canBeListed(name) {
		return
	}
	for _, path := range templates {
		s := n.add(Rule{Host: host, Path: path, Drop: name}, page)
		if s.pair == "" {
			s.pair = strings.Clone(pair)
		}
		// A name without a value can be dropped in no other way.
		s.varies, s.words = s.varies || s.pair != pair || value == "", s.words || !ascii.Digit.All(value)
	}
}

// addDefault nominates a pair that may say what its absence says. Such a value is a word or a small number.
// An id, such as that of the latest commit, is the default only for now.
func (n nominees) addDefault(host, pair string, page uint64) {
	_, value, _ := strings.Cut(pair, "=")
	if value != "" && canBeListed(pair) && (len(value) <= 3 || !ascii.Digit.All(value) && !ids.MayBeRandom(value)) {
		n.add(Rule{Host: host, Drop: pair}, page)
	}
}

func (n nominees) add(r Rule, page uint64) *support {
	s := n[r]
	if s == nil {
		s = &support{}
		n[Rule{strings.Clone(r.Host), r.Path, strings.Clone(r.Drop), strings.Clone(r.Alias), r.HTTPS}] = s
	}
	if s.lastPage != page {
		s.pages, s.lastPage = s.pages+1, page
	}
	return s
}

// prune forgets the least supported half when there are too many.
func (n nominees) prune() {
	if len(n) < maxNominees {
		return
	}
	for least := 1; len(n) > maxNominees/2; least *= 2 {
		maps.DeleteFunc(n, func(_ Rule, s *support) bool { return s.pages <= least })
	}
}

// A choice is the rules to try together.
type choice struct {
	homes map[string]string // the host of each alias
	sites map[string][]Rule
}

func (c choice) home(host string) string { return cmp.Or(c.homes[host], host) }

// choose returns the widest rules that have enough support, and nothing against them so far.
func (n nominees) choose(v *verdicts) choice {
	c := choice{homes: map[string]string{}, sites: map[string][]Rule{}}
	supported := func(r Rule, s *support) bool {
		return hostBytes.All(r.Host) && v.allows(r) && s.pages >= v.pagesNeeded(r)
	}
	var aliases []Rule
	for r, s := range n {
		if hostBytes.All(r.Alias) && supported(r, s) {
			aliases = append(aliases, r)
		}
	}
	slices.SortFunc(aliases, Rule.compare)
	for _, r := range aliases {
		if c.homes[r.Host] == "" && c.homes[r.Alias] == "" {
			c.homes[r.Alias], c.sites[r.Host] = r.Host, append(c.sites[r.Host], r)
		}
	}
	pooled, candidates := n.pool(c), map[string][]Rule{}
	for r, s := range pooled {
		if supported(r, s) {
			candidates[r.Host] = append(candidates[r.Host], r)
		}
	}
	for host, rules := range candidates {
		if rules = pooled.widest(rules, v); len(rules) > 0 {
			c.sites[host] = append(c.sites[host], rules...)
		}
	}
	return c
}

// pool gives each host the support that its aliases have.
func (n nominees) pool(c choice) nominees {
	pooled := make(nominees, len(n))
	for r, s := range n {
		if r.Alias != "" {
			continue
		}
		r.Host = c.home(r.Host)
		if other := pooled[r]; other != nil {
			s = &support{
				pages: s.pages + other.pages, pair: min(s.pair, other.pair),
				varies: s.varies || other.varies || s.pair != other.pair, words: s.words || other.words,
			}
		}
		pooled[r] = s
	}
	return pooled
}

// widest picks from the rules of one host those that no other covers.
func (n nominees) widest(rules []Rule, v *verdicts) (chosen []Rule) {
	slices.SortFunc(rules, func(a, b Rule) int { return cmp.Or(n[b].pages-n[a].pages, a.compare(b)) })
	rules = rules[:min(len(rules), maxHostRules)]
	slices.SortFunc(rules, Rule.compare)
	for _, r := range rules {
		covered := slices.ContainsFunc(chosen, func(wider Rule) bool { return wider.drops(r.Drop, r.Path) })
		// "/a/**" claims too much if all that speaks for it is on "/a/b".
		overreaches := r.Path != "" && slices.ContainsFunc(rules, func(narrower Rule) bool {
			return narrower.Drop == r.Drop && narrower != r && coversPath(r.Path, narrower.Path) && n[narrower].pages == n[r].pages
		})
		// One value says nothing of the others: "lang=en" is no proof for "lang".
		oneValue := n[r].pair != "" && !n[r].varies
		switch {
		case covered || overreaches || oneValue:
		case n.mayNumberPages(r):
			v.withhold(r, n[r].pages)
		default:
			chosen = append(chosen, r)
		}
	}
	return chosen
}

// mayNumberPages reports whether a rule drops what looks like a page or item number. Pages of a list often have one title,
// so equal values prove nothing there, unless they are for the first page alone.
func (n nominees) mayNumberPages(r Rule) bool {
	name, value, oneValue := strings.Cut(r.Drop, "=")
	if !namesPart(name) {
		return false
	}
	if !oneValue {
		return !n[r].words
	}
	second := n[Rule{Host: r.Host, Drop: name + "=2"}]
	return ascii.Digit.All(value) && value != "0" && (value != "1" || second != nil)
}

func namesPart(name string) bool {
	name = strings.ToLower(name)
	return slices.Contains([]string{"p", "pg", "pn", "offset", "skip", "id"}, name) ||
		slices.ContainsFunc(sites.PartWords, func(word string) bool { return strings.Contains(name, word) })
}

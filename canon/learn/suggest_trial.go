package learn

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/canonurl/canonurl/canon"
	"github.com/canonurl/canonurl/canon/internal/ascii"
)

// A trial applies some rules to all the URLs, and compares the values of those that get one key.
type trial struct {
	choice     choice
	rules      *canon.Rules
	sites      map[string][]*triedRule
	merges     int
	encounters map[uint64]*encounters

	changes []pairChange
	uses    []use
	values  map[string]uint64
}

// A triedRule is a rule and what its trial has shown.
type triedRule struct {
	Evidence
	lastPage row
	// By hasQuery: the URLs that it changes, those of them that meet no other, and the pages that speak for it.
	reach, untested, pages [2]int
	repeats                map[uint64]bool // the repeated values that have spoken for it
	// against has the pairs whose values differ, and alone those of them that needed no other rule.
	against, alone, unclear objections
	outcomes                map[string]*outcome // by the parameter's "name=value", or "" for its absence
}

// objections are pairs of URLs that a rule should not have merged.
type objections struct {
	count   int
	paths   []string
	example [2]string
}

// An outcome counts how often URLs with one value of a parameter gave the same page as another, and how often a shared one.
type outcome struct{ same, shared int }

// A use is a rule's part in giving two URLs one key.
type use struct {
	*triedRule
	change pairChange
}

// hasQuery is the bit of a new key's hash that says whether any parameter is left in it.
const hasQuery = 1

const (
	maxObjectionPaths = 256
	maxOutcomes       = 64
	maxRepeats        = 1024
)

func newTrial(base *canon.Rules, c choice) (*trial, error) {
	t := &trial{choice: c, sites: map[string][]*triedRule{}, encounters: map[uint64]*encounters{}, values: map[string]uint64{}}
	for host, rules := range c.sites {
		for _, r := range rules {
			t.sites[host] = append(t.sites[host], &triedRule{Evidence: Evidence{Rule: r}, repeats: map[uint64]bool{}, outcomes: map[string]*outcome{}})
		}
	}
	var err error
	t.rules, err = extend(base, c.sites)
	return t, err
}

func (t *trial) run(ctx context.Context, rows *sorter, realPages map[uint64]bool) (err error) {
	if len(t.sites) == 0 {
		return nil
	}
	var byNewKey sorter
	defer func() { err = errors.Join(err, byNewKey.close()) }()
	var key []byte
	var newKeys []uint64
	var value uint64
	err = rows.eachGroup(ctx, func(page []row) error {
		newKeys = newKeys[:0]
		for _, r := range page {
			key, _ = t.rules.Append(key[:0], r.key) // a key has a key
			newKeys = append(newKeys, digest(key)&^hasQuery|uint64(ascii.Bit(bytes.ContainsRune(key, '?'))))
		}
		switch hash := page[0].group; {
		case hash == value|telling: // a large group is judged by its first batch
		case realPages[hash]:
			value = hash
		default:
			value = t.rate(page, newKeys)
		}
		for i, r := range page {
			if err := byNewKey.add(newKeys[i], value, append(key[:0], r.key...)); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return byNewKey.eachGroup(ctx, t.compare)
}

// compare weighs the URLs that have got one key.
func (t *trial) compare(group []row) error {
	if t.countReach(group); len(group) == 1 {
		return nil
	}
	group = t.oneRowPerURL(group)
	t.merges += len(group) - 1
	// Each URL is compared with the shortest that has its value, and that one with the shortest of all,
	// so that a pair differs in as little as can be.
	slices.SortFunc(group, func(a, b row) int {
		return cmp.Or(cmp.Compare(trust(b.order), trust(a.order)), len(a.key)-len(b.key), a.compare(b))
	})
	shortest := group[0]
	shortestOf := map[uint64]row{shortest.order: shortest}
	for _, r := range group[1:] {
		other, seen := shortestOf[r.order]
		if !seen || trust(r.order) < repeated {
			shortestOf[r.order], other = r, shortest
		}
		t.weigh(other, r)
	}
	return nil
}

// countReach counts the URLs that each narrow rule changes.
func (t *trial) countReach(group []row) {
	first := splitKey(group[0].key)
	for _, r := range t.sites[t.choice.home(first.host)] {
		if !r.isNarrow() || !coversPath(r.Path, first.path) {
			continue
		}
		for _, url := range group {
			if slices.ContainsFunc(sortedPairs(nil, splitKey(url.key).query), func(pair string) bool { return r.drops(pair, first.path) }) {
				r.reach[url.group&hasQuery]++
				r.untested[url.group&hasQuery] += ascii.Bit(len(group) == 1)
			}
		}
	}
}

// oneRowPerURL keeps the most telling row of each URL. A page that had several values has changed
// between visits, so those values tell nothing.
func (t *trial) oneRowPerURL(group []row) []row {
	clear(t.values)
	var changing map[uint64]bool
	for _, r := range group {
		earlier, seen := t.values[r.key]
		if !seen || trust(r.order) > trust(earlier) {
			t.values[r.key] = r.order
		} else if trust(r.order) == telling {
			if changing == nil {
				changing = map[uint64]bool{}
			}
			changing[earlier], changing[r.order] = true, true
		}
	}
	group = slices.DeleteFunc(group, func(r row) bool { return t.values[r.key] != r.order })
	for i, r := range group {
		if changing[r.order] {
			group[i].order = unknown
		}
	}
	return group
}

// weigh counts a pair for or against the rules that merge it. The value of a is at least as telling as that of b.
func (t *trial) weigh(a, b row) {
	partsA, partsB := splitKey(a.key), splitKey(b.key)
	uses, pair := t.usesOf(partsA, partsB), [2]string{a.key, b.key}
	if t.meet(a.group, a.order, b.order); a.order != b.order {
		t.meet(a.group, b.order, a.order)
	}
	for _, u := range uses {
		u.Merges++
		switch {
		case trust(a.order) < repeated || trust(b.order) == unknown:
		case a.order != b.order && trust(b.order) != telling:
			u.Unclear++
			u.unclear.add(pair, partsB.path)
			u.outcome(u.change[1]).shared++
		case a.order == b.order:
			u.agree(a, pair)
		default:
			u.Against++
			if u.against.add(pair, partsB.path); len(uses) == 1 {
				u.alone.add(pair, partsB.path)
			}
		}
	}
}

// agree counts a pair of URLs that have the value of page.
func (u use) agree(page row, pair [2]string) {
	if trust(page.order) == repeated { // it may be an error page, which must not speak more than once
		if len(u.repeats) == maxRepeats || u.repeats[page.order] {
			return
		}
		u.repeats[page.order] = true
	}
	if page.key = ""; page != u.lastPage {
		u.Pages, u.lastPage = u.Pages+1, page
		u.pages[page.group&hasQuery]++
	}
	u.For++
	u.Example = shorter(u.Example, pair)
	u.outcome(u.change[0]).same++
	u.outcome(u.change[1]).same++
}

// usesOf returns the rules that give two URLs one key.
func (t *trial) usesOf(a, b keyParts) []use {
	t.uses, t.changes = t.uses[:0], appendPairChanges(t.changes[:0], a.query, b.query)
	site := t.sites[t.choice.home(a.host)]
	find := func(change pairChange, applies func(Rule) bool) bool {
		for _, r := range site {
			if applies(r.Rule) {
				if !slices.ContainsFunc(t.uses, func(u use) bool { return u.triedRule == r }) {
					t.uses = append(t.uses, use{r, change})
				}
				return true
			}
		}
		return false
	}
	if a.scheme != b.scheme {
		find(pairChange{a.scheme, b.scheme}, func(r Rule) bool { return r.HTTPS })
	}
	if a.host != b.host {
		find(pairChange{a.host, b.host}, func(r Rule) bool { return r.Alias == a.host })
		find(pairChange{a.host, b.host}, func(r Rule) bool { return r.Alias == b.host })
	}
	for _, change := range t.changes {
		for _, pair := range change {
			if pair == "" || find(change, func(r Rule) bool { return r.drops(pair, a.path) }) {
				continue
			}
			// Rules for "C=N;O=A" and "C=S;O=D" drop "C=N;O=D" between them.
			for part := range strings.SplitSeq(pair, ";") {
				find(change, func(r Rule) bool {
					return coversPath(r.Path, a.path) && slices.ContainsFunc(strings.Split(r.Drop, ";"), func(drop string) bool { return drop == part || drop == nameOf(part) })
				})
			}
		}
	}
	if len(t.uses) == 0 {
		// A rule has let a base rule apply, or was added to an entry that covers subdomains.
		for host, site := range t.sites {
			if t.reaches(host, a.host) || t.reaches(host, b.host) {
				for _, r := range site {
					t.uses = append(t.uses, use{triedRule: r})
				}
			}
		}
	}
	return t.uses
}

// reaches reports whether the rules of a site could bear on a host.
func (t *trial) reaches(site, host string) bool {
	return site == t.choice.home(host) || strings.HasSuffix(host, "."+site)
}

func (r *triedRule) outcome(value string) *outcome {
	o := r.outcomes[value]
	if o == nil {
		if o = (&outcome{}); len(r.outcomes) < maxOutcomes {
			r.outcomes[value] = o
		}
	}
	return o
}

func (o *objections) add(pair [2]string, path string) {
	o.count, o.example = o.count+1, shorter(o.example, pair)
	if len(o.paths) < maxObjectionPaths && !slices.Contains(o.paths, path) {
		o.paths = append(o.paths, path)
	}
}

func shorter(example, other [2]string) [2]string {
	if example[0] == "" || cmp.Or(len(other[0])+len(other[1])-len(example[0])-len(example[1]), slices.Compare(other[:], example[:])) < 0 {
		return other
	}
	return example
}

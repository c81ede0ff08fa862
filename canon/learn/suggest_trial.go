package learn

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/canonurl/canonurl/canon"
	"github.com/canonurl/canonurl/canon/internal/ascii"
)

// A trial applies some rules to all the URLs, and compares the values of those that get one key.
type trial struct {
	choice     choice
	rules      *canon.Rules
	busy       busyPaths
	sites      map[string]*triedSite
	encounters map[uint64]*encounters

	changes []pairChange
	uses    []use
	values  map[string]uint64
}

// A triedSite is the rules of a host and its aliases.
type triedSite struct {
	rules  []*triedRule
	merges int
	// realPages are its repeated values that have proved to be no error pages under these rules.
	realPages map[uint64]bool
	// passed means that an earlier trial found no fault with these rules, so they are not tried again.
	passed bool
}

// hasQuery is the bit of a new key's hash that says whether any parameter is left in it.
const hasQuery = 1

// newTrial takes over from the earlier trial what still holds.
func newTrial(base *canon.Rules, busy busyPaths, c choice, earlier *trial) (*trial, error) {
	t := &trial{choice: c, busy: busy, sites: map[string]*triedSite{}, encounters: map[uint64]*encounters{}, values: map[string]uint64{}}
	for host, rules := range c.sites {
		site := &triedSite{realPages: map[uint64]bool{}}
		if old := earlier.sites[host]; slices.Equal(rules, earlier.choice.sites[host]) {
			if site.realPages = old.realPages; old.passed {
				t.sites[host] = old
				continue
			}
		}
		for _, r := range rules {
			site.rules = append(site.rules, &triedRule{Evidence: Evidence{Rule: r}, repeats: map[uint64]bool{}, outcomes: map[string]*outcome{}})
		}
		t.sites[host] = site
	}
	var err error
	t.rules, err = extend(base, c.sites)
	return t, err
}

// siteOf returns the site whose rules bear on a key, or nil if there is none to try.
// Rules that are added to an entry of the base rules can bear on subdomains too.
func (t *trial) siteOf(key string) *triedSite {
	for host := t.choice.home(splitKey(key).host); host != ""; _, host, _ = strings.Cut(host, ".") {
		if site := t.sites[host]; site != nil {
			if site.passed {
				return nil
			}
			return site
		}
	}
	return nil
}

// continues reports whether all the rows that t needs took part in the earlier trial.
func (t *trial) continues(earlier *trial) bool {
	for host, site := range t.sites {
		if old := earlier.sites[host]; !site.passed && (old == nil || old.passed) {
			return false
		}
	}
	return maps.Equal(t.choice.homes, earlier.choice.homes)
}

// run tries the rules on rows. If used is not nil, it gets those of them that bear on a site on trial.
func (t *trial) run(ctx context.Context, rows, used *sorter) (err error) {
	var byNewKey sorter
	defer func() { err = errors.Join(err, byNewKey.close()) }()
	var key []byte
	var newKeys []uint64
	var value uint64
	err = rows.eachGroup(ctx, func(page []row) error {
		first := slices.IndexFunc(page, func(r row) bool { return t.siteOf(r.key) != nil })
		if first < 0 {
			return nil
		}
		newKeys = newKeys[:0]
		for _, r := range page {
			key, _ = t.rules.Append(key[:0], r.key) // a key has a key
			newKeys = append(newKeys, digest(key)&^hasQuery|uint64(ascii.Bit(bytes.ContainsRune(key, '?'))))
		}
		if page[0].group != value|telling { // a large group is judged by its first batch
			value = t.rate(t.siteOf(page[first].key), page, newKeys)
		}
		for i, r := range page {
			key = append(key[:0], r.key...)
			if err := byNewKey.add(newKeys[i], value, key); err != nil {
				return err
			}
			if used != nil {
				if err := used.add(r.group, r.order, key); err != nil {
					return err
				}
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
	site := t.siteOf(group[0].key)
	if site == nil {
		return nil
	}
	if site.countReach(group); len(group) == 1 {
		return nil
	}
	group = t.oneRowPerURL(group)
	site.merges += len(group) - 1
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
		t.weigh(site, other, r)
	}
	return nil
}

// countReach counts the URLs that each narrow rule changes.
func (s *triedSite) countReach(group []row) {
	first := splitKey(group[0].key)
	for _, r := range s.rules {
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

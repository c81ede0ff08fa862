package learn

import (
	"cmp"
	"slices"
	"strings"
)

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

const (
	maxObjectionPaths = 256
	maxOutcomes       = 64
	maxRepeats        = 1024
)

// weigh counts a pair for or against the rules that merge it. The value of a is at least as telling as that of b.
func (t *trial) weigh(site *triedSite, a, b row) {
	partsA, partsB := splitKey(a.key), splitKey(b.key)
	uses, pair := t.usesOf(site, partsA, partsB), [2]string{a.key, b.key}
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
func (t *trial) usesOf(site *triedSite, a, b keyParts) []use {
	t.uses, t.changes = t.uses[:0], appendPairChanges(t.changes[:0], a.query, b.query)
	find := func(change pairChange, applies func(Rule) bool) bool {
		for _, r := range site.rules {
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
		// One of them has let a base rule apply.
		for _, r := range site.rules {
			t.uses = append(t.uses, use{triedRule: r})
		}
	}
	return t.uses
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

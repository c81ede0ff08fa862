package learn

import (
	"cmp"
	"slices"
	"strings"

	"github.com/canonurl/canonurl/canon/internal/ascii"
)

// verdicts are what the trials so far have found against rules.
type verdicts struct {
	refused map[Rule]bool
	// counterexamples has, for a rule without its Path, the paths on which it is wrong.
	counterexamples map[Rule][]string
	rejected        []Evidence
}

func (v *verdicts) allows(r Rule) bool {
	return !v.refused[r] && !slices.ContainsFunc(v.counterexamples[r.anywhere()], func(path string) bool { return coversPath(r.Path, path) })
}

// manyPages are too many to agree by chance, as a few files do that no commit has changed.
const manyPages = 20

// pagesNeeded is the number of different pages that must speak for a rule.
func (v *verdicts) pagesNeeded(r Rule) int {
	switch {
	case r.Alias != "" && strings.TrimPrefix(r.Alias, "www.") != r.Host:
		return 8 // unrelated sites share a few pages, such as /robots.txt, and titles, such as "About"
	case v.mattersNearby(r):
		return manyPages
	case v.mattersElsewhere(r):
		return 5
	}
	return 3
}

// mattersNearby reports whether a rule is wrong on the same kind of page under another name, as "/b/log" is to "/a/log".
func (v *verdicts) mattersNearby(r Rule) bool {
	segments := strings.Split(strings.TrimSuffix(r.Path, anyRest), "/")
	for i := 1; i < len(segments)-1; i++ {
		wider := r
		wider.Path = strings.Replace(r.Path, "/"+segments[i]+"/", "/*/", 1)
		if segments[i+1] != "*" && !v.allows(wider) {
			return true
		}
	}
	return false
}

func (r Rule) anywhere() Rule {
	r.Path = ""
	return r
}

// judge refuses the rules that failed in a trial, and reports whether all have passed.
func (v *verdicts) judge(t *trial) (passed bool) {
	hasNewRealPages := map[*triedSite]bool{}
	for value, e := range t.encounters {
		if e.isRealPage() {
			e.site.realPages[value], hasNewRealPages[e.site] = true, true
		}
	}
	passed = true
	for _, site := range t.sites {
		if site.passed {
			continue
		}
		// Each test is sound only on groups that have passed those before it.
		failed := v.rejectWrong(site.rules) || v.rejectSharedPages(site.rules) || hasNewRealPages[site] || v.refuseUnproven(site.rules)
		site.passed, passed = !failed, passed && !failed
	}
	return passed
}

// rejectWrong rejects the rules that merge different pages by themselves. If it takes several to do so, it blames
// the one with the worst record, and the next trial shows whether that was enough.
func (v *verdicts) rejectWrong(site []*triedRule) (found bool) {
	for _, r := range site {
		if r.alone.count > 0 {
			v.reject(r, MergesDifferentPages, r.alone)
			found = true
		}
	}
	if r := worst(site, func(r *triedRule) int { return r.Against }); !found && r != nil {
		v.reject(r, MergesDifferentPages, r.against)
		return true
	}
	return found
}

func (v *verdicts) rejectSharedPages(site []*triedRule) (found bool) {
	r := worst(site, func(r *triedRule) int { return r.Unclear * ascii.Bit(r.leadsToSharedPage()) })
	if r != nil {
		v.reject(r, MergesSharedPage, r.unclear)
	}
	return r != nil
}

// worst returns the rule with the most faults for each page that speaks for it, or nil if none has a fault.
func worst(site []*triedRule, faults func(*triedRule) int) *triedRule {
	r := slices.MaxFunc(site, func(a, b *triedRule) int { return cmp.Compare(faults(a)*(b.Pages+1), faults(b)*(a.Pages+1)) })
	if faults(r) == 0 {
		return nil
	}
	return r
}

func (v *verdicts) refuseUnproven(site []*triedRule) (found bool) {
	for _, r := range site {
		if !v.proves(r) {
			v.refused[r.Rule], found = true, true
		}
	}
	return found
}

// proves reports whether a rule that has nothing against it has enough for it.
func (v *verdicts) proves(r *triedRule) bool {
	if !v.mattersElsewhere(r.Rule) {
		return r.Pages >= v.pagesNeeded(r.Rule)
	}
	// The parameter may only be overridden by another, as a branch is by a commit's id.
	// So if it often stands alone, only the URLs where it does count.
	reach, untested, pages := r.reach[0], r.untested[0], r.pages[0]
	if reach*9 <= r.reach[hasQuery] {
		reach, untested, pages = reach+r.reach[hasQuery], untested+r.untested[hasQuery], r.Pages
	}
	return pages >= manyPages || pages >= v.pagesNeeded(r.Rule) && untested*5 <= reach
}

// mattersElsewhere reports whether a rule's parameter has proved to matter on other paths, or with other values.
func (v *verdicts) mattersElsewhere(r Rule) bool {
	return r.isNarrow() && v.refused[Rule{Host: r.Host, Drop: nameOf(r.Drop)}]
}

// leadsToSharedPage tells a parameter that asks for a shared page, such as do=login, from errors that come at random.
func (r *triedRule) leadsToSharedPage() bool {
	for _, o := range r.outcomes {
		if o.shared >= 3 && o.shared > 2*o.same {
			return true
		}
	}
	return r.Unclear > r.For
}

func (v *verdicts) reject(r *triedRule, why Objection, o objections) {
	v.refused[r.Rule] = true
	v.counterexamples[r.anywhere()] = append(v.counterexamples[r.anywhere()], o.paths...)
	r.Objection, r.Example = why, o.example
	v.rejected = append(v.rejected, r.Evidence)
}

// withhold reports a rule that is not tried, once for each parameter of a host.
func (v *verdicts) withhold(r Rule, pages int) {
	if v.refused[r] = true; r.Path == "" && r.Drop == nameOf(r.Drop) {
		v.rejected = append(v.rejected, Evidence{Rule: r, Pages: pages, Objection: MayNumberPages})
	}
}

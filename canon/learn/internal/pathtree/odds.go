package pathtree

import (
	"math"
	"slices"
)

// busy is how many times the median's hits make a sibling stand out.
const busy = 5

// use is how the hits are spread over the siblings of a position.
type use struct {
	medianHits   int
	busyAreFixed bool // whether the busy siblings are mostly route words
}

func (p *position) use() use {
	const minKnown = 3
	hits := make([]int, len(p.siblings))
	for i, s := range p.siblings {
		hits[i] = s.hits
	}
	slices.Sort(hits)
	median := hits[len(hits)/2]
	var known, others int
	for _, s := range p.siblings {
		switch {
		case s.hits < busy*median || s.look == masked:
		case s.look < unknown:
			known++
		default:
			others++
		}
	}
	return use{median, known >= max(minKnown, others)}
}

// oddsFromUse returns the odds that a value, rather than a fixed word, is used as s is.
func (p *position) oddsFromUse(s sibling, u use) float64 {
	const oneSourceIn = 20
	isPage := len(s.children) == 0
	switch times := float64(s.hits) / float64(u.medianHits); {
	case s.look == reserved:
		return 0
	case s.sources >= minSources && s.sources*oneSourceIn >= p.sources: // it follows many names, as posts follows users
		return 0.02 * min(s.fit, 1)
	case 2*p.owners > len(p.siblings) && s.ends == 0 && !s.isCollection(): // one more owner, however it is spelled
		return 30 * s.fit
	case times < busy:
		return s.fit
	case isPage && s.look != odd && u.busyAreFixed: // as /users/whoami is busy beside /users/search
		return 0.003 * s.fit
	case s.fit < 1: // so busy a value would have shown the branches of the others
		return math.Pow(s.fit, min(1+math.Log2(times), 5))
	case isPage && s.look < unknown:
		return 0.3 * s.fit
	}
	return s.fit
}

// oddsAtRoot lowers the odds of a route word at a site's root. The hypotheses allow for one fixed word among
// a hundred names, but a root has dozens of pages however few the names are.
func (p *position) oddsAtRoot(s sibling) float64 {
	const usualPages, namesPerPage, manyBranches = 30, 100, 3
	isPage := s.look < unknown && s.fit <= tellingFit && len(s.children) < manyBranches
	if p.place.follows != root || !isPage {
		return 1
	}
	return min(1, float64(len(p.siblings))/(usualPages*namesPerPage))
}

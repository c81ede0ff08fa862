package pathtree

import (
	"math"
	"strings"
)

// minSources is how many joined names it takes to tell what follows them all from what follows one.
const minSources = 3

// evidenceOfLooks is the logarithm of how likely the siblings' spelling is under h. The other kinds of evidence add to it.
func (p *position) evidenceOfLooks(h hypothesis) (evidence float64) {
	// No population fits a site exactly, and over thousands of siblings the misfit would outweigh all else.
	const mostSiblings = 40
	for _, s := range p.siblings {
		asFixed, asValue := h.chances(s.segment)
		evidence += math.Log(asFixed + asValue)
	}
	return evidence * min(1, mostSiblings/float64(len(p.siblings)))
}

// evidenceOfNumber speaks against a long list of fixed words, above all if they are seen once each.
// Each sibling adds to the list's length, which costs a hypothesis as much as it takes the siblings for fixed words.
func (p *position) evidenceOfNumber(h hypothesis) float64 {
	const weightOfRepeated, weightOfUnshared, mostAgainstRouteWords = 0.3, 0.7, 10
	followsNames := p.sources >= minSources && strings.Contains(p.text, Name)
	var length float64
	for _, s := range p.siblings {
		switch {
		case followsNames && s.sources == 1: // a fixed word would follow several of them
			length += weightOfUnshared
		case s.hits == 1:
			length += 1 / p.place.longList()
		default:
			length += weightOfRepeated / p.place.longList()
		}
	}
	if h.fixed == routeWords { // large APIs have hundreds
		length = min(length, mostAgainstRouteWords)
	}
	if h.values == mostlyIDs {
		return -length
	}
	return -length * (1 - h.valueShare)
}

// evidenceOfBranches speaks for names if the same branches follow the siblings, or if they are used as owners.
// Fixed words share branches too, as an id follows each collection of an API. So their number counts only up to
// a few, unless the branch is a telling one on a web site.
func (p *position) evidenceOfBranches(h hypothesis) float64 {
	const mostAlike, bestFit = 4, 6
	if !h.hasNames() {
		return 0
	}
	var all, telling, witnesses float64
	for _, s := range p.siblings {
		logFit := math.Log(min(s.fit, bestFit))
		all += witnessWeights[s.look] * logFit
		witnesses += witnessWeights[s.look]
		telling += max(logFit-math.Log(tellingFit), 0)
	}
	count := float64(len(p.siblings))
	mean := all / witnesses
	evidence := mean * min(count-1, mostAlike)
	if p.place.isInAPI {
		evidence /= 2
	} else {
		evidence += telling
	}
	return h.valueShare * (evidence + float64(p.owners))
}

package pathtree

import (
	"math"
	"slices"

	"github.com/canonurl/canonurl/canon/internal/ascii"
)

// position is the children of one node, with the evidence for each hypothesis about them.
type position struct {
	*Node
	place             place
	siblings          []sibling
	prior, likelihood weights
}

// sibling is one of the segments at a position.
type sibling struct {
	*Node
	fit float64 // the odds that a value, rather than a fixed word, has what follows this segment
}

func newPosition(n *Node, at place) *position {
	p := &position{Node: n, place: at, prior: priorAt(at)}
	for _, child := range n.sortedChildren() {
		p.siblings = append(p.siblings, sibling{Node: child})
	}
	p.markCapitals()
	fitBranches(p.siblings)

	var logs weights
	for i, h := range hypotheses {
		logs[i] = p.evidenceOfLooks(h) + p.evidenceOfNumber(h) + p.evidenceOfBranches(h)
	}
	p.likelihood = fromLogs(logs)
	return p
}

// markCapitals makes an unknown word with a capital odd, unless the routes around it have capitals.
func (p *position) markCapitals() {
	isCapitalised := func(s sibling) bool { return s.text != "" && ascii.Upper.Has(s.text[0]) }
	lead := 0
	for _, s := range p.siblings {
		if s.look < unknown {
			lead += 2*ascii.Bit(isCapitalised(s)) - 1
		}
	}
	if lead > 0 || p.place.hasCapitals {
		return
	}
	for _, s := range p.siblings {
		if s.look == unknown && isCapitalised(s) {
			s.look = odd
		}
	}
}

// minSources is how many joined names it takes to tell what follows them all from what follows one.
const minSources = 3

// Each kind of evidence is the logarithm of a likelihood.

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
func (p *position) evidenceOfNumber(h hypothesis) float64 {
	const weightOfRepeated, mostAgainstRouteWords = 0.3, 10
	var length float64
	for _, s := range p.siblings {
		switch {
		case s.sources == 1 && p.sources >= minSources: // a fixed word would follow several of the names before it
			length += 0.7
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

// evidenceOfBranches speaks for names if the same branches follow the siblings. Fixed words run parallel too, as
// collections are each followed by an id. So only on a web site, and for a telling branch, does each sibling add to it.
func (p *position) evidenceOfBranches(h hypothesis) float64 {
	const mostAlike, bestFit, tellingFit = 4, 6, 2.2
	if h.values == nil || h.values == mostlyIDs {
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
	switch {
	case p.place.isDated():
		evidence = mean * count
	case p.place.isInAPI:
		evidence /= 2
	default:
		evidence += telling
	}
	return h.valueShare * evidence
}

// fromLogs returns weights in the ratios that their logarithms give.
func fromLogs(logs weights) weights {
	top := slices.Max(logs[:])
	for i := range logs {
		logs[i] = math.Exp(logs[i] - top)
	}
	return logs
}

// pool changes the prior of each position by what the others show, since parallel branches tend to be alike.
// So two names after /boards count for more when /labels and /members have names too.
func pool(parallel []*position) {
	const alike = 0.6 // the chance that a position has the hypothesis that is usual among its parallels
	votes := make([]weights, len(parallel))
	var total weights
	for j, p := range parallel {
		apart := p.prior.times(p.likelihood).sum()
		for i := range total {
			votes[j][i] = math.Log(alike*p.likelihood[i] + (1-alike)*apart)
			total[i] += votes[j][i]
		}
	}
	for j, p := range parallel {
		others := total
		for i := range others {
			others[i] -= votes[j][i]
		}
		usual := p.prior.times(fromLogs(others)).normalised()
		for i := range usual {
			p.prior[i] = alike*usual[i] + (1-alike)*p.prior[i]
		}
	}
}

// values returns the siblings that are very likely values.
func (p *position) values() (values []sibling) {
	const sure = 0.85
	posterior := p.prior.times(p.likelihood).normalised()
	medianHits := p.medianHits()
	for _, s := range p.siblings {
		odds := p.oddsFromUse(s, medianHits)
		var chance float64
		for i, h := range hypotheses {
			asFixed, asValue := h.chances(s.segment)
			chance += posterior[i] * odds * asValue / (odds*asValue + asFixed)
		}
		if chance >= sure || s.look == masked {
			values = append(values, s)
		}
	}
	return values
}

func (p *position) medianHits() int {
	hits := make([]int, len(p.siblings))
	for i, s := range p.siblings {
		hits[i] = s.hits
	}
	slices.Sort(hits)
	return hits[len(hits)/2]
}

// oddsFromUse returns the odds that a value, rather than a fixed word, is used as s is.
func (p *position) oddsFromUse(s sibling, medianHits int) float64 {
	const (
		ofSources = 20
		busy      = 5 // times the median
	)
	switch times := float64(s.hits) / float64(medianHits); {
	case s.look == reserved:
		return 0
	case s.sources >= minSources && s.sources*ofSources >= p.sources: // as "posts" follows many users
		return 0.02 * min(s.fit, 1)
	case times >= busy && s.fit < 1: // so busy a value would have shown the branches of the others
		return math.Pow(s.fit, min(1+math.Log2(times), 5))
	case times >= busy && s.look < unknown && len(s.children) == 0:
		return 0.3 * s.fit
	}
	return s.fit
}

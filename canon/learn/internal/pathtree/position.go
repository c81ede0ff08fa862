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
	owners            int // siblings that follow a collection and are used as owners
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
		p.owners += ascii.Bit(at.follows == collection && child.isOwner())
	}
	p.markCapitals()
	p.markTitles()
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
	var known, capitalised int
	for _, s := range p.siblings {
		if s.look < unknown {
			known++
			capitalised += ascii.Bit(isCapitalised(s))
		}
	}
	if 2*capitalised > known || p.place.hasCapitals {
		return
	}
	for _, s := range p.siblings {
		if s.look == unknown && isCapitalised(s) {
			s.look = odd
		}
	}
}

// markTitles makes a phrase of route words unknown where articles are kept, as titles have such words too.
func (p *position) markTitles() {
	const minWords = 3
	for _, s := range p.siblings {
		if p.place.hasArticles && (s.look == common || s.look == rare) && len(slices.Collect(words(s.text))) >= minWords {
			s.look = unknown
		}
	}
}

// pool changes the prior of each position by what the others show, since parallel branches tend to be alike.
// So two names after /boards count for more when /labels and /members have names too.
func pool(parallel []*position) {
	const alike = 0.6 // the chance that a position has the hypothesis that is usual among its parallels
	// votes[j][i] is the logarithm of how likely position j is if hypothesis i is the usual one.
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

// values returns the siblings that are very likely values. In doubt, a segment is a fixed word.
func (p *position) values() (values []sibling) {
	const sure = 0.85
	posterior := p.prior.times(p.likelihood).normalised()
	use := p.use()
	for _, s := range p.siblings {
		odds := p.oddsAtRoot(s) * p.oddsFromUse(s, use)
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

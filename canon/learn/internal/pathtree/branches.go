package pathtree

import "math"

// A branch is a way in which a path goes on after a segment.
type branch struct {
	word      string // the fixed word that follows, if any
	variables int    // or else how many values in a row; none where the path ends
}

const inDate, mostVariables = 3, 6

// chanceAfterWord is how often a branch follows a fixed word by chance.
func (b branch) chanceAfterWord() float64 {
	switch {
	case reservedWords[b.word]:
		return 0.5
	case b.word != "" || b.variables >= inDate:
		return 0.02
	case b.variables > 0:
		return 0.4
	}
	return 0.9
}

// branches calls yield with each branch of n, and the share of its URLs that take it.
func (n *Node) branches(yield func(branch, float64) bool) {
	hits := [mostVariables + 1]int{n.ends}
	for _, child := range n.sortedChildren() {
		if child.look >= unknown {
			hits[child.variablesInARow()] += child.hits
		} else if !yield(branch{word: child.text}, float64(child.hits)/float64(n.hits)) {
			return
		}
	}
	for variables, count := range hits {
		if count > 0 && !yield(branch{variables: variables}, float64(count)/float64(n.hits)) {
			return
		}
	}
}

// variablesInARow counts n and the ids that follow it, of which the last may have an extension.
func (n *Node) variablesInARow() int {
	count := 1
	for ; n.children[ID] != nil && count < mostVariables; n = n.children[ID] {
		count++
	}
	for _, child := range n.children {
		if child.look == masked {
			return min(count+1, mostVariables)
		}
	}
	return count
}

// tellingFit is more than siblings reach by all ending there or all having an id next.
const tellingFit = 2.2

// witnessWeights is how much a sibling of each look says about what follows a value.
var witnessWeights = [looks]float64{reserved: 0.01, common: 0.1, rare: 0.2, unknown: 0.7, odd: 1, masked: 3}

// fitBranches sets the fit of each sibling. The values of a variable share their branches, while a fixed word
// mostly has its own.
func fitBranches(siblings []sibling) {
	const (
		imitation = 0.1  // how often a fixed word shares a branch all the same, as /users/me/posts does
		surprise  = 0.25 // how much less often a value has a branch that no other has
	)
	witnesses, total := map[branch]float64{}, 0.0
	for _, s := range siblings {
		total += witnessWeights[s.look]
		for b := range s.branches {
			witnesses[b] += witnessWeights[s.look]
		}
	}
	for i, s := range siblings {
		own, logFit := witnessWeights[s.look], 0.0
		others := total - own
		for b, share := range s.branches {
			// With few witnesses, a branch is about as likely as after a fixed word.
			byChance := b.chanceAfterWord()
			shared := (witnesses[b] - own + byChance*(1-surprise)/2) / (others + 0.5)
			logFit += share * math.Log((shared+surprise*byChance)/(imitation*shared+byChance))
		}
		siblings[i].fit = math.Exp(logFit)
	}
}

// leadsToFewNames reports whether only names follow n, with so many hits each. A fixed word would lead to more of them.
func (n *Node) leadsToFewNames(hitsEach int) bool {
	for _, child := range n.children {
		if child.look != unknown && child.look != odd {
			return false
		}
	}
	return len(n.children) > 0 && n.hits >= hitsEach*len(n.children)
}

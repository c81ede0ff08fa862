package pathtree

import "math"

// A branch is a way in which a path goes on after a segment.
type branch struct {
	word      string // the fixed word that follows, if any
	isUsual   bool   // whether that word follows all sorts of fixed words, as index and edit do
	variables int    // without a word, how many values in a row; none where the path ends
}

const (
	inDate        = 3 // variables: a year, a month and a day
	mostVariables = 6 // longer rows count as the same branch
)

// chanceAfterWord is how often a branch follows a fixed word by chance.
func (b branch) chanceAfterWord() float64 {
	switch {
	case b.isUsual:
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
		} else if !yield(branch{word: child.text, isUsual: child.isUsualEnding()}, float64(child.hits)/float64(n.hits)) {
			return
		}
	}
	for variables, count := range hits {
		if count > 0 && !yield(branch{variables: variables}, float64(count)/float64(n.hits)) {
			return
		}
	}
}

// isUsualEnding tells /index.html and /edit/{id} from /status/{id}, which is more likely to follow a name.
func (n *Node) isUsualEnding() bool {
	return n.look == reserved && len(n.children) == 0 || isAction(n.text)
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

// A fit above tellingFit takes a branch that is rare by chance, such as /status/{id}.
// Siblings that merely all end there, or all have an id next, stay below it.
const tellingFit = 2.2

// witnessWeights is how far a sibling of each look is trusted to be a value, and so to show what follows values.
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

// isOwner reports whether n is used as meta is in /models/meta/llama: it is no page or collection, and leads only to a few
// words that may be names. A fixed word would lead to more of them, or to ids.
func (n *Node) isOwner() bool {
	const few = 2
	for _, child := range n.children {
		if child.look < rare || child.look == masked {
			return false
		}
	}
	return n.ends == 0 && !n.isCollection() && len(n.children) <= max(few, n.hits/busy)
}

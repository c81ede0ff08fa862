// Package pathtree finds the variables in the paths of one host.
//
// The paths form a tree of segments. From the root down, the children of each node are judged to be fixed words
// or values of one variable. Values are joined into one child, whose pooled branches give more evidence below.
//
// The judgement is Bayesian. A few hypotheses say what can fill a position (model.go). Their priors depend on its
// place (place.go) and on the positions parallel to it. The evidence is how its segments are spelled (segment.go),
// how many they are (evidence.go), and what follows them (branches.go). Each segment then has its own odds (odds.go).
package pathtree

import (
	"slices"
	"strings"
)

// The placeholders of templates. ID is also the one in the patterns that a tree is given.
const (
	ID   = "{id}"
	Name = "{name}"
)

// Node is a segment and all that follows it. The zero Node is an empty tree.
type Node struct {
	segment
	children map[string]*Node
	hits     int // URLs that end here or below
	ends     int // URLs that end here
	patterns int // distinct patterns that end here
	sources  int // nodes that were joined into this one
}

// Insert adds a pattern's path, such as /users/ann/posts/{id}, that so many URLs have.
func (n *Node) Insert(path string, hits int) {
	if path != "" {
		for text := range strings.SplitSeq(path[1:], "/") {
			if n.children[text] == nil {
				n.adopt(&Node{segment: readSegment(text), sources: 1})
			}
			n = n.children[text]
			n.hits += hits
		}
	}
	n.ends += hits
	n.patterns++
}

// adopt makes child a child of n, or joins it and all below it into the one that has its text.
func (n *Node) adopt(child *Node) {
	if n.children == nil {
		n.children = map[string]*Node{}
	}
	twin := n.children[child.text]
	if twin == nil {
		n.children[child.text] = child
		return
	}
	twin.hits += child.hits
	twin.ends += child.ends
	twin.patterns += child.patterns
	twin.sources += child.sources
	for _, grandchild := range child.children {
		twin.adopt(grandchild)
	}
}

// sortedChildren fixes the order of sums, so that their rounding does not vary.
func (n *Node) sortedChildren() []*Node {
	children := make([]*Node, 0, len(n.children))
	for _, child := range n.children {
		children = append(children, child)
	}
	slices.SortFunc(children, func(a, b *Node) int { return strings.Compare(a.text, b.text) })
	return children
}

// Generalise replaces the values of each variable with a placeholder. The host, which may be empty, can mark an API.
func (n *Node) Generalise(host string) {
	if len(n.children) > 0 {
		generalise([]*position{newPosition(n, rootOf(host))})
	}
}

// generalise works on parallel positions, such as those after /teams/{id}/boards and /teams/{id}/labels.
func generalise(parallel []*position) {
	pool(parallel)
	for _, p := range parallel {
		if p.hits == 1 { // one URL has nothing to join
			continue
		}
		p.join(p.values())
		var next []*position
		for _, child := range p.sortedChildren() {
			if len(child.children) > 0 {
				next = append(next, newPosition(child, p.place.after(child.segment)))
			}
		}
		generalise(next)
	}
}

// join replaces the values among the children of n with one child for each affix that they have.
func (n *Node) join(values []sibling) {
	type affixes struct{ sign, suffix string }
	groups := map[affixes][]sibling{}
	for _, value := range values {
		key := affixes{value.sign, value.suffix}
		groups[key] = append(groups[key], value)
	}
	for key, group := range groups {
		if len(group) == 1 { // one URL is too little to make a route from
			continue
		}
		joined := segment{text: key.sign + placeholderFor(group) + key.suffix, look: masked}
		for _, value := range group {
			delete(n.children, value.text)
		}
		for _, value := range group {
			value.segment = joined
			n.adopt(value.Node)
		}
	}
}

// placeholderFor returns ID if at least half of the URLs of these values have an id there, and else Name.
func placeholderFor(values []sibling) string {
	lead := 0
	for _, value := range values {
		if strings.Contains(value.text, ID) {
			lead += value.hits
		} else {
			lead -= value.hits
		}
	}
	if lead >= 0 {
		return ID
	}
	return Name
}

// Leaf is a template at which some URL ends.
type Leaf struct {
	Template       string
	URLs, Patterns int // how many it covers
}

// Leaves returns the leaves of the tree, sorted by template.
func (n *Node) Leaves() []Leaf { return n.appendLeaves(nil, "") }

func (n *Node) appendLeaves(leaves []Leaf, template string) []Leaf {
	if n.patterns > 0 {
		leaves = append(leaves, Leaf{template, n.ends, n.patterns})
	}
	for _, child := range n.sortedChildren() {
		leaves = child.appendLeaves(leaves, template+"/"+child.text)
	}
	return leaves
}

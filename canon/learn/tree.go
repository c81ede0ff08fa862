package learn

import (
	"maps"
	"slices"
)

// node is a segment in the tree of one host's patterns.
type node struct {
	children map[string]*node
	counts
}

type counts struct {
	hits     int // URLs that end here or below
	depth    int // the sum, over those URLs, of their segments below this one
	patterns int // distinct patterns that end here
	parents  int // nodes that were joined into this one: under how many names it was seen
}

func (c *counts) add(other counts) {
	c.hits += other.hits
	c.depth += other.depth
	c.patterns += other.patterns
	c.parents += other.parents
}

func (n *node) insert(segments []string, hits int) {
	for i, segment := range segments {
		n = n.child(segment)
		n.hits += hits
		n.depth += hits * (len(segments) - i - 1)
		n.parents = 1
	}
	n.patterns++
}

func (n *node) child(segment string) *node {
	if n.children == nil {
		n.children = map[string]*node{}
	}
	if n.children[segment] == nil {
		n.children[segment] = &node{}
	}
	return n.children[segment]
}

// absorb joins other and all below it into n.
func (n *node) absorb(other *node) {
	n.add(other.counts)
	for segment, child := range other.children {
		n.child(segment).absorb(child)
	}
}

// generalise joins the children that are values of one variable, and then does so below, where the
// joined branches give more evidence. Above holds the segments that lead to n.
func (n *node) generalise(above []string) {
	for _, sign := range handleSigns {
		n.join(n.handles(sign), sign+name)
	}
	if values := n.values(above); len(values) > 1 {
		n.join(values, values.placeholder())
	}
	for segment, child := range n.children {
		child.generalise(append(above, segment))
	}
}

// join replaces some children of n with one.
func (n *node) join(values siblings, segment string) {
	for _, value := range values {
		delete(n.children, value.text)
	}
	for _, value := range values {
		n.child(segment).absorb(value.node)
	}
}

// leaf is a node at which some URL ends.
type leaf struct {
	template string
	counts
}

// appendLeaves appends those at and below n, whose template is given, in the order of their templates.
func (n *node) appendLeaves(leaves []leaf, template string) []leaf {
	if n.patterns > 0 {
		leaves = append(leaves, leaf{template, n.counts})
	}
	for _, segment := range slices.Sorted(maps.Keys(n.children)) {
		leaves = n.children[segment].appendLeaves(leaves, template+"/"+segment)
	}
	return leaves
}

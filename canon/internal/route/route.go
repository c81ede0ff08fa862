// Package route matches paths against templates such as /users/{name}.
package route

import (
	"cmp"
	"slices"
	"strings"
)

// Tree holds templates by segment, so that a match costs little more for thousands than for one.
// The zero Tree is empty.
type Tree struct {
	literals      map[string]*Tree
	shapes        map[string][]branch // by the text before the first placeholder; the most exact first
	prefixLengths []int               // of the keys of shapes, the longest first
	here, rest    *Template           // those that end at this segment, and that take all that follows
}

type branch struct {
	shape shape
	next  *Tree
}

// Add reports whether t is new. Of templates that differ only in their names, the first stays.
func (tree *Tree) Add(t Template) bool {
	for _, s := range t.segments {
		tree = tree.grow(s)
	}
	end := &tree.here
	if t.hasRest {
		end = &tree.rest
	}
	if *end != nil {
		return false
	}
	*end = &t
	return true
}

func (tree *Tree) grow(s shape) *Tree {
	if tree.literals == nil {
		tree.literals, tree.shapes = map[string]*Tree{}, map[string][]branch{}
	}
	prefix := s[0]
	if len(s) == 1 {
		tree.literals[prefix] = cmp.Or(tree.literals[prefix], &Tree{})
		return tree.literals[prefix]
	}
	if i, found := slices.BinarySearchFunc(tree.prefixLengths, len(prefix), func(a, b int) int { return b - a }); !found {
		tree.prefixLengths = slices.Insert(tree.prefixLengths, i, len(prefix))
	}
	i, found := slices.BinarySearchFunc(tree.shapes[prefix], s, func(b branch, s shape) int { return b.shape.compare(s) })
	if !found {
		tree.shapes[prefix] = slices.Insert(tree.shapes[prefix], i, branch{s, &Tree{}})
	}
	return tree.shapes[prefix][i].next
}

// Match returns the template of a whole path, or nil. The path has no trailing slash, and a nil Tree is empty.
// From left to right, a literal beats a placeholder with text around it, which beats a bare one, which beats {rest...}.
func (tree *Tree) Match(path string) *Template {
	if tree == nil {
		return nil
	}
	if len(path) == 0 {
		return tree.here
	}
	end := len(path)
	if i := strings.IndexByte(path[1:], '/'); i >= 0 {
		end = 1 + i
	}
	segment, after := path[1:end], path[end:]
	if t := tree.literals[segment].Match(after); t != nil {
		return t
	}
	for _, length := range tree.prefixLengths {
		if length >= len(segment) {
			continue
		}
		for _, b := range tree.shapes[segment[:length]] {
			if b.shape.matches(segment) {
				if t := b.next.Match(after); t != nil {
					return t
				}
			}
		}
	}
	return tree.rest
}

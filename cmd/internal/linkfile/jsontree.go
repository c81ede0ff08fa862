package linkfile

import (
	"cmp"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// node stands for all the values at one path of a JSON text, such as .items[].url. Only lists, objects and links get one.
type node struct {
	name    string
	rank    int
	aside   bool
	members []*node // in the order of the file
	byName  map[string]*node
	items   *node // of a list, or of an object that is keyed by id
	byID    bool

	visits      int
	links, bare int // values such as "https://example.com/a", and such as "example.com/a", which may be a mere name
	example     string
	hasPlain    bool // whether a member was neither a list, an object, a link nor null
	nests       bool // whether an object here had a link of its own and a list of entries too

	read, isEntry, isLink bool // whether choosePlaces chose a path through here, these as entries, these as their links
}

func (n *node) isRead() bool { return n != nil && n.read }

// member is the node for a member of the object at n, if there is one.
func (n *node) member(name string, kind jsontext.Kind) *node {
	if n.byID || kind == '{' && isNumber(name) {
		return n.items
	}
	return n.byName[name]
}

// isTooWide reports whether an object has so many names that they must be ids, and keeping them all would cost memory.
func (n *node) isTooWide() bool {
	const manyNames = 50
	return len(n.members) >= MaxColumns ||
		len(n.members) == manyNames && !n.hasPlain && !slices.ContainsFunc(n.members, func(m *node) bool { return m.rank < unusual })
}

// keyByID turns the members of n into items.
func (n *node) keyByID() (merged int) {
	n.byID, n.items = true, cmp.Or(n.items, &node{rank: unusual})
	for _, member := range n.members {
		merged += n.items.merge(member)
	}
	n.members, n.byName = nil, nil
	return merged
}

// merge adds what is known of other to n, and returns how many nodes that saved.
func (n *node) merge(other *node) int {
	merged := 1
	n.visits, n.links, n.bare = n.visits+other.visits, n.links+other.links, n.bare+other.bare
	n.example, n.hasPlain, n.nests = cmp.Or(n.example, other.example), n.hasPlain || other.hasPlain, n.nests || other.nests
	if n.items == nil {
		n.items = other.items
	} else if other.items != nil {
		merged += n.items.merge(other.items)
	}
	for _, member := range other.members {
		if own := n.byName[member.name]; own != nil {
			merged += own.merge(member)
		} else {
			n.add(member)
		}
	}
	if n.byID || other.byID {
		merged += n.keyByID()
	}
	return merged
}

func (n *node) add(member *node) {
	if n.byName == nil {
		n.byName = map[string]*node{}
	}
	n.members, n.byName[member.name] = append(n.members, member), member
}

// findIDs turns the objects that are keyed by id, at and below n, into lists. An item of a real list is an entry, so never one of them.
func findIDs(n *node, inList, isItem bool) {
	if !isItem && n.isKeyedByID(inList) {
		n.keyByID()
	}
	for _, member := range n.members {
		findIDs(member, inList, false)
	}
	if n.items != nil {
		findIDs(n.items, inList || !n.byID, !n.byID)
	}
}

// isKeyedByID reports whether no name of a member comes twice, and the members are all links or all objects, two of them alike.
func (n *node) isKeyedByID(inList bool) bool {
	links, objects, fields := 0, 0, map[string]*node{}
	alike := n.items != nil // some of the names are numbers
	for _, member := range n.members {
		switch {
		case n.hasPlain || member.visits > 1 || member.rank < unusual || member.aside:
			return false
		case member.links+member.bare > 0:
			links++
		case member.items == nil || len(member.members) > 0:
			objects++
		}
		for _, p := range listPlaces(place{nodes: []*node{member}}, nil) {
			first := cmp.Or(fields[p.leaf().name], member)
			fields[p.leaf().name], alike = first, alike || first != member && !p.aside
		}
	}
	return objects == len(n.members) && objects > 0 && alike || links == len(n.members) && links > 1 && !inList && n.visits == 1
}

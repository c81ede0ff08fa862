package linkfile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// listKind is what the name of a list says about it.
type listKind int

const (
	plainList      listKind = iota
	topAsideList            // such as a document's "annotations", which may be all that it has
	innerAsideList          // such as an entry's "tags"
)

// place is a path at which a JSON text has links.
type place struct {
	nodes []*node // from the root to the links
	entry int     // the index in nodes of the innermost item of a list; 0 if there is none
	aside bool    // whether a name after that list's is an aside
	list  listKind
}

func (p place) leaf() *node      { return p.nodes[len(p.nodes)-1] }
func (p place) entryNode() *node { return p.nodes[p.entry] }
func (p place) isUsual() bool    { return p.leaf().rank < unusual }
func (p place) count() int       { return p.leaf().links + p.leaf().bare }

// path is written as jq would, such as .items[].url.
func (p place) path() string {
	var path strings.Builder
	for i, n := range p.nodes[1:] {
		if n == p.nodes[i].items {
			path.WriteString("[]")
		} else {
			fmt.Fprintf(&path, ".%.100s", n.name)
		}
	}
	return "." + strings.TrimPrefix(path.String(), ".")
}

// depth is how many names lead from the entry to the link: 0 in a list of strings.
func (p place) depth() int { return len(p.nodes) - 1 - p.entry }

// choosePlaces marks the nodes to read. It returns their paths, and those of the links that are in no entry.
// The rule is stated in docs/import.md.
func choosePlaces(root *node, column string) (read, leftOut string, err error) {
	isOneDocument := root.visits == 1
	findIDs(root, !isOneDocument, !isOneDocument)
	all := listPlaces(place{nodes: []*node{root}}, nil)
	isCentral := func(p place) bool { return !p.aside && p.list == plainList }
	if !slices.ContainsFunc(filter(all, isCentral), place.isUsual) {
		isCentral = func(p place) bool { return !p.aside && (p.list == plainList || p.list == topAsideList && p.isUsual()) }
	}
	candidates := prefer(filter(all, isCentral), func(p place) bool { return p.leaf().links > 0 })
	if column != "" {
		candidates = prefer(filter(all, func(p place) bool { return p.matches(column) }), isCentral)
	}
	// A document's own links, such as its next page, give way to those in its lists, unless it may be one entry.
	listed := prefer(candidates, func(p place) bool { return p.entry > 0 || !isOneDocument })
	mayBeEntry := slices.ContainsFunc(candidates, func(p place) bool { return p.entry == 0 && p.depth() == 1 && p.isUsual() })
	chosen, settled := chooseAmong(listed, column != "")
	// Links under names, as in {"Home":"https://a.com/"}, are no more entries in one object than in another.
	isNamed := func(p place) bool { return p.entry > 0 && p.depth() == 0 && p.nodes[p.entry-1].byID }
	settled = settled && (len(listed) == len(candidates) || column != "" || !slices.ContainsFunc(chosen, isNamed))
	switch {
	case len(all) == 0:
		return "", "", nil
	case len(chosen) == 0 && column != "":
		return "", "", fmt.Errorf("%w at %w", errNoLinks, placesError(column, all))
	case len(chosen) == 0:
		return "", "", fmt.Errorf("%w but %w", errNoLinks, placesError("those of pictures, people or the like", all))
	case !settled || mayBeEntry && !chosen[0].isUsual():
		return "", "", placesError("the JSON has links at more than one place", candidates)
	}
	for _, p := range chosen {
		for _, n := range p.nodes {
			n.read = true
		}
		p.entryNode().isEntry, p.leaf().isLink = true, true
	}
	outside := filter(all, func(p place) bool { return !slices.ContainsFunc(p.nodes, func(n *node) bool { return n.isEntry }) })
	return summarise(chosen, place.path), summarise(outside, func(p place) string { return fmt.Sprintf("%d at %s", p.count(), p.path()) }), nil
}

// chooseAmong picks the link of each kind of entry, and reports whether they agree.
func chooseAmong(places []place, mayNest bool) (chosen []place, settled bool) {
	settled = true
	usualEntries := map[*node]bool{}
	for _, group := range byEntry(places) {
		first := group[0]
		outer := slices.IndexFunc(first.nodes[:first.entry], func(n *node) bool { return usualEntries[n] })
		// The lists inside an entry are its own data, unless they look like more entries.
		if outer >= 0 && (!slices.ContainsFunc(group, place.isUsual) || slices.ContainsFunc(first.nodes[outer:], func(n *node) bool { return n.aside })) {
			continue
		}
		links, ok := entryLinks(group)
		link := links[0]
		chosen, usualEntries[link.entryNode()] = append(chosen, links...), link.isUsual()
		sameField := link.isUsual() && chosen[0].isUsual() || link.leaf().name == chosen[0].leaf().name
		settled = settled && ok && sameField && (outer < 0 || mayNest || !first.nodes[outer].nests)
	}
	return chosen, settled
}

// entryLinks picks the link of an entry: the nearest with a usual name, or else the only one. Items that are strings count too.
func entryLinks(group []place) (links []place, settled bool) {
	isString := func(p place) bool { return p.depth() == 0 }
	fields := filter(group, func(p place) bool { return !isString(p) })
	if len(fields) > 0 {
		usual := prefer(fields, place.isUsual)
		nearest := slices.MinFunc(usual, func(a, b place) int { return a.depth() - b.depth() })
		links = filter(usual, func(p place) bool { return p.depth() == nearest.depth() })
		parent := func(p place) *node { return p.nodes[len(p.nodes)-2] }
		if slices.ContainsFunc(links, func(p place) bool { return parent(p) != parent(nearest) }) ||
			slices.ContainsFunc(fields, func(p place) bool { return p.depth() < nearest.depth() }) || len(links) > 1 && !nearest.isUsual() {
			return links, false
		}
	}
	return append(links, filter(group, isString)...), true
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

// listPlaces appends the places at and below p.
func listPlaces(p place, places []place) []place {
	n := p.leaf()
	if p.count() > 0 {
		found := p
		found.nodes = slices.Clone(p.nodes)
		places = append(places, found)
	}
	for _, member := range n.members {
		places = listPlaces(place{append(p.nodes, member), p.entry, p.aside || member.aside, p.list}, places)
	}
	if n.items == nil {
		return places
	}
	item := place{nodes: append(p.nodes, n.items), entry: len(p.nodes)}
	switch {
	case n.name == "": // a list of lists
		item.list = p.list
	case p.aside && p.entry == 0:
		item.list = topAsideList
	case p.aside:
		item.list = innerAsideList
	}
	return listPlaces(item, places)
}

// matches reports whether column is p's whole path or, unless it starts with a dot, the end of it.
func (p place) matches(column string) bool {
	path, column := strings.ToLower(p.path()), strings.ToLower(column)
	return path == column || strings.HasSuffix(path, "."+column)
}

// byEntry groups places by their entry, outer entries first.
func byEntry(places []place) (groups [][]place) {
	slices.SortStableFunc(places, func(a, b place) int { return a.entry - b.entry })
	index := map[*node]int{}
	for _, p := range places {
		i, ok := index[p.entryNode()]
		if !ok {
			i, index[p.entryNode()], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], p)
	}
	return groups
}

func filter(places []place, keep func(place) bool) []place {
	return slices.DeleteFunc(slices.Clone(places), func(p place) bool { return !keep(p) })
}

// prefer is filter, unless that would leave nothing.
func prefer(places []place, keep func(place) bool) []place {
	if kept := filter(places, keep); len(kept) > 0 {
		return kept
	}
	return places
}

func summarise(places []place, describe func(place) string) string {
	const shown = 3
	var list []string
	for _, p := range places[:min(shown, len(places))] {
		list = append(list, describe(p))
	}
	if len(places) > shown {
		list = append(list, fmt.Sprintf("and %d more", len(places)-shown))
	}
	return strings.Join(list, ", ")
}

func placesError(problem string, places []place) error {
	const shown = 20
	err := &OptionError{Problem: problem, Option: "Column"}
	slices.SortStableFunc(places, func(a, b place) int { return len(a.nodes) - len(b.nodes) })
	for _, p := range places[:min(shown, len(places))] {
		err.Places = append(err.Places, fmt.Sprintf("%s\t%d\t%s", p.path(), p.count(), p.leaf().example))
	}
	return err
}

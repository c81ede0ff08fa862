package linkfile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// place is a path at which a JSON text has links.
type place struct {
	path  string
	nodes []*node // from the root to the links
	entry int     // the index in nodes of the innermost item of a list; 0 if there is none
	aside bool
}

func (p place) leaf() *node      { return p.nodes[len(p.nodes)-1] }
func (p place) entryNode() *node { return p.nodes[p.entry] }
func (p place) isUsual() bool    { return p.leaf().rank < unusual }
func (p place) count() int       { return p.leaf().links + p.leaf().hosts }

// depth is how many names lead from the entry to the link: 0 in a list of strings.
func (p place) depth() int { return len(p.nodes) - 1 - p.entry }

// encloses reports whether q is in a list somewhere inside the entries of p.
func (p place) encloses(q place) bool {
	return q.entry > p.entry && q.nodes[p.entry] == p.entryNode()
}

// choosePlaces marks the nodes to read, and returns their paths and those of the links that belong to no entry.
// The rule is stated in docs/import.md.
func choosePlaces(root *node, column string) (read, leftOut string, err error) {
	findIDs(root, root.visits > 1, root.visits > 1)
	all := listPlaces(place{nodes: []*node{root}}, nil)
	isCentral := func(p place) bool { return !p.aside }
	candidates := prefer(filter(all, isCentral), func(p place) bool { return p.leaf().links > 0 })
	if column != "" {
		candidates = prefer(filter(all, func(p place) bool { return p.matches(column) }), isCentral)
	}
	var chosen []place
	settled := true
	for _, group := range byEntry(candidates) {
		// Inside an entry that has a link by a usual name, only other such links can be entries.
		outer := slices.IndexFunc(chosen, func(p place) bool { return p.isUsual() && p.encloses(group[0]) })
		if outer < 0 || slices.ContainsFunc(group, place.isUsual) || chosen[outer].entry == 0 && root.visits == 1 {
			links, ok := entryLinks(group)
			chosen, settled = append(chosen, links...), settled && (ok || group[0].entry == 0 && root.visits == 1 && candidates[len(candidates)-1].entry > 0)
		}
	}
	// The links of a document's wrapper, such as its next page, give way to those in its lists.
	var wrapper []place
	if listed := filter(chosen, func(p place) bool { return p.entry > 0 }); root.visits == 1 && len(listed) > 0 &&
		(listed[0].depth() > 0 || !chosen[0].isUsual()) {
		chosen, wrapper = listed, filter(candidates, func(p place) bool { return p.entry == 0 })
	}
	for _, p := range chosen {
		sameField := p.isUsual() && chosen[0].isUsual() || p.leaf().name == chosen[0].leaf().name || p.entryNode() == chosen[0].entryNode()
		nested := column == "" && p.entryNode().nests && slices.ContainsFunc(chosen, p.encloses)
		settled = settled && sameField && !nested
	}
	switch {
	case len(all) == 0:
		return "", "", nil
	case len(chosen) == 0 && column != "":
		return "", "", placesError(fmt.Sprintf("the JSON has no links at %s", column), all)
	case len(chosen) == 0:
		return "", "", placesError("the only links in the JSON are of pictures, people or the like", all)
	case !settled:
		return "", "", placesError("the JSON has links at more than one place", candidates)
	}
	for _, p := range chosen {
		for _, n := range p.nodes {
			n.read = true
		}
		p.entryNode().isEntry, p.leaf().isLink = true, true
	}
	if len(wrapper) > 0 {
		leftOut = "links outside the lists, at " + paths(wrapper)
	}
	return paths(chosen), leftOut, nil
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

// findIDs turns the objects that are keyed by id, at and below n, into lists.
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
		case member.links+member.hosts > 0:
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
		places = append(places, place{p.path, slices.Clone(p.nodes), p.entry, p.aside})
	}
	for _, member := range n.members {
		places = listPlaces(place{p.path + "." + member.name, append(p.nodes, member), p.entry, p.aside || member.aside}, places)
	}
	if n.items != nil {
		places = listPlaces(place{cmp.Or(p.path, ".") + "[]", append(p.nodes, n.items), len(p.nodes), p.aside}, places)
	}
	return places
}

// matches reports whether column is p's whole path or, unless it starts with a dot, the end of it.
func (p place) matches(column string) bool {
	path, column := strings.ToLower(p.path), strings.ToLower(column)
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

func paths(places []place) string {
	const shown = 3
	var list []string
	for _, p := range places[:min(shown, len(places))] {
		list = append(list, cmp.Or(p.path, "."))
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
		err.Places = append(err.Places, fmt.Sprintf("%s\t%d\t%s", p.path, p.count(), p.leaf().example))
	}
	return err
}

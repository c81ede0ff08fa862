package linkfile

import (
	"fmt"
	"slices"
)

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

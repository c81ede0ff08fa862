package linkfile

import (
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

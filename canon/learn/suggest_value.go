package learn

import "slices"

// A value is kept as its hash, whose two low bits say how far it can be trusted to tell pages apart.
const (
	unknown  = iota // blank, or of a page that changed between visits
	shared          // by many paths: an error page, a login page, the site's name
	repeated        // by many pages of a few paths: one of those on a site that has few, or else a real page
	telling

	trustBits = 3
)

const (
	sharedPaths   = 4
	repeatedPages = 4
	maxRivals     = 16 // of a real page
)

func trust(value uint64) uint64 { return value & trustBits }

// rate returns a value with its trust, given the rows that have it and their keys under the rules on trial.
func (t *trial) rate(site *triedSite, page []row, newKeys []uint64) uint64 {
	hash := page[0].group &^ trustBits
	switch {
	case page[0].group == unknown:
		return unknown
	case countPaths(page) >= sharedPaths:
		return hash | shared
	case len(page) < repeatedPages || site.realPages[hash|repeated]:
		return hash | telling
	}
	pages := len(slices.Compact(slices.Sorted(slices.Values(newKeys))))
	if pages < repeatedPages || len(t.encounters) == maxNominees {
		return hash | telling
	}
	t.encounters[hash|repeated] = &encounters{site: site, pages: pages}
	return hash | repeated
}

// countPaths counts the paths of the rows that have one value, which are in the order of their paths.
func countPaths(page []row) int {
	paths := 1
	for i := 1; i < len(page); i++ {
		if page[i].order != page[i-1].order {
			paths++
		}
	}
	return paths
}

// encounters say whom the URLs of a repeated value meet under the rules on trial.
type encounters struct {
	site    *triedSite
	pages   int      // the keys that they get
	met     int      // those of them that another URL gets too
	rivals  []uint64 // the other values among those URLs
	lastKey uint64
}

// meet records that URLs with a value and with another, or the same, have got a key.
func (t *trial) meet(key, value, other uint64) {
	if trust(value) != repeated || trust(other) < repeated {
		return
	}
	e := t.encounters[value]
	if key != e.lastKey {
		e.met, e.lastKey = e.met+1, key
	}
	if other != value && len(e.rivals) < maxRivals && !slices.Contains(e.rivals, other) {
		e.rivals = append(e.rivals, other)
	}
}

// isRealPage tells a page with many addresses, which meets itself or the same few rivals again and again,
// from an error page, which stands in for another page each time. With little to go by, a page is real.
func (e *encounters) isRealPage() bool {
	rivals := len(e.rivals)
	return rivals > 0 && rivals < maxRivals && (2*rivals <= e.met || rivals < 3 && e.pages < 3*repeatedPages)
}

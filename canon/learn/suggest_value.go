package learn

import (
	"slices"
	"strings"
)

// A value is kept as its hash, whose two low bits say how far it can be trusted to tell pages apart.
const (
	unknown  = iota // blank, or of a page that changed between visits
	shared          // by many paths: an error page, a login page, the site's name
	repeated        // by many pages of a host's few busy paths: one of those, or else a real page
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
	case len(page) < repeatedPages || site.realPages[hash|repeated] || !t.busy.holdMostURLs(page):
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

// busyPaths has, for each host, the number of URLs on its first few paths. The busiest are likely to be among those.
type busyPaths map[string]*pathCounts

type pathCounts struct {
	paths  [8]uint64
	counts [8]int
	total  int
}

func (b busyPaths) add(r row) {
	host := splitKey(r.key).host
	c := b[host]
	if c == nil {
		if len(b) == maxNominees {
			return
		}
		c = &pathCounts{}
		b[strings.Clone(host)] = c
	}
	c.total++
	for i, path := range c.paths {
		if path == r.order || c.counts[i] == 0 {
			c.paths[i], c.counts[i] = r.order, c.counts[i]+1
			return
		}
	}
}

// holdMostURLs reports whether the paths of some rows hold most of their host's URLs, as an error page's paths would.
func (b busyPaths) holdMostURLs(page []row) bool {
	c, held := b[splitKey(page[0].key).host], 0
	if c == nil {
		return false
	}
	for i, path := range c.paths {
		if slices.ContainsFunc(page, func(r row) bool { return r.order == path }) {
			held += c.counts[i]
		}
	}
	return 2*held > c.total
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

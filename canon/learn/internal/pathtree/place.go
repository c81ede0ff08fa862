package pathtree

import (
	"strings"

	"github.com/canonurl/canonurl/canon/internal/ascii"
	"github.com/canonurl/canonurl/canon/internal/ids"
)

// place is where in a path some siblings stand. The zero place is the root of a web site.
type place struct {
	follows      predecessor
	variables    int  // how many in a row come just before
	followsOwner bool // whether what comes before is a plural and then an unknown word, which counts as the plural
	isInAPI      bool // by its host, an API's root, or a fixed word after a variable

	// Whether the nearest fixed word above is one that routes are known to have, and is written with capitals.
	isEnglish, hasCapitals bool
}

type predecessor uint8

const (
	root predecessor = iota
	apiRoot
	word
	plural
	variable
)

func rootOf(host string) place {
	if strings.HasPrefix(host, "api.") || strings.HasPrefix(host, "api-") {
		return place{follows: apiRoot, isInAPI: true}
	}
	return place{}
}

// after returns the place that follows a segment at p.
func (p place) after(s segment) place {
	if strings.Contains(s.text, "{") {
		p.follows = variable
		p.variables++
		return p
	}
	switch {
	case ids.IsAPIRoot(s.text):
		return place{follows: apiRoot, isInAPI: true, isEnglish: p.isEnglish}
	case p.follows == plural && p.isEnglish && s.look >= unknown && !p.followsOwner:
		// This may be a name that was seen too seldom to join, as in /repos/OWNER/NAME.
		p.followsOwner = true
		return p
	case s.isPlural:
		p.follows = plural
	default:
		p.follows = word
	}
	p.isInAPI = p.isInAPI || p.variables > 0 && !p.isDated()
	p.followsOwner = false
	p.variables, p.isEnglish, p.hasCapitals = 0, s.look < unknown, ascii.Upper.Any(s.text)
	return p
}

// isDated reports whether three variables come just before, as a year, a month and a day do.
func (p place) isDated() bool { return p.variables >= inDate }

// chanceOfNames is how often such a place has a variable whose values are not ids.
func (p place) chanceOfNames() float64 {
	switch {
	case p.follows == plural || p.isDated():
		return 0.2
	case p.follows == apiRoot:
		return 0.002
	case p.isInAPI:
		return 0.015
	}
	return 0.04
}

// longList is how many new words make a fixed list e times less likely. The top of a site or an API has the longest.
func (p place) longList() float64 {
	switch {
	case p.follows == apiRoot:
		return 60
	case p.follows == root:
		return 12
	case p.follows == plural || p.isDated():
		return 3
	case p.isInAPI:
		return 8
	}
	return 4
}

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
	followsOwner bool // whether a collection and an unknown word come before, which together count as a collection
	isInAPI      bool // by its host, an API's root, or a fixed word after a variable

	// These describe the nearest fixed word above.
	isEnglish   bool // routes are known to have it
	hasCapitals bool
	hasArticles bool // it is one such as blog, outside an API
}

type predecessor uint8

const (
	root predecessor = iota
	apiRoot
	word
	collection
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
	case p.follows == collection && p.isEnglish && s.look >= unknown && !p.followsOwner:
		// This may be a name that was seen too seldom to join, as in /repos/OWNER/NAME.
		p.followsOwner = true
		return p
	case s.isCollection():
		p.follows = collection
	default:
		p.follows = word
	}
	p.isInAPI = p.isInAPI || p.variables > 0 && !p.isDated()
	p.followsOwner, p.hasArticles = false, ids.IsArticleFolder(s.text) && !p.isInAPI
	p.variables, p.isEnglish, p.hasCapitals = 0, s.look < unknown, ascii.Upper.Any(s.text)
	return p
}

// isDated reports whether three variables come just before, as a year, a month and a day do.
func (p place) isDated() bool { return p.variables >= inDate }

// chanceOfNames is how often such a place has a variable whose values are not ids.
func (p place) chanceOfNames() float64 {
	switch {
	case p.follows == collection || p.isDated():
		return 0.2
	case p.follows == apiRoot:
		return 0.002
	case p.isInAPI:
		return 0.015
	}
	return 0.04
}

// longList is the usual length of a list of fixed words at such a place. The top of a site or an API has the longest.
func (p place) longList() float64 {
	switch {
	case p.follows == apiRoot:
		return 60
	case p.follows == root:
		return 12
	case p.follows == collection || p.isDated():
		return 3
	case p.isInAPI:
		return 8
	}
	return 4
}

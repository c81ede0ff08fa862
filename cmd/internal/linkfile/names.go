package linkfile

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/canonurl/canonurl/canon"
)

// urlNames are the usual names of the column that holds the link, surest first.
var urlNames = []string{"url", "link", "href", "uri", "address", "website"}

// unnamed is the rank of every other name.
const unnamed = 1 << 10

// nameRank says how surely name is the link's column: the lower, the surer.
// When the user wants a certain column, only that one has a rank.
func nameRank(name, wanted string) int {
	name = strings.TrimSpace(name)
	names := urlNames
	if wanted != "" {
		names = []string{wanted}
	}
	if i := slices.IndexFunc(names, func(n string) bool { return strings.EqualFold(n, name) }); i >= 0 {
		return i
	}
	return unnamed
}

// isAside reports whether a column's name says that its links are beside the
// point: a title that happens to be one, or a picture that only adorns.
func isAside(name string) bool { return asideNames().MatchString(name) }

var asideNames = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(title|description)$|thumb|avatar|(^|[\W_])((fav)?icon|cover|logo)`)
})

// withoutAsides narrows the columns that hold links, unless that would leave none.
func withoutAsides(columns []int, name func(int) string) []int {
	if rest := slices.DeleteFunc(slices.Clone(columns), func(i int) bool { return isAside(name(i)) }); len(rest) > 0 {
		return rest
	}
	return columns
}

// isLink reports whether text is a URL with a host. It guides the choice of
// columns; it never decides whether an entry is kept.
func isLink(text string) bool { return hostOf(text) != "" }

func hostOf(text string) string {
	key, _ := canon.URL(text)
	host, _ := canon.Host.Of(key)
	return host
}

package linkfile

import (
	"slices"
	"strings"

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

// isLink reports whether text is a URL with a host. It guides the choice of
// columns; it never decides whether an entry is kept.
func isLink(text string) bool { return hostOf(text) != "" }

func hostOf(text string) string {
	key, _ := canon.URL(text)
	host, _ := canon.Host.Of(key)
	return host
}

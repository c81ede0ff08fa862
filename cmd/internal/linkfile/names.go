package linkfile

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/canonurl/canonurl/canon"
)

// usualNames are the names of the column or field that holds the link, surest first.
// yt-dlp has the page in webpage_url and its stream in url; Pocket has given_url beside resolved_url.
var usualNames = []string{"webpage_url", "url", "link", "href", "uri", "address", "website", "given_url"}

const (
	urlRank = 1       // up to which any text counts as a link
	unusual = 1 << 10 // the rank of every other name
)

// nameRank says how surely name is that of the link: the lower, the surer.
// When the user wants a certain column, only that one has a rank.
func nameRank(name, wanted string) int {
	name = strings.TrimSpace(name)
	names := usualNames
	if wanted != "" {
		names = []string{wanted}
	}
	if i := slices.IndexFunc(names, func(n string) bool { return strings.EqualFold(n, name) }); i >= 0 {
		return i
	}
	return unusual
}

// asideNames are those of columns and fields whose links only describe an entry: its title, notes, tags, people, pictures and files.
var asideNames = lazyRegexp(`(?i)^((sub)?title|description|highlight|annotation|comment|tag|label|mention|entitie|user|owner|assignee` +
	`|image|picture|photo|preview|media|asset|format|fragment|@context|_link)s?$|^requested_(format|download|subtitle)s$` +
	`|thumb|avatar|emoji|enclosure|attachment|caption|(^|[\W_])((fav)?icon|cover|logo|author)`)

func isAside(name string) bool { return asideNames().MatchString(name) }

// lazyRegexp spares the verbs that read no file the time to compile a pattern.
func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

func hasKey(text string) bool {
	_, err := canon.URL(text)
	return err == nil
}

// isLink reports whether text is a URL with a host. It guides the choice of columns; it never decides whether an entry is kept.
func isLink(text string) bool { return hostOf(text) != "" }

func hostOf(text string) string {
	key, _ := canon.URL(text)
	host, _ := canon.Host.Of(key)
	return host
}

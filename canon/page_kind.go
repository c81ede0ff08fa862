package canon

import (
	"path"
	"strings"

	"github.com/canonurl/canonurl/canon/internal/ascii"
	"github.com/canonurl/canonurl/canon/internal/ids"
	"github.com/canonurl/canonurl/canon/internal/sites"
)

// pageKind says what the anchors of a page are likely to be.
type pageKind uint8

const (
	documentPage pageKind = iota // headings
	manualPage                   // headings, often with a small number
	wikiPage                     // headings, often with a year or a count
	rootPage                     // the sections of a one-page site, or the posts of a one-page blog
	listPage                     // entries, or the screens of an app
)

// pageKind judges by the host and path alone, so that dropping a parameter cannot change a fragment's fate.
func (k *keyer) pageKind() pageKind {
	address := k.Lower(k.Path[:len(k.Path)-sites.IndexFile(k.Path)])
	host := sites.WithoutWWW(k.Host)
	label := before(host, '.')
	name := strings.TrimSuffix(lastSegment(address), path.Ext(address))
	isTop := strings.Count(address, "/") == 1
	inManual := sites.Manuals.Has(label) || strings.HasSuffix(host, ".readthedocs.io") || hasSegment(address, sites.Manuals)
	switch {
	case hasSegment(address, sites.ListTitles):
		return listPage
	case strings.HasPrefix(address, "/wiki/") && !strings.Contains(address, ":") && !sites.Lists.Has(name):
		return wikiPage
	case inManual && sites.Subjects.Has(name):
		return manualPage
	case isArchive(address), isListName(name), address == "" && sites.Lists.Has(label):
		return listPage
	case inManual:
		return manualPage
	case address == "" && sites.Apps.Has(label), isTop && sites.Apps.Has(name):
		return listPage
	case address == "", isTop && strings.HasPrefix(name, "~"):
		return rootPage
	}
	return documentPage
}

func hasSegment(address string, names *sites.Names) bool {
	for segment := range strings.SplitSeq(address, "/") {
		if names.Has(segment) {
			return true
		}
	}
	return false
}

// isArchive recognizes a list of posts by date or by page: /2020/01, /blog/page/2.
func isArchive(address string) bool {
	found, previous := false, ""
	for segment := range strings.SplitSeq(address, "/") {
		stem := before(segment, '.')
		found = ids.IsYear(stem) || found && (len(stem) <= len("31") || ids.IsMonth(stem)) || previous == "page" && ascii.Digit.All(stem)
		previous = segment
	}
	return found
}

// isListName recognizes "careers" and "press-releases".
func isListName(name string) bool {
	const longestName = 2 // words; more make an article's slug
	count, isList := 0, false
	for word, rest := nextWord(name); word != ""; word, rest = nextWord(rest) {
		if !ascii.Digit.All(word) {
			count, isList = count+1, sites.Lists.Has(word)
		}
	}
	return isList && count <= longestName
}

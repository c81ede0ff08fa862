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
	wikiPage                     // headings, often with a year or a count
	rootPage                     // the sections of a one-page site, or the posts of a one-page blog
	listPage                     // entries
)

// isHeading reports whether a fragment that is no route points at a place in the page, rather than naming an entry.
func (k *keyer) isHeading(fragment string) bool {
	text := k.Lower(fragment)
	if sites.PageFurniture.Has(text) || isLineRange(fragment) || sites.PlacePrefixes.Has(text) && len(text) < longestPlace {
		return true
	}
	if strings.Contains(text, "%20") || endsInAny(text, sites.JobTitles) || ids.MayBeRandom(fragment) {
		return false
	}
	title, isPlace := withoutNumbering(text)
	kind := k.pageKind()
	switch {
	case kind == listPage || kind == rootPage && !isSectionName(title):
		return isPlace && title == ""
	case ascii.Digit.Any(title):
		return !holdsEntryNumber(title, kind)
	}
	return true
}

// longestPlace keeps a long id that happens to start like a footnote's anchor.
const longestPlace = 48

var lineRange = ascii.Of("LC-", ascii.Digit)

// isLineRange recognizes L10, L10-L20 and L10C2-L20C8, as code hosts write them.
func isLineRange(fragment string) bool {
	const longestStart = len("L12345C123")
	start := before(fragment, '-')
	return len(start) > 1 && len(start) <= longestStart && start[0] == 'L' && ascii.Digit.Has(start[1]) && lineRange.All(fragment)
}

var notAlnum, notLetter = ascii.Alnum.Not(), ascii.Letter.Not()

// nextWord returns the first run of letters and digits in text, and what follows it. Escapes part words.
func nextWord(text string) (word, rest string) {
	start := 0
	for start < len(text) && !ascii.Alnum.Has(text[start]) {
		if text[start] == '%' {
			start += len("%20") - 1
		}
		start++
	}
	text = text[min(start, len(text)):]
	end := notAlnum.Next(text, 0)
	return text[:end], text[end:]
}

// withoutNumbering returns the title after "section-2.1", "fig3a" or "2-", and whether a word such as "section" came first.
func withoutNumbering(text string) (title string, isPlace bool) {
	const longestNumber = len("12a")
	title = strings.TrimLeft(text, "_")
	label := title[:notLetter.Next(title, 0)]
	if isPlace = sites.Places.Has(label); isPlace {
		title = title[len(label):]
	}
	numbers := 0
	word, rest := nextWord(title)
	for ; word != "" && len(word) <= longestNumber; word, rest = nextWord(rest) {
		if isPlace && len(word) > 1 && !ascii.Digit.Has(word[0]) || !isPlace && (len(word) == longestNumber || !ascii.Digit.All(word)) {
			break
		}
		title, numbers = rest, numbers+1
	}
	// Without a label, numbers that no title follows are an entry's, a version or a date.
	hasTitle := word != "" && !ascii.Digit.Has(word[0]) && !ids.IsMonth(word) && !sites.Prereleases.Has(word) ||
		word == "" && strings.Contains(title, "%")
	if numbers == 0 || !isPlace && (!hasTitle || numbers > 2) {
		return text, false
	}
	return title, isPlace
}

// isSectionName reports whether title is one word, or only words that any site's sections have.
func isSectionName(title string) bool {
	count, usual := 0, true
	for word, rest := nextWord(title); word != ""; word, rest = nextWord(rest) {
		count, usual = count+1, usual && sites.SectionWords.Has(word)
	}
	return (count <= 1 || usual) && !strings.Contains(title, "%")
}

// holdsEntryNumber reports whether title has a number that may tell one entry from the next: an id, a version or a date.
func holdsEntryNumber(title string, kind pageKind) bool {
	const longestCount = len("10")
	previous := ""
	for word, rest := nextWord(title); word != ""; word, rest = nextWord(rest) {
		name := previous
		previous = word
		if !ascii.Digit.Any(word) || sites.Terms.Has(word) {
			continue
		}
		letters := notLetter.Next(word, 0)
		if letters > 0 {
			name = word[:letters]
		}
		number := word[letters:]
		next, _ := nextWord(rest)
		switch {
		case next != "" && ascii.Digit.Has(rest[1]) && !sites.Terms.Has(next), ids.IsMonth(name), ids.IsMonth(next):
			return true
		case ids.IsStandard(name, number), name == "x86" && number == "64", next == "bit":
		case sites.Entries.Has(name):
			return true
		case kind == wikiPage && len(number) <= len("1990s") && word != title:
		case letters > 0 && isInnerDigit(number) && (next != "" || len(word) >= len("ipv4network")):
		case len(number) > longestCount || !ascii.Digit.All(number) || name == "":
			return true
		case next != "": // top-10-tips
		case letters > 0 || number != "1" && !sites.SectionWords.Has(name): // a repeated heading is usage-1, then usage-2
			return true
		}
	}
	return false
}

// isInnerDigit reports whether the end of a word is one digit and then letters, as in "n2d" and "sqlite3backup".
func isInnerDigit(end string) bool { return ascii.Letter.All(end[1:]) }

// pageKind judges by the host and path alone, so that dropping a parameter cannot change a fragment's fate.
func (k *keyer) pageKind() pageKind {
	address := k.Lower(k.Path[:len(k.Path)-sites.IndexFile(k.Path)])
	label := before(sites.WithoutWWW(k.Host), '.')
	switch {
	case isListPath(address), address == "" && sites.Lists.Has(label):
		return listPage
	case strings.HasPrefix(address, "/wiki/") && !strings.Contains(address, ":"):
		return wikiPage
	case address == "" && label != "docs":
		return rootPage
	}
	return documentPage
}

// isListPath recognizes /careers, /docs/CHANGELOG.md, /press-releases, /changelog/next and an archive such as /2020/01.
func isListPath(address string) bool {
	isArchive := false
	for segment := range strings.SplitSeq(address, "/") {
		if sites.ListTitles.Has(segment) {
			return true
		}
		stem := before(segment, '.')
		isArchive = ids.IsYear(stem) || isArchive && (len(stem) <= len("31") || ids.IsMonth(stem))
	}
	const longestName = 2 // words; more make an article's slug
	count, isList := 0, false
	for word, rest := nextWord(strings.TrimSuffix(lastSegment(address), path.Ext(address))); word != ""; word, rest = nextWord(rest) {
		if !ascii.Digit.All(word) {
			count, isList = count+1, sites.Lists.Has(word)
		}
	}
	return isArchive || isList && count <= longestName
}

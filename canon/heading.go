package canon

import (
	"strings"

	"github.com/canonurl/canonurl/canon/internal/ascii"
	"github.com/canonurl/canonurl/canon/internal/ids"
	"github.com/canonurl/canonurl/canon/internal/sites"
)

// isHeading reports whether a fragment that is no route points at a place in the page, rather than naming an entry.
func (k *keyer) isHeading(fragment string) bool {
	text := k.Lower(fragment)
	if sites.PageFurniture.Has(text) || isLineRange(fragment) || sites.PlacePrefixes.Has(text) && len(text) < longestPlace {
		return true
	}
	if strings.Contains(text, "%20") || endsInAny(text, sites.JobTitles) || sites.EntryPrefixes.Has(text) || ids.MayBeRandom(fragment) {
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
		if strings.Contains(title[:len(title)-len(rest)], "%") { // a number among words of another script is no numbering
			break
		}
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
		case kind == manualPage && word == title && name == "id" && len(number) <= longestCount: // as Sphinx numbers headings
		case sites.Entries.Has(name):
			return true
		case kind == wikiPage && len(number) <= len("1990s") && word != title:
		case kind == manualPage && len(number) <= longestCount && strings.Count(title, "-") >= 3: // whats-new-in-python-3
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

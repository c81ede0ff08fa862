package pathtree

import (
	"iter"
	"path"
	"strings"

	"github.com/canonurl/canonurl/canon/internal/ascii"
	"github.com/canonurl/canonurl/canon/internal/ids"
)

// look is what a segment's text alone says about it, from the most like a fixed word to the most like a value.
type look uint8

const (
	reserved look = iota // stands beside values: me, search, getUser, v2
	common               // made of words that many routes have: comments, api_keys
	rare                 // made of words that some routes have
	unknown              // holds another word: alice, webmentions
	odd                  // not how routes are spelled: mjs538, Old_Man, not-a-user
	masked               // an id or a title
	looks                // their number
)

// segment is the text of a segment, and what can be read from it.
type segment struct {
	text         string
	sign, suffix string // what stays around a placeholder, as in @{name} and {name}.json
	look         look
	isPlural     bool
}

func readSegment(text string) segment {
	s := segment{text: text}
	stem := text
	if len(stem) > 1 && (stem[0] == '@' || stem[0] == '~') {
		s.sign, stem = stem[:1], stem[1:]
	}
	if colon := strings.LastIndexByte(stem, ':'); colon > 0 && isMethod(stem[:colon], stem[colon+1:]) {
		s.suffix = stem[colon:]
	} else if extension := path.Ext(stem); extension != stem && (formats[extension] || scripts[extension]) {
		s.suffix = extension
	}
	stem = strings.TrimSuffix(stem, s.suffix)
	s.look = lookOf(stem)
	switch {
	case scripts[s.suffix] && s.look < odd:
		s.look = reserved
	case s.sign != "" && s.look != reserved:
		s.look = max(s.look, odd)
	}
	s.isPlural = s.look < odd && strings.HasSuffix(stem, "s") && !strings.HasSuffix(stem, "ss")
	return s
}

// isCollection reports whether s is a word that names usually follow, such as users, tag or blog.
func (s segment) isCollection() bool {
	return s.isPlural && !menus[s.text] || indexes[s.text] || ids.IsArticleFolder(s.text)
}

// isMethod tells 42:cancel and ann:undelete from File:Tides and user:ann.
func isMethod(before, after string) bool {
	return after != "" && !strings.Contains(after, ID) &&
		(strings.HasSuffix(before, ID) && ascii.Letter.Has(after[0]) || ascii.Lower.Has(after[0]) && isAction(after))
}

// IsFamiliar reports whether a segment is an id, or is made of words that routes are known to have.
func IsFamiliar(text string) bool {
	look := readSegment(text).look
	return look < unknown || look == masked
}

var notInRouteWords = ascii.Of("-_.", ascii.Alnum).Not()

func lookOf(stem string) look {
	label, holdsID := strings.ReplaceAll(stem, ID, ""), strings.Contains(stem, ID)
	switch {
	case stem == ID:
		return masked
	case !holdsID && (!ascii.Alnum.Any(stem) || stem[0] == '$' || stem[0] == '.' || ids.IsAPIRoot(stem)),
		holdsID && strings.HasSuffix(stem, ")"), // Products({id})
		reservedWords[strings.ToLower(strings.TrimPrefix(stem, "_"))]:
		return reserved
	case notInRouteWords.Any(label), holdsID && len(label) <= len("acct_") && strings.HasSuffix(stem, "_"+ID):
		return odd
	}
	count, worst := 0, common
	for word := range words(label) {
		if count++; count == 1 && particles[strings.ToLower(word)] {
			return odd
		}
		worst = max(worst, lookOfWord(word))
	}
	switch {
	case count == 1 && label == "test":
		return reserved
	case worst == odd || holdsID && worst == unknown || count == 0:
		return odd
	case holdsID:
		return unknown
	case count > 1 && isAction(stem) && (worst < unknown || isCamelCase(stem) || strings.Contains(stem, ".")):
		return reserved
	case count > 1 && isCamelCase(stem):
		return common
	}
	return worst
}

// isCamelCase recognises the way programmers spell fixed words, and few people their names: pastPlans, pastPlans.png.
func isCamelCase(text string) bool {
	text = strings.TrimSuffix(text, path.Ext(text))
	return ascii.Letter.All(text) && ascii.Lower.Has(text[0]) && ascii.Upper.Any(text)
}

func lookOfWord(word string) look {
	word = strings.ToLower(word)
	switch {
	case standIns[word]:
		return odd
	case pageWords[word] || particles[word] || ids.IsVersion(word):
		return common
	case ascii.Digit.Any(word):
		digits := ascii.Digit.Next(word, 0)
		if len(word) <= len("ec2") && ascii.Letter.Any(word) || ids.IsStandard(word[:digits], word[digits:]) {
			return rare
		}
		return odd
	}
	switch ids.FamiliarityOf(word) {
	case ids.Common:
		return common
	case ids.Rare:
		return rare
	}
	if isKnown(word) || isCompound(word) {
		return rare
	}
	return unknown
}

// isKnown reports whether routes have a word in some form.
func isKnown(word string) bool {
	for _, ending := range []string{"", "s", "es", "d", "ed", "ing"} {
		if stem, found := strings.CutSuffix(word, ending); found && len(stem) >= len("key") &&
			(ids.FamiliarityOf(stem) != ids.Unknown || ids.FamiliarityOf(stem+"s") != ids.Unknown) {
			return true
		}
	}
	return false
}

// isCompound recognises two words that are written as one, such as apikeys.
func isCompound(word string) bool {
	const shortest, longest = 3, 30
	for i := shortest; i <= len(word)-shortest && len(word) <= longest; i++ {
		if ids.FamiliarityOf(word[:i]) == ids.Common && isKnown(word[i:]) {
			return true
		}
	}
	return false
}

// isAction recognises the names of calls, which start or end with a verb: getUser, files.list.
func isAction(text string) bool {
	var last string
	for word := range words(text) {
		if word = strings.ToLower(word); last == "" && verbs[word] {
			return true
		}
		last = word
	}
	return verbs[last]
}

// words cuts text at punctuation, and where a capital begins a word: getHTTPLogs is get, HTTP and Logs.
func words(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for start := ascii.Alnum.Next(text, 0); start < len(text); {
			end := start + 1
			for end < len(text) && ascii.Alnum.Has(text[end]) && !beginsWord(text, end) {
				end++
			}
			if !yield(text[start:end]) {
				return
			}
			start = ascii.Alnum.Next(text, end)
		}
	}
}

func beginsWord(text string, i int) bool {
	return ascii.Upper.Has(text[i]) && (!ascii.Upper.Has(text[i-1]) || i+2 < len(text) && ascii.Lower.All(text[i+1:i+3]))
}

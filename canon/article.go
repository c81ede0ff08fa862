package canon

import (
	"slices"
	"strings"

	"github.com/canonurl/canonurl/canon/internal/ascii"
	"github.com/canonurl/canonurl/canon/internal/sites"
)

// recordNumber holds the characters of a decimal or hexadecimal number and of a UUID.
var recordNumber = ascii.Of("abcdef-", ascii.Digit)

// isArticleNoise reports whether a parameter chooses nothing on a publisher's article.
// One of unknown meaning stays, unless its name or its value shows that it tracks the reader or flips a switch.
func (k *keyer) isArticleNoise(name, value string) bool {
	name, value = k.Lower(name), k.Lower(value)
	switch {
	case sites.ArticleNoise.Match(name, value), sites.CampaignCodes.Has(name) && !recordNumber.All(value):
		return true
	case sites.ArticleParts.Match(name, value):
		return false
	case anyWord(name, isTrackingWord):
		return true
	case value == "": // as in ?rss; in ?2, which gets past a check for duplicates; and in a Unix time, which gets past a cache
		return len(name) == 1 || !ascii.Digit.Any(name) || len(name) == len("1367338459") && name[0] == '1' && ascii.Digit.All(name)
	}
	return !hasPartWord(name) && (sites.Switches.Has(value) && !strings.HasSuffix(name, "id") || anyWord(value, sites.Sources.Has))
}

// namesArticlePart reports whether a parameter is known to choose a page of an article or an item in it.
func (k *keyer) namesArticlePart(name, value string) bool {
	name, value = k.Lower(name), k.Lower(value)
	isID := strings.HasSuffix(name, "id") && value != "" && ascii.Digit.Has(value[0])
	return (isID || hasPartWord(name) || sites.ArticleParts.Match(name, value)) && !sites.ArticleNoise.Match(name, value)
}

func hasPartWord(name string) bool {
	return slices.ContainsFunc(sites.PartWords, func(word string) bool { return strings.Contains(name, word) })
}

func isTrackingWord(word string) bool {
	return sites.TrackingBeginnings.Has(word) || endsInAny(word, sites.TrackingEndings)
}

func endsInAny(text string, endings []string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(text, ending) })
}

func anyWord(text string, matches func(string) bool) bool {
	for word, rest := nextWord(text); word != ""; word, rest = nextWord(rest) {
		if matches(word) {
			return true
		}
	}
	return false
}

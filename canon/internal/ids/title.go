package ids

import "strings"

// A title is told from a long route word by its weight: the sum, over its words, of how unlike a route's each is.
// So why-the-tide-turns is a title, and security_monitoring_notification_rules is not.
var wordWeights = [...]int{Common: 4, Rare: 5, Unknown: 10}

func weightOf(word string) int {
	if isSentenceWord(word) {
		return wordWeights[Unknown]
	}
	return wordWeights[FamiliarityOf(word)]
}

// titleBar is what a segment must reach to be a title.
type titleBar struct{ words, weight int }

var (
	afterDateBar = titleBar{1, 10} // /2024/01/tides
	afterIDBar   = titleBar{3, 21} // /questions/11/on-green-tea, /blog/on-green-tea
	elsewhereBar = titleBar{4, 28} // /why-the-tide-turns
	inAPIBar     = titleBar{5, 38} // APIs have long route words, and few titles
)

// context is what the segments so far say about the next one.
type context struct {
	previous         string
	afterID          bool
	afterYear        bool
	isDated, isInAPI bool // whether a year and a month have come, and the root of an API
}

// pass notes a segment, and whether it was an id.
func (c *context) pass(segment string, isID bool) {
	c.isDated = c.isDated || c.afterYear && isID && (len(segment) <= len("12") || isMonth(segment))
	c.isInAPI = c.isInAPI || IsAPIRoot(segment)
	c.previous, c.afterID, c.afterYear = segment, isID, isID && IsYear(segment)
}

func (c *context) titleBar(isLast bool) titleBar {
	switch {
	case c.isInAPI:
		return inAPIBar
	case c.isDated && isLast:
		return afterDateBar
	case c.afterID || isArticleFolder(c.previous):
		return afterIDBar
	}
	return elsewhereBar
}

// findTitle spans a segment, less its extension, if that reaches the bar. Words with digits do not count.
func findTitle(segment string, bar titleBar) span {
	if len(segment) < bar.words*len("ab-")-1 {
		return span{}
	}
	stem := segment
	if strings.IndexByte(segment, '.') >= 0 || strings.IndexByte(segment, ':') >= 0 {
		stem = segment[:extensionStart(segment)]
	}
	var words [10]token // so many common words reach any bar
	n := 0
	for t := nextToken(stem, 0); t.len() > 0; t = nextToken(stem, t.end) {
		// Dots and colons join the parts of a name, as in rbac.authorization.k8s.io.
		if t.has&digit != 0 || t.start > 0 && (stem[t.start-1] == '.' || stem[t.start-1] == ':') {
			continue
		}
		words[n] = t
		if n++; n >= bar.words && n*wordWeights[Common] >= bar.weight {
			return span{0, len(stem)}
		}
	}
	if n < bar.words {
		return span{}
	}
	weight := n * wordWeights[Common]
	for _, t := range words[:n] {
		if weight += weightOf(t.in(stem)) - wordWeights[Common]; weight >= bar.weight {
			return span{0, len(stem)}
		}
	}
	return span{}
}

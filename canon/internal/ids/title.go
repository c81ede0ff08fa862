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
	word      string // the latest segment that is no id
	afterID   bool
	afterYear bool
	isDated   bool // a year and a month have come
	isInAPI   bool // a segment such as api or v1 has come
}

func (c *context) passID(segment string) {
	c.isDated = c.isDated || c.afterYear && (len(segment) <= len("12") || IsMonth(segment))
	c.afterID, c.afterYear = true, IsYear(segment)
}

func (c *context) passWord(segment string) {
	c.isInAPI = c.isInAPI || IsAPIRoot(segment)
	c.word, c.afterID, c.afterYear = segment, false, false
}

func (c *context) titleBar(isLast bool) titleBar {
	switch {
	case c.isInAPI:
		return inAPIBar
	case c.isDated && isLast:
		return afterDateBar
	case c.afterID || IsArticleFolder(c.word):
		return afterIDBar
	}
	return elsewhereBar
}

// findTitle spans a segment, less its extension, if that reaches the bar. Words with digits do not count.
func findTitle(segment string, has class, breaks int, bar titleBar) span {
	stem := segment
	if has&symbol != 0 || strings.IndexByte(segment, '.') >= 0 {
		stem = segment[:extensionStart(segment)]
	}
	// So many words reach the bar however common they are.
	if has&(digit|symbol) == 0 && (breaks+1)*wordWeights[Common] >= bar.weight {
		return span{0, len(stem)}
	}
	var words [10]token // so many common words reach any bar
	n, end := 0, 0
	for t := nextToken(stem, 0); t.len() > 0; t = nextToken(stem, t.end) {
		// A word goes on after a dot, as in rbac.authorization.k8s.io, and around an accent.
		goesOn := t.start > 0 && (t.start == end || stem[t.start-1] == '.' || stem[t.start-1] == ':')
		if end = t.end; goesOn || t.has&digit != 0 {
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
	// Each word that is looked up narrows the range of the total weight.
	least, most := n*wordWeights[Common], n*wordWeights[Unknown]
	for i := 0; least < bar.weight; i++ {
		if most < bar.weight {
			return span{}
		}
		weight := weightOf(words[i].in(stem))
		least, most = least+weight-wordWeights[Common], most+weight-wordWeights[Unknown]
	}
	return span{0, len(stem)}
}

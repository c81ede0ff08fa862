package ids

import (
	_ "embed" // for the word list
	"strings"
	"sync"
)

// routeWordsText lists the common words of routes, an empty line, and the rare ones. See gen/routewords.
//
//go:embed routewords.txt
var routeWordsText string

// Familiarity is how widely a word is used in the fixed parts of routes.
type Familiarity uint8

// The degrees of Familiarity, in rising order.
const (
	Unknown Familiarity = iota
	Rare
	Common
)

var routeWords = sync.OnceValue(func() map[string]Familiarity {
	common, rare, _ := strings.Cut(routeWordsText, "\n\n")
	words := make(map[string]Familiarity, len(routeWordsText)/len("average"))
	for word := range strings.FieldsSeq(common) {
		words[word] = Common
	}
	for word := range strings.FieldsSeq(rare) {
		words[word] = Rare
	}
	return words
})

// FamiliarityOf looks up a word of ASCII letters, in any case.
func FamiliarityOf(word string) Familiarity {
	var b short
	return routeWords()[string(b.fold(word))]
}

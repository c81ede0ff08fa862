package schema

import (
	"regexp"
	"slices"
	"strings"
)

// Words is a name cut into lower-case words, each in the singular: moz_places and mozPlace are both moz, place.
type Words []string

var word = regexp.MustCompile(`\p{Lu}{2,}s?\b|\p{Lu}+_|\p{Lu}?[\p{Ll}\p{Lo}]+|\p{Lu}+`)

// WordsOf cuts up the name of a table or column.
func WordsOf(name string) (words Words) {
	for _, w := range word.FindAllString(name, -1) {
		words = append(words, singular(strings.ToLower(strings.TrimSuffix(w, "_"))))
	}
	return words
}

// singular only has to give a word and its plural the same form.
func singular(w string) string {
	for _, ending := range [][2]string{{"ies", "y"}, {"ie", "y"}, {"sses", "ss"}, {"ches", "ch"}, {"che", "ch"}, {"shes", "sh"}, {"xes", "x"}, {"ss", "ss"}, {"us", "us"}, {"s", ""}} {
		if stem, ok := strings.CutSuffix(w, ending[0]); ok && len(stem) > 1 {
			return stem + ending[1]
		}
	}
	return w
}

// Last returns the last word, or "".
func (ws Words) Last() string {
	if len(ws) == 0 {
		return ""
	}
	return ws[len(ws)-1]
}

// Any reports whether one of the words is in a list, which has spaces between its words.
func (ws Words) Any(list string) bool {
	return slices.ContainsFunc(strings.Fields(list), func(w string) bool { return slices.Contains(ws, w) })
}

// EndsIn reports whether the last word is in a list.
func (ws Words) EndsIn(list string) bool { return Words{ws.Last()}.Any(list) }

func (ws Words) String() string { return strings.Join(ws, "") }

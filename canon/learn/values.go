package learn

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// values returns the children of n that are values of a variable rather than parts of a route.
func (n *node) values(above []string) siblings {
	if len(n.children) < minTitles {
		return nil
	}
	var ids, words siblings
	for text, child := range n.children {
		switch {
		case isID(text):
			ids = append(ids, sibling{text, child})
		case text != "" && !strings.HasSuffix(text, name) && !neverValue.MatchString(text):
			words = append(words, sibling{text, child})
		}
	}
	if len(words) < minTitles {
		return nil
	}
	place := placeAfter(above)
	if words = withoutFixed(words); !areNames(words, place) {
		words = titlesAmong(words, place)
	}
	if len(words) == 0 {
		return nil
	}
	return slices.Concat(words, asDeepAs(words, ids))
}

// neverValue matches an API's version and a method on an id, which are routes however many stand side by side.
var neverValue = regexp.MustCompile(`^v\d{1,2}((alpha|beta|p)\d*)*$|\{id\}:\w+$`)

// handleSigns mark the names of people, even among fixed pages.
var handleSigns = []string{"@", "~"}

// handles returns the children of n that start with sign, if there are too many to be fixed words such as @me.
func (n *node) handles(sign string) (handles siblings) {
	for text, child := range n.children {
		if strings.HasPrefix(text, sign) && text != sign {
			handles = append(handles, sibling{text, child})
		}
	}
	if len(handles) < minNames {
		return nil
	}
	return withoutFixed(handles)
}

// place is where in a path some siblings stand, which says how likely a long list of fixed words is.
type place int

const (
	atRoot place = iota
	afterVersion
	afterWordOfAPI
	afterWord
	afterPlural
	afterVariable
)

var version = regexp.MustCompile(`(?i)^(apis?|rest|rpc|v\d.*|\d\.\d)$`)

func placeAfter(above []string) place {
	if len(above) == 0 {
		return atRoot
	}
	switch parent := above[len(above)-1]; {
	case strings.Contains(parent, "{"):
		return afterVariable
	case version.MatchString(parent):
		return afterVersion
	case strings.HasSuffix(parent, "s"):
		return afterPlural
	case slices.ContainsFunc(above, version.MatchString):
		return afterWordOfAPI
	}
	return afterWord
}

// withoutFixed drops the words that stand out from the rest, as "me" does among users.
func withoutFixed(words siblings) siblings {
	const (
		minHits    = 5
		overMedian = 5  // a busy word has this many times the hits of the median one
		overNext   = 3  // and stands out if it has this many times those of the next,
		ofHits     = 5  // or one in this many of all hits
		ofParents  = 10 // any word stands out if it follows one in this many of the names before it
	)
	slices.SortFunc(words, func(a, b sibling) int { return cmp.Or(b.hits-a.hits, strings.Compare(a.text, b.text)) })
	all, busy := words.total(), max(minHits, overMedian*words[len(words)/2].hits)
	frequent := 0
	for i := 0; words[i].hits >= busy; i++ {
		if words[i].hits >= overNext*words[i+1].hits || ofHits*words[i].hits >= all.hits {
			frequent = i + 1
		}
	}

	branch, _, branchHits := words.commonBranch()
	amongTitles := words.percent(sibling.isTitle) >= 50
	return slices.DeleteFunc(words[frequent:], func(s sibling) bool {
		// A value this busy would have been seen with the branch that the others have.
		lacksBranch := s.children[branch] == nil && int64(s.hits)*int64(branchHits) >= minHits*int64(all.hits)
		return s.hits >= busy && (lacksBranch || amongTitles && s.wordCount() == 1) ||
			s.parents >= minHits && ofParents*s.parents >= all.parents
	})
}

// areNames reports whether words look like a sample of an open set rather than a fixed list.
func areNames(words siblings, place place) bool {
	if len(words) < minNames || words.percent(sibling.isAction) >= 25 || words.percent(sibling.isCamelCase) >= 50 {
		return false
	}
	// The likelier a fixed list, the more distinct words it takes, and fewer while most URLs bring a new one.
	mostlyNew := 2*words.count(func(s sibling) bool { return s.hits == 1 }) >= words.total().hits
	takes := func(ifMostlyNew, otherwise int) bool {
		return len(words) >= otherwise || mostlyNew && len(words) >= ifMostlyNew
	}
	areCollections := words.percent(sibling.isCollection) >= 25
	_, alike, _ := words.commonBranch()
	switch {
	case words.percent(sibling.hasDigit) >= 50 && words.percent(sibling.isVersion) < 50:
		return takes(8, 24)
	case !areCollections && (2*alike > len(words) || 3*alike > len(words) && alike >= minNames):
		return place != afterVersion || takes(24, 24)
	case place == atRoot || place == afterVersion:
		return takes(96, 400)
	case areCollections || place == afterVariable:
		return takes(24, 96)
	case place == afterPlural:
		return takes(12, 24)
	case place == afterWord:
		return takes(24, 48)
	}
	return takes(48, 48)
}

const minTitles, minNames = 3, 6

// titlesAmong returns the slugs among words if there are enough to be sure, and the short words only
// where no fixed page is to be expected.
func titlesAmong(words siblings, place place) siblings {
	titles := words.count(sibling.isTitle)
	switch {
	case titles < minTitles || 2*titles < len(words) || place == afterVersion:
		return nil
	case place == afterVariable:
		return words
	}
	return slices.DeleteFunc(words, func(s sibling) bool { return s.wordCount() == 1 || place == atRoot && s.wordCount() == 2 })
}

// asDeepAs returns the ids whose paths go on about as far as those of words do: the other ids start another route.
func asDeepAs(words, ids siblings) siblings {
	all := words.total()
	return slices.DeleteFunc(ids, func(s sibling) bool {
		difference := int64(s.depth)*int64(all.hits) - int64(all.depth)*int64(s.hits)
		return max(difference, -difference) >= int64(all.hits)*int64(s.hits)
	})
}

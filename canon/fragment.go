package canon

import (
	"strings"

	"github.com/canonurl/canonurl/canon/internal/known"
	"github.com/canonurl/canonurl/canon/internal/text"
)

// filterFragment drops a fragment that only points into the page.
func (k *keyer) filterFragment() {
	if k.rules.profile != strict {
		k.normalizeEscapes(&k.Fragment, unreservedAndMarks)
	}
	fragment := k.Fragment
	if k.rules.fragments == autoFragments {
		fragment, _, _ = strings.Cut(fragment, ":~:")
	}
	if fragment == "#" || k.rules.fragments == dropFragments || k.rules.fragments == autoFragments && !k.choosesPage(fragment[1:]) {
		fragment = ""
	}
	k.set("fragment", &k.Fragment, fragment)
}

var routeMarks = text.Of("/!=?&")

func (k *keyer) choosesPage(fragment string) bool {
	switch {
	case fragment == "/" || fragment == "!" || fragment == "!/" || isAllTrackers(fragment):
		return false
	case k.site != nil && k.site.Fragments:
		return true
	}
	return routeMarks.Any(fragment) || isEncodedState(fragment) || namesPage(fragment) ||
		holdsToken(fragment, longToken) || k.Path == "" && k.Query == "" && text.Alnum.All(fragment) && holdsToken(fragment, shortToken)
}

// namesPage recognizes the file that a frame loads, and a slide after the first.
func namesPage(fragment string) bool {
	number, isSlide := strings.CutPrefix(fragment, "slide")
	number = strings.TrimPrefix(number, "-")
	return isSlide && text.Digit.All(number) && number != "1" || strings.HasSuffix(fragment, ".html") || strings.HasSuffix(fragment, ".htm")
}

func isAllTrackers(fragment string) bool {
	for whole := range strings.SplitSeq(strings.TrimPrefix(fragment, "?"), "&") {
		name, value, hasValue := strings.Cut(whole, "=")
		if !hasValue || strings.ContainsAny(value, "#;") || !known.Trackers.Match(name, value) && !known.FragmentTrackers.Match(name, value) {
			return false
		}
	}
	return true
}

// isEncodedState recognizes a route or JSON that an app escaped whole.
func isEncodedState(fragment string) bool {
	return strings.HasPrefix(fragment, "%2F") || strings.HasPrefix(fragment, "%7B") || strings.HasPrefix(fragment, "{")
}

var notAlnum = text.Alnum.Not()

// A short token counts only on a site's root, where it is how one-page apps name a document.
const longToken, shortToken = 20, 6

// holdsToken recognizes a key or packed state, as playgrounds and pastebins keep in the fragment:
// a word that mixes digits and both cases.
func holdsToken(fragment string, tokenLength int) bool {
	for len(fragment) >= tokenLength {
		end := notAlnum.Next(fragment, 0)
		if word := fragment[:end]; end >= tokenLength && text.Digit.Any(word) && text.Upper.Any(word) && text.Lower.Any(word) {
			return true
		}
		fragment = fragment[min(end+1, len(fragment)):]
	}
	return false
}

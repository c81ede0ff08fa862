package canon

import (
	"strings"

	"github.com/canonurl/canonurl/canon/internal/ascii"
	"github.com/canonurl/canonurl/canon/internal/sites"
	"github.com/canonurl/canonurl/canon/internal/whatwg"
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

var routeMarks = ascii.Of("/!=?&")

func (k *keyer) choosesPage(fragment string) bool {
	switch {
	case fragment == "/" || fragment == "!" || fragment == "!/" || fragment == "?" || isAllTrackers(fragment):
		return false
	case k.site != nil && k.site.Fragments:
		return true
	}
	return routeMarks.Any(fragment) || namesPage(fragment) || isState(fragment) || holdsToken(fragment, longToken) ||
		k.Path == "" && k.Query == "" && ascii.Alnum.All(fragment) && holdsToken(fragment, shortToken)
}

// namesPage recognizes the file that a frame loads, and a slide after the first.
func namesPage(fragment string) bool {
	number, isSlide := strings.CutPrefix(fragment, "slide")
	number = strings.TrimPrefix(number, "-")
	return isSlide && ascii.Digit.All(number) && number != "1" || strings.HasSuffix(fragment, ".html") || strings.HasSuffix(fragment, ".htm")
}

func isAllTrackers(fragment string) bool {
	for whole := range strings.SplitSeq(strings.TrimPrefix(fragment, "?"), "&") {
		name, value, hasValue := strings.Cut(whole, "=")
		if !hasValue || strings.ContainsAny(value, "#;") || !sites.IsTracker(name, value) && !sites.FragmentTrackers.Match(name, value) {
			return false
		}
	}
	return true
}

var (
	stateStart  = ascii.Of("{[(@")
	coordinates = ascii.Of(".,-z", ascii.Digit)
	hexID       = ascii.Of("-", ascii.Hex)
	base64URL   = ascii.Of("-_", ascii.Alnum)
)

// isState recognizes what apps write and headings are not: an escaped route, JSON, a map's position, a GUID or a key.
func isState(fragment string) bool {
	first, escaped := whatwg.Unescape(fragment)
	if !escaped {
		first = fragment[0]
	}
	const shortestHexID = 16
	return stateStart.Has(first) || strings.Contains(fragment, "%2F") || strings.Contains(fragment, "%3D") ||
		coordinates.All(fragment) && strings.Contains(fragment, ",") ||
		len(fragment) >= shortestHexID && hexID.All(fragment) && ascii.Digit.Any(fragment) ||
		len(fragment) >= longToken && base64URL.All(fragment) && ascii.Digit.Any(fragment) && humps(fragment) > len(fragment)/8
}

// humps counts the capitals that follow a lower-case letter.
func humps(s string) (count int) {
	for i := 1; i < len(s); i++ {
		count += int(ascii.Lower[s[i-1]] & ascii.Upper[s[i]])
	}
	return count
}

var notAlnum = ascii.Alnum.Not()

// A short token counts only on a site's root, where it is how one-page apps name a document.
const longToken, shortToken = 20, 6

// holdsToken recognizes a key or packed state, as playgrounds and pastebins keep in the fragment:
// a word that mixes digits and both cases.
func holdsToken(fragment string, tokenLength int) bool {
	for len(fragment) >= tokenLength {
		end := notAlnum.Next(fragment, 0)
		if word := fragment[:end]; end >= tokenLength && ascii.Digit.Any(word) && ascii.Upper.Any(word) && ascii.Lower.Any(word) {
			return true
		}
		fragment = fragment[min(end+1, len(fragment)):]
	}
	return false
}

package canon

import (
	"strings"

	"github.com/canonurl/canonurl/canon/internal/ascii"
	"github.com/canonurl/canonurl/canon/internal/sites"
	"github.com/canonurl/canonurl/canon/internal/whatwg"
)

// filterFragment drops a fragment that only points into the page.
func (k *keyer) filterFragment() {
	if k.profile != strict {
		k.normalizeEscapes(&k.Fragment, unreservedAndMarks)
	}
	fragment := k.Fragment
	isJudged := k.fragments == autoFragments || k.fragments == contentFragments
	if isJudged {
		fragment, _, _ = strings.Cut(fragment, ":~:")
	}
	if fragment == "#" || k.fragments == dropFragments || isJudged && !k.choosesPage(fragment[1:]) {
		fragment = ""
	}
	k.set("fragment", &k.Fragment, fragment)
}

var routeMarks = ascii.Of("/!=?&#")

func (k *keyer) choosesPage(fragment string) bool {
	switch {
	case fragment == "/" || fragment == "!" || fragment == "!/" || fragment == "?" || isAllTrackers(fragment) || isShareMark(fragment):
		return false
	case k.fragments == contentFragments, routeMarks.Any(fragment), isState(fragment):
		return true
	case fragment == "slide1" || fragment == "slide-1", ascii.Digit.All(fragment) && fragment == lastSegment(k.Path):
		return false // where the page opens anyway
	}
	return !k.isHeading(fragment)
}

func isAllTrackers(fragment string) bool {
	for whole := range strings.SplitSeq(strings.TrimPrefix(fragment, "?"), "&") {
		name, value, hasValue := strings.Cut(whole, "=")
		if !hasValue || strings.ContainsAny(value, "#;") || !isTracker(name, value) && !sites.FragmentTrackers.Match(name, value) {
			return false
		}
	}
	return true
}

var base64URL = ascii.Of("-_", ascii.Alnum)

// isShareMark recognizes the random tags that scripts add to the address bar, to count how often a link is passed on.
func isShareMark(fragment string) bool {
	head, tail, hasDot := strings.Cut(fragment, ".")
	switch {
	case routeMarks.Any(fragment):
		return false
	case !hasDot: // Tynt: ixzz1dycDd5lr
		return len(head) <= len("ixzz1dycDd5lr") && (strings.HasPrefix(head, "ixzz") || strings.HasPrefix(head, "axzz"))
	case head == "": // Medium and AddThis: .7n8ewgkky, .UJ1s6sU81yw.reddit
		tag := before(tail, '.')
		return len(tag) >= len("7n8ewgkk") && len(tag) <= len("UJ1s6sU81yw") && base64URL.All(tag)
	case head == "sthash" || head == "gs": // ShareThis and GetSocial
		return true
	}
	// ShareThis again: IU6B69tCSdRvEKsQ.16, where the number is the kind of button.
	return len(head) == len("IU6B69tCSdRvEKsQ") && (tail == "01" || tail == "16" || tail == "97" || tail == "99") && ascii.Alnum.All(head)
}

var stateStart, stateMarks = ascii.Of("{[("), ascii.Of("@|;")

// isState recognizes what apps write and headings are not: an escaped route, JSON, an address, or the file or site to load.
func isState(fragment string) bool {
	first, escaped := whatwg.Unescape(fragment)
	if !escaped {
		first = fragment[0]
	}
	dot := strings.LastIndexByte(fragment, '.')
	return stateStart.Has(first) || stateMarks.Any(fragment) || dot > 0 && sites.LoadedEndings.Has(fragment[dot+1:]) ||
		strings.Contains(fragment, "%2F") || strings.Contains(fragment, "%3D") || strings.Contains(fragment, "%7C")
}

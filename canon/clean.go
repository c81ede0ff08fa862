package canon

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/canonurl/canonurl/canon/internal/ascii"
	"github.com/canonurl/canonurl/canon/internal/sites"
	"github.com/canonurl/canonurl/canon/internal/whatwg"
)

// Clean cleans raw under the default rules. See [Rules.Clean].
func Clean(raw string) (string, error) { return defaultRules.Clean(raw) }

// AppendClean appends raw, cleaned under the default rules. See [Rules.AppendClean].
func AppendClean(dst []byte, raw string) ([]byte, error) { return defaultRules.AppendClean(dst, raw) }

// Clean returns the link to store, fetch or share: raw without its trackers, session ids and redirect wrappers,
// and with every other byte as written. The result has the key of raw. If raw has none, the error is an [*Error].
//
// A signed URL stays whole. A parameter goes only if a rule names it, or the user's Only list lacks it;
// one that a key drops just because the page has no known use for it stays, as it may be a gift token.
func (r *Rules) Clean(raw string) (string, error) {
	link, err := r.AppendClean(make([]byte, 0, usualLength), raw)
	return stringOf(link, raw), err
}

// AppendClean appends what [Rules.Clean] returns to dst. If raw has no key, it returns dst and an [*Error].
func (r *Rules) AppendClean(dst []byte, raw string) ([]byte, error) {
	scan := whatwg.ScanWeb(raw)
	var quick shortcut
	_, _, rest := quick.key(r, raw, scan)
	switch quick.Release(); {
	case rest == "":
		return r.appendCleanByRules(dst, raw, scan)
	case scan.IsBare():
		return append(dst, raw...), nil
	}
	if dst = append(dst, before(raw, '?')...); quick.kept != "" {
		dst = append(append(dst, '?'), quick.kept...)
	}
	return dst, nil
}

func (r *Rules) appendCleanByRules(dst []byte, raw string, scan whatwg.Scan) ([]byte, error) {
	k := keyer{rules: r, cleaning: true}
	link, reason := k.clean(raw, scan)
	dst = append(dst, link...)
	k.Release()
	if reason != "" {
		return dst, &Error{raw, reason}
	}
	return dst, nil
}

// cleaner is what a keyer gathers about its source when it cleans that, instead of making a key.
type cleaner struct {
	query   string        // as parsed
	changes whatwg.Change // that parsing made
	noise
}

func (c *cleaner) start(source *whatwg.URL) {
	*c = cleaner{query: source.Query, changes: source.Changes}
}

// noise is what the rules found to remove from the keyer's source.
type noise struct {
	places   placeSet // of the pairs that go
	session  bool     // the path ends in a session id
	fragment bool     // the fragment holds only trackers
	// kept is the query that remains. It is set instead of places if parsing changed no pair, as that is faster.
	hasKept bool
	kept    string
}

// clean runs the rules of the key, which note the noise where they would remove it, and then cuts that out of the text.
func (k *keyer) clean(raw string, scan whatwg.Scan) (string, Reason) {
	if len(raw) > MaxLength/3 { // escaping could make its key too long
		_, err := k.rules.URL(raw)
		if noKey, ok := errors.AsType[*Error](err); ok {
			return "", noKey.Reason
		}
	}
	if reason := k.readScanned(raw, scan); reason != "" {
		return "", reason
	}
	first := k.source.url
	k.cleaner.start(&k.URL)
	if k.profile = k.rules.general.Profile; k.Kind != whatwg.Web || k.profile == strict && !k.rules.custom {
		return raw, ""
	}
	if !k.applyRounds() {
		k.cleaner.noise = noise{}
	}
	whole := raw
	if k.source.url != first {
		whole = k.printableSource()
	} else if k.cleaner.noise == (noise{}) {
		return raw, ""
	}
	link := k.withoutNoise(whole)
	if !k.rules.custom && k.profile != loose && !k.unsettled && !k.cleaner.session && first == raw && !endsInPadding(link) {
		return link, ""
	}
	// In these rarer cases a cut could change which rules apply to the rest, so it is made only if the key stays the same.
	for _, candidate := range [...]string{link, whole} {
		if candidate == raw || !k.rules.SamePage(raw, candidate) {
			continue
		}
		if k.unsettled { // another page may match now
			again, _ := k.rules.AppendClean(k.Begin(), candidate) // it has a key
			return k.End(again), ""
		}
		return candidate, ""
	}
	return raw, ""
}

func endsInPadding(s string) bool {
	if !isUnusual(s[len(s)-1]) {
		return false
	}
	last, _ := utf8.DecodeLastRuneInString(s)
	return isPadding(last)
}

// printableSource returns a wrapper's target. If decoding it gave white space, control characters or bytes that
// are not UTF-8, it is as a browser would request it.
func (k *keyer) printableSource() string {
	target := k.source.url
	if k.cleaner.changes == 0 || utf8.ValidString(target) && !strings.ContainsFunc(target, isUnprintable) {
		return target
	}
	escaped, _ := whatwg.Resolve("", target) // it has been parsed before
	return escaped
}

func isUnprintable(r rune) bool { return isPadding(r) || 0x7F <= r && r < 0xA0 }

// captureAsWritten undoes, for the sake of a wrapper's target, what the key's rules did to the query and the last slash.
func (k *keyer) captureAsWritten(page *sites.Page, captures *sites.Captures) {
	if captures[sites.QueryCapture] != k.Query {
		captures[sites.QueryCapture], k.unsettled = k.Query, true
	}
	if strings.HasSuffix(before(before(k.source.url, '#'), '?'), "/") {
		page.RestoreSlash(&k.Scratch, captures)
	}
}

// findNoise takes the place of filterQuery and applyFragmentRules when cleaning.
func (k *keyer) findNoise(pairs []pair) {
	if k.Query != k.cleaner.query { // a rewrite changed it, but the cuts are made in the source
		k.SetQuery(k.cleaner.query)
		pairs = k.splitQuery(pairs[:0])
	}
	if len(pairs) > 0 {
		k.findNoisyPairs(pairs)
	}
	if strings.IndexByte(k.Fragment, '=') > 0 && !strings.Contains(k.Fragment, ":~:") && k.profile != strict && isAllTrackers(k.Fragment[1:]) {
		k.applyFragmentRules()
		k.cleaner.fragment = k.Fragment == ""
	}
}

func (k *keyer) findNoisyPairs(pairs []pair) {
	f := queryFilter{keyer: k}
	f.ownScopes, f.scopes = k.findScopes(new([2 * maxScopes]*sites.Scope))
	found := false
	for _, isRef := range [...]bool{false, true} { // whether ref goes depends on what else stays
		for i := range pairs {
			if p := &pairs[i]; (p.name == "ref") == isRef && f.isRemovable(p) {
				k.remove(p)
				found = true
			}
		}
	}
	switch asWritten := k.cleaner.changes == 0 && !k.MayHold(whatwg.Percent|whatwg.Semicolon); {
	case !found:
	case asWritten && strings.Count(k.Query, "&") == len(pairs)-1:
		k.cleaner.kept, k.cleaner.hasKept = k.End(appendQuery(k.Begin(), pairs)), true
	default:
		k.cleaner.places = k.removedPlaces(pairs)
	}
}

func (f *queryFilter) isRemovable(p *pair) bool {
	var verdict sites.Verdict
	if f.profile == strict {
		verdict = f.byOwnLists(p)
	} else {
		verdict, _ = f.byDefault(p)
	}
	if p.name != "ref" && (verdict == sites.Keep || verdict == sites.Undecided) {
		f.hasContent = true
	}
	if verdict == sites.Undecided && f.profile == loose && f.isLooseNoise(p) {
		isListed := func(scope *sites.Scope) bool { return scope.Loose.Match(p.name, p.value()) }
		if p.name == "ref" || slices.ContainsFunc(f.ownScopes, isListed) || slices.ContainsFunc(f.scopes, isListed) {
			verdict = sites.Drop
		}
	}
	return verdict == sites.Drop && !givesAccess(f.ownScopes, p) && !givesAccess(f.scopes, p)
}

func givesAccess(scopes []*sites.Scope, p *pair) bool {
	for _, scope := range scopes {
		if scope.Access != nil && scope.Access.MatchHinted(p.hint, p.name, p.value()) {
			return true
		}
	}
	return false
}

func (k *keyer) withoutNoise(link string) string {
	if k.cleaner.noise == (noise{}) {
		return link
	}
	address := before(link, '#')
	fragment := link[len(address):]
	path := before(address, '?')
	query := address[len(path):]
	if k.cleaner.session {
		path = k.withoutSessionIDs(path)
	}
	if k.cleaner.fragment {
		fragment = ""
	}
	if k.cleaner.hasKept {
		query = k.cleaner.kept
	}
	b := append(k.Begin(), path...)
	if k.cleaner.places == "" {
		return k.End(append(append(b, query...), fragment...))
	}
	start := len(b)
	b = appendWithoutPlaces(b, query, k.cleaner.places)
	// What is left may start with empty pairs, or with the "amp;" of an "&amp;" whose "&" has gone.
	if left := ascii.View(b[start:]); left != "" {
		pairs := strings.TrimPrefix(strings.TrimLeft(left[1:], "&"), "amp;")
		b = append(b[:start+min(len(pairs), 1)], pairs...)
	}
	return k.End(append(b, fragment...))
}

// withoutSessionIDs cuts each ";jsessionid=..." off the end of path, and leaves the slashes around it.
func (k *keyer) withoutSessionIDs(path string) string {
	const marker = ";jsessionid="
	stem := strings.TrimRight(path, "/")
	slashes := path[len(stem):]
	for {
		start := strings.LastIndexByte(stem, ';')
		if start < 0 || len(stem)-start < len(marker) || !strings.EqualFold(stem[start:][:len(marker)], marker) {
			return k.Join(stem, slashes)
		}
		if stem = stem[:start]; strings.HasSuffix(stem, "/") {
			slashes = ""
		}
	}
}

package canon

import (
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
	if _, _, rest := r.quickKey(raw, scan); rest != "" {
		return append(dst, raw...), nil
	}
	return r.appendCleanByRules(dst, raw, scan)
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

// noise is what the rules found to remove from the keyer's source.
type noise struct {
	places   string // a byte for each place in the query, 1 if its pair goes; empty if none does
	session  bool   // the path ends in a session id
	fragment bool   // the fragment holds only trackers
}

// clean runs the rules of the key, which note the noise where they would remove it, and then cuts that out of the text.
func (k *keyer) clean(raw string, scan whatwg.Scan) (string, Reason) {
	if len(raw) > MaxLength/3 { // escaping could make its key too long
		if _, err := k.rules.URL(raw); err != nil {
			return "", err.(*Error).Reason
		}
	}
	if reason := k.readScanned(raw, scan); reason != "" {
		return "", reason
	}
	first := k.source.url
	k.sourceQuery = k.Query
	if k.profile = k.rules.general.Profile; k.Kind != whatwg.Web || k.profile == strict && !k.rules.custom {
		return raw, ""
	}
	if !k.applyRounds() {
		k.noise = noise{}
	}
	whole := raw
	if k.source.url != first {
		whole = k.printable(k.source.url)
	} else if k.noise == (noise{}) {
		return raw, ""
	}
	link := k.withoutNoise(whole)
	if !k.rules.custom && k.profile != loose && !k.sawNeeds && !k.noise.session && first == raw && !endsInPadding(link) {
		return link, ""
	}
	// In the other cases, a cut could change which rules apply to the rest. It is then not made.
	for _, candidate := range [...]string{link, whole} {
		if candidate == raw || !k.rules.SamePage(raw, candidate) {
			continue
		}
		if k.unsettled { // another of the user's pages may match now
			candidate, _ = k.rules.Clean(candidate) // it has a key
		}
		return candidate, ""
	}
	return raw, ""
}

func endsInPadding(s string) bool {
	last, _ := utf8.DecodeLastRuneInString(s)
	return isPadding(last)
}

var notPrintable = ascii.Of("!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~", ascii.Alnum).Not()

// printable returns a wrapper's target as a browser would request it, if decoding it gave white space, control
// characters or bytes that are not UTF-8.
func (k *keyer) printable(target string) string {
	if !notPrintable.Any(target) || utf8.ValidString(target) && !strings.ContainsFunc(target, isUnprintable) {
		return target
	}
	escaped, _ := whatwg.Resolve("", target) // it has been parsed before
	return escaped
}

func isUnprintable(r rune) bool { return isPadding(r) || 0x7F <= r && r < 0xA0 }

// findNoise takes the place of filterQuery and applyFragmentRules when cleaning.
func (k *keyer) findNoise(pairs []pair) {
	if k.Query != k.sourceQuery { // a rewrite changed it, but the cuts are made in the source
		k.SetQuery(k.sourceQuery)
		pairs = k.splitQuery(pairs[:0])
	}
	if len(pairs) > 0 {
		k.findNoisyPairs(pairs)
	}
	if strings.IndexByte(k.Fragment, '=') > 0 && !strings.Contains(k.Fragment, ":~:") && k.profile != strict && isAllTrackers(k.Fragment[1:]) {
		k.applyFragmentRules()
		k.noise.fragment = k.Fragment == ""
	}
}

func (k *keyer) findNoisyPairs(pairs []pair) {
	f := queryFilter{keyer: k}
	found := false
	for _, isRef := range [...]bool{false, true} { // whether ref goes depends on what else stays
		for i := range pairs {
			if p := &pairs[i]; (p.name == "ref") == isRef && f.isRemovable(p) {
				p.text, found = "", true
			}
		}
	}
	if !found {
		return
	}
	b := k.Begin()
	start := len(b)
	b = append(b, make([]byte, pairs[len(pairs)-1].place+1)...)
	for i := range pairs {
		b[start+int(pairs[i].place)] = byte(ascii.Bit(pairs[i].text == ""))
	}
	k.noise.places = k.End(b)
}

func (f *queryFilter) isRemovable(p *pair) bool {
	name, value := p.name, p.value()
	var verdict sites.Verdict
	if f.profile != strict {
		verdict, _ = f.byDefault(p)
	} else if !f.isCompound(p) {
		verdict = f.byOwnLists(name, value)
	}
	if name != "ref" && (verdict == sites.Keep || verdict == sites.Undecided) {
		f.hasContent = true
	}
	own, known := f.own.lists(&f.rules.general), f.lists(&builtin.general)
	isListed := func(list func(*sites.Scope) *sites.Names) bool {
		has := func(scope *sites.Scope) bool { return scope != nil && list(scope).Match(name, value) }
		return slices.ContainsFunc(own[:], has) || slices.ContainsFunc(known[:], has)
	}
	if verdict == sites.Undecided && f.profile == loose && f.isLooseNoise(p) &&
		(name == "ref" || isListed(func(s *sites.Scope) *sites.Names { return s.Loose })) {
		verdict = sites.Drop
	}
	return verdict == sites.Drop && !isListed(func(s *sites.Scope) *sites.Names { return s.Access })
}

func (k *keyer) withoutNoise(link string) string {
	if k.noise == (noise{}) {
		return link
	}
	address := before(link, '#')
	fragment := link[len(address):]
	path := before(address, '?')
	query := address[len(path):]
	if k.noise.session {
		path = k.withoutSessionIDs(path)
	}
	if k.noise.fragment {
		fragment = ""
	}
	b := append(k.Begin(), path...)
	if k.noise.places == "" {
		b = append(b, query...)
	} else {
		b = appendKeptPairs(b, query[1:], k.noise.places)
	}
	return k.End(append(b, fragment...))
}

// appendKeptPairs appends nothing if only empty pairs would be left.
func appendKeptPairs(b []byte, query, goes string) []byte {
	start, place := len(b), 0
	for whole := range strings.SplitSeq(query, "&") {
		switch place++; {
		case place <= len(goes) && goes[place-1] != 0:
		case len(b) > start:
			b = append(append(b, '&'), whole...)
		case whole != "" && whole != "amp;": // the "amp;" of "&amp;" goes with its "&"
			b = append(append(b, '?'), strings.TrimPrefix(whole, "amp;")...)
		}
	}
	return b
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

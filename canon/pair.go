package canon

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"
	"sync"

	"github.com/canonurl/canonurl/canon/internal/ascii"
	"github.com/canonurl/canonurl/canon/internal/sites"
	"github.com/canonurl/canonurl/canon/internal/whatwg"
)

// pair is one name=value of a query, in which each byte has one spelling.
type pair struct {
	text     string // the whole pair, which may lack "="
	name     string // decoded
	hint     sites.Hint
	afterAmp bool // it followed "&amp;"
	valueAt  int32
	place    int32 // among all that "&" separates in the query, from 0
}

func (p *pair) value() string { return p.text[p.valueAt:] }

// isCompound reports whether p holds a ";", which some servers read as "&".
func (k *keyer) isCompound(p *pair) bool {
	return k.MayHold(whatwg.Semicolon) && strings.IndexByte(p.text, ';') >= 0
}

var pairLists = sync.Pool{New: func() any { return new([]pair) }}

// borrowPairs lends room for the pairs of a long query, until returnPairs.
func borrowPairs(query string) *[]pair {
	list := pairLists.Get().(*[]pair)
	size := 1 + strings.Count(query, "&")
	if cap(*list) < size {
		*list = make([]pair, size)
	}
	*list = (*list)[:size]
	return list
}

func returnPairs(list *[]pair) {
	const maxPooled = 4096
	if cap(*list) <= maxPooled {
		clear(*list)
		pairLists.Put(list)
	}
}

var nameEnd = ascii.Of("=%+")

// splitQuery appends the query's pairs to pairs, but for empty ones.
func (k *keyer) splitQuery(pairs []pair) []pair {
	for rest, place := k.Query, int32(0); rest != ""; place++ {
		whole := rest[1:]
		if k.MayHold(whatwg.Ampersand) {
			whole = before(whole, '&')
		}
		rest = rest[1+len(whole):]
		afterAmp := false
		if k.MayHold(whatwg.Percent | whatwg.Semicolon) {
			whole, afterAmp = k.normalizePair(whole)
		}
		if whole == "" {
			k.note("empty-pair", "")
			continue
		}
		equals := nameEnd.Next(whole, 0)
		name := whole[:equals]
		if equals < len(whole) && whole[equals] != '=' {
			equals = len(before(whole, '='))
			name = k.decodeForm(whole[:equals])
		}
		pairs = append(pairs, pair{})
		p := &pairs[len(pairs)-1]
		p.text, p.name, p.hint, p.afterAmp = whole, name, sites.HintOf(name), afterAmp
		p.valueAt, p.place = int32(min(equals+1, len(whole))), place
	}
	return pairs
}

func (k *keyer) normalizePair(whole string) (_ string, afterAmp bool) {
	if normal := normalLength(whole, rawInValue); normal < len(whole) { // a name has fewer raw bytes, so this covers it
		b := append(k.Begin(), whole[:normal]...)
		name := before(whole, '=')
		if normal < len(name) {
			b, normal = appendNormalized(b, name[normal:], rawInName), len(name)
		}
		k.set("escapes", &whole, k.End(appendNormalized(b, whole[normal:], rawInValue)))
	}
	for strings.HasPrefix(whole, "amp") {
		rest, found := strings.CutPrefix(whole, "amp;")
		if !found {
			if rest, found = strings.CutPrefix(whole, "amp%3B"); !found {
				break
			}
		}
		whole, afterAmp = rest, true
		k.note("html-ampersand", "&amp;")
	}
	return whole, afterAmp
}

// placeSet has a byte for each place in a query, which is 1 for a member. It is empty if there are none.
type placeSet string

func (k *keyer) removedPlaces(pairs []pair) placeSet {
	return k.placesOf(pairs, func(i int) bool { return pairs[i].text == "" })
}

func (k *keyer) placesOf(pairs []pair, isMember func(int) bool) placeSet {
	b := k.Begin()
	start := len(b)
	for i := range pairs {
		if isMember(i) {
			for len(b) < start+int(pairs[i].place) {
				b = append(b, 0)
			}
			b = append(b, 1)
		}
	}
	return placeSet(k.End(b))
}

// withoutPlaces returns query without the pairs at some places. The others stay as they are written.
func (k *keyer) withoutPlaces(query string, goes placeSet) string {
	if goes == "" {
		return query
	}
	return k.End(appendWithoutPlaces(k.Begin(), query, goes))
}

func appendWithoutPlaces(b []byte, query string, goes placeSet) []byte {
	start := len(b)
	for rest, place := query, 0; rest != ""; place++ {
		whole := before(rest[1:], '&')
		if rest = rest[1+len(whole):]; place >= len(goes) || goes[place] == 0 {
			b = append(append(b, '&'), whole...)
		}
	}
	if len(b) > start {
		b[start] = '?'
	}
	return b
}

// before returns s up to its first separator, or all of it.
func before(s string, separator byte) string {
	if i := strings.IndexByte(s, separator); i >= 0 {
		return s[:i]
	}
	return s
}

// joinQuery makes pairs the query, sorted by name. Repeated names keep their order, which can matter.
func (k *keyer) joinQuery(pairs []pair) {
	if len(pairs) == 0 {
		k.Query = ""
		return
	}
	if len(pairs) == 1 && strings.HasPrefix(k.Query[1:], pairs[0].text) {
		k.Query = k.Query[:1+len(pairs[0].text)]
		return
	}
	for i := range pairs {
		// u[][name] and u[][age] build one list, and so count as one name.
		if p := &pairs[i]; strings.HasSuffix(p.name, "]") && strings.Contains(p.name, "[]") {
			p.name = before(p.name, '[')
		}
	}
	if !isSorted(pairs) {
		sortPairs(pairs, k.Thorough)
		k.note("order", "parameters sorted by name")
	}
	k.Query = k.End(appendQuery(k.Begin(), pairs))
}

// appendQuery appends the pairs that have not been removed, and the "?" before them if there are any.
func appendQuery(b []byte, pairs []pair) []byte {
	delimiter := byte('?')
	for i := range pairs {
		if text := pairs[i].text; text != "" {
			b, delimiter = append(append(b, delimiter), text...), '&'
		}
	}
	return b
}

func isSorted(pairs []pair) bool {
	for i := 1; i < len(pairs); i++ {
		if pairs[i].name < pairs[i-1].name {
			return false
		}
	}
	return true
}

// sortPairs puts the texts of pairs in the order of their names. The other fields are of no more use.
func sortPairs(pairs []pair, thorough bool) {
	// Up to a point, it is several times faster to insert indexes by the first eight bytes of each name.
	const few = 64
	if len(pairs) > few || len(pairs) <= 3 || thorough {
		slices.SortFunc(pairs, func(a, b pair) int { return cmp.Or(strings.Compare(a.name, b.name), int(a.place-b.place)) })
		return
	}
	var heads [few]uint64
	var order [few]uint8
	for i := range pairs {
		head, at := bits.ReverseBytes64(ascii.FirstWord(pairs[i].name)), i
		for ; at > 0 && (heads[at-1] > head || heads[at-1] == head && pairs[order[at-1]].name > pairs[i].name); at-- {
			heads[at], order[at] = heads[at-1], order[at-1]
		}
		heads[at], order[at] = head, uint8(i)
	}
	var texts [few]string
	for i := range pairs {
		texts[i] = pairs[order[i]].text
	}
	for i := range pairs {
		pairs[i].text = texts[i]
	}
}

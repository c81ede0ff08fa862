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
	text    string // the whole pair, which may lack "="
	name    string // decoded
	hint    sites.Hint
	valueAt int32
	place   int32 // among all that "&" separates in the query, from 0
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
		if k.MayHold(whatwg.Percent | whatwg.Semicolon) {
			whole = k.normalizePair(whole)
		}
		if whole == "" {
			k.note("empty-pair", "")
			continue
		}
		equals := 0
		for equals < len(whole) && !nameEnd.Has(whole[equals]) {
			equals++
		}
		name := whole[:equals]
		if equals < len(whole) && whole[equals] != '=' {
			equals = len(before(whole, '='))
			name = k.decodeForm(whole[:equals])
		}
		pairs = append(pairs, pair{})
		p := &pairs[len(pairs)-1]
		p.text, p.name, p.hint, p.valueAt, p.place = whole, name, sites.HintOf(name), int32(min(equals+1, len(whole))), place
	}
	return pairs
}

func (k *keyer) normalizePair(whole string) string {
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
		whole = rest
		k.note("html-ampersand", "&amp;")
	}
	return whole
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
	b := k.Begin()
	start := len(b)
	if isSorted(pairs) {
		for i := range pairs {
			b = append(append(b, '&'), pairs[i].text...)
		}
	} else {
		b = appendSorted(b, pairs, k.Thorough)
		k.note("order", "parameters sorted by name")
	}
	b[start] = '?'
	k.Query = k.End(b)
}

func isSorted(pairs []pair) bool {
	for i := 1; i < len(pairs); i++ {
		if pairs[i].name < pairs[i-1].name {
			return false
		}
	}
	return true
}

// appendSorted appends "&" and each pair, in the order of their names.
func appendSorted(b []byte, pairs []pair, thorough bool) []byte {
	// Up to a point, it is several times faster to insert indexes by the first eight bytes of each name.
	const few = 64
	if len(pairs) > few || thorough {
		slices.SortFunc(pairs, func(a, b pair) int { return cmp.Or(strings.Compare(a.name, b.name), int(a.place-b.place)) })
		for i := range pairs {
			b = append(append(b, '&'), pairs[i].text...)
		}
		return b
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
	for _, i := range order[:len(pairs)] {
		b = append(append(b, '&'), pairs[i].text...)
	}
	return b
}

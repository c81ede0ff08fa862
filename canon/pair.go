package canon

import (
	"slices"
	"strings"
	"sync"

	"github.com/canonurl/canonurl/canon/internal/text"
	"github.com/canonurl/canonurl/canon/internal/whatwg"
)

// pair is one name=value of a query, in which each byte has one spelling.
type pair struct {
	text     string // the whole pair, which may lack "="
	name     string // decoded
	valueAt  int32
	compound bool // it holds a ";", which some servers read as "&"
}

func (p *pair) value() string { return p.text[p.valueAt:] }

var pairLists = sync.Pool{New: func() any { return new([]pair) }}

// borrowPairs lends room for the pairs of a long query, until returnPairs.
func borrowPairs(query string) *[]pair {
	list := pairLists.Get().(*[]pair)
	size := 1 + strings.Count(query, "&")
	*list = slices.Grow((*list)[:0], size)[:size]
	return list
}

func returnPairs(list *[]pair) {
	const maxPooled = 4096
	if cap(*list) <= maxPooled {
		clear(*list)
		pairLists.Put(list)
	}
}

var irregular = text.Of("%;+")

// splitQuery appends the query's pairs to pairs, but for empty ones.
func (k *keyer) splitQuery(pairs []pair) []pair {
	for rest := k.Query; rest != ""; {
		whole := rest[1:]
		if k.MayHold(whatwg.Ampersand) {
			whole = before(whole, '&')
		}
		rest = rest[1+len(whole):]
		compound := false
		isIrregular := k.MayHold(whatwg.Percent|whatwg.Semicolon|whatwg.Plus) && irregular.Any(whole)
		if isIrregular {
			whole = k.normalizePair(whole)
			compound = strings.IndexByte(whole, ';') >= 0
		}
		if whole == "" {
			k.note("empty-pair", "")
			continue
		}
		equals := 0
		for equals < len(whole) && whole[equals] != '=' {
			equals++
		}
		pairs = append(pairs, pair{})
		p := &pairs[len(pairs)-1]
		p.text, p.name, p.valueAt, p.compound = whole, whole[:equals], int32(min(equals+1, len(whole))), compound
		if isIrregular {
			p.name = k.decodeForm(p.name)
		}
	}
	return pairs
}

func (k *keyer) normalizePair(whole string) string {
	if strings.IndexByte(whole, '%') >= 0 {
		name := before(whole, '=')
		b := appendNormalized(k.Begin(), name, rawInName)
		k.set("escapes", &whole, k.End(appendNormalized(b, whole[len(name):], rawInValue)))
	}
	for strings.HasPrefix(whole, "amp;") {
		whole = whole[len("amp;"):]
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
	byName := func(a, b pair) int { return strings.Compare(a.name, b.name) }
	if !slices.IsSortedFunc(pairs, byName) {
		slices.SortStableFunc(pairs, byName)
		k.note("order", "parameters sorted by name")
	}
	b, delimiter := k.Begin(), byte('?')
	for i := range pairs {
		b, delimiter = append(append(b, delimiter), pairs[i].text...), '&'
	}
	k.Query = k.End(b)
}

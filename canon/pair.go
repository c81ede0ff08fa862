package canon

import (
	"slices"
	"strings"
	"sync"

	"github.com/canonurl/canonurl/canon/internal/text"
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

var pairStop = text.Of("&=%;+")

// splitQuery appends the query's pairs to pairs, but for empty ones.
func (k *keyer) splitQuery(pairs []pair) []pair {
	query := k.Query
	for start := 1; start <= len(query); {
		end, equals, plain := pairStop.Next(query, start), -1, true
		if end < len(query) && query[end] == '=' {
			equals, end = end, pairStop.Next(query, end+1)
		}
		if end < len(query) && query[end] != '&' {
			plain, end = false, end+len(before(query[end:], "&"))
		}
		p := pair{text: query[start:end], name: query[start:end], valueAt: int32(end - start)}
		if !plain {
			p = k.normalizePair(p.text)
		} else if equals >= 0 {
			p.name, p.valueAt = query[start:equals], int32(equals+1-start)
		}
		if p.text != "" {
			pairs = append(pairs, p)
		} else if end == start {
			k.note("empty-pair", "")
		}
		start = end + 1
	}
	return pairs
}

func (k *keyer) normalizePair(whole string) pair {
	if strings.IndexByte(whole, '%') >= 0 {
		name := before(whole, "=")
		b := appendNormalized(k.Begin(), name, rawInName)
		k.set("escapes", &whole, k.End(appendNormalized(b, whole[len(name):], rawInValue)))
	}
	for strings.HasPrefix(whole, "amp;") {
		whole = whole[len("amp;"):]
		k.note("html-ampersand", "&amp;")
	}
	name, value, _ := strings.Cut(whole, "=")
	return pair{whole, k.decodeForm(name), int32(len(whole) - len(value)), strings.Contains(whole, ";")}
}

// before returns s up to its first separator, or all of it.
func before(s, separator string) string {
	s, _, _ = strings.Cut(s, separator)
	return s
}

// joinQuery makes pairs the query, sorted by name. Repeated names keep their order, which can matter.
func (k *keyer) joinQuery(pairs []pair) {
	if len(pairs) == 0 {
		k.Query = ""
		return
	}
	if len(pairs) == 1 && k.Query[1:] == pairs[0].text {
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

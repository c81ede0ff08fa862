// Package sites matches URLs against compiled rules: hosts, path templates and lists of parameters.
// It also holds the word lists of the rules that apply on every host.
package sites

import (
	"cmp"
	"slices"
	"strings"

	"github.com/canonurl/canonurl/canon/internal/ascii"
)

// Names is a set of words or parameters. An entry is a name or "name=value"; either may end in "*" to match
// all that starts with it. A nil *Names is empty.
type Names struct {
	filter filter
	// entries are sorted by bucket. Those of bucket b are entries[starts[b]:starts[b+1]].
	entries []entry
	starts  [buckets + 1]int32
	// short are the entries, such as "*" and "a*", that match names in many buckets.
	short   []entry
	anyCase bool
}

type entry struct {
	lengths                     uint32 // as in a filter
	name, value                 string
	nameIsPrefix, valueIsPrefix bool
}

// words returns the set of the entries in list, which white space separates.
func words(list string) *Names { return NewNames(strings.Fields(list), false) }

// NewNames returns the set of entries. With anyCase, ASCII letters in names match in either case.
func NewNames(entries []string, anyCase bool) *Names {
	n := &Names{entries: make([]entry, 0, len(entries)), anyCase: anyCase}
	for _, text := range entries {
		name, value, hasValue := strings.Cut(text, "=")
		var e entry
		e.name, e.nameIsPrefix = strings.CutSuffix(name, "*")
		e.value, e.valueIsPrefix = strings.CutSuffix(value, "*")
		e.valueIsPrefix = e.valueIsPrefix || !hasValue
		if e.lengths = lengthBit(e.name); e.nameIsPrefix {
			e.lengths = -e.lengths // and all above
		}
		if e.nameIsPrefix && len(e.name) < 2 {
			n.short = append(n.short, e)
		} else {
			n.entries = append(n.entries, e)
		}
	}
	slices.SortFunc(n.entries, func(a, b entry) int { // prefixes first, as they match the most
		return cmp.Or(bucket(a.name)-bucket(b.name), ascii.Bit(b.nameIsPrefix)-ascii.Bit(a.nameIsPrefix))
	})
	for _, e := range n.entries {
		n.filter[bucket(e.name)] |= e.lengths
		n.starts[bucket(e.name)+1]++
	}
	for i := range n.filter {
		n.starts[i+1] += n.starts[i]
		if n.short != nil {
			n.filter[i] = ^uint32(0)
		}
	}
	return n
}

const buckets, bucketShift = 1 << 7, 64 - 7

// bucket hashes the first two bytes of name, ignoring letter case.
func bucket(name string) int {
	return int((name[0]&31)*11+name[min(1, len(name)-1)]&31) % buckets
}

func lengthBit(name string) uint32 { return 1 << (min(len(name), 31) & 31) }

// filter has, for each bucket, a bit for each length that a name can have and still match. Most lookups end there.
type filter [buckets]uint32

// Hint is a name's place in a filter. It is worked out once for all the lists that are asked about the name.
// Its low half has the bit of the name's length, and its highest bits are the bucket.
type Hint uint64

// HintOf returns the hint of a name. That of the empty name passes no filter.
func HintOf(name string) Hint {
	if name == "" {
		return 0
	}
	return Hint(bucket(name))<<bucketShift | Hint(lengthBit(name))
}

func (h Hint) bucket() Hint { return h >> bucketShift }

func (f *filter) passes(h Hint) bool { return f[h.bucket()]&uint32(h) != 0 }

func (f *filter) add(lists ...*Names) {
	for _, n := range lists {
		for i := 0; n != nil && i < buckets; i++ {
			f[i] |= n.filter[i]
		}
	}
}

// Has reports whether name is in the set, with no value.
func (n *Names) Has(name string) bool { return n.Match(name, "") }

// Match reports whether the parameter is in the set.
func (n *Names) Match(name, value string) bool { return n.MatchHinted(HintOf(name), name, value) }

// MatchHinted is Match for a name whose hint is known.
func (n *Names) MatchHinted(h Hint, name, value string) bool {
	return n != nil && n.filter[h>>bucketShift]&uint32(h) != 0 && n.search(h, name, value)
}

func (n *Names) search(h Hint, name, value string) bool {
	entries := n.entries[n.starts[h.bucket()]:n.starts[h.bucket()+1]]
	for i := range entries {
		if e := &entries[i]; e.lengths&uint32(h) != 0 && e.matches(name, value, n.anyCase) {
			return true
		}
	}
	for i := range n.short {
		if n.short[i].matches(name, value, n.anyCase) {
			return true
		}
	}
	return false
}

func (e *entry) matches(name, value string, anyCase bool) bool {
	return (e.nameIsPrefix || len(name) == len(e.name)) && (e.valueIsPrefix || len(value) == len(e.value)) &&
		(anyCase && startsWithInAnyCase(name, e.name) || !anyCase && startsWith(name, e.name)) && startsWith(value, e.value)
}

// startsWith is strings.HasPrefix, without a call for the few bytes that it usually takes to tell.
func startsWith(s, prefix string) bool {
	if len(s) < len(prefix) {
		return false
	}
	for i := range len(prefix) {
		if s[i] != prefix[i] {
			return false
		}
	}
	return true
}

func startsWithInAnyCase(s, prefix string) bool {
	if len(s) < len(prefix) {
		return false
	}
	for i := len(prefix) - 1; i >= 0; i-- { // names in one bucket start alike
		if s[i] != prefix[i] && ascii.ToLower(s[i]) != ascii.ToLower(prefix[i]) {
			return false
		}
	}
	return true
}

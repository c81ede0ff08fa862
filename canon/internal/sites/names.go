// Package sites holds what is known about trackers and sites, as declarative data, and matches URLs against it.
package sites

import (
	"slices"
	"strings"
)

// Names is a set of words or parameters. An entry is a name or "name=value"; either may end in "*" to match
// all that starts with it. A nil *Names is empty.
type Names struct {
	// lengths has, for each first byte, a bit for each length that an entry can match. Most lookups end here.
	lengths [64]uint32
	// entries are sorted by first byte. Those of byte c are entries[starts[c]:starts[c+1]].
	entries []entry
	starts  [65]int32
}

type entry struct {
	name, value                 string
	nameIsPrefix, valueIsPrefix bool
}

// words returns the set of the entries in list, which white space separates.
func words(list string) *Names { return NewNames(strings.Fields(list)) }

// NewNames returns the set of entries.
func NewNames(entries []string) *Names {
	n := &Names{entries: make([]entry, 0, len(entries))}
	for _, text := range entries {
		name, value, hasValue := strings.Cut(text, "=")
		var e entry
		e.name, e.nameIsPrefix = strings.CutSuffix(name, "*")
		e.value, e.valueIsPrefix = strings.CutSuffix(value, "*")
		e.valueIsPrefix = e.valueIsPrefix || !hasValue
		if e.name != "" {
			n.entries = append(n.entries, e)
			continue
		}
		for first := range 256 { // a lone "*"
			e.name = string([]byte{byte(first)})
			n.entries = append(n.entries, e)
		}
	}
	slices.SortFunc(n.entries, func(a, b entry) int { return bucket(a.name) - bucket(b.name) })
	for _, e := range n.entries {
		lengths := lengthBit(e.name)
		if e.nameIsPrefix {
			lengths = -lengths // and all above
		}
		n.lengths[bucket(e.name)] |= lengths
		n.starts[bucket(e.name)+1]++
	}
	for i := range n.lengths {
		n.starts[i+1] += n.starts[i]
	}
	return n
}

func bucket(name string) int { return int(name[0] % 64) }

func lengthBit(name string) uint32 { return 1 << (min(len(name), 31) & 31) }

// Has reports whether name is in the set, with no value.
func (n *Names) Has(name string) bool { return n.Match(name, "") }

// Match reports whether the parameter is in the set.
func (n *Names) Match(name, value string) bool {
	if n == nil || name == "" || n.lengths[bucket(name)]&lengthBit(name) == 0 {
		return false
	}
	candidates := n.entries[n.starts[bucket(name)]:n.starts[bucket(name)+1]]
	for i := range candidates {
		if e := &candidates[i]; matches(name, e.name, e.nameIsPrefix) && matches(value, e.value, e.valueIsPrefix) {
			return true
		}
	}
	return false
}

func matches(s, wanted string, isPrefix bool) bool {
	return (isPrefix || len(s) == len(wanted)) && startsWith(s, wanted)
}

// Package known holds what is known about trackers and sites, as declarative data, and matches URLs against it.
package known

import "strings"

// Names is a set of words or parameters. An entry is a name or "name=value"; either may end in "*" to match
// all that starts with it. A nil *Names is empty.
type Names struct {
	// lengths has, for each first byte, a bit for each length that an entry can match.
	// Most lookups end here, without hashing.
	lengths  [64]uint32
	exact    map[string][]string // by name, the values that match; "*" is any
	prefixes []string
}

// words returns the set of the entries in list, which white space separates.
func words(list string) *Names { return NewNames(strings.Fields(list)) }

// NewNames returns the set of entries.
func NewNames(entries []string) *Names {
	n := &Names{exact: make(map[string][]string, len(entries))}
	for _, entry := range entries {
		name, value, hasValue := strings.Cut(entry, "=")
		if prefix, isPrefix := strings.CutSuffix(name, "*"); isPrefix {
			n.addPrefix(prefix)
			continue
		}
		if hasValue {
			n.exact[name] = append(n.exact[name], value)
		} else {
			n.exact[name] = anyValue
		}
		n.lengths[name[0]%64] |= lengthBit(name)
	}
	return n
}

var anyValue = []string{"*"}

func (n *Names) addPrefix(prefix string) {
	n.prefixes = append(n.prefixes, prefix)
	for first := range n.lengths {
		if prefix == "" || first == int(prefix[0]%64) {
			n.lengths[first] |= -lengthBit(prefix)
		}
	}
}

func lengthBit(name string) uint32 { return 1 << min(len(name), 31) }

// Has reports whether name is in the set, whatever its value.
func (n *Names) Has(name string) bool { return n.Match(name, "") }

// Match reports whether the parameter is in the set.
func (n *Names) Match(name, value string) bool {
	return n != nil && name != "" && n.lengths[name[0]%64]&lengthBit(name) != 0 && n.lookUp(name, value)
}

func (n *Names) lookUp(name, value string) bool {
	for _, prefix := range n.prefixes {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	for _, wanted := range n.exact[name] {
		if prefix, isPrefix := strings.CutSuffix(wanted, "*"); value == wanted || isPrefix && strings.HasPrefix(value, prefix) {
			return true
		}
	}
	return false
}

package learn

import (
	"slices"
	"strings"
)

// keyParts are the parts of an http or https key that a suggested rule can bear on.
type keyParts struct{ scheme, host, port, path, query string }

// splitKey needs no URL parser, since a key has its delimiters escaped everywhere else.
func splitKey(key string) (k keyParts) {
	key, _, _ = strings.Cut(key, "#")
	key, k.query, _ = strings.Cut(key, "?")
	k.scheme, k.host, _ = strings.Cut(key, "://")
	k.path = "/"
	if slash := strings.IndexByte(k.host, '/'); slash >= 0 {
		k.host, k.path = k.host[:slash], k.host[slash:]
	}
	k.host = k.host[strings.LastIndexByte(k.host, '@')+1:]
	if colon := strings.LastIndexByte(k.host, ':'); colon > strings.LastIndexByte(k.host, ']') {
		k.host, k.port = k.host[:colon], k.host[colon:]
	}
	return k
}

// A pairChange is a parameter in which two queries differ: its "name=value" in each, or "" in the one that lacks it.
type pairChange [2]string

// appendPairChanges appends the differences between two queries to changes.
func appendPairChanges(changes []pairChange, queryA, queryB string) []pairChange {
	if queryA == queryB {
		return changes
	}
	var roomA, roomB [16]string
	a, b := sortedPairs(roomA[:0], queryA), sortedPairs(roomB[:0], queryB)
	for len(a) > 0 || len(b) > 0 {
		switch {
		case len(b) == 0 || len(a) > 0 && nameOf(a[0]) < nameOf(b[0]):
			changes, a = append(changes, pairChange{a[0], ""}), a[1:]
		case len(a) == 0 || nameOf(b[0]) < nameOf(a[0]):
			changes, b = append(changes, pairChange{"", b[0]}), b[1:]
		case a[0] != b[0]:
			changes = append(changes, pairChange{a[0], b[0]})
			fallthrough
		default:
			a, b = a[1:], b[1:]
		}
	}
	return changes
}

func sortedPairs(pairs []string, query string) []string {
	for pair := range strings.FieldsFuncSeq(query, func(c rune) bool { return c == '&' }) {
		pairs = append(pairs, pair)
	}
	slices.SortStableFunc(pairs, func(a, b string) int { return strings.Compare(nameOf(a), nameOf(b)) })
	return pairs
}

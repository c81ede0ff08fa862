package text

import "math/bits"

// Set is a set of bytes: 1 for a member, else 0.
type Set [256]byte

// Common sets.
var (
	Digit  = Of("0123456789")
	Lower  = Of("abcdefghijklmnopqrstuvwxyz")
	Upper  = Of("ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	Hex    = Of("abcdefABCDEF", Digit)
	Letter = Of("", Lower, Upper)
	Alnum  = Of("", Letter, Digit)
)

// Of returns the union of chars and sets.
func Of(chars string, sets ...*Set) *Set {
	var union Set
	for _, c := range []byte(chars) {
		union[c] = 1
	}
	for _, set := range sets {
		for c, member := range set {
			union[c] |= member
		}
	}
	return &union
}

// Not returns the bytes that s lacks.
func (s *Set) Not() *Set {
	var others Set
	for c, member := range s {
		others[c] = member ^ 1
	}
	return &others
}

// Has reports whether c is a member.
func (s *Set) Has(c byte) bool { return s[c] != 0 }

// Any reports whether str holds a member.
func (s *Set) Any(str string) bool { return s.Next(str, 0) < len(str) }

// All reports whether str is one or more members.
func (s *Set) All(str string) bool {
	for _, c := range []byte(str) {
		if s[c] == 0 {
			return false
		}
	}
	return str != ""
}

// Next returns the index of the first member in str from i on, or len(str).
func (s *Set) Next(str string, i int) int {
	last := len(str) - 8
	if last < 0 {
		for i < len(str) && s[str[i]] == 0 {
			i++
		}
		return i
	}
	// Eight bytes at a time, the last eight overlapping.
	for ; ; i += 8 {
		at := i - Positive(i-last)
		w := str[at : at+8]
		found := (uint(s[w[0]]) + 2*uint(s[w[1]])) + 4*(uint(s[w[2]])+2*uint(s[w[3]])) +
			16*((uint(s[w[4]])+2*uint(s[w[5]]))+4*(uint(s[w[6]])+2*uint(s[w[7]])))
		found |= uint(Bit(at == last)) << 8
		if found >>= uint(i-at) & 15; found != 0 {
			return i + bits.TrailingZeros(found)
		}
	}
}

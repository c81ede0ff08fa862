package ascii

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

// ToLower returns c in lower case, if it is an ASCII letter.
func ToLower(c byte) byte { return c | Upper[c]<<5 }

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
	for ; i <= len(str)-8; i += 8 {
		switch w := str[i : i+8]; {
		case s[w[0]] != 0:
			return i
		case s[w[1]] != 0:
			return i + 1
		case s[w[2]] != 0:
			return i + 2
		case s[w[3]] != 0:
			return i + 3
		case s[w[4]] != 0:
			return i + 4
		case s[w[5]] != 0:
			return i + 5
		case s[w[6]] != 0:
			return i + 6
		case s[w[7]] != 0:
			return i + 7
		}
	}
	for i < len(str) && s[str[i]] == 0 {
		i++
	}
	return i
}

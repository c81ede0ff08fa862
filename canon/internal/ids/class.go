package ids

// class is a set of kinds of byte.
type class uint8

const (
	lower class = 1 << iota
	upper
	digit
	notHex // a letter past f
	joiner // - _ .
	dash
	symbol // any other byte

	letter = lower | upper
	alnum  = letter | digit
)

var classes = func() (t [256]class) {
	for c := range t {
		switch {
		case '0' <= c && c <= '9':
			t[c] = digit
		case 'a' <= c && c <= 'z':
			t[c] = lower
		case 'A' <= c && c <= 'Z':
			t[c] = upper
		case c == '-':
			t[c] = joiner | dash
		case c == '_' || c == '.':
			t[c] = joiner
		default:
			t[c] = symbol
		}
		if t[c]&letter != 0 && c|0x20 > 'f' {
			t[c] |= notHex
		}
	}
	return t
}()

// skip returns the end of the run, starting at i, of bytes that have one of the classes in of.
func skip(s string, i int, of class) int {
	for i < len(s) && classes[s[i]]&of != 0 {
		i++
	}
	return i
}

func trailingDigits(s string) int {
	n := 0
	for n < len(s) && classes[s[len(s)-1-n]] == digit {
		n++
	}
	return n
}

// classOf returns every class that occurs in s.
func classOf(s string) (has class) {
	for _, c := range []byte(s) {
		has |= classes[c]
	}
	return has
}

func isHex(s string) bool { return classOf(s)&^alnum == 0 }

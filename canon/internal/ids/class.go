package ids

import "github.com/canonurl/canonurl/canon/internal/ascii"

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
	wide   // the escape of a byte outside ASCII, which only scanSegment tells from other escapes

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

// scanSegment returns the end of the segment that starts at path[i], the classes of its bytes, and how many of them
// may come between the words of a title.
func scanSegment(path string, i int) (end int, has class, breaks int) {
	for ; uint(i) < uint(len(path)); i++ {
		b := segmentBytes[path[i]]
		if b == 0 {
			if path[i] == '/' {
				break
			}
			if b = uint16(symbol) | wordBreak; isWideEscape(path, i) {
				b = uint16(wide | lower | notHex)
				i += len("XX")
			}
		}
		has |= class(b)
		breaks += int(b / wordBreak)
	}
	return i, has, breaks
}

const wordBreak = 1 << 8

// segmentBytes has each byte's class, plus wordBreak if it may part two words, so that a byte costs one look-up.
// It is zero for "/" and "%", which need a closer look.
var segmentBytes = func() (t [256]uint16) {
	for c, has := range classes {
		t[c] = uint16(has)
		if has&alnum == 0 && c != '.' && c != ':' {
			t[c] |= wordBreak
		}
	}
	t['/'], t['%'] = 0, 0
	return t
}()

// isWideEscape reports whether the escape of a byte outside ASCII starts at s[i].
func isWideEscape(s string, i int) bool {
	return i+2 < len(s) && s[i] == '%' && s[i+1] >= '8' && ascii.Hex[s[i+1]]&ascii.Hex[s[i+2]] != 0
}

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

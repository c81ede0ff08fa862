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
	wide   // the escape of a byte outside ASCII, which only scanEscaped tells from other escapes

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
// may come between the words of a title. It stops early at an escape.
func scanSegment(path string, i int) (end int, has class, breaks int) {
	for ; i < len(path) && path[i] != '/' && path[i] != '%'; i++ {
		has |= classes[path[i]]
		breaks += int(wordBreaks[path[i]])
	}
	return i, has, breaks
}

// scanEscaped goes on where scanSegment has stopped at an escape. It is apart so that the other is inlined.
func scanEscaped(path string, i int, has class, breaks int) (int, class, int) {
	for ; i < len(path) && path[i] != '/'; i++ {
		if isWideEscape(path, i) {
			has |= wide | lower | notHex
			i += len("XX")
		} else {
			has |= classes[path[i]]
			breaks += int(wordBreaks[path[i]])
		}
	}
	return i, has, breaks
}

var wordBreaks = *ascii.Of(".:", ascii.Alnum).Not()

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

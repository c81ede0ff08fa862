package ids

import "github.com/canonurl/canonurl/canon/internal/whatwg"

// A token is a run of letters and digits, or of escaped bytes outside ASCII.
type token struct {
	start, end int
	has        class // none for text outside ASCII
}

// nextToken returns the first token at or after i, or an empty one at the end of s.
func nextToken(s string, i int) token {
	for i < len(s) && classes[s[i]]&alnum == 0 {
		switch {
		case !isEscape(s, i):
			i++
		case s[i+1] < '8':
			i += 3
		default:
			start := i
			for isWideEscape(s, i) {
				i += 3
			}
			return token{start: start, end: i}
		}
	}
	t := token{start: i}
	for ; i < len(s) && classes[s[i]]&alnum != 0; i++ {
		t.has |= classes[s[i]]
	}
	t.end = i
	return t
}

func isEscape(s string, i int) bool {
	_, ok := whatwg.Unescape(s[i:])
	return ok
}

func (t token) len() int { return t.end - t.start }

func (t token) in(s string) string { return s[t.start:t.end] }

// kind is what a token looks like on its own.
type kind uint8

const (
	word    kind = iota // lower case, capitalised or outside ASCII
	number              // too short to be surely an id
	serial              // a long number, hex digest or UUID
	counter             // letters, then a long number
	mixed               // a name such as oauth2 or getURL, or random: a matter of odds
)

const (
	minSerial    = 5 // shorter numbers are often years, sizes or parts of a name
	minHex       = 7 // a short git hash
	minHexWord   = 12
	minGibberish = 12
	minCapitals  = 9
)

// kindOf classifies token t of segment s.
func kindOf(s string, t token) kind {
	text := t.in(s)
	switch {
	case t.has == 0:
		return word
	case t.has == digit && len(text) < minSerial:
		return number
	case t.has == digit:
		return serial
	case t.has&notHex == 0 && (len(text) >= minHexWord || startsWithUUID(s[t.start:])):
		return serial
	case t.has&digit == 0:
		return kindOfLetters(text, t.has)
	}

	letters := skip(text, 0, letter)
	switch {
	case IsVersion(text) || letters > 0 && IsStandard(text[:letters], text[letters:]):
		return word
	case t.has&notHex == 0 && t.has&letter != letter && len(text) >= minHex:
		return serial
	case isCounter(text, letters):
		return counter
	}
	return mixed
}

// isCounter recognises user1234 and p12345, but leaves rfc3339. The text starts with that many letters.
func isCounter(text string, letters int) bool {
	const timestamp = 10
	digits := trailingDigits(text)
	return digits >= timestamp || letters+digits == len(text) && (digits >= minSerial || digits == 4 && letters >= 4)
}

func kindOfLetters(text string, has class) kind {
	switch {
	case has&letter == letter && skip(text, 1, lower) < len(text):
		return mixed
	case (len(text) >= minGibberish || has&lower == 0 && len(text) >= minCapitals) && isGibberish(text):
		return serial
	}
	return word
}

// isGibberish judges letters of one case. The letter model knows only English, so it also asks for fewer
// vowels than the words of other languages have.
func isGibberish(letters string) bool {
	const vowels = 1<<('a'&31) | 1<<('e'&31) | 1<<('i'&31) | 1<<('o'&31) | 1<<('u'&31) | 1<<('y'&31)
	count := 0
	for _, c := range []byte(letters) {
		count += vowels >> (c & 31) & 1
	}
	return 3*count < len(letters) && costOfLetters(letters) > 13*bit/2*len(letters)
}

package whatwg

import (
	"math/bits"

	"github.com/canonurl/canonurl/canon/internal/text"
)

// Marks is a set of things that a path, query or fragment can hold.
// One pass finds them all, so that each later step can skip the text that does not concern it.
type Marks uint8

// The marks.
const (
	Percent Marks = 1 << iota
	Semicolon
	Plus
	Ampersand
	SlashPair // "//" or "/."
	question
	hash
	unsafeByte // a backslash, or a byte that some component must encode
)

var marksOfByte = func() (marks [256]Marks) {
	for c, member := range text.Of(`\`, pathSet, specialQuerySet) {
		marks[c] = Marks(member) * unsafeByte
	}
	marks['%'], marks[';'], marks['+'], marks['&'], marks['?'], marks['#'] = Percent, Semicolon, Plus, Ampersand, question, hash
	return marks
}()

func marksIn(s string) (marks Marks) {
	var pairs uint64
	if len(s) < 8 {
		for _, c := range []byte(s) {
			marks |= marksOfByte[c]
		}
		pairs = slashPairs(text.ShortWord(s))
	} else {
		// Words overlap by a byte, so that no pair is split.
		for rest := s; len(rest) > 8; rest = rest[7:] {
			marks |= marksOfByte[rest[0]] | marksOfByte[rest[1]] | marksOfByte[rest[2]] | marksOfByte[rest[3]] |
				marksOfByte[rest[4]] | marksOfByte[rest[5]] | marksOfByte[rest[6]]
			pairs |= slashPairs(text.Word(rest, 0))
		}
		last := s[len(s)-8:]
		marks |= marksOfByte[last[0]] | marksOfByte[last[1]] | marksOfByte[last[2]] | marksOfByte[last[3]] |
			marksOfByte[last[4]] | marksOfByte[last[5]] | marksOfByte[last[6]] | marksOfByte[last[7]]
		pairs |= slashPairs(text.Word(last, 0))
	}
	if pairs&text.Flags != 0 {
		marks |= SlashPair
	}
	return marks
}

// slashPairs flags each "/" that "/" or "." follows. The two differ only in their lowest bit.
func slashPairs(w uint64) uint64 {
	const slashes = '/' * text.Each
	return text.Zeros((w ^ slashes) | ((w>>8 | text.Each) ^ slashes))
}

// plainHostEnd returns how many bytes at the start of s are lower-case letters, digits, "-" and ".".
func plainHostEnd(s string) int {
	if len(s) < 8 {
		return plainHostBytes(text.ShortWord(s))
	}
	for i := 0; ; i += 24 { // nearly every host ends in the first round
		a, b, c := plainHostBytes(text.PaddedWord(s, i)), plainHostBytes(text.PaddedWord(s, i+8)), plainHostBytes(text.PaddedWord(s, i+16))
		if size := a + a>>3*(b+b>>3*c); size < 24 {
			return i + size
		}
	}
}

func plainHostBytes(w uint64) int {
	plain := text.Between(w, 'a', 'z') | text.Between(w, '0', '9') | text.Between(w, '-', '.')
	return bits.TrailingZeros64(^plain&text.Flags) >> 3
}

package whatwg

import (
	"encoding/binary"

	"github.com/canonurl/canonurl/canon/internal/ascii"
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

// marksOfPair has the marks of each two adjacent bytes, the first in the low bits.
var marksOfPair [1 << 16]Marks

func init() {
	var single [256]Marks
	for c, member := range ascii.Of(`\`, pathSet, specialQuerySet) {
		single[c] = Marks(member) * unsafeByte
	}
	single['%'], single[';'], single['+'], single['&'], single['?'], single['#'] = Percent, Semicolon, Plus, Ampersand, question, hash
	for second, marks := range single {
		row := (*[256]Marks)(marksOfPair[second<<8:])
		for first := range row {
			row[first] = single[first] | marks
		}
	}
	marksOfPair['/'|'/'<<8], marksOfPair['/'|'.'<<8] = SlashPair, SlashPair
}

func marksIn(s string) (marks Marks) {
	if len(s) <= 8 {
		pair := uint16('a' << 8)
		for _, c := range []byte(s) {
			pair = pair>>8 | uint16(c)<<8
			marks |= marksOfPair[pair]
		}
		return marks
	}
	// Two views a byte apart give the even and the odd pairs. The last window overlaps the one before.
	even, odd := ascii.Bytes(s), ascii.Bytes(s[1:])
	last := len(odd) - 8
	for i := 0; i < last; i += 8 {
		marks |= marksOfFourPairs((*[8]byte)(even[i:i+8])) | marksOfFourPairs((*[8]byte)(odd[i:i+8]))
	}
	return marks | marksOfFourPairs((*[8]byte)(even[last:last+8])) | marksOfFourPairs((*[8]byte)(odd[last:last+8]))
}

func marksOfFourPairs(b *[8]byte) Marks {
	order := binary.LittleEndian
	return marksOfPair[order.Uint16(b[:])] | marksOfPair[order.Uint16(b[2:])] | marksOfPair[order.Uint16(b[4:])] | marksOfPair[order.Uint16(b[6:])]
}

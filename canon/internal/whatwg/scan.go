package whatwg

import (
	"encoding/binary"

	"github.com/canonurl/canonurl/canon/internal/ascii"
)

// Marks is a set of things that a path, query or fragment may hold.
// One pass finds them all, so that each later step can skip the text that does not concern it.
type Marks uint8

// The marks.
const (
	Percent Marks = 1 << iota // an escape that the input had, or that of a space
	Semicolon
	Ampersand
	Upper     // a capital letter
	SlashPair // "//" or "/."
	question
	hash
	unsafeByte // a byte that some component must encode

	// Only the general parser deals with white space and backslashes.
	awkwardByte = unsafeByte | Percent | SlashPair
)

// Scan is what one pass tells of a URL that starts with "http://" or "https://" and a host that needs no change,
// as nearly all do. For other text it is zero.
type Scan struct {
	HostStart, HostEnd int
	Marks              Marks // of all after the host
}

// ScanWeb scans in.
func ScanWeb(in string) Scan {
	if len(in) <= len("https://") || in[:len("http")] != "http" {
		return Scan{}
	}
	start := len("http://") + ascii.Bit(in[len("http")] == 's')
	end := notPlainHost.Next(in, start)
	if in[start-len("://"):start] != "://" || end == start || end < len(in) && !authorityEnd.Has(in[end]) || endsInNumber(in[start:end]) {
		return Scan{}
	}
	marks := marksIn(in[end:])
	if marks&unsafeByte != 0 && (in[len(in)-1] <= ' ' || marks&awkwardByte == awkwardByte && tabOrNewline.Any(in)) {
		return Scan{}
	}
	return Scan{start, end, marks}
}

// IsBare reports whether the URL has only a path, which parsing leaves alone, and no escapes.
func (s Scan) IsBare() bool { return s.HostEnd != 0 && s.Marks&^Upper == 0 }

// HasPlainQuery is IsBare for a URL that has a query too.
func (s Scan) HasPlainQuery() bool { return s.Marks&^(Upper|Ampersand) == question }

// marksOfPair has the marks of each two adjacent bytes, the first in the low bits.
var marksOfPair [1 << 16]Marks

func init() {
	var single [256]Marks
	for c, member := range ascii.Of("", pathSet, specialQuerySet) {
		single[c] = Marks(member)*unsafeByte | Marks(ascii.Upper[c])*Upper
	}
	for _, c := range "\\ \t\n\r" {
		single[c] = awkwardByte
	}
	single['%'], single[';'], single['&'], single['?'], single['#'] = Percent, Semicolon, Ampersand, question, hash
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
	// Each window is nine bytes, and the last overlaps the one before.
	b, last := ascii.Bytes(s), len(s)-9
	ones, slashes := eachByte, '/'*eachByte
	var slashPairs uint64
	for i := 0; i < len(b)-9; i += 8 {
		window := (*[9]byte)(b[i : i+9])
		word, next := binary.LittleEndian.Uint64(window[:]), binary.LittleEndian.Uint64(window[1:])
		marks, slashPairs = marks|marksOfWord(word), slashPairs|slashPairsOf(word, next, ones, slashes)
	}
	word, next := ascii.Word(s, last), ascii.Word(s, last+1)
	slashPairs |= slashPairsOf(word, next, ones, slashes)
	return marks | marksOfWord(word) | marksOfPair[next>>48] | Marks(ascii.Bit(slashPairs&(ones<<7) != 0))*SlashPair
}

// eachByte is a variable so that it stays in a register: the compiler loads a constant again on each use.
var eachByte uint64 = 0x0101010101010101

func marksOfWord(word uint64) Marks {
	return marksOfPair[uint16(word)] | marksOfPair[uint16(word>>16)] | marksOfPair[uint16(word>>32)] | marksOfPair[word>>48]
}

// slashPairsOf sets the highest bit of some byte if a byte of word is "/" and the same byte of next is "/" or ".",
// which differ in their lowest bit.
func slashPairsOf(word, next, ones, slashes uint64) uint64 {
	zeroAtPair := (word ^ slashes) | ((next | ones) ^ slashes)
	return (zeroAtPair - ones) &^ zeroAtPair
}

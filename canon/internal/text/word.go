package text

import (
	"encoding/binary"
	"unsafe"
)

// On URLs, a mispredicted branch costs more than reading twenty bytes. These helpers let hot code work on
// eight bytes at a time, and choose by arithmetic.

// Word returns the eight bytes of s from i on, the first in the low bits. They must all be there.
func Word(s string, i int) uint64 {
	return binary.LittleEndian.Uint64(unsafe.Slice(unsafe.StringData(s), len(s))[i:])
}

// PaddedWord is Word with zeros for the bytes past the end of s, which has eight at least.
func PaddedWord(s string, i int) uint64 {
	over := Positive(i + 8 - len(s))
	return Word(s, i-over) >> (8 * uint(over))
}

// ShortWord is Word for a string of fewer than eight bytes.
func ShortWord(s string) (w uint64) {
	for i, c := range []byte(s) {
		w |= uint64(c) << (8 * i & 63)
	}
	return w
}

// Positive is max(n, 0). The compiler would make that a branch where the result is an index.
func Positive(n int) int { return n &^ (n >> 63) }

// Bit is 1 for true and 0 for false.
func Bit(b bool) (bit int) {
	if b {
		bit = 1
	}
	return bit
}

// Each has a 1 in each byte of a word, and Flags the high bit of each, where the tests below leave their answers.
const (
	Each  = 0x0101010101010101
	Flags = 0x80 * Each
)

// Between flags the ASCII bytes of w from low to high. Flags past a byte that is not ASCII mean nothing.
func Between(w uint64, low, high byte) uint64 {
	return (w + uint64(0x80-low)*Each) &^ (w + uint64(0x7F-high)*Each) &^ w
}

// Zeros, masked with Flags, is not zero if a byte of w is.
func Zeros(w uint64) uint64 { return (w - Each) &^ w }

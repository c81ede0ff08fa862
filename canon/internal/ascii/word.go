package ascii

import (
	"encoding/binary"
	"unsafe"
)

// On URLs, a mispredicted branch costs more than reading twenty bytes. These helpers let hot code work on
// eight bytes at a time, and choose by arithmetic.

// Bytes returns the memory of s, which must not be written to.
func Bytes(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

// Word returns the eight bytes of s from i on, the first in the low bits. They must all be there.
func Word(s string, i int) uint64 {
	return binary.LittleEndian.Uint64(Bytes(s)[i:])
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

// Run returns a+b+c without copying, if they are slices of whole that follow one another.
func Run(whole, a, b, c string) (string, bool) {
	start, size := address(a), len(a)+len(b)+len(c)
	offset := start - address(whole)
	if offset > uintptr(len(whole)) || size > len(whole)-int(offset) ||
		b != "" && address(b) != start+uintptr(len(a)) || c != "" && address(c) != start+uintptr(size-len(c)) {
		return "", false
	}
	return whole[offset:][:size], true
}

func address(s string) uintptr { return uintptr(unsafe.Pointer(unsafe.StringData(s))) }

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
	return binary.LittleEndian.Uint64([]byte(s[i : i+8]))
}

// FirstWord returns the first eight bytes of s, with zeros for those that it lacks.
func FirstWord(s string) (w uint64) {
	if len(s) >= 8 {
		return Word(s, 0)
	}
	for i, c := range []byte(s) {
		w |= uint64(c) << (8 * i & 63)
	}
	return w
}

// Bit is 1 for true and 0 for false.
func Bit(b bool) (bit int) {
	if b {
		bit = 1
	}
	return bit
}

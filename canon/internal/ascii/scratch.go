// Package ascii scans and builds ASCII text without allocating.
package ascii

import (
	"sync"
	"unsafe"
)

// Scratch holds short-lived strings. The zero value is ready, and costs nothing until it is written to.
type Scratch struct {
	buf *[]byte
}

const maxPooled = 1 << 20

var buffers = sync.Pool{New: func() any {
	buf := make([]byte, 0, 4096)
	return &buf
}}

// Begin starts a string: append its bytes to the result and hand that to End. Strings cannot nest.
func (s *Scratch) Begin() []byte {
	if s.buf == nil {
		s.buf = buffers.Get().(*[]byte)
	}
	return *s.buf
}

// End returns what was appended since Begin. It is valid until Release.
func (s *Scratch) End(b []byte) string {
	added := b[len(*s.buf):]
	*s.buf = b
	return View(added)
}

// Join concatenates parts.
func (s *Scratch) Join(parts ...string) string {
	b := s.Begin()
	for _, part := range parts {
		b = append(b, part...)
	}
	return s.End(b)
}

// Lower returns str with its ASCII letters in lower case.
func (s *Scratch) Lower(str string) string {
	if !Upper.Any(str) {
		return str
	}
	b := s.Begin()
	for _, c := range []byte(str) {
		b = append(b, ToLower(c))
	}
	return s.End(b)
}

// Release ends the life of every string made so far.
func (s *Scratch) Release() {
	if s.buf != nil {
		s.recycle()
	}
}

func (s *Scratch) recycle() {
	if cap(*s.buf) <= maxPooled {
		*s.buf = (*s.buf)[:0]
		buffers.Put(s.buf)
	}
	s.buf = nil
}

// View returns b as a string that shares its memory, and so is valid only while b is unchanged.
func View(b []byte) string {
	return unsafe.String(unsafe.SliceData(b), len(b))
}

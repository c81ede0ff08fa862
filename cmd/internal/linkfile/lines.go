package linkfile

import (
	"bytes"
	"errors"
	"io"
	"strings"
)

const chunkSize = 64 << 10

// lineReader cuts a stream into lines, with one allocation per read and bounded
// memory however long a line is. It reads only when it has no whole line left.
type lineReader struct {
	r      io.Reader
	end    byte
	buf    []byte
	taken  int    // how much of buf the last block was
	chunk  string // whole lines not yet returned
	number int
	err    error
}

// newLineReader reads lines that end in the given byte.
func newLineReader(r io.Reader, end byte) *lineReader {
	return &lineReader{r: r, end: end, buf: make([]byte, 0, chunkSize)}
}

// lines reads text as lines that end in LF, unless the first ends in a CR alone, as Excel for Mac writes it.
func (in *input) lines(text io.Reader) *lineReader {
	first, _, _ := strings.Cut(in.head, "\n")
	if strings.Contains(strings.Trim(quotedText().ReplaceAllString(first, "x"), "\r"), "\r") {
		return newLineReader(text, '\r')
	}
	return newLineReader(text, '\n')
}

var quotedText = lazyRegexp(`"[^"]*"`)

// each calls visit for the lines that are left, and stops at its first error.
func (l *lineReader) each(visit func(line string) error) error {
	for line, ok := l.next(); ok; line, ok = l.next() {
		if err := visit(line); err != nil {
			return err
		}
	}
	return l.failure()
}

// next returns the next line without its end byte; the CR of a CRLF stays. A
// line over 16 MiB loses part of its middle, but remains over that size.
func (l *lineReader) next() (line string, ok bool) {
	if l.chunk == "" {
		if l.chunk = string(l.block()); l.chunk == "" {
			return "", false
		}
	}
	l.number++
	if i := strings.IndexByte(l.chunk, l.end); i >= 0 {
		line, l.chunk = l.chunk[:i], l.chunk[i+1:]
	} else {
		line, l.chunk = l.chunk, ""
	}
	return line, true
}

// failure returns what ended the lines, unless that was the end of the stream.
func (l *lineReader) failure() error {
	if errors.Is(l.err, io.EOF) {
		return nil
	}
	return l.err
}

// block returns the next whole lines, valid until the next call, or nothing at the end.
func (l *lineReader) block() []byte {
	l.buf, l.taken = l.buf[:copy(l.buf, l.buf[l.taken:])], 0
	for l.err == nil {
		held := min(len(l.buf), maxValue+1)
		if cap(l.buf)-held < chunkSize/2 {
			l.buf = append(make([]byte, 0, 2*cap(l.buf)), l.buf...)
		}
		var n int
		n, l.err = l.r.Read(l.buf[held:min(cap(l.buf), held+chunkSize)])
		l.buf = l.buf[:held+n]
		if i := bytes.LastIndexByte(l.buf[held:], l.end); i >= 0 {
			l.taken = held + i + 1
			return l.buf[:l.taken]
		}
	}
	// After a failed read the last line may be cut short, and is not a line.
	if errors.Is(l.err, io.EOF) {
		l.taken = len(l.buf)
	}
	return l.buf[:l.taken]
}

// ReadBlocks yields the text of r as it arrives, in blocks of whole lines.
// A block is valid until yield returns.
func ReadBlocks(r io.Reader, yield func(block []byte) bool) error {
	lines := newLineReader(FollowBOM(r), '\n')
	for {
		if block := lines.block(); len(block) == 0 || !yield(block) {
			return lines.failure()
		}
	}
}

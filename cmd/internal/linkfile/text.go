package linkfile

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// SQLiteMagic starts every SQLite database.
const SQLiteMagic = "SQLite format 3\x00"

const encodingAdvice = "name its encoding with --encoding, such as windows-1252 or utf-16le (utf-8 takes the bytes as they are)"

// openText unpacks and decodes r.
func openText(r io.Reader, label string) (*bufio.Reader, error) {
	decoder, err := decoderFor(label)
	if err != nil {
		return nil, err
	}
	if r, err = unpack(r, true); err != nil {
		return nil, err
	}
	r = transform.NewReader(r, unicode.BOMOverride(decoder))
	if label != "" {
		return bufio.NewReaderSize(r, headSize), nil
	}

	text := bufio.NewReaderSize(&utf8Reader{r: transform.NewReader(r, encoding.UTF8Validator)}, headSize)
	head, err := peek(text, headSize)
	if err == nil && bytes.Count(head, []byte{0}) > len(head)/4 {
		err = errors.New("the file is full of NUL bytes, so it is not UTF-8 text: " + encodingAdvice)
	}
	return text, err
}

// unpack undoes gzip, and refuses the other kinds of file that are no text.
func unpack(r io.Reader, mayBeGzip bool) (io.Reader, error) {
	raw := bufio.NewReaderSize(r, chunkSize)
	head, err := peek(raw, len(SQLiteMagic))
	startsWith := func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }
	switch {
	case err != nil:
	case startsWith("\x1f\x8b") && mayBeGzip:
		if r, err = gzip.NewReader(raw); err == nil {
			return unpack(r, false)
		}
	case startsWith("PK\x03\x04") || startsWith("\xd0\xcf\x11\xe0"):
		err = errors.New("this is a ZIP archive or a workbook: unpack it, or save the sheet as CSV")
	case slices.ContainsFunc([]string{"\x1f\x8b", "BZh9", "\xfd7zXZ", "\x28\xb5\x2f\xfd", "mozLz4"}, startsWith):
		err = errors.New("the file is compressed, and only plain gzip is read: unpack it first")
	case startsWith(SQLiteMagic):
		err = errors.New("an SQLite database is read only from a file of its own: unpack or save it, and give its path")
	}
	return raw, err
}

// FollowBOM decodes text as its byte-order mark says, and passes other text on as it is.
func FollowBOM(r io.Reader) io.Reader {
	text := bufio.NewReader(r)
	if first, _ := text.Peek(1); len(first) == 1 && first[0] < utf8.RuneSelf {
		return text // spares it the decoder's small reads
	}
	return transform.NewReader(text, unicode.BOMOverride(transform.Nop))
}

func decoderFor(label string) (transform.Transformer, error) {
	if label == "" {
		return transform.Nop, nil
	}
	enc, err := htmlindex.Get(label)
	if err != nil {
		return nil, fmt.Errorf("unknown --encoding %q: try windows-1252, utf-16le, shift_jis or another WHATWG label", label)
	}
	if enc == unicode.UTF8 {
		// Its decoder turns every bad byte into U+FFFD, which would merge different URLs.
		return transform.Nop, nil
	}
	return enc.NewDecoder(), nil
}

// utf8Reader adds the line and the remedy to a validator's error.
type utf8Reader struct {
	r     io.Reader
	lines int
}

func (u *utf8Reader) Read(p []byte) (int, error) {
	n, err := u.r.Read(p)
	u.lines += countLines(p[:n])
	if errors.Is(err, encoding.ErrInvalidUTF8) {
		err = fmt.Errorf("line %d is not UTF-8: %s", u.lines+1, encodingAdvice)
	}
	return n, err
}

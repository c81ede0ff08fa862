package linkfile

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// SQLiteMagic starts every SQLite database.
const SQLiteMagic = "SQLite format 3\x00"

const gzipMagic = "\x1f\x8b"

// unreadError names a format that is known and not read.
type unreadError string

func (e unreadError) Error() string { return "this is " + string(e) }

const (
	errZIP      = unreadError("a ZIP archive inside another archive: unpack it first")
	errWorkbook = unreadError("an office document: save the sheet as CSV, or the text as HTML")
	errPlist    = unreadError("a property list, as Safari keeps: export the bookmarks as HTML")
)

var unreadFormats = map[unreadError][]string{
	errZIP:      {"PK\x03\x04", "PK\x05\x06"},
	errWorkbook: {"\xd0\xcf\x11\xe0", `{\rtf`},
	errPlist:    {"bplist0"},
	"compressed, and only ZIP and plain gzip are read: unpack it first":      {gzipMagic, "BZh9", "\xfd7zXZ", "\x28\xb5\x2f\xfd", "7z\xbc\xaf", "Rar!\x1a"},
	"Firefox's compressed JSON: back the bookmarks up as JSON instead":       {"mozLz4"},
	"an SQLite database, which is read only from a file of its own: save it": {SQLiteMagic},
	"a PDF document, which is not read":                                      {"%PDF-"},
	"a WARC archive, which is not read: list its URLs first":                 {"WARC/"},
	"a picture": {"\x89PNG", "\xff\xd8\xff", "GIF8", "RIFF"},
}

// text unpacks and decodes the file from its start.
func (in *input) text() (io.Reader, error) {
	raw, head, err := peek(in.open())
	if strings.HasPrefix(head, gzipMagic) {
		var unpacked io.Reader
		if unpacked, err = gzip.NewReader(raw); err == nil {
			raw, head, err = peek(unpacked)
		}
	}
	if err != nil {
		return nil, err
	}
	for err, magics := range unreadFormats {
		for _, magic := range magics {
			if strings.HasPrefix(head, magic) {
				return nil, err
			}
		}
	}
	if len(head) == 512 && head[257:262] == "ustar" && head[99] == 0 {
		return nil, unreadError("a tar archive: unpack it first")
	}
	decoder, err := decoderFor(cmp.Or(in.Encoding, declaredEncoding(head)))
	if err != nil {
		return nil, err
	}
	in.lossy = decoder != transform.Nop || strings.HasPrefix(head, "\xff\xfe") || strings.HasPrefix(head, "\xfe\xff")
	text := transform.NewReader(raw, unicode.BOMOverride(decoder))
	if in.Encoding != "" {
		return text, nil
	}
	return &utf8Reader{r: transform.NewReader(text, encoding.UTF8Validator)}, nil
}

// peek returns a reader of all of r, and the bytes that can show what kind of file it is.
func peek(r io.Reader) (all io.Reader, head string, err error) {
	buffered := bufio.NewReaderSize(r, chunkSize)
	start, err := buffered.Peek(512)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return buffered, string(start), err
}

// FollowBOM decodes text as its byte-order mark says, and passes other text on as it is.
func FollowBOM(r io.Reader) io.Reader {
	text := bufio.NewReader(r)
	if first, _ := text.Peek(1); len(first) == 1 && first[0] < utf8.RuneSelf {
		return text // spares it the decoder's small reads
	}
	return transform.NewReader(text, unicode.BOMOverride(transform.Nop))
}

// declaredEncoding is the label in an XML declaration. One that can be read as ASCII is wrong to say UTF-16.
func declaredEncoding(head string) string {
	match := regexp.MustCompile(`^\s*<\?xml[^>]*encoding\s*=\s*["']([\w-]+)`).FindStringSubmatch(head)
	if match == nil || strings.HasPrefix(strings.ToLower(match[1]), "utf") {
		return ""
	}
	return match[1]
}

func decoderFor(label string) (transform.Transformer, error) {
	enc, err := htmlindex.Get(cmp.Or(label, "utf-8"))
	if err != nil {
		return nil, fmt.Errorf("unknown encoding %q: try windows-1252, utf-16le, shift_jis or another WHATWG label", label)
	}
	if enc == unicode.UTF8 {
		// Its decoder turns every bad byte into U+FFFD, which would merge different URLs.
		return transform.Nop, nil
	}
	return enc.NewDecoder(), nil
}

func notUTF8(problem string) error {
	return &OptionError{Problem: problem, Option: "Encoding", Values: []string{"windows-1252", "utf-16le", "utf-8 (the bytes as they are)"}}
}

// utf8Reader adds the line to a validator's error.
type utf8Reader struct {
	r     io.Reader
	lines int
}

func (u *utf8Reader) Read(p []byte) (int, error) {
	n, err := u.r.Read(p)
	u.lines += countLines(p[:n])
	if errors.Is(err, encoding.ErrInvalidUTF8) {
		err = notUTF8(fmt.Sprintf("line %d is not UTF-8", u.lines+1))
	}
	return n, err
}

// trim cuts the padding around a line or cell. A byte-order mark counts, since joining files leaves theirs in the middle.
func trim(text string) string {
	return strings.Trim(strings.TrimPrefix(text, "\ufeff"), " \t\r\n")
}

func countLines(text []byte) int { return bytes.Count(text, []byte{'\n'}) }

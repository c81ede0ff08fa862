// Package linkfile streams links out of the files that people keep them in. It recognises a file's
// format, reads it with that format's library, and stops where the file could be read in two ways.
package linkfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
)

// The limits on a file. A line of a list or of JSON Lines that is too long is skipped; all else stops the reading.
const (
	MaxColumns = 1000     // values in one entry
	maxValue   = 16 << 20 // bytes in a line, row, tag, value or run of white space
	maxDepth   = 256      // levels of nesting
	maxFolder  = 1024     // bytes in a folder's path, which each of its links repeats
	maxLeading = 100_000  // entries ahead of the first link
)

var (
	errTooLong = errors.New("longer than 16 MiB")
	errTooDeep = fmt.Errorf("nested more than %d deep", maxDepth)
	errTooWide = fmt.Errorf("more than %d columns", MaxColumns)
	errNoLinks = errors.New("no links found")
)

// Record is one entry of a file. Its strings may share a large buffer, so clone those that you keep.
type Record struct {
	Member string  // the file inside a ZIP archive, if any
	Line   int     // where the entry starts, from 1
	URL    string  // as written, less outer padding; it may be no URL at all
	Fields []Field // the entry's other values
	Fault  string  // why the entry could not be read, in which case URL is only for showing
}

// add gives r a field, unless text is empty.
func (r *Record) add(name, text string) {
	if text != "" {
		r.Fields = append(r.Fields, Field{name, text})
	}
}

// Field is a named value: a string, int64, float64, bool or []byte.
type Field struct {
	Name  string
	Value any
}

// Source says how a file, or a member of an archive, was read.
type Source struct {
	Member  string `json:"member,omitempty"`
	Format  string `json:"format,omitempty"`   // such as "Chrome bookmarks"
	Field   string `json:"field,omitempty"`    // where the links were, if the format leaves that open
	LeftOut string `json:"left_out,omitempty"` // what was not read
}

// Options settle what a file leaves open. The zero value suits ordinary files.
type Options struct {
	Format   string // one of FormatNames; "" means that the content decides
	Column   string // where the URL is: a column's name or number from 1, or a JSON field's name or path
	Encoding string // a WHATWG label; "" is UTF-8, or what a byte-order mark or XML declaration says
	Paths    bool   // whether "/posts/1" counts as a link, and so access logs can be read
	// OpenAPI, if set, is given the text of a file that is an OpenAPI document. Format may then be "openapi".
	OpenAPI func(io.Reader) error
}

// Validate reports an unknown format or encoding.
func (o Options) Validate() error {
	if o.Format != "" && formatNamed(o.Format) == nil && !o.isOpenAPI("") {
		return fmt.Errorf("unknown format %q: choose from %s", o.Format, strings.Join(FormatNames(), ", "))
	}
	_, err := decoderFor(o.Encoding)
	return err
}

// OptionError is a problem that an option settles.
type OptionError struct {
	Problem string
	Option  string   // the name of the field of Options, such as "Column"
	Values  []string // its likely values
	Places  []string // a line for each place that holds links
}

func (e *OptionError) Error() string { return e.Problem }

// Sized is a reader that can be read again. JSON and ZIP that come from any other are copied to a temporary file.
type Sized interface {
	io.ReaderAt
	Size() int64
}

// Read calls emit for each entry of r, in order, and stops at emit's first error. A file that has
// content and no link is an error. The extension of name only breaks ties between formats.
func Read(r io.Reader, name string, opts Options, emit func(Record) error) ([]Source, error) {
	whole, sized := r.(Sized)
	var seen bytes.Buffer // what recognise has taken from a pipe
	in := &input{Options: opts, name: name, sink: emit}
	in.open = func() io.Reader { return io.TeeReader(r, &seen) }
	if sized {
		in.open = func() io.Reader { return io.NewSectionReader(whole, 0, whole.Size()) }
	}
	err := in.recognise()
	isZIP := errors.Is(err, errZIP)
	switch {
	case err != nil && !isZIP:
		return nil, err
	case sized:
	case isZIP || in.format.readsTwice:
		spool, err := os.CreateTemp("", "canonurl-")
		if err != nil {
			return nil, err
		}
		defer os.Remove(spool.Name())
		defer spool.Close()
		size, err := io.Copy(spool, io.MultiReader(&seen, r))
		if err != nil {
			return nil, err
		}
		return Read(io.NewSectionReader(spool, 0, size), name, opts, emit)
	default:
		in.open = func() io.Reader { return io.MultiReader(&seen, r) }
	}
	if isZIP {
		return readZIP(whole, opts, emit)
	}
	err = in.read()
	return []Source{in.source}, err
}

// input is a file that is being read.
type input struct {
	Options
	name   string
	open   func() io.Reader // the file's bytes from the start
	head   string           // the start of its text
	lossy  bool             // whether a decoder may have put U+FFFD in place of different characters
	format *format
	source Source

	sink    func(Record) error
	hasLink bool
	leading []Record // held back until a link shows that the file was understood
	isEmpty bool     // whether it is an export of no entries, which is no error
}

func (in *input) read() error {
	in.source.Format = in.format.title
	in.isEmpty = strings.TrimSpace(trim(in.head)) == "" && len(in.head) < headSize
	text, err := in.text()
	if err == nil && !in.isEmpty {
		err = in.format.read(in, text)
	}
	if err == nil && !in.hasLink && (!in.isEmpty || len(in.leading) > 0) {
		return in.noLinks()
	}
	return err
}

func (in *input) emit(r Record) error {
	r.Member = in.source.Member
	if (in.lossy || in.format.hasEscapes) && strings.Contains(r.URL, "\ufffd") {
		r.Fault = cmp.Or(r.Fault, "a character is damaged, so it could be taken for another URL")
	}
	if in.hasLink {
		return in.sink(r)
	}
	if r.Fault != "" || !hasKey(r.URL) && !in.isPath(r.URL) {
		r.URL, r.Fields = fmt.Sprintf("%.200s", r.URL), nil
		if in.leading = append(in.leading, r); len(in.leading) > maxLeading {
			return in.noLinks()
		}
		return nil
	}
	in.hasLink = true
	for _, held := range append(in.leading, r) {
		if err := in.sink(held); err != nil {
			return err
		}
	}
	in.leading = nil
	return nil
}

func (in *input) noLinks() error {
	if len(in.leading) == 0 {
		return fmt.Errorf("%w, reading it as %s", errNoLinks, in.source.Format)
	}
	first := in.leading[0]
	return fmt.Errorf("%w in %d entries, reading it as %s; line %d is %.80q: %s",
		errNoLinks, len(in.leading), in.source.Format, first.Line, first.URL, cmp.Or(first.Fault, "not a URL"))
}

func (o Options) isPath(text string) bool { return o.Paths && strings.HasPrefix(text, "/") }

func atLine(line int, err error) error { return fmt.Errorf("line %d: %w", line, err) }

// Package linkfile streams links out of the files that people keep them in: one
// URL a line, CSV, TSV, JSON, JSON Lines and bookmark HTML, plain or gzipped.
package linkfile

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Record is one entry of a file. Its strings share memory with its neighbours'.
type Record struct {
	Line   int     // where the entry starts, from 1
	URL    string  // as written, less outer padding; it may be no URL at all
	Fields []Field // the entry's other values
	Fault  string  // why the entry could not be read, in which case URL is its raw text
}

// Field is a named value: a string, int64, float64, bool or []byte.
type Field struct {
	Name  string
	Value any
}

// Format is a file layout. The zero value means that the content decides.
type Format string

// The formats, as the --format flag spells them.
const (
	Lines     Format = "lines"
	CSV       Format = "csv"
	TSV       Format = "tsv"
	JSON      Format = "json"
	JSONLines Format = "jsonl"
	HTML      Format = "html"
)

// Options settle what a file leaves open. The zero value suits ordinary files.
type Options struct {
	Format   Format
	Column   string // the name, or number from 1, of the column that holds the URL
	Encoding string // a WHATWG encoding label; "" is UTF-8 or what a byte-order mark says
}

// Validate reports an unknown format or encoding.
func (o Options) Validate() error {
	if !slices.Contains([]Format{"", Lines, CSV, TSV, JSON, JSONLines, HTML}, o.Format) {
		return fmt.Errorf("unknown format %q: choose lines, csv, tsv, json, jsonl or html", o.Format)
	}
	_, err := decoderFor(o.Encoding)
	return err
}

const (
	// headSize is how much of a file decides its layout.
	headSize = 256 << 10
	// maxEntry bounds the memory spent on one line, row or tag.
	maxEntry = 16 << 20
	tooLong  = "longer than 16 MiB"
)

// Read calls emit for each entry of r, in order, and stops at emit's first
// error. The extension of name only breaks ties between formats.
func Read(r io.Reader, name string, opts Options, emit func(Record) error) error {
	text, err := openText(r, opts.Encoding)
	if err != nil {
		return err
	}
	head, err := peek(text, headSize)
	if err != nil {
		return err
	}
	s := sample{text: string(head), whole: len(head) < headSize}
	s.extension = filepath.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz"))

	format := opts.Format
	if format == "" {
		format = s.format()
	}
	switch format {
	case HTML:
		return readHTML(text, emit)
	case JSON:
		return readJSON(text, s, opts.Column, emit)
	case JSONLines:
		return readJSONLines(newLineReader(text, s.lineEnd()), opts.Column, emit)
	}
	l, err := findLayout(s, opts)
	if err != nil {
		return err
	}
	lines := newLineReader(text, s.lineEnd())
	if l.separator == "" {
		return readList(lines, l.headerLine, emit)
	}
	return readTable(lines, l, opts.Format != "", emit)
}

// peek returns the first n bytes of r, or all of them if there are fewer.
func peek(r *bufio.Reader, n int) ([]byte, error) {
	head, err := r.Peek(n)
	if err == io.EOF {
		return head, nil
	}
	return head, err
}

// sample is the start of a file.
type sample struct {
	text      string
	whole     bool
	extension string
}

// lineEnd is LF, unless the first line ends in a CR alone, as Excel for Mac writes it.
func (s sample) lineEnd() byte {
	first, _, _ := strings.Cut(s.text, "\n")
	if strings.Contains(strings.Trim(first, "\r"), "\r") {
		return '\r'
	}
	return '\n'
}

// format tells JSON and HTML from each other and from the rest, for which it returns "".
func (s sample) format() Format {
	text := strings.TrimSpace(s.text)
	switch {
	case 2*strings.Count(text, "\nhttp") > strings.Count(text, "\n"):
		return "" // a list, whatever its first line holds
	case strings.HasPrefix(text, "<") && regexp.MustCompile(`(?i)<(!doctype|html|dl|a)[\s>]`).MatchString(text):
		return HTML
	case isJSONLines(text, s.extension == ".jsonl" || s.extension == ".ndjson"):
		return JSONLines
	case s.extension == ".json" || regexp.MustCompile(`^(\[\s*([\[{"]|\]$)|\{\s*["}])`).MatchString(text):
		return JSON
	}
	return ""
}

// isPadding reports whether text holds nothing that a person would see.
func isPadding(text string) bool { return strings.TrimSpace(trim(text)) == "" }

// trim cuts the padding around a line or cell. A byte-order mark counts, since
// joining files leaves theirs in the middle.
func trim(text string) string {
	return strings.Trim(strings.TrimPrefix(text, "\ufeff"), " \t\r\n")
}

func countLines(text []byte) int { return bytes.Count(text, []byte{'\n'}) }

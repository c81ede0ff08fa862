package linkfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// jsonDialect is a named format that is JSON. Its marks are in the head of each of its files.
type jsonDialect struct {
	title, column string
	marks         func() *regexp.Regexp
}

var jsonDialects = []jsonDialect{
	{"Chrome bookmarks", "children[].url", lazyRegexp(`^\s*\{(?s:.*)"roots"\s*:\s*\{\s*"bookmark_bar"`)},
	{"Firefox bookmarks", "children[].uri", lazyRegexp(`^\s*\{(?s:.*)"type"\s*:\s*"text\\?/x-moz-place-container"`)},
	{"JSON Feed", ".items[].url", lazyRegexp(`^\s*\{(?s:.*)"version"\s*:\s*"https?:[\\/]+jsonfeed\.org`)},
	{"HAR", ".log.entries[].request.url", lazyRegexp(`^\s*\{\s*"log"\s*:\s*\{\s*"(version|creator|pages|entries)"`)},
	{"a Firefox session", "tabs[].entries[].url", lazyRegexp(`"tabs"\s*:\s*\[\s*\{\s*"entries"`)},
	{"Google Reader JSON", "alternate[].href", lazyRegexp(`"alternate"\s*:\s*\[(?s:.*)"origin"\s*:\s*\{|"origin"\s*:\s*\{(?s:.*)"alternate"\s*:\s*\[`)},
	{"Google Takeout activity", ".[].titleUrl", lazyRegexp(`^\s*\[\s*\{\s*"header"\s*:(?s:.*)"(titleUrl|locationInfos)"`)},
	{"a Mastodon outbox", ".orderedItems[].object.url", lazyRegexp(`"id"\s*:\s*"outbox\.json"`)},
}

// readJSON surveys the whole text, chooses the places of the links, and then reads the entries.
func readJSON(in *input, text io.Reader) error {
	column := in.Column
	for _, d := range jsonDialects {
		if in.format.name == "json" && d.marks().MatchString(in.head) {
			in.source.Format, column = d.title, cmp.Or(column, d.column)
			break
		}
	}
	root := &node{}
	s := survey{column: column}
	err := eachDocument(in, text, &s.jsonStream, func() error { _, err := s.value(root); return err }, func(Record) error { return nil })
	if err != nil {
		return err
	}
	if in.isEmpty = root.visits > 0 && !s.sawText; !in.isEmpty {
		if in.source.Field, in.source.LeftOut, err = choosePlaces(root, column); err != nil {
			return err
		}
	}
	if text, err = in.text(); err != nil {
		return err
	}
	r := entryReader{emit: in.emit}
	return eachDocument(in, text, &r.jsonStream, func() error { return r.item(root) }, in.emit)
}

// isJSONLines reports whether text has a value on each line: it does not open a
// document of several lines, and its name or most of its first lines say so.
func isJSONLines(text string, namedSo bool) bool {
	lines := slices.DeleteFunc(strings.SplitN(text, "\n", 20), func(line string) bool { return trim(line) == "" })
	if len(lines) == 0 || text[0] == '[' || trim(lines[0]) == "{" || strings.HasSuffix(trim(lines[0]), "[") {
		return false
	}
	objects := 0
	for _, line := range lines {
		if line = trim(line); strings.HasPrefix(line, "{") && jsontext.Value(line).IsValid(lenient) {
			objects++
		}
	}
	return namedSo || objects > 0 && len(lines) > 1 && 2*objects >= len(lines)
}

// lenient accepts what real programs write, such as a title that is cut in the middle of an emoji.
var lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// jsonStream is a decoder that knows its line and keeps to the limits.
type jsonStream struct {
	jsontext.Decoder
	gauge gauge
}

// line is that of the next token, once it has been peeked at.
func (s *jsonStream) line() int {
	return 1 + s.gauge.lines - countLines(bytes.TrimLeft(s.UnreadBuffer(), " \t\r\n,:"))
}

// eachDocument calls read for each top-level value. In JSON Lines, a broken line goes to skip and spoils no other.
func eachDocument(in *input, text io.Reader, s *jsonStream, read func() error, skip func(Record) error) error {
	if in.format.name == "jsonl" {
		lines, buffer := in.lines(text), new(bytes.Buffer)
		return lines.each(func(line string) error {
			buffer.Reset()
			buffer.WriteString(trim(line))
			switch {
			case len(line) > maxValue:
				return skip(Record{Line: lines.number, URL: line, Fault: errTooLong.Error()})
			case buffer.Len() == 0:
				return nil
			case !jsontext.Value(buffer.Bytes()).IsValid(lenient):
				return skip(Record{Line: lines.number, URL: trim(line), Fault: "not valid JSON"})
			}
			s.gauge.lines = lines.number - 1
			s.Reset(buffer, lenient)
			return read()
		})
	}
	s.gauge.r = text
	s.Reset(&s.gauge, lenient)
	var err error
	for err == nil {
		if s.PeekKind() == 0 {
			_, err = s.ReadToken()
		} else {
			err = read()
		}
	}
	switch syntax, isSyntax := errors.AsType[*jsontext.SyntacticError](err); {
	case errors.Is(err, io.EOF):
		return nil
	case errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("the JSON is cut short after line %d", s.line())
	case errors.Is(err, errTooLong):
		return fmt.Errorf("line %d: a value or a run of white space is %w", s.line(), errTooLong)
	case isSyntax:
		return fmt.Errorf("not valid JSON from line %d: %w", s.line(), syntax.Err)
	}
	return err
}

// each reads a list or object, and calls visit before each of its values, with its name if it has one.
func (s *jsonStream) each(visit func(name string) error) error {
	opening, err := s.ReadToken()
	if err != nil {
		return err
	}
	if s.StackDepth() > maxDepth {
		return atLine(s.line(), errTooDeep)
	}
	for isObject := opening.Kind() == '{'; ; {
		s.gauge.used = 0
		name := ""
		if kind := s.PeekKind(); kind == '}' || kind == ']' || kind == 0 {
			_, err := s.ReadToken()
			return err
		} else if isObject {
			token, err := s.ReadToken()
			if err != nil {
				return err
			}
			name = token.String()
		}
		if err := visit(name); err != nil {
			return err
		}
	}
}

// skip passes over a value of any size.
func (s *jsonStream) skip(string) error {
	if kind := s.PeekKind(); kind == '{' || kind == '[' {
		return s.each(s.skip)
	}
	return s.SkipValue()
}

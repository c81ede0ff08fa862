package linkfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// isJSONLines reports whether text has a value on each line: it does not open a
// document of several lines, and its name or most of its first lines say so.
func isJSONLines(text string, namedSo bool) bool {
	lines := slices.DeleteFunc(strings.SplitN(text, "\n", 20), isPadding)
	if len(lines) == 0 || text[0] == '[' || trim(lines[0]) == "{" || strings.HasSuffix(trim(lines[0]), "[") {
		return false
	}
	objects := 0
	for _, line := range lines {
		if line = trim(line); strings.HasPrefix(line, "{") && json.Valid([]byte(line)) {
			objects++
		}
	}
	return namedSo || objects > 0 && len(lines) > 1 && 2*objects >= len(lines)
}

// readJSONLines reads a value a line, so that a broken line spoils no other.
func readJSONLines(lines *lineReader, column string, emit func(Record) error) error {
	entries := jsonEntries{column: column, emit: emit}
	for {
		line, ok := lines.next()
		if !ok {
			return lines.failure()
		}
		var err error
		switch raw := []byte(trim(line)); {
		case len(line) > maxEntry:
			err = emit(Record{Line: lines.number, URL: line, Fault: tooLong})
		case len(raw) == 0:
		case !json.Valid(raw):
			err = emit(Record{Line: lines.number, URL: string(raw), Fault: "not valid JSON"})
		default:
			err = entries.entry(raw, lines.number)
		}
		if err != nil {
			return err
		}
	}
}

// readJSON streams a list of entries, an object with such lists anywhere in it,
// or entries that follow one another, as jq prints them.
func readJSON(r io.Reader, s sample, column string, emit func(Record) error) error {
	w := newJSONWalker(r, 1, &jsonEntries{column: column, emit: emit})
	var err error
	if w.startsWithEntry(s.text) {
		err = w.elements(true)
	}
	for err == nil {
		err = w.document()
	}
	var syntax *json.SyntaxError
	switch {
	case errors.As(err, &syntax):
		return fmt.Errorf("not valid JSON from line %d: %w", w.line(), err)
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("the JSON is cut short after line %d", w.line())
	case !errors.Is(err, errNoDocument):
		return err
	case w.emitted == 0 && w.passedOver:
		return errors.New("no links found in the JSON: name their field with --column")
	}
	return nil
}

// jsonWalker finds the entries of a document, holding one at a time.
type jsonWalker struct {
	*jsonEntries
	decoder    *json.Decoder
	uncounted  bytes.Buffer // input from offset on
	offset     int64
	lines      int
	passedOver bool // whether it met anything but entries and empty lists
}

func newJSONWalker(r io.Reader, line int, entries *jsonEntries) *jsonWalker {
	w := &jsonWalker{jsonEntries: entries, lines: line}
	w.decoder = json.NewDecoder(io.TeeReader(r, &w.uncounted))
	w.decoder.UseNumber()
	return w
}

// line is the line that the decoder has reached.
func (w *jsonWalker) line() int {
	offset := w.decoder.InputOffset()
	w.lines += countLines(w.uncounted.Next(int(offset - w.offset)))
	w.offset = offset
	return w.lines
}

var errNoDocument = errors.New("no further JSON document")

func (w *jsonWalker) document() error {
	token, err := w.decoder.Token()
	switch {
	case errors.Is(err, io.EOF):
		return errNoDocument
	case err != nil:
		return err
	case token == json.Delim('[') || token == json.Delim('{'):
		return w.container(token, true)
	}
	return w.send(Record{Line: w.line(), URL: trim(fmt.Sprint(token))})
}

// container reads the array or object that the token opened.
func (w *jsonWalker) container(opening json.Token, ofLinks bool) (err error) {
	if w.depth++; w.depth > maxDepth {
		return fmt.Errorf("line %d: JSON nested more than %d deep", w.line(), maxDepth)
	}
	if opening == json.Delim('[') {
		err = w.elements(ofLinks)
	} else {
		err = w.members()
	}
	if w.depth--; err == nil {
		_, err = w.decoder.Token()
	}
	return err
}

// elements reads the values of a list. In a list of links, those that are none
// are reported; other lists, such as tags, are passed over.
func (w *jsonWalker) elements(ofLinks bool) error {
	var before []Record // values ahead of the first link
	for w.decoder.More() {
		var raw json.RawMessage
		if err := w.decoder.Decode(&raw); err != nil {
			return err
		}
		line := w.line() - countLines(raw)
		found, err := w.links(raw, line)
		if err != nil {
			return err
		}
		if !found && len(before) < sampleRows {
			before, w.passedOver = append(before, w.leftover(raw, line)), true
		}
		if ofLinks = ofLinks || found; ofLinks {
			for _, r := range before {
				if err := w.send(r); err != nil {
					return err
				}
			}
			before = nil
		}
	}
	return nil
}

// members looks for links inside an object, which may be an entry itself.
func (w *jsonWalker) members() error {
	line := w.line()
	var fields []Field
	for w.decoder.More() {
		name, err := w.decoder.Token()
		if err != nil {
			return err
		}
		token, err := w.decoder.Token()
		switch {
		case err != nil:
		case token == json.Delim('[') || token == json.Delim('{'):
			err = w.container(token, false)
		case token != nil:
			fields, w.passedOver = append(fields, Field{name.(string), scalar(token)}), true
		}
		if err != nil {
			return err
		}
		w.line()
	}
	if i := w.namedField(fields); i >= 0 {
		return w.send(recordOf(fields, i, line))
	}
	return nil
}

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
	var list siblings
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
			err = entries.entry(raw, lines.number, &list)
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
		err = w.elements(true, siblings{})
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
	input      *lookahead
	uncounted  bytes.Buffer // input from offset on
	offset     int64
	lines      int
	passedOver bool // whether it met anything but entries and empty lists
}

func newJSONWalker(r io.Reader, line int, entries *jsonEntries) *jsonWalker {
	w := &jsonWalker{jsonEntries: entries, lines: line, input: &lookahead{r: r}}
	w.decoder = json.NewDecoder(io.TeeReader(w.input, &w.uncounted))
	w.decoder.UseNumber()
	return w
}

// lookahead is a reader whose coming bytes can be read without using them up.
type lookahead struct {
	r    io.Reader
	held bytes.Buffer
}

func (l *lookahead) Read(p []byte) (int, error) {
	if l.held.Len() > 0 {
		return l.held.Read(p)
	}
	return l.r.Read(p)
}

func (l *lookahead) preview() io.Reader {
	return io.MultiReader(bytes.NewReader(l.held.Bytes()), io.TeeReader(l.r, &l.held))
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
		return w.container(token, true, siblings{})
	}
	return w.send(Record{Line: w.line(), URL: trim(fmt.Sprint(token))})
}

// container reads the array or object that the token opened.
func (w *jsonWalker) container(opening json.Token, ofLinks bool, list siblings) (err error) {
	if w.depth++; w.depth > maxDepth {
		return fmt.Errorf("line %d: JSON nested more than %d deep", w.line(), maxDepth)
	}
	if opening == json.Delim('[') {
		err = w.elements(ofLinks, list)
	} else {
		err = w.members(list)
	}
	if w.depth--; err == nil {
		_, err = w.decoder.Token()
	}
	return err
}

// elements reads the values of a list. In a list of links, those that are none
// are reported; other lists, such as tags, are passed over.
func (w *jsonWalker) elements(ofLinks bool, list siblings) error {
	var before []Record // values ahead of the first link
	for w.decoder.More() {
		var raw json.RawMessage
		if err := w.decoder.Decode(&raw); err != nil {
			return err
		}
		line := w.line() - countLines(raw)
		found, err := w.links(raw, line, &list)
		if err != nil {
			return err
		}
		if !found && len(before) < sampleRows {
			before, w.passedOver = append(before, w.leftover(raw, line, list)), true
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
func (w *jsonWalker) members(list siblings) error {
	line, byID := w.line(), list
	var fields []Field
	for w.decoder.More() {
		token, err := w.decoder.Token()
		if err != nil {
			return err
		}
		name := token.(string)
		// Members named by an id are a list of entries; {"paging":{"next":…}} is not.
		among := &siblings{guessed: list.guessed, settled: list.settled, alone: true}
		if strings.ContainsAny(name, "0123456789") {
			among = &byID
		}
		value, err := w.member(among, list)
		if err != nil {
			return err
		}
		if value != nil {
			fields, w.passedOver = append(fields, Field{name, value}), true
		}
		w.line()
	}
	if i := w.namedField(fields, list.guessed); i >= 0 && hasKey(fields[i].Value.(string)) {
		return w.send(recordOf(fields, i, line))
	}
	return nil
}

// member emits the links in a member's value. If that is a scalar, it returns it.
func (w *jsonWalker) member(among *siblings, list siblings) (any, error) {
	if w.smallObjectFollows() {
		var raw json.RawMessage
		if err := w.decoder.Decode(&raw); err != nil {
			return nil, err
		}
		found, err := w.links(raw, w.line()-countLines(raw), among)
		w.passedOver = w.passedOver || !found
		return nil, err
	}
	token, err := w.decoder.Token()
	if token == json.Delim('[') || token == json.Delim('{') {
		return nil, w.container(token, false, list)
	}
	return scalar(token), err
}

// maxMember is the largest object that is read whole when it is no list's element.
const maxMember = 4 << 20

// smallObjectFollows reports whether the coming member's value can be read whole.
func (w *jsonWalker) smallObjectFollows() bool {
	// The colon is still to come, so the value is read as that of a member without a name.
	coming := io.MultiReader(strings.NewReader(`{""`), w.decoder.Buffered(), w.input.preview())
	decoder := json.NewDecoder(io.LimitReader(coming, maxMember))
	for _, want := range []json.Token{json.Delim('{'), "", json.Delim('{')} {
		if token, _ := decoder.Token(); token != want {
			return false
		}
	}
	for decoder.More() {
		if _, err := decoder.Token(); err != nil || decoder.Decode(new(json.RawMessage)) != nil {
			return false
		}
	}
	_, err := decoder.Token()
	return err == nil
}

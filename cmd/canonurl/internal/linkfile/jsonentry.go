package linkfile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// maxDepth bounds the search for links, which reads nested values once a level.
const maxDepth = 100

// jsonEntries turns JSON values into records.
type jsonEntries struct {
	column  string // the link's field, if the user named it
	learned string // the field that held the only link of the first entry
	emit    func(Record) error
	emitted int
	depth   int
}

func (e *jsonEntries) send(r Record) error {
	e.emitted++
	return e.emit(r)
}

// entry emits the links in a valid JSON value, or else the value as it is.
func (e *jsonEntries) entry(raw []byte, line int) error {
	if found, err := e.links(raw, line); found || err != nil {
		return err
	}
	return e.send(e.leftover(raw, line))
}

// leftover is the record of a value in which no link was found.
func (e *jsonEntries) leftover(raw []byte, line int) Record {
	r := Record{Line: line, URL: string(raw)}
	switch raw[0] {
	case '{':
		r.Fault = fmt.Sprintf("no link in a %q field", cmp.Or(e.column, e.learned, "url"))
	case '"':
		r.URL = trim(decodeValue(raw).(string))
	}
	return r
}

// links emits a valid JSON value if it is a link or an object with one, and
// otherwise the links nested in it.
func (e *jsonEntries) links(raw []byte, line int) (found bool, err error) {
	switch raw[0] {
	case '"':
		if url := trim(decodeValue(raw).(string)); isLink(url) {
			return true, e.send(Record{Line: line, URL: url})
		}
		return false, nil
	case '{':
		fields := decodeFields(raw)
		isFolder := slices.ContainsFunc(fields, isObjectList)
		if !isFolder && slices.ContainsFunc(fields, func(f Field) bool { return f.Value == nil && nameRank(f.Name, e.column) == 0 }) {
			return false, nil // its link is null, and a cover image is no stand-in
		}
		i := e.namedField(fields)
		if i < 0 && e.emitted == 0 && e.column == "" && !isFolder {
			if i, err = e.learnField(fields, line); err != nil {
				return false, err
			}
		}
		if i >= 0 {
			return true, e.send(recordOf(fields, i, line))
		}
	case '[':
	default:
		return false, nil
	}

	before := e.emitted
	w := newJSONWalker(bytes.NewReader(raw), line, e)
	opening, _ := w.decoder.Token()
	err = w.container(opening, false)
	return e.emitted > before, err
}

// startsWithEntry reports whether the first value of text is an entry, not a wrapper of many.
func (e *jsonEntries) startsWithEntry(text string) bool {
	var first json.RawMessage
	decoder := json.NewDecoder(strings.NewReader(text))
	if decoder.Decode(&first) != nil || first[0] != '{' {
		return false
	}
	fields := decodeFields(first)
	return decoder.More() || e.namedField(fields) >= 0 && !slices.ContainsFunc(fields, isObjectList)
}

func isObjectList(f Field) bool {
	nested, ok := f.Value.(jsonText)
	return ok && strings.HasPrefix(string(nested), "[{")
}

// namedField returns the index of the field named as the link, or -1.
func (e *jsonEntries) namedField(fields []Field) int {
	found, rank := -1, unnamed
	for i, f := range fields {
		text, ok := f.Value.(string)
		n := nameRank(f.Name, e.column)
		sure := n == 0
		if e.learned != "" && f.Name == e.learned {
			n, sure = len(urlNames), true
		}
		if ok && n < rank && (sure || isLink(text)) {
			found, rank = i, n
		}
	}
	return found
}

// learnField returns the index of the only field that holds a link, or -1.
func (e *jsonEntries) learnField(fields []Field, line int) (int, error) {
	found := -1
	for i, f := range fields {
		if text, ok := f.Value.(string); !ok || !isLink(text) {
			continue
		}
		if found >= 0 {
			return -1, fmt.Errorf("line %d: the fields %q and %q both hold links: choose one with --column", line, e.learned, f.Name)
		}
		found, e.learned = i, f.Name
	}
	return found, nil
}

func recordOf(fields []Field, link, line int) Record {
	r := Record{Line: line, URL: trim(fields[link].Value.(string))}
	r.Fields = slices.DeleteFunc(slices.Delete(fields, link, link+1), func(f Field) bool { return f.Value == nil })
	for i, f := range r.Fields {
		if nested, ok := f.Value.(jsonText); ok {
			r.Fields[i].Value = string(nested)
		}
	}
	return r
}

// jsonText is an array or object, kept as compact JSON.
type jsonText string

// decodeFields lists the members of a valid object in order.
func decodeFields(object []byte) (fields []Field) {
	decoder := json.NewDecoder(bytes.NewReader(object))
	_, _ = decoder.Token()
	for decoder.More() {
		var raw json.RawMessage
		name, _ := decoder.Token()
		_ = decoder.Decode(&raw)
		fields = append(fields, Field{name.(string), decodeValue(raw)})
	}
	return fields
}

// decodeValue decodes valid JSON, which cannot fail.
func decodeValue(raw []byte) any {
	switch raw[0] {
	case '"':
		if bytes.IndexByte(raw, '\\') < 0 {
			return string(raw[1 : len(raw)-1])
		}
		var text string
		_ = json.Unmarshal(raw, &text)
		return text
	case 'n':
		return nil
	case '{', '[':
		var compact bytes.Buffer
		_ = json.Compact(&compact, raw)
		return jsonText(compact.String())
	case 't', 'f':
		return raw[0] == 't'
	}
	return scalar(json.Number(raw))
}

// scalar turns a number into an int64 or a float64, or into text where either
// would lose digits.
func scalar(token json.Token) any {
	number, ok := token.(json.Number)
	if !ok {
		return token
	}
	if n, err := number.Int64(); err == nil {
		return n
	}
	if f, err := strconv.ParseFloat(string(number), 64); err == nil && strings.ContainsAny(string(number), ".eE") {
		return f
	}
	return string(number)
}

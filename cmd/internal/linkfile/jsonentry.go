package linkfile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/canonurl/canonurl/canon"
)

// maxDepth bounds the search for links, which reads nested values once a level.
const maxDepth = 100

// jsonEntries turns JSON values into records.
type jsonEntries struct {
	column  string // the link's field, if the user named it
	emit    func(Record) error
	emitted int
	depth   int
}

// siblings is what the earlier entries of a list say about the next. Nested lists start from a copy.
type siblings struct {
	guessed string // the field, of no usual name, that held the link of the first entry
	settled bool   // whether it is too late to guess
	alone   bool   // whether the value is a wrapper's member, and in no list
}

func (e *jsonEntries) send(r Record) error {
	e.emitted++
	return e.emit(r)
}

// entry emits the links in a valid JSON value, or else the value as it is.
func (e *jsonEntries) entry(raw []byte, line int, list *siblings) error {
	if found, err := e.links(raw, line, list); found || err != nil {
		return err
	}
	return e.send(e.leftover(raw, line, *list))
}

// leftover is the record of a value in which no link was found.
func (e *jsonEntries) leftover(raw []byte, line int, list siblings) Record {
	r := Record{Line: line, URL: trim(fmt.Sprint(cmp.Or[any](decodeValue(raw), "null")))}
	if raw[0] == '{' {
		r.Fault = fmt.Sprintf("no link in a %q field", cmp.Or(e.column, list.guessed, "url"))
	}
	return r
}

// links emits a valid JSON value if it is a link or an object with one, and
// otherwise the links nested in it. An empty bookmark folder counts as found.
func (e *jsonEntries) links(raw []byte, line int, list *siblings) (found bool, err error) {
	switch raw[0] {
	case '"':
		if url := trim(decodeValue(raw).(string)); isLink(url) {
			return true, e.send(Record{Line: line, URL: url})
		}
		return false, nil
	case '{':
		fields := decodeFields(raw)
		if !slices.ContainsFunc(fields, listsEntries) && slices.ContainsFunc(fields, e.isNullLink) {
			return false, nil // a cover image is no stand-in
		}
		entry, link, err := e.findLink(fields, list)
		if err != nil {
			return false, fmt.Errorf("line %d: %w", line, err)
		}
		if link >= 0 {
			list.settled = true
			return true, e.send(recordOf(entry, link, line))
		}
		found = slices.Contains(fields, Field{"children", jsonText("[]")})
	case '[':
	default:
		return false, nil
	}

	before := e.emitted
	w := newJSONWalker(bytes.NewReader(raw), line, e)
	opening, _ := w.decoder.Token()
	err = w.container(opening, false, siblings{guessed: list.guessed, settled: list.settled})
	return found || e.emitted > before, err
}

// findLink returns the fields of an entry and the index of its link, which is
// -1 for an object that has none or only groups other entries.
func (e *jsonEntries) findLink(fields []Field, list *siblings) (entry []Field, link int, err error) {
	link = e.namedField(fields, list.guessed)
	switch {
	case list.alone && (link < 0 || slices.ContainsFunc(fields, wrapsList)):
		return nil, -1, nil
	case slices.ContainsFunc(fields, listsEntries) && (link < 0 || !isLink(fields[link].Value.(string))):
		return nil, -1, nil
	case link >= 0:
		return fields, link, nil
	}

	var choices []int
	for i, f := range fields {
		if text, ok := f.Value.(string); ok && !list.settled && e.column == "" && f.Name != "title" && isLink(text) {
			choices = append(choices, i)
		}
	}
	name := func(i int) string { return fields[i].Name }
	if choices = withoutAsides(choices, name); len(choices) == 0 || isAside(name(choices[0])) {
		if entry, link = e.unwrap(fields); link >= 0 || len(choices) == 0 {
			return entry, link, nil
		}
	}
	if len(choices) > 1 {
		return nil, -1, fmt.Errorf("the fields %q and %q both hold links: choose one with --column", name(choices[0]), name(choices[1]))
	}
	list.guessed = name(choices[0])
	return fields, choices[0], nil
}

// unwrap joins an object with the only member that holds links, if that is an
// entry, as in {"title":…,"content":{"url":…}}. Otherwise link is -1.
func (e *jsonEntries) unwrap(fields []Field) (entry []Field, link int) {
	holdsLinks := func(f Field) bool { return mentionsLink(nestedText(f)) && !isAside(f.Name) }
	i := slices.IndexFunc(fields, holdsLinks)
	if i < 0 || nestedText(fields[i])[0] != '{' || slices.ContainsFunc(fields[i+1:], holdsLinks) {
		return nil, -1
	}
	inner := decodeFields([]byte(nestedText(fields[i])))
	if link = e.namedField(inner, ""); link < 0 || slices.ContainsFunc(inner, listsEntries) {
		return nil, -1
	}
	return slices.Concat(fields[:i], inner, fields[i+1:]), i + link
}

// startsWithEntry reports whether the first value of text is an entry, not a wrapper of many.
func (e *jsonEntries) startsWithEntry(text string) bool {
	var first json.RawMessage
	decoder := json.NewDecoder(strings.NewReader(text))
	if decoder.Decode(&first) != nil || first[0] != '{' {
		return false
	}
	fields := decodeFields(first)
	return decoder.More() || e.namedField(fields, "") >= 0 && !slices.ContainsFunc(fields, wrapsList)
}

func (e *jsonEntries) isNullLink(f Field) bool {
	return f.Value == nil && nameRank(f.Name, e.column) == 0
}

// namedField returns the index of the field named as the link, or -1.
func (e *jsonEntries) namedField(fields []Field, guessed string) int {
	found, rank := -1, unnamed
	for i, f := range fields {
		text, ok := f.Value.(string)
		n := nameRank(f.Name, e.column)
		sure := n == 0
		if guessed != "" && f.Name == guessed {
			n, sure = len(urlNames), true
		}
		if ok && n < rank && (sure || hasKey(text)) {
			found, rank = i, n
		}
	}
	return found
}

func hasKey(text string) bool {
	_, err := canon.URL(text)
	return err == nil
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

package linkfile

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// entryReader emits the entries at the places that choosePlaces has marked.
type entryReader struct {
	jsonStream
	emit func(Record) error
}

// entry is an item of a list, with the members of the objects that lead to its link.
type entry struct {
	fields     []Field
	link, rank int // the link is fields[link-1], or missing
	size       int
	isFolder   bool
}

// item reads a document, or an item of a list.
func (r *entryReader) item(n *node) error {
	r.gauge.used = 0
	kind := r.PeekKind()
	if kind == '[' && n.items.isRead() {
		return r.each(func(string) error { return r.item(n.items) })
	}
	if kind != '{' && !n.isEntry {
		return r.skip("")
	}
	record := Record{Line: r.line()}
	if kind != '{' {
		value, err := r.value()
		if err != nil {
			return err
		}
		record.URL = trim(fmt.Sprint(cmp.Or(value, any("null"))))
		return r.emit(record)
	}
	e := entry{rank: unusual + 1}
	err := r.each(func(name string) error { return r.member(n, name, n.isEntry, &e) })
	if e.link > 0 {
		if link := e.fields[e.link-1].Value; link != nil {
			record.URL = trim(fmt.Sprint(link))
		}
		e.fields = slices.Delete(e.fields, e.link-1, e.link)
	}
	record.Fields = slices.DeleteFunc(e.fields, func(f Field) bool { return f.Value == nil })
	switch {
	case err != nil || !n.isEntry:
		return err
	case record.URL != "":
	case e.isFolder || slices.ContainsFunc(record.Fields, marksFolder):
		return nil
	default:
		record.URL, record.Fault = describe(record.Fields), "an entry with no link"
	}
	return r.emit(record)
}

// member reads a member of the object at parent: as more entries, as a part of e, or not at all.
func (r *entryReader) member(parent *node, name string, inEntry bool, e *entry) error {
	kind := r.PeekKind()
	n := parent.member(name, kind)
	switch {
	case n.isRead() && (n == parent.items || kind == '[' && n.items.isRead()):
		e.isFolder = true
		return r.item(n)
	case n.isRead() && kind == '{':
		return r.each(func(name string) error { return r.member(n, name, inEntry, e) })
	case !inEntry:
		return r.skip("")
	}
	offset := r.InputOffset()
	value, err := r.value()
	e.fields = append(e.fields, Field{name, value})
	switch e.size += int(r.InputOffset() - offset); {
	case err != nil:
		return err
	case e.size > maxValue:
		return fmt.Errorf("line %d: an entry is %w", r.line(), errTooLong)
	case len(e.fields) > MaxColumns:
		return atLine(r.line(), errTooWide)
	case n != nil && n.isLink && n.rank < e.rank:
		e.link, e.rank = len(e.fields), n.rank
	}
	return nil
}

// marksFolder knows an empty folder, and Firefox's line between bookmarks.
func marksFolder(f Field) bool {
	text, _ := f.Value.(string)
	return f.Name == "children" && text == "[]" || f.Name == "type" && (text == "folder" || strings.HasPrefix(text, "text/x-moz-place-"))
}

// describe shows enough of an entry to find it.
func describe(fields []Field) (text string) {
	for _, f := range fields[:min(3, len(fields))] {
		text += fmt.Sprintf("%s=%.40s ", f.Name, fmt.Sprint(f.Value))
	}
	return trim(text)
}

// value reads a Field's value, or nil. A list or object becomes compact JSON, and a number text if it would lose digits.
func (r *entryReader) value() (any, error) {
	raw, err := r.ReadValue()
	if err != nil {
		return nil, err
	}
	switch raw.Kind() {
	case '"':
		return unquoteJSON(raw), nil
	case 'n':
		return nil, nil
	case 't', 'f':
		return raw.Kind() == 't', nil
	case '{', '[':
		raw = raw.Clone()
		err := raw.Compact()
		return string(raw), err
	}
	text := string(raw)
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return n, nil
	}
	if f, err := strconv.ParseFloat(text, 64); err == nil && strings.ContainsAny(text, ".eE") {
		return f, nil
	}
	return text, nil
}

func unquoteJSON(raw []byte) string {
	if bytes.IndexByte(raw, '\\') < 0 {
		return string(raw[1 : len(raw)-1])
	}
	text, _ := jsontext.AppendUnquote(nil, raw) // what it cannot decode becomes U+FFFD
	return string(text)
}

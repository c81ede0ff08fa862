package linkfile

import (
	"fmt"
	"io"
	"strings"
)

// readCSV reads a table or, if the text turns out to have no columns, a list.
func readCSV(in *input, text io.Reader) error {
	l, err := findLayout(in)
	if err != nil {
		return err
	}
	in.isEmpty = l.headerLine > 0
	if l.separator == "" {
		in.source.Format = "a list"
		return l.readList(in, text)
	}
	in.source.Field = l.name(l.urlColumn)
	if l.separator == "\t" {
		in.source.Format = "TSV"
	}
	rows := rowReader{lines: in.lines(text), separator: l.separator, width: len(l.names)}
	for next, ok := rows.next(); ok; next, ok = rows.next() {
		r := Record{Line: next.line, URL: trim(next.text)}
		width := filledWidth(next.cells)
		switch {
		case len(next.text) > maxValue:
			r.Fault = errTooLong.Error()
		case width > MaxColumns:
			return atLine(next.line, errTooWide)
		case next.line < l.headerLine && strings.Contains(next.text, "://"):
			r.Fault = "above the header"
		case next.line <= l.headerLine || width == 0:
			continue
		case width > len(l.names) && l.separator != "\t" && !strings.HasPrefix(next.text, l.link(next.cells)+" "):
			// The extra separator may be part of the URL, which would be cut short.
			r.Fault = fmt.Sprintf("%d cells where other rows have %d, so a %q needs quotes", width, len(l.names), l.separator)
		default:
			if doubt := l.doubt(&rows, next); doubt != "" && in.Format == "" {
				return &OptionError{Problem: doubt, Option: "Format", Values: []string{"csv if the file is right as it is"}}
			}
			r = l.record(next)
		}
		if err := in.emit(r); err != nil {
			return err
		}
	}
	return rows.lines.failure()
}

// continuedURL matches a URL, a line end, and a cell that reads as more of it: "@48.8" and "2.3", or "Paris" and "_Texas".
var continuedURL = lazyRegexp(`[@=]-?\d+\.\d+\n-?\d+\.\d+$|\n(_[^\s_]|%20)\S*$|\?.*\n[^\s/]*&\w+=\S*$`)

// doubt says why a row that follows the standard may not be what its writer meant, or is "".
func (l layout) doubt(rows *rowReader, r row) string {
	if strings.Contains(r.text, "\n") {
		links, wholeRow := 0, false
		for i, line := range strings.Split(r.text, "\n") {
			if cells := rows.split(line); isLink(l.link(cells)) {
				links++
				wholeRow = wholeRow || i > 0 && len(cells) == len(l.names)
			}
		}
		if links > 1 && (wholeRow || len(r.cells) != len(l.names)) {
			return fmt.Sprintf("line %d opens a quote that runs to line %d, over what look like other rows, and may be a stray one",
				r.line, r.line+strings.Count(r.text, "\n"))
		}
	}
	if l.separator == "\t" || l.urlColumn+1 >= len(r.cells) {
		return ""
	}
	link, after := r.cells[l.urlColumn], r.cells[l.urlColumn+1]
	if strings.ContainsAny(after, "._%&") && !strings.Contains(after, " ") &&
		strings.Contains(r.text, link+l.separator+after) && continuedURL().MatchString(link+"\n"+after) {
		return fmt.Sprintf("line %d: the %q in %.80q may be part of the URL, which then needs quotes", r.line, l.separator, link+l.separator+after)
	}
	return ""
}

func (l layout) link(cells []string) string {
	if l.urlColumn < len(cells) {
		return cells[l.urlColumn]
	}
	return ""
}

func (l layout) record(r row) Record {
	record := Record{Line: r.line, URL: l.link(r.cells), Fields: make([]Field, 0, len(r.cells)-1)}
	for i, cell := range r.cells {
		if i != l.urlColumn && (cell != "" || i < len(l.names) && l.names[i] != "") {
			record.Fields = append(record.Fields, Field{l.name(i), cell})
		}
	}
	if strings.Contains(record.URL, "\n") {
		record.Fault = "the URL's cell holds several lines"
	}
	return record
}

func (l layout) name(column int) string {
	if column < len(l.names) && l.names[column] != "" {
		return l.names[column]
	}
	return columnName(column)
}

func columnName(i int) string { return fmt.Sprintf("column_%d", i+1) }

package linkfile

import (
	"fmt"
	"strings"
)

// readTable reads the rows of a CSV or TSV file. With trustQuotes, a row that
// follows the standard is never suspected of hiding others.
func readTable(lines *lineReader, l layout, trustQuotes bool, emit func(Record) error) error {
	rows := rowReader{lines: lines, separator: l.separator, width: len(l.names)}
	for {
		next, ok := rows.next()
		if !ok {
			return lines.failure()
		}
		r := Record{Line: next.line, URL: trim(next.text)}
		width := filledWidth(next.cells)
		switch {
		case len(next.text) > maxEntry:
			r.Fault = tooLong
		case next.line < l.headerLine && strings.Contains(next.text, "://"):
			r.Fault = "above the header"
		case next.line <= l.headerLine || width == 0:
			continue
		case width > len(l.names) && l.separator != "\t" && !l.spaceEndsLink(next):
			// The extra separator may be part of the URL, which would be cut short.
			r.Fault = fmt.Sprintf("%d cells where other rows have %d, so a %q needs quotes", width, len(l.names), l.separator)
		case !trustQuotes && hidesRows(&rows, next, l):
			return fmt.Errorf("line %d opens a quote that runs to line %d, over what look like other rows: "+
				"remove the stray quote, or pass --format csv if that is one cell", next.line, next.line+strings.Count(next.text, "\n"))
		default:
			r = l.record(next)
		}
		if err := emit(r); err != nil {
			return err
		}
	}
}

// spaceEndsLink reports whether a row starts with its link and a space, as "URL | title" does.
func (l layout) spaceEndsLink(r row) bool {
	return l.urlColumn == 0 && strings.HasPrefix(r.text, r.cells[0]+" ")
}

// hidesRows reports whether a row of several lines could as well be several
// rows that lie between two stray quotes.
func hidesRows(rows *rowReader, r row, l layout) bool {
	if !strings.Contains(r.text, "\n") {
		return false
	}
	whole := 0
	for line := range strings.SplitSeq(r.text, "\n") {
		if cells := rows.split(line); len(cells) == len(l.names) && isLink(cells[l.urlColumn]) {
			whole++
		}
	}
	return whole > 1
}

func (l layout) record(r row) Record {
	record := Record{Line: r.line, Fields: make([]Field, 0, len(r.cells)-1)}
	for i, cell := range r.cells {
		switch {
		case i == l.urlColumn:
			record.URL = cell
		case i < len(l.names) && l.names[i] != "":
			record.Fields = append(record.Fields, Field{l.names[i], cell})
		case cell != "":
			record.Fields = append(record.Fields, Field{columnName(i), cell})
		}
	}
	if strings.Contains(record.URL, "\n") {
		record.Fault = "the URL's cell holds several lines"
	}
	return record
}

func columnName(i int) string { return fmt.Sprintf("column_%d", i+1) }

package linkfile

import (
	"bufio"
	"encoding/csv"
	"errors"
	"strings"
)

// row is one row of a table, which quotes may spread over several lines.
type row struct {
	line  int
	text  string
	cells []string
}

// rowReader feeds encoding/csv a row at a time. Left to itself, that reader lets
// one stray quote swallow the lines after it; here those lines are read again.
type rowReader struct {
	lines     *lineReader
	separator string
	width     int      // the expected number of cells, or 0
	again     []string // lines to read before any new one
	buffer    bufio.Reader
}

func (r *rowReader) nextLine() (string, bool) {
	if len(r.again) == 0 {
		return r.lines.next()
	}
	line := r.again[0]
	r.again = r.again[1:]
	return line, true
}

func (r *rowReader) next() (row, bool) {
	line, ok := r.nextLine()
	if !ok {
		return row{}, false
	}
	next := row{line: r.lines.number - len(r.again), text: line}
	if opensQuote(line) {
		rest := r.linesToClosingQuote()
		text := line + "\n" + strings.Join(rest, "\n")
		if cells, err := r.parse(text, false); err == nil {
			next.text, next.cells = text, cells
			return next, true
		}
		r.again = append(rest, r.again...)
	}
	next.cells = r.split(line)
	return next, true
}

func opensQuote(line string) bool { return strings.Count(line, `"`)%2 == 1 }

func (r *rowReader) linesToClosingQuote() (lines []string) {
	for size := 0; size <= maxValue; {
		line, ok := r.nextLine()
		if !ok {
			break
		}
		lines = append(lines, line)
		if opensQuote(line) {
			break
		}
		size += len(line) + 16 // the string's header, so that empty lines count
	}
	return lines
}

// maxCells bounds the work on a row that is too wide. A spreadsheet may pad a row with this many empty cells.
const maxCells = 1 << 14

// split cuts one line into cells, taking quotes that break the standard as text.
func (r *rowReader) split(line string) []string {
	literal := trimAll(strings.SplitN(line, r.separator, maxCells))
	if !strings.Contains(line, `"`) {
		return literal
	}
	cells, err := r.parse(line, false)
	if err == nil {
		return cells
	}
	if errors.Is(err, csv.ErrBareQuote) || len(literal) != r.width {
		if cells, err := r.parse(line, true); err == nil && len(cells) == r.width {
			return cells
		}
	}
	for i, cell := range literal {
		literal[i] = unquote(cell)
	}
	return literal
}

func (r *rowReader) parse(text string, lazyQuotes bool) ([]string, error) {
	if strings.Count(text, r.separator) > 64*maxCells {
		return nil, errTooWide
	}
	r.buffer.Reset(strings.NewReader(strings.TrimRight(text, " \r")))
	reader := csv.NewReader(&r.buffer)
	reader.Comma = rune(r.separator[0])
	reader.LazyQuotes = lazyQuotes
	reader.TrimLeadingSpace = r.separator != "\t"
	cells, err := reader.Read()
	return trimAll(cells), err
}

func trimAll(cells []string) []string {
	for i, cell := range cells {
		cells[i] = trim(cell)
	}
	return cells
}

// filledWidth is the number of cells up to the last that holds something.
func filledWidth(cells []string) int {
	n := len(cells)
	for n > 0 && cells[n-1] == "" {
		n--
	}
	return n
}

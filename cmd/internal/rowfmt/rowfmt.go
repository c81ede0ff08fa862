// Package rowfmt prints the rows of an SQL statement, in formats where stored text stays text.
package rowfmt

import (
	"bufio"
	"database/sql/driver"
	"encoding/csv"
	"fmt"
	"iter"
	"math"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/canonurl/canonurl/cmd/internal/safetext"
)

// Format prints the result of one statement. A row is valid until the next.
type Format func(out *bufio.Writer, names []string, rows iter.Seq[[]driver.Value]) error

// valueText spells a value as SQLite does, with BLOBs as literals and NULL empty.
func valueText(value driver.Value) string {
	switch v := value.(type) {
	case string:
		return v
	case int64:
		return strconv.FormatInt(v, 10)
	case float64:
		return realText(v)
	case []byte:
		return fmt.Sprintf("X'%X'", v)
	}
	return ""
}

// realText has the fewest digits that read back the same, and never looks like an integer.
func realText(f float64) string {
	switch f {
	case math.Inf(1):
		return "9.0e+999"
	case math.Inf(-1):
		return "-9.0e+999"
	}
	notation := byte('f')
	if size := math.Abs(f); size >= 1e17 || size != 0 && size < 1e-4 {
		notation = 'e'
	}
	digits, exponent, found := strings.Cut(strconv.FormatFloat(f, notation, -1, 64), "e")
	if !strings.Contains(digits, ".") {
		digits += ".0"
	}
	if found {
		return digits + "e" + exponent
	}
	return digits
}

// TSV prints tab-separated values, without a header.
func TSV(out *bufio.Writer, _ []string, rows iter.Seq[[]driver.Value]) error {
	for row := range rows {
		for i, value := range row {
			if i > 0 {
				_ = out.WriteByte('\t') // a failure is kept until the row's end
			}
			_, _ = out.WriteString(safetext.Line(valueText(value)))
		}
		if err := out.WriteByte('\n'); err != nil {
			return err
		}
	}
	return nil
}

// tablePage is how many rows are held and aligned at a time.
const tablePage = 1000

// Table prints aligned columns under a header, for a terminal.
func Table(out *bufio.Writer, names []string, rows iter.Seq[[]driver.Value]) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	cells, rules := make([]string, len(names)), make([]string, len(names))
	for i, name := range names {
		cells[i] = safetext.Line(name)
		rules[i] = strings.Repeat("-", len([]rune(cells[i])))
	}
	fmt.Fprintf(table, "%s\n%s\n", strings.Join(cells, "\t"), strings.Join(rules, "\t"))
	count := 0
	for row := range rows {
		for i, value := range row {
			cells[i] = safetext.Line(valueText(value))
			if value == nil {
				cells[i] = "NULL"
			}
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
		count++
		if count%tablePage == 0 {
			if err := table.Flush(); err != nil {
				return err
			}
		}
	}
	return table.Flush()
}

// CSV prints a header and rows that are safe to open in a spreadsheet.
func CSV(out *bufio.Writer, names []string, rows iter.Seq[[]driver.Value]) error {
	w := csv.NewWriter(out)
	cells := make([]string, len(names))
	for i, name := range names {
		cells[i] = spreadsheetText(name)
	}
	if err := w.Write(cells); err != nil {
		return err
	}
	for row := range rows {
		for i, value := range row {
			if text, ok := value.(string); ok {
				cells[i] = spreadsheetText(text)
			} else {
				cells[i] = valueText(value)
			}
		}
		if len(cells) == 1 && cells[0] == "" {
			w.Flush()
			_, _ = out.WriteString(`""`) // readers pass over an empty line
		}
		if err := w.Write(cells); err != nil {
			return err
		}
	}
	w.Flush()
	return w.Error()
}

// spreadsheetText puts an apostrophe before text that a spreadsheet would run as a formula.
func spreadsheetText(text string) string {
	text = safetext.Lines(strings.ReplaceAll(text, "\r\n", "\n"))
	if start := strings.TrimSpace(text); start != "" && strings.ContainsRune("=+-@", rune(start[0])) {
		return "'" + text
	}
	return text
}

// JSON prints an array of objects, one a line, with the columns in order.
func JSON(out *bufio.Writer, names []string, rows iter.Seq[[]driver.Value]) error {
	members, taken := make([]string, len(names)), map[string]bool{}
	for i, name := range names {
		// A JSON reader would keep only one of two columns with the same name.
		for n := 2; taken[name]; n++ {
			name = fmt.Sprintf("%s_%d", names[i], n)
		}
		taken[name], members[i] = true, jsonValue(name)+":"
	}
	_, _ = out.WriteString("[")
	cells, separator := make([]string, len(names)), ""
	for row := range rows {
		for i, value := range row {
			cells[i] = members[i] + jsonValue(value)
		}
		if _, err := fmt.Fprintf(out, "%s{%s}", separator, strings.Join(cells, ",")); err != nil {
			return err
		}
		separator = ",\n"
	}
	_, err := out.WriteString("]\n")
	return err
}

func jsonValue(value driver.Value) string {
	switch value.(type) {
	case nil:
		return "null"
	case int64, float64:
		return valueText(value)
	}
	text, _ := safetext.JSON(valueText(value), "") // a string always encodes
	return text
}

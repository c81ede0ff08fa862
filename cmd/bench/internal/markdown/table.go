// Package markdown prints the benchmarks' tables.
package markdown

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
)

// Table writes a table that also lines up as plain text, and a blank line. The first row is the header.
func Table(out io.Writer, rows [][]string) error {
	rule := make([]string, len(rows[0]))
	for i := range rule {
		rule[i] = "---"
	}
	aligned := tabwriter.NewWriter(out, 0, 0, 1, ' ', 0)
	for _, row := range append([][]string{rows[0], rule}, rows[1:]...) {
		fmt.Fprintf(aligned, "| %s\t|\n", strings.Join(row, "\t| "))
	}
	fmt.Fprintln(aligned)
	return aligned.Flush()
}

package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/canonurl/canonurl/cmd/internal/importer"
	"github.com/canonurl/canonurl/cmd/internal/linkfile"
)

const (
	maxSkippedOnScreen = 20
	maxSkippedInJSON   = 1000
)

// importReport accounts for every entry: Read = New + Duplicate + NotURL.
type importReport struct {
	Read       int64          `json:"read"`
	New        int64          `json:"new"`
	Duplicate  int64          `json:"duplicate"`
	NotURL     int64          `json:"not_a_url"`
	NewColumns []string       `json:"new_columns"`
	Skipped    []skippedEntry `json:"skipped"`

	stderr   io.Writer
	onScreen bool
}

type skippedEntry struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Reason string `json:"reason"`
	Text   string `json:"text"`
}

func newImportReport(cmd *cobra.Command) importReport {
	return importReport{NewColumns: []string{}, Skipped: []skippedEntry{}, stderr: cmd.ErrOrStderr(), onScreen: isTerminal(cmd.ErrOrStderr())}
}

// skip names an entry that is left out.
func (r *importReport) skip(file string, record linkfile.Record, reason string) {
	r.NotURL++
	entry := skippedEntry{file, record.Line, reason, fmt.Sprintf("%.200s", record.URL)}
	if r.NotURL <= maxSkippedInJSON {
		r.Skipped = append(r.Skipped, entry)
	}
	message := safeText(fmt.Sprintf("%s: line %d: skipped %q: %s", file, entry.Line, entry.Text, reason))
	const overProgressBar = "\r\x1b[K"
	switch {
	case !r.onScreen:
		fmt.Fprintln(r.stderr, message)
	case r.NotURL <= maxSkippedOnScreen:
		fmt.Fprintln(r.stderr, overProgressBar+message)
	case r.NotURL == maxSkippedOnScreen+1:
		fmt.Fprintln(r.stderr, overProgressBar+"More are skipped; run again with 2> FILE to list them all.")
	}
}

func (r *importReport) finish(result importer.Result) {
	r.New, r.Duplicate = result.NewRows, r.Read-r.NotURL-result.NewRows
	r.NewColumns = append(r.NewColumns, result.NewColumns...)
}

func (r *importReport) print(cmd *cobra.Command, asJSON bool) error {
	if asJSON {
		return writeJSON(cmd.OutOrStdout(), r)
	}
	if len(r.NewColumns) > 0 {
		fmt.Fprintf(r.stderr, "added %s: %s\n", plural(len(r.NewColumns), "column"), safeText(strings.Join(r.NewColumns, ", ")))
	}
	_, err := fmt.Fprintf(cmd.OutOrStdout(), "%d read: %d new, %d duplicate, %d not a URL\n", r.Read, r.New, r.Duplicate, r.NotURL)
	return err
}

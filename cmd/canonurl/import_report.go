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

type importReport struct {
	importer.Counts
	Sources []importSource `json:"sources"`
	Skipped []skippedEntry `json:"skipped"`

	skips    int
	stderr   io.Writer
	onScreen bool
}

type importSource struct {
	File string `json:"file"`
	linkfile.Source
}

type skippedEntry struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Reason string `json:"reason"`
	Text   string `json:"text"`
}

func newImportReport(cmd *cobra.Command) *importReport {
	return &importReport{Sources: []importSource{}, Skipped: []skippedEntry{}, stderr: cmd.ErrOrStderr(), onScreen: isTerminal(cmd.ErrOrStderr())}
}

// skip names an entry that is left out.
func (r *importReport) skip(row importer.Row, reason string) {
	r.skips++
	entry := skippedEntry{row.Place(), row.Line, reason, fmt.Sprintf("%.200s", row.URL)}
	if r.skips <= maxSkippedInJSON {
		r.Skipped = append(r.Skipped, entry)
	}
	message := safeText(fmt.Sprintf("%s: line %d: skipped %q: %s", entry.File, entry.Line, entry.Text, reason))
	const overProgressBar = "\r\x1b[K"
	switch {
	case !r.onScreen:
		fmt.Fprintln(r.stderr, message)
	case r.skips <= maxSkippedOnScreen:
		fmt.Fprintln(r.stderr, overProgressBar+message)
	case r.skips == maxSkippedOnScreen+1:
		fmt.Fprintln(r.stderr, overProgressBar+"More are skipped; run again with 2> FILE to list them all.")
	}
}

func (r *importReport) addSources(file string, sources []linkfile.Source) {
	for _, source := range sources {
		r.Sources = append(r.Sources, importSource{file, source})
	}
}

func (s importSource) String() string {
	var facts []string
	for _, fact := range [][2]string{{"read as ", s.Format}, {"links from ", s.Field}, {"left out: ", s.LeftOut}} {
		if fact[1] != "" {
			facts = append(facts, fact[0]+fact[1])
		}
	}
	return strings.TrimSuffix(s.File+": "+s.Member, ": ") + ": " + strings.Join(facts, ", ")
}

func (r *importReport) print(cmd *cobra.Command, asJSON bool) error {
	if asJSON {
		return writeJSON(cmd.OutOrStdout(), r)
	}
	for _, source := range r.Sources {
		fmt.Fprintln(r.stderr, safeText(source.String()))
	}
	if len(r.NewColumns) > 0 {
		fmt.Fprintf(r.stderr, "added %s: %s\n", plural(len(r.NewColumns), "column"), safeText(strings.Join(r.NewColumns, ", ")))
	}
	_, err := fmt.Fprintf(cmd.OutOrStdout(), "%d read: %d new, %d duplicate, %d not a URL\n", r.Read, r.New, r.Duplicate, r.NotURL)
	return err
}

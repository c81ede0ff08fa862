package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/canonurl/canonurl/migrate"
)

// conclude prints the result of dupes, merge, migrate or undo.
func (f *keyFlags) conclude(r migrate.Report, preview bool) error {
	if r.Outcome == migrate.Newer {
		return fmt.Errorf("table %s was keyed by a newer release of canonurl, and was left alone", r.Table)
	}
	if err := f.print(r, preview); err != nil {
		return err
	}
	if r.Outcome == migrate.Added {
		noteWriters(f.cmd, r.Table)
	}
	if len(r.Questions) > 0 {
		return f.adviseOnReview(r, "its held rows were not merged")
	}
	return nil
}

// fail prints the report of a review that stopped a preview, or any run with --json, and returns err.
func (f *keyFlags) fail(err error, preview bool) error {
	if review, ok := errors.AsType[*migrate.ReviewError](err); ok && (preview || *f.asJSON) {
		if err := f.print(review.Report, true); err != nil {
			return err
		}
	}
	return err
}

func (f *keyFlags) print(r migrate.Report, preview bool) error {
	if *f.asJSON {
		return writeJSON(f.cmd.OutOrStdout(), r)
	}
	w := bufio.NewWriter(f.cmd.OutOrStdout())
	if preview || r.Held > 0 || len(f.key.Show) > 0 {
		printGroups(w, r, f.key.Show)
	}
	for _, line := range slices.Concat(f.summarize(r, preview), f.describeValues(r, preview)) {
		fmt.Fprintln(w, safeText(line))
	}
	return w.Flush()
}

// noteWriters says what a new key means for other programs.
func noteWriters(cmd *cobra.Command, table string) {
	fmt.Fprintf(cmd.ErrOrStderr(), "note: with the key, every program that writes to %s needs the function canonical_url(), or its INSERT and UPDATE fail.\n"+
		"If one lacks it, \"canonurl undo --key-only\" takes the key off, and \"canonurl merge\" merges without one.\n", safeText(table))
}

func printGroups(w io.Writer, r migrate.Report, show []string) {
	for _, group := range r.Groups {
		fmt.Fprintln(w, safeText(group.Key))
		printRow(w, "keep ", group.Survivor, show)
		for _, row := range group.Losers {
			printRow(w, "merge", row, show)
		}
		if more := group.Size - 1 - int64(len(group.Losers)); more > 0 {
			fmt.Fprintf(w, "  and %s\n", plural(more, "more row"))
		}
		fmt.Fprintln(w)
	}
	if more := r.GroupCount - int64(len(r.Groups)); more > 0 {
		fmt.Fprintf(w, "and %s (--limit 0 shows all)\n\n", plural(more, "more group"))
	}
}

func printRow(w io.Writer, fate string, row migrate.Row, show []string) {
	line := fmt.Sprintf("  %s  %s  %s", fate, row.ID, row.URL)
	for _, wanted := range show {
		for name, value := range row.Shown {
			if strings.EqualFold(name, wanted) {
				line += fmt.Sprintf("  %s=%.200q", name, value)
			}
		}
	}
	if len(row.Rules) > 0 {
		line += "  (" + strings.Join(row.Rules, ", ") + ")"
	}
	fmt.Fprintln(w, safeText(line))
}

func (f *keyFlags) summarize(r migrate.Report, preview bool) (lines []string) {
	add := func(wanted bool, format string, args ...any) {
		if wanted {
			lines = append(lines, fmt.Sprintf(format, args...))
		}
	}
	would, keyed := "", f.cmd.Name() == "migrate"
	if preview {
		would = "would be "
	}
	add(r.Outcome == migrate.Unchanged && keyed && !preview, "%s.%s is up to date", r.Table, r.KeyColumn)
	add(r.Outcome == migrate.Added || r.Outcome == migrate.Renewed || r.Outcome == migrate.Removed, "%s.%s %s%s", r.Table, r.KeyColumn, would, r.Outcome)
	add(r.Duplicates > 0, "%s.%s: %s in %s", r.Table, r.Column, plural(r.Duplicates, "duplicate"), plural(r.GroupCount, "group"))
	add(r.Duplicates == 0 && (preview || f.cmd.Name() == "merge"), "%s.%s: no duplicates", r.Table, r.Column)
	for _, c := range r.Changes {
		add(c.Archived > 0, "%s: %s %sarchived in %s", c.Table, plural(c.Archived, "row"), would, c.Archive)
		add(c.Restored > 0, "%s: %s restored", c.Table, plural(c.Restored, "row"))
		add(c.Renumbered > 0, "%s: %d of them under a new id", c.Table, c.Renumbered)
		add(c.LeftOut > 0, "%s: %s left in %s", c.Table, plural(c.LeftOut, "row"), c.Archive)
		add(c.Repointed > 0, "%s: %s %srepointed", c.Table, plural(c.Repointed, "reference"), would)
		add(c.Combined > 0 && f.cmd.Name() != "undo", "%s: %s %scombined", c.Table, plural(c.Combined, "value"), would)
		add(c.Combined > 0 && f.cmd.Name() == "undo", "%s: %s taken back", c.Table, plural(c.Combined, "combined value"))
		add(c.Inserted > 0, "%s: %s %sinserted by triggers", c.Table, plural(c.Inserted, "row"), would)
		add(c.Leftover > 0, "%s: up to %s that triggers inserted during the merge left in place; they may name restored rows", c.Table, plural(c.Leftover, "row"))
	}
	add(r.Held > 0, "%s: a new key format left %s without a key; nothing was removed, and migrate --keep merges them", r.Table, plural(r.Held, "duplicate"))
	for _, c := range r.Conflicts {
		add(true, "left out: %s", c)
	}
	return lines
}

// describeValues says what only the archive holds after the merge, and how the survivors could keep it.
func (f *keyFlags) describeValues(r migrate.Report, preview bool) (lines []string) {
	var flags []string
	for _, v := range r.Values {
		lines = append(lines, fmt.Sprintf("%s.%s: %s with a value that the survivor lacks", v.Table, v.Column, plural(v.Losers, "loser")))
		name := v.Table + "." + v.Column
		if v.Table == r.Table {
			name = v.Column
		}
		if v.Suggested != "" {
			flags = append(flags, "--combine", name+"="+string(v.Suggested))
		}
	}
	switch {
	case len(flags) == 0:
		return lines
	case preview:
		return append(lines, "to keep such values, add: "+shellWords(flags...))
	}
	return append(lines, "the archive has these values; to give them to the survivors, undo and add: "+shellWords(flags...))
}

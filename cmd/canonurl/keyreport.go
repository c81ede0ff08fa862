package main

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/canonurl/canonurl/migrate"
)

// conclude prints the result of dupes, migrate or undo.
func (f *keyFlags) conclude(r migrate.Report, err error, preview bool) error {
	if err != nil {
		return err
	}
	if r.Outcome == migrate.Newer {
		return fmt.Errorf("table %s was keyed by a newer release of canonurl, and was left alone", r.Table)
	}
	if *f.asJSON {
		return writeJSON(f.cmd.OutOrStdout(), r)
	}
	w := bufio.NewWriter(f.cmd.OutOrStdout())
	if preview || r.Held > 0 {
		printGroups(w, r)
	}
	for _, line := range summarize(r, preview) {
		fmt.Fprintln(w, safeText(line))
	}
	return w.Flush()
}

func printGroups(w io.Writer, r migrate.Report) {
	for _, group := range r.Groups {
		fmt.Fprintln(w, safeText(group.Key))
		printRow(w, "keep ", group.Survivor)
		for _, row := range group.Losers {
			printRow(w, "merge", row)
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

func printRow(w io.Writer, fate string, row migrate.Row) {
	line := fmt.Sprintf("  %s  %s  %s", fate, row.ID, row.URL)
	if len(row.Rules) > 0 {
		line += "  (" + strings.Join(row.Rules, ", ") + ")"
	}
	fmt.Fprintln(w, safeText(line))
}

func summarize(r migrate.Report, preview bool) (lines []string) {
	add := func(wanted bool, format string, args ...any) {
		if wanted {
			lines = append(lines, fmt.Sprintf(format, args...))
		}
	}
	would := ""
	if preview {
		would = "would be "
	}
	add(r.Outcome == migrate.Unchanged && !preview, "%s.%s is up to date", r.Table, r.KeyColumn)
	add(r.Outcome != migrate.Unchanged, "%s.%s %s%s", r.Table, r.KeyColumn, would, r.Outcome)
	add(r.Duplicates > 0, "%s.%s: %s in %s", r.Table, r.Column, plural(r.Duplicates, "duplicate"), plural(r.GroupCount, "group"))
	add(r.Duplicates == 0 && preview, "%s.%s: no duplicates", r.Table, r.Column)
	for _, c := range r.Changes {
		add(c.Archived > 0, "%s: %s %sarchived in %s", c.Table, plural(c.Archived, "row"), would, c.Archive)
		add(c.Restored > 0, "%s: %s restored", c.Table, plural(c.Restored, "row"))
		add(c.Renumbered > 0, "%s: %d of them under a new id", c.Table, c.Renumbered)
		add(c.Repointed > 0, "%s: %s %srepointed", c.Table, plural(c.Repointed, "reference"), would)
	}
	add(r.Held > 0, "%s: a new key format left %s without a key; nothing was removed, and migrate --keep merges them", r.Table, plural(r.Held, "duplicate"))
	for _, suspect := range r.Suspects {
		add(preview, "%s looks like a reference to %s; to repoint it, add --ref %[1]s", suspect, r.Table)
		add(!preview, "%s looks like a reference to %s and was not repointed; if it is one, undo and add --ref %[1]s", suspect, r.Table)
	}
	return lines
}

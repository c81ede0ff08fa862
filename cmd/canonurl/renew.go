package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/canonurl/canonurl/cmd/internal/importer/postgres"
	"github.com/canonurl/canonurl/migrate"
)

// isRenewal reports whether migrate's arguments ask for a whole file, or a table on a server, to be renewed.
func isRenewal(args []string) bool { return len(args) == 1 || postgres.IsURL(args[0]) }

// renewFlags are those of migrate that renewal takes. It keeps each key's own settings.
type renewFlags struct {
	keep           migrate.Keep
	refs, notRefs  []string
	dryRun, asJSON bool
	limit          int
}

func readRenewFlags(cmd *cobra.Command) (f renewFlags, err error) {
	flags := cmd.Flags()
	flags.Visit(func(flag *pflag.Flag) {
		if !slices.Contains([]string{"keep", "ref", "not-ref", "dry-run", "json", "limit", "no-backup", "load-extension"}, flag.Name) {
			err = usageError{fmt.Errorf("--%s is for one table of an SQLite file; renewal keeps the settings that each key has", flag.Name)}
		}
	})
	f.keep = migrate.Keep(flags.Lookup("keep").Value.String())
	var errs [5]error
	f.dryRun, errs[0] = flags.GetBool("dry-run")
	f.asJSON, errs[1] = flags.GetBool("json")
	f.limit, errs[2] = flags.GetInt("limit")
	f.refs, errs[3] = flags.GetStringArray("ref")
	f.notRefs, errs[4] = flags.GetStringArray("not-ref")
	return f, cmp.Or(err, errors.Join(errs[:]...))
}

func runRenewal(cmd *cobra.Command, args []string) error {
	flags, err := readRenewFlags(cmd)
	switch {
	case err != nil:
		return err
	case !postgres.IsURL(args[0]):
		return renewFile(cmd, args[0], flags)
	case len(flags.refs)+len(flags.notRefs) > 0:
		return usageError{errors.New("--ref and --not-ref are for SQLite files: on PostgreSQL no reference is repointed")}
	case len(args) != 2:
		return usageError{errors.New("name the table to renew: canonurl migrate postgres://USER@HOST/DATABASE TABLE")}
	}
	return renewPostgres(cmd, args[0], args[1], flags)
}

func renewFile(cmd *cobra.Command, path string, flags renewFlags) error {
	mode := readWrite
	if flags.dryRun {
		mode = previewAccess(path)
	}
	db, err := openDatabase(cmd.Context(), path, mode)
	if err != nil {
		return err
	}
	defer db.Close()
	progress, stop := showStages(cmd)
	b := newBackup(cmd, path)
	renewal, err := migrate.Renew(cmd.Context(), db, migrate.RenewOptions{Keep: flags.keep, Refs: flags.refs, NotRefs: flags.notRefs,
		DryRun: flags.dryRun, Progress: progress, BeforeChange: b.write})
	stop()
	if b.finish(&err); err != nil {
		return err
	}
	if len(renewal.Keys)+len(renewal.Problems) == 0 {
		return fmt.Errorf("%s has no URL key to renew; to add one, name a table: %s", path, migrateCommand(path, "TABLE"))
	}
	adviseOnProblems(renewal.Problems, path)
	w := bufio.NewWriter(cmd.OutOrStdout())
	if flags.asJSON {
		err = writeJSON(w, renewal)
	} else {
		for _, key := range renewal.Keys {
			flags.printKey(w, key, path)
		}
		printProblems(w, renewal.Problems)
	}
	if err := errors.Join(err, w.Flush(), flags.openQuestions(renewal, path)); err != nil || len(renewal.Problems) == 0 {
		return err
	}
	return errSilent
}

// openQuestions returns the questions that have kept held rows from being merged, with a command that answers them.
func (f renewFlags) openQuestions(renewal migrate.Renewal, path string) (err error) {
	for _, key := range renewal.Keys {
		for _, r := range key.Merges {
			if len(r.Questions) == 0 {
				continue
			}
			verb := &keyFlags{cmd: newMigrateCommand(), args: []string{path}, key: migrate.Key{Keep: f.keep, Refs: f.refs, NotRefs: f.notRefs}}
			if r.KeyColumn != "" {
				verb.args = append(verb.args, r.Table, r.Column, "--key-column", r.KeyColumn)
			}
			err = errors.Join(err, verb.adviseOnReview(r, "its duplicates stay held"))
		}
	}
	return err
}

func (f renewFlags) printKey(w io.Writer, key migrate.RenewedKey, path string) {
	name := key.Table + "." + key.Name
	if key.Index {
		name = "index " + key.Name
	}
	f.printOutcome(w, name, key.Outcome, key.Changed)
	for _, r := range key.Merges {
		if len(r.Questions) == 0 {
			verb := &keyFlags{cmd: newMigrateCommand()}
			for _, line := range slices.Concat(verb.summarize(r, false), verb.describeValues(r, false)) {
				fmt.Fprintln(w, " ", safeText(line))
			}
		}
	}
	for i, row := range key.Held {
		if f.limit > 0 && i == f.limit {
			fmt.Fprintf(w, "  and %s (--limit 0 shows all)\n", plural(len(key.Held)-i, "more row"))
			break
		}
		fmt.Fprintln(w, safeText(fmt.Sprintf("  row %s %s repeats row %s %s", row.ID, row.URL, row.SurvivorID, row.SurvivorURL)))
	}
	f.printHeld(w, int64(len(key.Held)), key.Keyless, migrateCommand(path, "--keep", "first"))
	if key.Index && len(key.Held) > 0 && !f.previewsMerge() {
		fmt.Fprintln(w, "  until then, an ON CONFLICT clause that names this index's expression fails; INSERT OR IGNORE and ON CONFLICT DO NOTHING work")
	}
}

func (f renewFlags) previewsMerge() bool { return f.dryRun && f.keep != "" }

func (f renewFlags) would(done string) string {
	if f.dryRun {
		return "would be " + done
	}
	return done
}

func (f renewFlags) printOutcome(w io.Writer, name string, outcome migrate.Outcome, changed int64) {
	switch {
	case outcome == migrate.Unchanged:
		fmt.Fprintln(w, safeText(name), "is up to date")
	case changed == 0:
		fmt.Fprintln(w, safeText(name), f.would("renewed"))
	default:
		fmt.Fprintf(w, "%s %s: %s with another key\n", safeText(name), f.would("renewed"), plural(changed, "row"))
	}
}

func (f renewFlags) printHeld(w io.Writer, held, keyless int64, mergeCommand string) {
	if held > 0 && f.previewsMerge() {
		fmt.Fprintf(w, "  %s %s\n", plural(held, "duplicate"), f.would("merged"))
	} else if held > 0 {
		fmt.Fprintf(w, "  %s %s, and nothing removed; to merge: %s\n", plural(held, "duplicate"), f.would("held"), safeText(mergeCommand))
	}
	if keyless > 0 {
		fmt.Fprintf(w, "  %s with no URL %s under a stand-in key\n", plural(keyless, "row"), f.would("held"))
	}
}

func renewPostgres(cmd *cobra.Command, url, table string, flags renewFlags) error {
	renewal, err := postgres.Renew(cmd.Context(), url, postgres.RenewOptions{Table: table, Keep: flags.keep, DryRun: flags.dryRun})
	if err != nil {
		return err
	}
	if flags.asJSON {
		return writeJSON(cmd.OutOrStdout(), renewal)
	}
	w := bufio.NewWriter(cmd.OutOrStdout())
	flags.printOutcome(w, table, renewal.Outcome, int64(renewal.Changed))
	flags.printHeld(w, int64(renewal.Held), int64(renewal.Keyless), "run this again with --keep first")
	if renewal.Archived > 0 {
		fmt.Fprintf(w, "  %s %s in %s\n", plural(renewal.Archived, "duplicate"), flags.would("archived"), safeText(renewal.Archive))
	}
	return w.Flush()
}

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jmoiron/sqlx"
	"github.com/spf13/cobra"

	"github.com/canonurl/canonurl/migrate"
)

// tableCommands returns the verbs that work on a table's key or its duplicates.
func tableCommands() []*cobra.Command {
	return []*cobra.Command{newDupesCommand(), newMergeCommand(), newMigrateCommand(), newUndoCommand(), newForgetCommand(), newCheckCommand()}
}

// keyFlags turns DB TABLE [COLUMN] and the flags of dupes, merge, migrate and undo into a database and a key.
type keyFlags struct {
	cmd           *cobra.Command
	given         migrate.Key
	rules         *rulesFlag
	combine       []string
	hash, pattern bool
	limit         int
	asJSON        *bool

	// These are known once run has started.
	args []string
	key  migrate.Key
}

func addKeyFlags(cmd *cobra.Command) *keyFlags {
	cmd.Args = cobra.RangeArgs(2, 3)
	return &keyFlags{cmd: cmd, asJSON: addJSONFlag(cmd)}
}

// withChoice adds the flags that say which of a table's keys is meant.
func (f *keyFlags) withChoice() *keyFlags {
	f.cmd.Flags().StringVar(&f.given.KeyColumn, "key-column", "", "name of the key's column (default COLUMN_key)")
	f.cmd.Flags().BoolVar(&f.pattern, "pattern", false, "the url_pattern key, COLUMN_pattern, which is never unique")
	return f
}

// withScope adds the flags that say which rows are duplicates, and what becomes of them.
func (f *keyFlags) withScope() *keyFlags {
	flags := f.cmd.Flags()
	f.rules = addRulesFlag(f.cmd)
	flags.StringSliceVar(&f.given.Per, "per", nil, "only rows with the same values in these `columns` are duplicates")
	flags.StringVar(&f.given.Where, "where", "", "only rows that meet this SQL `condition` can be duplicates")
	flags.StringSliceVar(&f.given.Across, "across", nil, "merge rows even if they differ in these `columns`, such as an owner's")
	flags.StringVar((*string)(&f.given.Keep), "keep", "", "the survivor of a group: first, last, or the first by an ORDER BY `expression`")
	flags.StringArrayVar(&f.combine, "combine", nil, "give the survivor the losers' values, as `COLUMN=RULE`: fill, concat[:SEP], union[:SEP], sum, min or max (repeatable)")
	flags.StringArrayVar(&f.given.Refs, "ref", nil, "a `table.column` that refers to TABLE without a foreign key; it can end in WHERE and a condition (repeatable)")
	flags.StringArrayVar(&f.given.NotRefs, "not-ref", nil, "a `table.column` that does not refer to TABLE, or '*' for all that --ref does not name (repeatable)")
	flags.StringSliceVar(&f.given.Show, "show", nil, "print these `columns` beside the URLs")
	flags.IntVar(&f.limit, "limit", 100, "most groups to show, and duplicates in each; 0 for all")
	_ = f.cmd.RegisterFlagCompletionFunc("keep", cobra.FixedCompletions([]string{"first", "last"}, cobra.ShellCompDirectiveNoFileComp))
	return f
}

// previewAccess returns the mode that leaves a database as it is. Closing a writable connection folds a
// write-ahead log into the file; a read-only one leaves a new log behind, and cannot roll back a killed run.
func previewAccess(path string) access {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		if _, err := os.Stat(target + "-wal"); err == nil {
			return readOnly
		}
	}
	return readWrite
}

// run opens the database and calls work, with progress on standard error.
func (f *keyFlags) run(args []string, mode access, work func(*sqlx.DB, migrate.Key) error) error {
	db, err := openDatabase(f.cmd.Context(), args[0], mode)
	if err != nil {
		return err
	}
	defer db.Close()
	key := migrate.Key{Table: args[1], KeyColumn: f.given.KeyColumn}
	if len(args) > 2 {
		key.Column = args[2]
	}
	if f.pattern {
		key.Kind = migrate.Pattern
	}
	// A flag that is left out keeps its setting: a forgotten --per must not merge across users.
	if key, err = migrate.Lookup(f.cmd.Context(), db, key); err != nil {
		return err
	}
	if key = f.override(key); len(args) > 2 {
		key.Column = args[2]
	}
	if key.Combine, err = parseCombine(f.combine); err != nil {
		return err
	}
	var stop func()
	key.Progress, stop = showStages(f.cmd)
	defer stop()
	f.args, f.key = args, key
	return f.advise(work(db, key))
}

// change runs a verb that merges or adds a key, after a backup.
func (f *keyFlags) change(args []string, verb func(*sqlx.DB, migrate.Key) (migrate.Report, error)) error {
	return f.run(args, readWrite, func(db *sqlx.DB, key migrate.Key) error {
		b := newBackup(f.cmd, args[0])
		key.BeforeChange = b.write
		report, err := verb(db, key)
		if b.finish(&err); err != nil {
			return f.fail(err, false)
		}
		return f.conclude(report, false)
	})
}

func parseCombine(flags []string) (map[string]migrate.Rule, error) {
	rules := map[string]migrate.Rule{}
	for _, flag := range flags {
		column, rule, ok := strings.Cut(flag, "=")
		if !ok || rules[column] != "" {
			return nil, usageError{fmt.Errorf("--combine %s: give each column one rule, as in --combine visits=sum", flag)}
		}
		rules[column] = migrate.Rule(rule)
	}
	return rules, nil
}

func (f *keyFlags) override(key migrate.Key) migrate.Key {
	changed := f.cmd.Flags().Changed
	if changed("rules") {
		key.Rules = f.rules.String()
	}
	if changed("per") {
		key.Per = f.given.Per
	}
	if changed("where") {
		key.Where = f.given.Where
	}
	if changed("non-unique") || changed("keep") {
		key.NonUnique = f.given.NonUnique
	}
	if f.hash {
		key.Kind = migrate.Hash
	} else if changed("hash") {
		key.Kind = migrate.Text
	}
	if key.MaxGroups = f.limit; f.limit == 0 {
		key.MaxGroups = -1
	}
	key.Keep, key.Across, key.Refs, key.NotRefs = f.given.Keep, f.given.Across, f.given.Refs, f.given.NotRefs
	key.Show, key.SkipConflicts, key.Rescan = f.given.Show, f.given.SkipConflicts, true
	return key
}

// showStages prints, once a second, the stage that a run has reached if that is a new one.
// SQLite does not say how far a statement has got, so there is no bar.
func showStages(cmd *cobra.Command) (reach func(stage string), stop func()) {
	var current atomic.Pointer[string]
	done, start := make(chan struct{}), time.Now()
	go func() {
		var shown *string
		for {
			select {
			case <-done:
				return
			case <-time.After(time.Second):
				if stage := current.Load(); stage != shown {
					shown = stage
					fmt.Fprintf(cmd.ErrOrStderr(), "%5.0fs %s\n", time.Since(start).Seconds(), safeText(*stage))
				}
			}
		}
	}()
	return func(stage string) { current.Store(&stage) }, func() { done <- struct{}{} }
}

package main

import (
	"errors"
	"fmt"

	"github.com/jmoiron/sqlx"
	"github.com/spf13/cobra"

	"github.com/canonurl/canonurl/migrate"
)

func newMigrateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "migrate DB TABLE [COLUMN]",
		Short: "Add or renew a table's URL key, and merge its duplicates",
		Long: `Add the column COLUMN_key, its unique index and its guard, in one transaction.
COLUMN defaults to url. A key that is there already keeps the settings that no
flag changes, and is renewed if it is stale.

Duplicates stop it unless --keep is given. Then the losing rows go into an archive
table, their children go to the survivor, and "canonurl undo" brings both back.

Afterwards, a program needs canonurl's functions to insert into or update TABLE.`,
		Example: `  canonurl migrate app.db bookmarks --keep first --dry-run
  canonurl migrate app.db bookmarks --keep first --per user_id --where 'deleted_at IS NULL'
  canonurl migrate app.db bookmarks --sql > 0007_url_key.sql`,
	}
	flags := addKeyFlags(cmd).withScope()
	cmd.Flags().BoolVar(&flags.hash, "hash", false, "store a 16-byte hash of the key")
	cmd.Flags().BoolVar(&flags.given.NonUnique, "non-unique", false, "make a plain index, which allows duplicates")
	dryRun := cmd.Flags().Bool("dry-run", false, "show what would happen, from a trial on a temporary copy")
	script := cmd.Flags().Bool("sql", false, "only print a script that adds the key, for an SQL migration tool")
	cmd.MarkFlagsMutuallyExclusive("hash", "pattern")
	cmd.MarkFlagsMutuallyExclusive("sql", "json")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case *script:
			return flags.run(args, previewAccess(args[0]), flags.printScript)
		case *dryRun:
			return flags.run(args, previewAccess(args[0]), flags.plan)
		}
		return flags.run(args, readWrite, func(db *sqlx.DB, key migrate.Key) error {
			report, err := migrate.Apply(cmd.Context(), db, key)
			return flags.conclude(report, err, false)
		})
	}
	return cmd
}

func (f *keyFlags) plan(db *sqlx.DB, key migrate.Key) error {
	report, err := migrate.Plan(f.cmd.Context(), db, key)
	if duplicates, ok := errors.AsType[*migrate.DuplicatesError](err); ok {
		defer fmt.Fprintln(f.cmd.ErrOrStderr(), "Without --keep, migrate stops at these duplicates. To merge them:\n ", safeText(duplicates.Command))
		report, err = duplicates.Report, nil
	}
	return f.conclude(report, err, true)
}

func (f *keyFlags) printScript(db *sqlx.DB, key migrate.Key) error {
	script, err := migrate.Script(f.cmd.Context(), db, key)
	if err != nil {
		return err
	}
	if isTerminal(f.cmd.OutOrStdout()) {
		script = safeLines(script)
	}
	_, err = fmt.Fprint(f.cmd.OutOrStdout(), script)
	return err
}

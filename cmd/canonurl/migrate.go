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
		Use:   "migrate DB [TABLE [COLUMN]]",
		Short: "Add or renew a table's URL key, and merge its duplicates",
		Long: `Add the column COLUMN_key, its unique index and its guard, in one transaction.
COLUMN defaults to url. A key that is there already keeps the settings that no
flag changes, and is renewed if it is stale.

Duplicates stop it unless --keep is given. Then the losing rows go into an archive
table, their children go to the survivor, and "canonurl undo" brings both back.

Afterwards, every program that writes to TABLE needs canonurl's functions. If one
lacks them, use "canonurl merge", which adds no key.

Without TABLE, it renews every key in DB after an upgrade. With a postgres:// URL
for DB, it renews a table that import has filled.`,
		Example: `  canonurl migrate app.db bookmarks --keep first --dry-run
  canonurl migrate app.db bookmarks --keep first --per user_id --where 'deleted_at IS NULL'
  canonurl migrate app.db bookmarks --sql > 0007_url_key.sql`,
	}
	flags := addKeyFlags(cmd).withChoice().withScope()
	cmd.Args = cobra.RangeArgs(1, 3)
	addBackupFlag(cmd)
	cmd.Flags().BoolVar(&flags.hash, "hash", false, "store a 16-byte hash of the key")
	cmd.Flags().BoolVar(&flags.given.NonUnique, "non-unique", false, "make a plain index, which allows duplicates")
	dryRun := cmd.Flags().Bool("dry-run", false, "show what would happen, from a trial on a temporary copy")
	script := cmd.Flags().Bool("sql", false, "only print a script that adds the key, for an SQL migration tool")
	cmd.MarkFlagsMutuallyExclusive("hash", "pattern")
	cmd.MarkFlagsMutuallyExclusive("sql", "json")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case isRenewal(args):
			return runRenewal(cmd, args)
		case *script:
			return flags.run(args, previewAccess(args[0]), flags.printScript)
		case *dryRun:
			return flags.run(args, previewAccess(args[0]), flags.plan)
		}
		return flags.change(args, func(db *sqlx.DB, key migrate.Key) (migrate.Report, error) {
			if err := refuseBrowserFile(cmd.Context(), db); err != nil {
				return migrate.Report{}, err
			}
			return migrate.Apply(cmd.Context(), db, key)
		})
	}
	return cmd
}

func (f *keyFlags) plan(db *sqlx.DB, key migrate.Key) error {
	if err := refuseBrowserFile(f.cmd.Context(), db); err != nil {
		return err
	}
	report, err := migrate.Plan(f.cmd.Context(), db, key)
	if duplicates, ok := errors.AsType[*migrate.DuplicatesError](err); ok {
		defer fmt.Fprintln(f.cmd.ErrOrStderr(), "Without --keep, migrate stops at these duplicates."+safeLines(f.waysOut()))
		report, err = duplicates.Report, nil
	}
	if err != nil {
		return f.fail(err, true)
	}
	return f.conclude(report, true)
}

func (f *keyFlags) printScript(db *sqlx.DB, key migrate.Key) error {
	if err := refuseBrowserFile(f.cmd.Context(), db); err != nil {
		return err
	}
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

package main

import (
	"github.com/jmoiron/sqlx"
	"github.com/spf13/cobra"

	"github.com/canonurl/canonurl/migrate"
)

func newMergeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "merge DB TABLE [COLUMN]",
		Short: "Merge a table's duplicates, and add no key",
		Long: `Merge a table's duplicates, in one transaction. COLUMN defaults to url.

The losing rows go into an archive table, their children go to the survivor, and
"canonurl undo" brings both back. No key is added, so the program that owns the
database goes on working. Close that program first.

Where a merge could lose or misplace data, it changes nothing, asks all its
questions at once, and prints a command with the suggested answers.`,
		Example: `  canonurl merge bookmarks.db bookmarks --keep first --dry-run
  canonurl merge bookmarks.db bookmarks --keep first --combine tags=union --combine desc=concat`,
	}
	flags := addKeyFlags(cmd).withScope()
	addBackupFlag(cmd)
	dryRun := cmd.Flags().Bool("dry-run", false, "show what would happen, from a trial on a temporary copy")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *dryRun {
			return flags.run(args, previewAccess(args[0]), flags.preview)
		}
		return flags.change(args, func(db *sqlx.DB, key migrate.Key) (migrate.Report, error) {
			key.NonUnique = false
			return migrate.Merge(cmd.Context(), db, key)
		})
	}
	return cmd
}

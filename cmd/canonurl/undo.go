package main

import (
	"github.com/jmoiron/sqlx"
	"github.com/spf13/cobra"

	"github.com/canonurl/canonurl/migrate"
)

func newUndoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "undo DB TABLE [COLUMN]",
		Short: "Bring merged rows back, and remove the table's URL key",
		Long: `Bring merged rows back, give them their children again, and take combined values
back. If the table has a URL key, remove it.

What was written since stays. If a row cannot come back, undo names it and changes
nothing; with --skip-conflicts it stays in the archive and the rest come back.`,
		Example: `  canonurl undo app.db bookmarks
  canonurl undo app.db bookmarks --key-only`,
	}
	flags := addKeyFlags(cmd).withChoice()
	cmd.Flags().BoolVar(&flags.given.SkipConflicts, "skip-conflicts", false, "leave the rows that cannot come back in the archive")
	keyOnly := cmd.Flags().Bool("key-only", false, "leave merged rows in the archive")
	cmd.MarkFlagsMutuallyExclusive("key-only", "skip-conflicts")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		undo := migrate.Undo
		if *keyOnly {
			undo = migrate.Remove
		}
		return flags.run(args, readWrite, func(db *sqlx.DB, key migrate.Key) error {
			report, err := undo(cmd.Context(), db, key)
			if err != nil {
				return err
			}
			return flags.conclude(report, false)
		})
	}
	return cmd
}

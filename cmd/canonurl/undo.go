package main

import (
	"github.com/jmoiron/sqlx"
	"github.com/spf13/cobra"

	"github.com/canonurl/canonurl/migrate"
)

func newUndoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "undo DB TABLE [COLUMN]",
		Short: "Remove a table's URL key and bring merged rows back",
		Long: `Remove a table's URL key, bring merged rows back, and give them their children again.

What was written since stays. Where a row cannot come back, nothing changes.`,
		Example: `  canonurl undo app.db bookmarks
  canonurl undo app.db bookmarks --key-only`,
	}
	flags := addKeyFlags(cmd)
	keyOnly := cmd.Flags().Bool("key-only", false, "leave merged rows in the archive")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		undo := migrate.Undo
		if *keyOnly {
			undo = migrate.Remove
		}
		return flags.run(args, readWrite, func(db *sqlx.DB, key migrate.Key) error {
			report, err := undo(cmd.Context(), db, key)
			return flags.conclude(report, err, false)
		})
	}
	return cmd
}

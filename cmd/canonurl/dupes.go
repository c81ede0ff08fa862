package main

import (
	"github.com/jmoiron/sqlx"
	"github.com/spf13/cobra"

	"github.com/canonurl/canonurl/migrate"
)

func newDupesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "dupes DB TABLE [COLUMN]",
		Short: "Show the rows that would merge, and why",
		Long: `Show the rows that would merge, and why. It only reads.

Each group has its key, the row that would survive, the rows that would be merged
into it, and the rules that made them equal. COLUMN defaults to url.`,
		Example: `  canonurl dupes app.db bookmarks
  canonurl dupes app.db bookmarks href --per user_id --keep 'visits DESC' --json --limit 0`,
	}
	flags := addKeyFlags(cmd).withScope()
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return flags.run(args, previewAccess(args[0]), func(db *sqlx.DB, key migrate.Key) error {
			report, err := migrate.Duplicates(cmd.Context(), db, key)
			return flags.conclude(report, err, true)
		})
	}
	return cmd
}

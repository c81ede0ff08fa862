package main

import (
	"cmp"
	"fmt"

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
into it, and the rules that made them equal. The counts come from a trial merge in
a temporary copy. COLUMN defaults to url.

If the merge would have questions, it asks them too, and exits with 1.`,
		Example: `  canonurl dupes app.db bookmarks --show title,notes
  canonurl dupes app.db bookmarks --rules new.json --against default
  canonurl dupes app.db bookmarks href --per user_id --keep 'visits DESC' --json --limit 0`,
	}
	flags := addKeyFlags(cmd).withChoice().withScope()
	against := cmd.Flags().String("against", "", "list only the merges that --rules adds to these other `rules`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return flags.run(args, previewAccess(args[0]), func(db *sqlx.DB, key migrate.Key) error {
			if cmd.Flags().Changed("against") {
				_, rules, err := readRules(*against)
				if err != nil {
					return usageError{fmt.Errorf("--against: %w", err)}
				}
				key.Against = rules.String()
			}
			return flags.preview(db, key)
		})
	}
	return cmd
}

// preview prints the groups even if the merge would fail.
func (f *keyFlags) preview(db *sqlx.DB, key migrate.Key) error {
	key.NonUnique = false
	report, err := migrate.Duplicates(f.cmd.Context(), db, key)
	if report.Table == "" {
		return err
	}
	return cmp.Or(f.print(report, true), err)
}

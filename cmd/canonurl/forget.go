package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/canonurl/canonurl/migrate"
)

func newForgetCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "forget DB [TABLE]",
		Short: "Erase the archive of merged rows for good",
		Long: `Erase the archive of a table's merges or, without TABLE, of all merges. The file is
rewritten without the rows, and undo can no longer bring them back. Keys stay.

Backups are left alone, and named.`,
		Example: "  canonurl forget app.db bookmarks",
		Args:    cobra.RangeArgs(1, 2),
	}
	asJSON := addJSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		db, err := openDatabase(cmd.Context(), args[0], readWrite)
		if err != nil {
			return err
		}
		defer db.Close()
		table := ""
		if len(args) > 1 {
			if table = args[1]; table == "" {
				return usageError{errors.New("TABLE is empty; to erase all archives, leave it out")}
			}
		}
		erased, err := migrate.Forget(cmd.Context(), db, table)
		if err != nil {
			return err
		}
		backups, err := findBackups(args[0])
		if err != nil {
			return err
		}
		for _, path := range backups {
			fmt.Fprintf(cmd.ErrOrStderr(), "note: the backup %s may still hold these rows\n", safeText(path))
		}
		if *asJSON {
			return writeJSON(cmd.OutOrStdout(), map[string]int64{"erased": erased})
		}
		_, err = fmt.Fprintln(cmd.OutOrStdout(), plural(erased, "archived row"), "erased")
		return err
	}
	return cmd
}

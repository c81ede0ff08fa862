package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/canonurl/canonurl/migrate"
)

func newCheckCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check DB",
		Short: "Find stale keys, missing guards and corruption",
		Long: `Compare every stored key with today's, look for missing guards and indexes, and
run integrity_check. Hand-written generated columns and expression indexes are
covered too. It only reads, names a remedy for each problem, and exits with 1 if
there is any.`,
		Example: "  canonurl check app.db",
		Args:    cobra.ExactArgs(1),
	}
	asJSON := addJSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		db, err := openDatabase(cmd.Context(), args[0], previewAccess(args[0]))
		if err != nil {
			return err
		}
		defer db.Close()
		reach, stop := showStages(cmd)
		reach("checking every row and index")
		health, err := migrate.Check(cmd.Context(), db)
		if stop(); err != nil {
			return err
		}
		adviseOnProblems(health.Problems, args[0])
		if *asJSON {
			err = writeJSON(cmd.OutOrStdout(), health)
		} else {
			printHealth(cmd.OutOrStdout(), health)
		}
		if err == nil && len(health.Problems) > 0 {
			return errSilent
		}
		return err
	}
	return cmd
}

func printHealth(w io.Writer, health migrate.Health) {
	printProblems(w, health.Problems)
	switch {
	case len(health.Problems) > 0:
	case len(health.Checked) == 0:
		fmt.Fprintln(w, "ok: no URL keys")
	default:
		fmt.Fprintln(w, "ok:", safeText(strings.Join(health.Checked, ", ")))
	}
}

func printProblems(w io.Writer, problems []migrate.Problem) {
	for _, p := range problems {
		fmt.Fprintf(w, "%s\n  remedy: %s\n", safeText(strings.TrimPrefix(p.Object+": "+string(p.Fault)+": "+p.Detail, ": ")), safeText(p.Remedy))
	}
}

// adviseOnProblems puts a command in the place of each remedy that names a Go function.
func adviseOnProblems(problems []migrate.Problem, path string) {
	for i, p := range problems {
		switch p.Fault {
		case migrate.StaleKeys, migrate.OldFormat, migrate.MissingGuard:
			problems[i].Remedy = migrateCommand(path)
		case migrate.HeldRows:
			problems[i].Remedy = migrateCommand(path, "--keep", "first")
		case migrate.MissingColumn, migrate.MissingIndex:
			// The command takes the other settings from the key's record.
			problems[i].Remedy = migrateCommand(path, p.Key.Table, p.Key.Column, "--key-column", p.Key.KeyColumn)
		default:
		}
	}
}

func migrateCommand(path string, args ...string) string {
	return shellWords(append([]string{"canonurl", "migrate", path}, args...)...)
}

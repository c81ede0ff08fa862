package main

import (
	"bufio"
	"cmp"
	"context"
	"database/sql/driver"
	"io"
	"iter"

	"github.com/jmoiron/sqlx"
	"github.com/spf13/cobra"

	"github.com/canonurl/canonurl/cmd/internal/linkfile"
	"github.com/canonurl/canonurl/cmd/internal/rowfmt"
	"github.com/canonurl/canonurl/cmd/internal/sqlscript"
)

func newSQLCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sql DB QUERY",
		Short: "Run SQL with the URL functions",
		Long: `Run SQL statements with the URL functions, stopping at the first error.
DB may be :memory:, and a QUERY of - is read from standard input.
Rows are a table on a terminal, and otherwise tab-separated without a header.`,
		Example: `  canonurl sql links.db 'SELECT url_domain(url), count(*) FROM links GROUP BY 1'
  canonurl sql --csv links.db - < report.sql`,
		Args: cobra.ExactArgs(2),
	}
	asCSV := cmd.Flags().Bool("csv", false, "print CSV with a header, safe to open in a spreadsheet")
	asJSON := addJSONFlag(cmd)
	mayCreate := cmd.Flags().Bool("create", false, "create the database file if it is missing")
	cmd.MarkFlagsMutuallyExclusive("csv", "json")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, script := cmd.Context(), args[1]
		if script == "-" {
			text, err := io.ReadAll(linkfile.FollowBOM(interruptible(ctx, cmd.InOrStdin())))
			if err != nil {
				return err
			}
			script = string(text)
		}
		db, err := openForSQL(ctx, args[0], *mayCreate)
		if err != nil {
			return err
		}
		defer db.Close()

		format := rowfmt.TSV
		switch {
		case *asCSV:
			format = rowfmt.CSV
		case *asJSON:
			format = rowfmt.JSON
		case isTerminal(cmd.OutOrStdout()):
			format = rowfmt.Table
		}
		out := bufio.NewWriterSize(cmd.OutOrStdout(), 64<<10)
		return sqlscript.Run(ctx, db.DB, script, func(names []string, rows iter.Seq[[]driver.Value]) error {
			return cmp.Or(format(out, names, rows), out.Flush())
		})
	}
	return cmd
}

func openForSQL(ctx context.Context, path string, mayCreate bool) (*sqlx.DB, error) {
	switch {
	case path == ":memory:":
		return driverFor(ctx).Connect(ctx, path)
	case mayCreate:
		return openDatabase(ctx, path, create)
	}
	return openDatabase(ctx, path, readWrite)
}

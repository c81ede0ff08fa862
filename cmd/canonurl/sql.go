package main

import (
	"bufio"
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"

	"github.com/jmoiron/sqlx"
	"github.com/spf13/cobra"

	"github.com/canonurl/canonurl/cmd/internal/linkfile"
	"github.com/canonurl/canonurl/sqlfunc"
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

		format := printTSV
		switch {
		case *asCSV:
			format = printCSV
		case *asJSON:
			format = printJSON
		case isTerminal(cmd.OutOrStdout()):
			format = printTable
		}
		conn, err := db.Conn(ctx)
		if err != nil {
			return err
		}
		defer conn.Close()
		return conn.Raw(func(raw any) error {
			return runScript(ctx, raw.(*sqlfunc.Conn), script, format, bufio.NewWriterSize(cmd.OutOrStdout(), 64<<10))
		})
	}
	return cmd
}

func openForSQL(ctx context.Context, path string, mayCreate bool) (*sqlx.DB, error) {
	switch {
	case path == ":memory:":
		return sqlfunc.Open(path)
	case mayCreate:
		return openDatabase(ctx, path, create)
	}
	return openDatabase(ctx, path, readWrite)
}

func runScript(ctx context.Context, conn *sqlfunc.Conn, script string, format rowFormat, out *bufio.Writer) error {
	statements, err := splitStatements(script)
	if err != nil {
		return err
	}
	for i, statement := range statements {
		err := errors.Join(runStatement(ctx, conn, statement, format, out), out.Flush())
		if err != nil && len(statements) > 1 {
			return fmt.Errorf("statement %d: %w", i+1, err)
		} else if err != nil {
			return err
		}
	}
	if !conn.AutoCommit() {
		return errors.New("the SQL ends inside a transaction, which is rolled back: add COMMIT")
	}
	return nil
}

func runStatement(ctx context.Context, conn *sqlfunc.Conn, statement string, format rowFormat, out *bufio.Writer) error {
	rows, err := conn.QueryContext(ctx, statement, nil)
	if err != nil {
		return err
	}
	defer rows.Close()
	// The driver turns DATETIME and BOOLEAN columns into Go types, losing what is
	// stored. It goes by this list of declared types, so blank it.
	clear(rows.(interface{ DeclTypes() []string }).DeclTypes())

	names := rows.Columns()
	values := make([]driver.Value, len(names))
	next := rows.Next(values)
	if len(names) > 0 && (next == nil || errors.Is(next, io.EOF)) {
		err = format(out, names, func(yield func([]driver.Value) bool) {
			for next == nil && yield(values) {
				next = rows.Next(values)
			}
		})
	}
	for len(names) == 0 && next == nil { // PRAGMA incremental_vacuum steps without columns
		next = rows.Next(values)
	}
	if errors.Is(next, io.EOF) {
		return err
	}
	return errors.Join(err, next)
}

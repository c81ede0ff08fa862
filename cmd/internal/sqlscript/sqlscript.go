// Package sqlscript runs a user's SQL statements, and hands over their rows as SQLite stores them.
package sqlscript

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/canonurl/canonurl/sqlfunc"
)

// Output takes the result of one statement that has columns. A row is valid until the next.
type Output func(names []string, rows iter.Seq[[]driver.Value]) error

// Run runs the statements of script on one connection of db, which must be of package sqlfunc.
// It stops at the first error.
func Run(ctx context.Context, db *sql.DB, script string, output Output) error {
	statements, err := split(script)
	if err != nil {
		return err
	}
	conn, err := db.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	return conn.Raw(func(raw any) error { return runAll(ctx, raw.(*sqlfunc.Conn), statements, output) })
}

func runAll(ctx context.Context, conn *sqlfunc.Conn, statements []string, output Output) error {
	for i, statement := range statements {
		if err := runOne(ctx, conn, statement, output); err != nil {
			if len(statements) > 1 {
				err = fmt.Errorf("statement %d: %w", i+1, err)
			}
			return err
		}
	}
	if !conn.AutoCommit() {
		return errors.New("the SQL ends inside a transaction, which is rolled back: add COMMIT")
	}
	return nil
}

func runOne(ctx context.Context, conn *sqlfunc.Conn, statement string, output Output) error {
	rows, err := conn.QueryContext(ctx, statement, nil)
	if err != nil {
		return err
	}
	defer rows.Close()
	// go-sqlite3 turns DATETIME and BOOLEAN columns into Go types, losing what is stored.
	// It goes by this list of declared types, so blank it.
	clear(rows.(interface{ DeclTypes() []string }).DeclTypes())

	names := rows.Columns()
	values := make([]driver.Value, len(names))
	stepErr := rows.Next(values)
	for len(names) == 0 && stepErr == nil { // PRAGMA incremental_vacuum steps without columns
		stepErr = rows.Next(values)
	}
	if len(names) > 0 && (stepErr == nil || errors.Is(stepErr, io.EOF)) {
		err = output(names, func(yield func([]driver.Value) bool) {
			for stepErr == nil && yield(values) {
				stepErr = rows.Next(values)
			}
		})
	}
	if errors.Is(stepErr, io.EOF) {
		return err
	}
	return errors.Join(err, stepErr)
}

// Package sqlite imports links into an SQLite table, in one transaction.
package sqlite

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"slices"
	"strings"

	"github.com/jmoiron/sqlx"

	"github.com/canonurl/canonurl/canon"
	"github.com/canonurl/canonurl/cmd/internal/importer"
	"github.com/canonurl/canonurl/cmd/internal/linkfile"
	"github.com/canonurl/canonurl/migrate"
	"github.com/canonurl/canonurl/sqlfunc/sqlname"
)

// Table is a [importer.Target].
type Table struct {
	db    *sqlx.DB
	conn  *sqlx.Conn
	tx    *sqlx.Tx
	key   migrate.Installed
	rules *canon.Rules

	name                 string // as SQL
	strict, withoutRowid bool
	overridesConflicts   bool // whether a constraint has its own ON CONFLICT clause, which could drop or replace another page's row
	mayIgnoreRows        bool // whether a trigger could drop a row without an error
	columns              importer.Columns
	statements           map[string]*sql.Stmt
	last                 insert
	bulk                 *bulkLoad // nil unless the index can be built last
	unindexed            bool      // whether it has been dropped for that
	args                 []any
	newRows              int64
}

// AddKey gives an empty table its key. The table is new if the import has just created it.
type AddKey func(key migrate.Key, isNewTable bool) error

// Open prepares the table and takes the write lock. Close closes db, as does a failure.
func Open(ctx context.Context, db *sqlx.DB, opts importer.Options, addKey AddKey) (*Table, error) {
	t := &Table{db: db, name: sqlname.Quote(opts.Table), statements: map[string]*sql.Stmt{}}
	if err := t.open(ctx, opts, addKey); err != nil {
		return nil, errors.Join(err, t.Close())
	}
	return t, nil
}

func (t *Table) open(ctx context.Context, opts importer.Options, addKey AddKey) (err error) {
	if t.key, err = uniqueKey(ctx, t.db, opts, addKey); err != nil {
		return err
	}
	// A hand-written key has no recorded format.
	if t.rules, err = opts.ChooseRules(t.key.Rules, cmp.Or(t.key.Version, canon.Version)); err != nil {
		return err
	}
	if !opts.NoNewColumns {
		t.columns.Create = t.addColumn
	}
	if t.conn, err = t.db.Connx(ctx); err != nil {
		return err
	}
	// FULL is SQLite's default, which go-sqlite3 lowers. An index takes its entries in random order, so it wants to be in memory.
	if _, err := t.conn.ExecContext(ctx, "PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; PRAGMA cache_size = -65536"); err != nil {
		return err
	}
	if t.tx, err = t.conn.BeginTxx(ctx, nil); err != nil {
		return err
	}
	return t.inspect(ctx, opts)
}

// Rules implements [importer.Target].
func (t *Table) Rules() *canon.Rules { return t.rules }

// Unfit implements [importer.Target]. SQLite holds any bytes.
func (*Table) Unfit(linkfile.Record) string { return "" }

// Sift implements [importer.Target].
func (t *Table) Sift(rows []importer.Row) []importer.Row {
	if t.bulk == nil {
		return rows
	}
	return slices.DeleteFunc(rows, t.bulk.repeats)
}

// Add implements [importer.Target].
func (t *Table) Add(ctx context.Context, rows []importer.Row) error {
	if t.bulk != nil && !t.unindexed && t.bulk.pays(t.newRows+int64(len(rows))) {
		if err := t.dropIndex(ctx); err != nil {
			return err
		}
	}
	for i := range rows {
		rows[i].Fields = slices.DeleteFunc(rows[i].Fields, t.takesDefault)
	}
	for len(rows) > 0 {
		// With an index, a statement of many rows is slower: it must journal each page it touches.
		n := 1
		if t.unindexed && (1+len(rows[0].Fields))*rowsPerStatement <= maxParameters && len(importer.LeadingRun(rows, rowsPerStatement)) == rowsPerStatement {
			n = rowsPerStatement
		}
		if err := t.insert(ctx, rows[:n]); err != nil {
			return importer.Blame(rows[:n], err)
		}
		rows = rows[n:]
	}
	return ctx.Err()
}

// insert is a prepared statement for some number of rows with certain fields.
type insert struct {
	*sql.Stmt
	rows    int
	fields  []linkfile.Field
	columns []*importer.Column
}

func (t *Table) insert(ctx context.Context, rows []importer.Row) (err error) {
	if t.last.rows != len(rows) || !importer.SameFields(t.last.fields, rows[0].Fields) {
		if t.last, err = t.prepare(ctx, rows[0].Fields, len(rows)); err != nil {
			return err
		}
	}
	t.args = t.args[:0]
	for i := range rows {
		t.args = append(t.args, rows[i].URL)
		for j, column := range t.last.columns {
			if column != nil {
				t.args = append(t.args, column.Value(rows[i].Fields[j].Value))
			}
		}
	}
	// No context: watching one costs a goroutine a row, and the transaction has it.
	result, err := t.last.Exec(t.args...)
	if err != nil {
		return err
	}
	added, err := result.RowsAffected()
	t.newRows += added
	if err == nil && added == 0 && t.mayIgnoreRows {
		return t.checkStored(ctx, rows[0])
	}
	return err
}

// checkStored makes sure that a row which was not added is a duplicate.
func (t *Table) checkStored(ctx context.Context, row importer.Row) error {
	var stored bool
	err := t.tx.GetContext(ctx, &stored, "SELECT EXISTS (SELECT 1 FROM "+t.name+" WHERE "+sqlname.Quote(t.key.KeyColumn)+" IN (?, ?))", row.Key, row.Hash[:])
	if err == nil && !stored {
		return errors.New("a trigger drops this link, which is no duplicate")
	}
	return err
}

// maxStatements bounds the cache, since each JSON object may have its own fields.
const maxStatements = 64

func (t *Table) prepare(ctx context.Context, fields []linkfile.Field, rows int) (insert, error) {
	columns, err := t.columns.Match(ctx, fields)
	if err != nil {
		return insert{}, err
	}
	names, values := sqlname.Quote(t.key.Column), "?"
	for _, column := range columns {
		if column != nil {
			names, values = names+", "+sqlname.Quote(column.Name), values+",?"
		}
	}
	verb := "INSERT"
	if t.overridesConflicts {
		verb += " OR ABORT" // not always, since it also overrides the OR IGNORE in a trigger
	}
	text := verb + " INTO " + t.name + " (" + names + ") VALUES (" + strings.Repeat(values+"),(", rows-1) + values + ")"
	if !t.unindexed {
		text += onConflict(t.key.Key)
	}
	if len(t.statements) == maxStatements {
		for _, statement := range t.statements {
			_ = statement.Close()
		}
		clear(t.statements)
	}
	statement := t.statements[text]
	if statement == nil {
		if statement, err = t.tx.Prepare(text); err != nil {
			return insert{}, err
		}
		t.statements[text] = statement
	}
	return insert{statement, rows, fields, columns}, nil
}

// Finish implements [importer.Target].
func (t *Table) Finish(ctx context.Context) (importer.Result, error) {
	if t.unindexed {
		if err := t.buildIndex(ctx); err != nil {
			return importer.Result{}, err
		}
	}
	return importer.Result{NewRows: t.newRows, NewColumns: t.columns.Created}, t.tx.Commit()
}

// Close implements [importer.Target].
func (t *Table) Close() error {
	if t.tx != nil {
		_ = t.tx.Rollback() // fails after a commit, and closing rolls back anyway
	}
	if t.conn != nil {
		_ = t.conn.Close() // only hands it back
	}
	return t.db.Close()
}

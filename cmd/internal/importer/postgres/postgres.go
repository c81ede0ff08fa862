// Package postgres imports links into a PostgreSQL table, plain or sharded, that
// is unique on the hash of their keys. It commits a batch at a time.
package postgres

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/canonurl/canonurl/canon"
	"github.com/canonurl/canonurl/cmd/internal/hashset"
	"github.com/canonurl/canonurl/cmd/internal/importer"
	"github.com/canonurl/canonurl/cmd/internal/linkfile"
)

// Table is a [load.Target].
type Table struct {
	conn    *pgx.Conn
	name    string // as SQL
	sharded bool   // whether any of it lies on another server
	rules   *canon.Rules
	columns importer.Columns
	newRows int64
}

// Open connects to the server at url and prepares the table.
func Open(ctx context.Context, url string, opts importer.Options) (*Table, error) {
	conn, err := connect(ctx, url)
	if err != nil {
		return nil, err
	}
	t := &Table{conn: conn}
	if !opts.NoNewColumns {
		t.columns.Create = t.addColumn
	}
	if err := t.transact(ctx, func(tx pgx.Tx) error { return t.prepare(ctx, tx, opts) }); err != nil {
		return nil, errors.Join(err, t.Close())
	}
	return t, nil
}

// transact commits work, trying again when it clashes with another program's writes.
func (t *Table) transact(ctx context.Context, work func(pgx.Tx) error) error {
	const serializationFailure, deadlock, attempts = "40001", "40P01", 8
	for attempt := 1; ; attempt++ {
		err := pgx.BeginTxFunc(ctx, t.conn, pgx.TxOptions{IsoLevel: pgx.ReadCommitted}, work)
		var failure *pgconn.PgError
		if attempt == attempts || !errors.As(err, &failure) || failure.Code != serializationFailure && failure.Code != deadlock {
			return err
		}
		time.Sleep(time.Duration(attempt) * 20 * time.Millisecond)
	}
}

// Rules implements [load.Target].
func (t *Table) Rules() *canon.Rules { return t.rules }

// Unfit implements [load.Target].
func (*Table) Unfit(r linkfile.Record) string {
	unfit := func(value any) bool {
		text, _ := value.(string)
		return !utf8.ValidString(text) || strings.Contains(text, "\x00")
	}
	if unfit(r.URL) || slices.ContainsFunc(r.Fields, func(f linkfile.Field) bool { return unfit(f.Value) }) {
		return "PostgreSQL cannot store a NUL or bytes that are not UTF-8"
	}
	return ""
}

// Sift implements [load.Target]. It leaves a batch with one row for each key.
func (*Table) Sift(rows []importer.Row) []importer.Row {
	var seen hashset.Set
	return slices.DeleteFunc(rows, func(r importer.Row) bool { return !seen.Add(r.Hash) })
}

// Add implements [load.Target].
func (t *Table) Add(ctx context.Context, rows []importer.Row) error {
	b, err := t.newBatch(ctx, rows)
	if err != nil {
		return err
	}
	var added int64
	err = t.transact(ctx, func(tx pgx.Tx) error {
		added, err = t.insert(ctx, tx, b)
		return err
	})
	if failure := new(pgconn.PgError); errors.As(err, &failure) && failure.Detail != "" {
		err = fmt.Errorf("%w: %.300s", err, failure.Detail)
	}
	if err != nil {
		return importer.Blame(rows, err)
	}
	t.newRows += added
	return nil
}

func (t *Table) insert(ctx context.Context, tx pgx.Tx, b batch) (int64, error) {
	if err := b.stage(ctx, tx); err != nil {
		return 0, err
	}
	if err := lock(ctx, tx, t.name); err != nil {
		return 0, err
	}
	conflict := "(url_hash)"
	if t.sharded {
		conflict = "" // postgres_fdw allows no target
	}
	tag, err := tx.Exec(ctx, "INSERT INTO "+t.name+b.selection()+" ON CONFLICT "+conflict+" DO NOTHING")
	if err != nil || !t.sharded {
		return tag.RowsAffected(), err
	}
	return tag.RowsAffected(), t.verify(ctx, tx, b.hashes)
}

// verify makes sure that each key is now on the shards exactly once: the
// coordinator cannot see their indexes, or say which one a row clashed with.
func (t *Table) verify(ctx context.Context, tx pgx.Tx, hashes [][]byte) error {
	var rows, keys int
	err := tx.QueryRow(ctx, "SELECT count(*), count(DISTINCT url_hash) FROM "+t.name+" WHERE url_hash = ANY ($1)", hashes).Scan(&rows, &keys)
	switch {
	case err != nil:
		return err
	case keys < len(hashes):
		return fmt.Errorf("a trigger or another unique constraint of table %s would drop %d that are no duplicates", t.name, len(hashes)-keys)
	case rows > keys:
		return fmt.Errorf("table %s lets duplicates in: each shard needs a unique index on url_hash", t.name)
	}
	return nil
}

// Finish implements [load.Target].
func (t *Table) Finish(context.Context) (importer.Result, error) {
	return importer.Result{NewRows: t.newRows, NewColumns: t.columns.Created}, nil
}

// Close implements [load.Target].
func (t *Table) Close() error { return t.conn.Close(context.Background()) }

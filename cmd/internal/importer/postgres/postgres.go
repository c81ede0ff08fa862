// Package postgres imports links into a PostgreSQL table, plain or sharded, that
// is unique on the hash of their keys. It commits a batch at a time.
package postgres

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/canonurl/canonurl/canon"
	"github.com/canonurl/canonurl/cmd/internal/hashset"
	"github.com/canonurl/canonurl/cmd/internal/importer"
	"github.com/canonurl/canonurl/cmd/internal/linkfile"
)

// Table is a [importer.Target].
type Table struct {
	conn    *pgx.Conn
	name    string // as SQL
	sharded bool   // whether any of it lies on another server
	rules   *canon.Rules
	columns importer.Columns
	newRows int64

	mayCopy     bool        // whether COPY does what INSERT would
	seen        hashset.Set // the keys sent so far, up to importer.MaxSeen
	holdsOthers bool        // whether the table may hold keys that this import did not send
	forgot      atomic.Bool // whether seen has been emptied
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
	err = t.transact(ctx, func(tx pgx.Tx) error {
		if err := t.prepare(ctx, tx, opts); err != nil {
			return err
		}
		return t.planWrites(ctx, tx)
	})
	if err != nil {
		return nil, errors.Join(err, t.Close())
	}
	return t, nil
}

// planWrites checks that the key is unique, which COPY would not notice, and sees whether COPY can be used.
func (t *Table) planWrites(ctx context.Context, tx pgx.Tx) error {
	if _, err := tx.Exec(ctx, "EXPLAIN INSERT INTO "+t.name+" (url_hash) VALUES ('')"+t.onConflict()); err != nil {
		return fmt.Errorf("table %s needs a unique index on url_hash, and the right to insert: %w", t.name, err)
	}
	err := tx.QueryRow(ctx, `
		SELECT relkind IN ('r', 'p') AND NOT relrowsecurity AND NOT relhasrules, EXISTS (SELECT url_hash FROM `+t.name+`)
		FROM pg_class WHERE oid = to_regclass($1)`, t.name).Scan(&t.mayCopy, &t.holdsOthers)
	t.mayCopy = t.mayCopy && !t.sharded
	return err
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

// Rules implements [importer.Target].
func (t *Table) Rules() *canon.Rules { return t.rules }

// Unfit implements [importer.Target].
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

// Sift implements [importer.Target]. It leaves a batch with one row for each key.
func (t *Table) Sift(rows []importer.Row) []importer.Row {
	if t.seen.Len() > importer.MaxSeen {
		t.seen = hashset.Set{}
		t.forgot.Store(true)
	}
	return slices.DeleteFunc(rows, func(r importer.Row) bool { return !t.seen.Add(r.Hash) })
}

// Add implements [importer.Target].
func (t *Table) Add(ctx context.Context, rows []importer.Row) error {
	if len(rows) == 0 {
		return nil
	}
	b, err := t.newBatch(ctx, rows)
	if err != nil {
		return err
	}
	added, err := t.store(ctx, b, t.mayCopy)
	const uniqueViolation = "23505"
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok && failure.Code == uniqueViolation && t.mayCopy {
		// Another program has added one of the keys, and COPY cannot skip a row.
		t.holdsOthers = true
		added, err = t.store(ctx, b, false)
	}
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok && failure.Detail != "" {
		err = fmt.Errorf("%w: %.300s", err, failure.Detail)
	}
	if err != nil {
		return importer.Blame(rows, err)
	}
	t.newRows += added
	return nil
}

// store commits the rows of b whose keys the table lacks, and counts them.
func (t *Table) store(ctx context.Context, whole batch, mayCopy bool) (added int64, err error) {
	err = t.transact(ctx, func(tx pgx.Tx) (err error) {
		if err := lock(ctx, tx, t.name); err != nil {
			return err
		}
		b := whole
		if mayCopy && (t.holdsOthers || t.forgot.Load()) {
			if b, err = t.withoutStored(ctx, tx, b); err != nil {
				return err
			}
		}
		if mayCopy && !b.needsDefaults() {
			added, err = b.copyInto(ctx, tx, t.name)
		} else {
			added, err = b.insertInto(ctx, tx, t.name, t.onConflict())
		}
		if err != nil || !t.sharded && added == int64(len(b.rows)) {
			return err
		}
		return t.verify(ctx, tx, b.hashes())
	})
	return added, err
}

func (t *Table) onConflict() string {
	if t.sharded {
		return " ON CONFLICT DO NOTHING" // postgres_fdw allows no target
	}
	return " ON CONFLICT (url_hash) DO NOTHING"
}

func (t *Table) withoutStored(ctx context.Context, tx pgx.Tx, b batch) (batch, error) {
	var stored hashset.Set
	var hash []byte
	// Left to itself, the planner would scan a table that has grown since its statistics, once for each batch.
	if _, err := tx.Exec(ctx, "SET LOCAL enable_seqscan = off"); err != nil {
		return b, err
	}
	rows, _ := tx.Query(ctx, "SELECT url_hash FROM "+t.name+" WHERE url_hash = ANY ($1)", b.hashes())
	_, err := pgx.ForEachRow(rows, []any{&hash}, func() error {
		stored.Add(hashset.Hash(hash))
		return nil
	})
	b.rows = slices.DeleteFunc(slices.Clone(b.rows), func(r row) bool { return stored.Has(*r.hash) })
	return b, err
}

// verify makes sure that each key is now in the table exactly once. A trigger can drop a row without an
// error, and a coordinator cannot see the indexes of its shards, or say which one a row clashed with.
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

// Finish implements [importer.Target].
func (t *Table) Finish(context.Context) (importer.Result, error) {
	return importer.Result{NewRows: t.newRows, NewColumns: t.columns.Created}, nil
}

// Close implements [importer.Target].
func (t *Table) Close() error { return t.conn.Close(context.Background()) }

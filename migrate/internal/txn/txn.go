// Package txn runs one transaction on one connection of a pool, and hands the connection back as it was.
package txn

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/jmoiron/sqlx"
	"github.com/jmoiron/sqlx/reflectx"
)

// Pool hands out connections.
type Pool interface {
	Conn(ctx context.Context) (*sql.Conn, error)
}

// Mode says what a transaction does.
type Mode int

// The modes.
const (
	Glance     Mode = iota // only reads
	Survey                 // reads, sorts and fills scratch tables
	Autocommit             // a Survey with no transaction, for ATTACH and VACUUM INTO
	Write                  // takes the write lock, with foreign keys off
)

// A Tx is an open transaction.
type Tx struct {
	// Log holds the statements that Exec and Write have run.
	Log []string

	ctx      context.Context
	conn     *sqlx.Conn
	progress func(stage string)
	began    bool
	restore  []string // gives the connection its settings back
	scratch  []string
}

var mapper = reflectx.NewMapperFunc("db", strings.ToLower)

// Run calls work in a transaction, and commits if mode is Write and work succeeds. progress, if not nil, hears each Stage.
func Run(ctx context.Context, pool Pool, mode Mode, progress func(stage string), work func(*Tx) error) error {
	conn, err := pool.Conn(ctx)
	if err != nil {
		return err
	}
	tx := &Tx{ctx: ctx, conn: &sqlx.Conn{Conn: conn, Mapper: mapper}, progress: progress}
	defer tx.release()
	if err = tx.begin(mode); err == nil {
		err = work(tx)
	}
	if err == nil && mode == Write {
		err = tx.commit()
	}
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

func (tx *Tx) begin(mode Mode) error {
	if err := tx.configure(mode); err != nil || mode == Autocommit {
		return err
	}
	var err error
	if mode == Write {
		tx.Log = append(tx.Log, "PRAGMA foreign_keys = OFF")
		tx.Stage("waiting for the write lock")
		err = tx.Exec("BEGIN IMMEDIATE")
		tx.Stage("reading the table")
	} else {
		err = tx.Exec("BEGIN")
	}
	// A BEGIN that was cancelled may have succeeded; one that failed otherwise may have met the caller's own transaction.
	tx.began = err == nil || tx.ctx.Err() != nil
	return err
}

func (tx *Tx) configure(mode Mode) error {
	if mode == Glance {
		return nil
	}
	// The scratch tables are read at random, and want a large cache.
	settings := append(forSorting(), setting{"temp.cache_size", "-32000"}, setting{"automatic_index", "1"})
	if mode == Write {
		if err := tx.requireJournal(); err != nil {
			return err
		}
		// RESET makes the connection read the statistics again.
		tx.restore = append(tx.restore, "PRAGMA writable_schema = RESET")
		settings = append(settings, []setting{{"writable_schema", "0"}, {"ignore_check_constraints", "0"}, {"foreign_keys", "0"}}...)
	} else {
		settings = append(settings, setting{"query_only", "0"})
	}
	return tx.setAll(settings)
}

type setting struct{ pragma, value string }

// forSorting has a small cache, since that also sizes the runs of a sort, which are fastest while they fit the processor's.
func forSorting() []setting {
	return []setting{{"main.cache_size", "-4000"}, {"threads", strconv.Itoa(min(runtime.GOMAXPROCS(0), 2))}}
}

// AtRandom runs work, which reads and writes rows in no order, with a large cache if that can hold a good part
// of the file. In a larger file it would save few reads, and only crowd the processor's cache.
func (tx *Tx) AtRandom(work func() error) error {
	const cacheKB = 48_000
	fileKB, err := tx.Int("SELECT page_count * page_size / 1024 FROM pragma_page_count, pragma_page_size")
	if err != nil {
		return err
	}
	if fileKB > 4*cacheKB {
		return work()
	}
	// Each thread of a sort would take as much memory as the cache.
	if err := tx.setAll([]setting{{"main.cache_size", strconv.Itoa(-cacheKB)}, {"threads", "0"}}); err != nil {
		return err
	}
	if err := work(); err != nil {
		return err
	}
	return tx.setAll(forSorting())
}

func (tx *Tx) setAll(settings []setting) error {
	for _, s := range settings {
		if err := tx.Set(s.pragma, s.value); err != nil {
			return err
		}
	}
	return nil
}

// requireJournal turns on a journal on disk, without which a rollback or a crash would damage the file.
func (tx *Tx) requireJournal() error {
	journal, err := tx.Text("PRAGMA main.journal_mode")
	if err != nil || journal != "off" && journal != "memory" {
		return err
	}
	// A database in memory ignores the second.
	if err := tx.Set("main.journal_mode", "memory"); err != nil {
		return err
	}
	return tx.Set("main.journal_mode", "delete")
}

// Set gives a pragma a value until the connection is handed back.
func (tx *Tx) Set(pragma, value string) error {
	old, err := tx.Text("PRAGMA " + pragma)
	if err != nil {
		return err
	}
	tx.restore = append(tx.restore, "PRAGMA "+pragma+" = "+old)
	_, err = tx.conn.ExecContext(tx.ctx, "PRAGMA "+pragma+" = "+value)
	return err
}

func (tx *Tx) commit() error {
	for _, table := range tx.scratch {
		if err := tx.Exec("DROP TABLE " + table); err != nil {
			return err
		}
	}
	if err := tx.ctx.Err(); err != nil {
		return err
	}
	// Once the commit starts its result must be heard, cancelled or not.
	tx.ctx = context.WithoutCancel(tx.ctx)
	return tx.Exec("COMMIT")
}

func (tx *Tx) release() {
	ctx := context.WithoutCancel(tx.ctx)
	if tx.began {
		// This fails, harmlessly, after a commit and when SQLite has rolled back by itself.
		_, _ = tx.conn.ExecContext(ctx, "ROLLBACK")
	}
	for _, statement := range slices.Backward(tx.restore) {
		if _, err := tx.conn.ExecContext(ctx, statement); err != nil {
			_ = tx.conn.Raw(func(any) error { return driver.ErrBadConn }) // keeps it out of the pool
			break
		}
	}
	_ = tx.conn.Close()
}

// Stage announces a step that may take long.
func (tx *Tx) Stage(format string, args ...any) {
	if tx.progress != nil {
		tx.progress(fmt.Sprintf(format, args...))
	}
}

// Write runs and logs a statement, and returns how many rows it wrote. Values are
// quoted into the text, not bound, so that the log is a script that can be run.
func (tx *Tx) Write(statement string) (rows int64, err error) {
	result, err := tx.conn.ExecContext(tx.ctx, statement)
	if err != nil {
		return 0, err
	}
	tx.Log = append(tx.Log, statement)
	return result.RowsAffected()
}

// Exec is Write for several statements. It stops at the first that fails.
func (tx *Tx) Exec(statements ...string) error {
	for _, statement := range statements {
		if _, err := tx.Write(statement); err != nil {
			return err
		}
	}
	return nil
}

// Try runs work in a savepoint, and takes back what it did unless it returns true and no error.
// failure is the error of work, after which the transaction can go on. After err it cannot.
func (tx *Tx) Try(work func() (keep bool, err error)) (failure, err error) {
	logged, scratch := len(tx.Log), len(tx.scratch)
	if err := tx.Exec("SAVEPOINT canonurl_try"); err != nil {
		return nil, err
	}
	keep, failure := work()
	if keep && failure == nil {
		return nil, tx.Exec("RELEASE canonurl_try")
	}
	if err := tx.Exec("ROLLBACK TO canonurl_try", "RELEASE canonurl_try"); err != nil {
		if failure != nil { // it has rolled back the whole transaction, as RAISE(ROLLBACK) and a full disk do
			return nil, failure
		}
		return nil, err
	}
	tx.Log, tx.scratch = tx.Log[:logged], tx.scratch[:scratch]
	return failure, nil
}

// Compiles returns the error, if any, from preparing a statement.
func (tx *Tx) Compiles(statement string) error {
	// EXPLAIN, since some drivers prepare nothing until a statement runs.
	rows, err := tx.conn.QueryContext(tx.ctx, "EXPLAIN "+statement)
	if err != nil {
		return err
	}
	rows.Next()
	return errors.Join(rows.Err(), rows.Close())
}

// Select appends the rows of a query to the slice that dest points to.
func (tx *Tx) Select(dest any, query string, args ...any) error {
	return tx.conn.SelectContext(tx.ctx, dest, query, args...)
}

// Int returns the first value of a query, or 0 if that is NULL or there is no row.
func (tx *Tx) Int(query string, args ...any) (int64, error) { return first[int64](tx, query, args) }

// Text returns the first value of a query, or "" if that is NULL or there is no row.
func (tx *Tx) Text(query string, args ...any) (string, error) { return first[string](tx, query, args) }

// Exists reports whether a query has a row.
func (tx *Tx) Exists(query string, args ...any) (bool, error) {
	return first[bool](tx, "SELECT EXISTS ("+query+")", args)
}

func first[T any](tx *Tx, query string, args []any) (T, error) {
	var value sql.Null[T]
	err := tx.conn.GetContext(tx.ctx, &value, query, args...)
	if errors.Is(err, sql.ErrNoRows) {
		err = nil
	}
	return value.V, err
}

// Scratch creates a temporary table that lasts until the transaction ends. Its
// name is returned without "temp.", which statements in triggers do not take.
func (tx *Tx) Scratch(purpose, definition string) (name string, err error) {
	name = fmt.Sprintf("_canonurl_%s_%d", purpose, len(tx.scratch)+1)
	if err := tx.Exec("CREATE TEMP TABLE " + name + " " + definition); err != nil {
		return "", err
	}
	tx.scratch = append(tx.scratch, name)
	return name, nil
}

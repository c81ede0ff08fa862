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
	Autocommit             // a Survey with no transaction, for CopyTo
	Write                  // takes the write lock
)

// A Session is an open transaction. Like a bufio.Writer it keeps its first
// error: later calls do nothing and return zero, and Run rolls back.
type Session struct {
	// Log is what Exec has run.
	Log []string

	ctx      context.Context
	conn     *sqlx.Conn
	progress func(stage string)
	err      error
	began    bool
	restore  []string
	scratch  []string
}

var mapper = reflectx.NewMapperFunc("db", strings.ToLower)

// Run calls work in a transaction, and commits if mode is Write and nothing failed. progress, if not nil, hears each Stage.
func Run(ctx context.Context, pool Pool, mode Mode, progress func(stage string), work func(*Session)) error {
	conn, err := pool.Conn(ctx)
	if err != nil {
		return err
	}
	s := &Session{ctx: ctx, conn: &sqlx.Conn{Conn: conn, Mapper: mapper}, progress: progress}
	defer s.release()
	s.begin(mode)
	if s.OK() {
		work(s)
	}
	if mode == Write {
		for _, table := range s.scratch {
			s.Exec("DROP TABLE %s", table)
		}
		// Once the commit starts its result must be heard, cancelled or not.
		s.Fail(ctx.Err())
		s.ctx = context.WithoutCancel(ctx)
		s.Exec("COMMIT")
	}
	if s.err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return s.err
}

func (s *Session) begin(mode Mode) {
	if mode != Glance {
		// The main cache also sizes the runs that other threads sort, so a small one is
		// faster. The scratch tables are read at random, and want a large one.
		s.set("main.cache_size", "-4000")
		s.set("temp.cache_size", "-32000")
		s.set("threads", strconv.Itoa(min(runtime.GOMAXPROCS(0), 2)))
		s.set("automatic_index", "1")
	}
	switch mode {
	case Glance:
		s.Exec("BEGIN")
	case Survey:
		s.set("query_only", "0")
		s.Exec("BEGIN")
	case Autocommit:
		s.set("query_only", "0")
		return
	case Write:
		s.beginWrite()
	}
	// A BEGIN that was cancelled may have succeeded; one that failed otherwise may have met the caller's own transaction.
	s.began = s.OK() || s.ctx.Err() != nil
}

func (s *Session) beginWrite() {
	// Without a journal on disk, a rollback or a crash would damage the file.
	journal := s.Text("PRAGMA main.journal_mode")
	if journal == "off" || journal == "memory" {
		s.set("main.journal_mode", "delete")
		if s.Text("PRAGMA main.journal_mode") == "off" {
			s.set("main.journal_mode", "memory")
		}
	}
	s.set("writable_schema", "0")
	// This makes the connection read the statistics again.
	s.restore = append(s.restore, "PRAGMA writable_schema = RESET")
	s.set("ignore_check_constraints", "0")
	s.remember("foreign_keys")
	s.Exec("PRAGMA foreign_keys = OFF")
	s.Stage("waiting for the write lock")
	s.Exec("BEGIN IMMEDIATE")
	s.Stage("reading the table")
}

func (s *Session) remember(pragma string) {
	if value := s.Text("PRAGMA %s", pragma); s.OK() {
		s.restore = append(s.restore, "PRAGMA "+pragma+" = "+value)
	}
}

func (s *Session) set(pragma, value string) {
	s.remember(pragma)
	s.unlogged("PRAGMA " + pragma + " = " + value)
}

func (s *Session) release() {
	ctx := context.WithoutCancel(s.ctx)
	if s.began {
		// This fails, harmlessly, after a commit and when SQLite has rolled back by itself.
		_, _ = s.conn.ExecContext(ctx, "ROLLBACK")
	}
	for _, statement := range slices.Backward(s.restore) {
		if _, err := s.conn.ExecContext(ctx, statement); err != nil {
			_ = s.conn.Raw(func(any) error { return driver.ErrBadConn }) // keeps it out of the pool
			break
		}
	}
	_ = s.conn.Close()
}

// OK reports whether nothing has failed.
func (s *Session) OK() bool { return s.err == nil }

// Fail records err, unless it is nil or something failed before.
func (s *Session) Fail(err error) {
	if s.err == nil {
		s.err = err
	}
}

// Refuse fails with a message.
func (s *Session) Refuse(format string, args ...any) { s.Fail(fmt.Errorf(format, args...)) }

// Doing runs work, and puts what before any error that it causes.
func (s *Session) Doing(what string, work func()) {
	if !s.OK() {
		return
	}
	if work(); !s.OK() {
		s.err = fmt.Errorf("%s: %w", what, s.err)
	}
}

// Stage announces a step that may take long.
func (s *Session) Stage(format string, args ...any) {
	if s.OK() && s.progress != nil {
		s.progress(fmt.Sprintf(format, args...))
	}
}

// Exec runs and logs a statement, and returns how many rows it wrote. Values are
// quoted into the text, not bound, so that the log is a script that can be run.
func (s *Session) Exec(format string, args ...any) int64 {
	if !s.OK() {
		return 0
	}
	statement := fmt.Sprintf(format, args...)
	result, err := s.conn.ExecContext(s.ctx, statement)
	if s.Fail(err); err != nil {
		return 0
	}
	s.Log = append(s.Log, statement)
	rows, err := result.RowsAffected()
	s.Fail(err)
	return rows
}

// ExecAll runs finished statements.
func (s *Session) ExecAll(statements ...string) {
	for _, statement := range statements {
		s.Exec("%s", statement)
	}
}

func (s *Session) unlogged(statement string, args ...any) {
	if s.OK() {
		_, err := s.conn.ExecContext(s.ctx, statement, args...)
		s.Fail(err)
	}
}

// CopyTo writes a copy of the database, rowids included, to a new file.
func (s *Session) CopyTo(path string) { s.unlogged("VACUUM main INTO ?", path) }

// Compiles returns the error, if any, from preparing a statement.
func (s *Session) Compiles(statement string) error {
	prepared, err := s.conn.PrepareContext(s.ctx, statement)
	if err != nil {
		s.Fail(s.ctx.Err())
		return err
	}
	return prepared.Close()
}

// Select appends the rows of a query to the slice that dest points to.
func (s *Session) Select(dest any, format string, args ...any) {
	if s.OK() {
		s.Fail(s.conn.SelectContext(s.ctx, dest, fmt.Sprintf(format, args...)))
	}
}

// Int returns the first value of a query, or 0 if it has no row.
func (s *Session) Int(format string, args ...any) int64 { return first[int64](s, format, args...) }

// Text returns the first value of a query, or "" if it has no row.
func (s *Session) Text(format string, args ...any) string { return first[string](s, format, args...) }

func first[T any](s *Session, format string, args ...any) T {
	var value sql.Null[T]
	if s.OK() {
		if err := s.conn.GetContext(s.ctx, &value, fmt.Sprintf(format, args...)); !errors.Is(err, sql.ErrNoRows) {
			s.Fail(err)
		}
	}
	return value.V
}

// Scratch creates a temporary table that lasts until the transaction ends. Its
// name is returned without "temp.", which statements in triggers do not take.
func (s *Session) Scratch(purpose, definition string) string {
	name := fmt.Sprintf("_canonurl_%s_%d", purpose, len(s.scratch)+1)
	s.scratch = append(s.scratch, name)
	s.Exec("CREATE TEMP TABLE %s %s", name, definition)
	return name
}

package sqlfunc

/*
#include <stdint.h>
extern void canonurl_set_busy_handler(void *db, uintptr_t waiter);
extern int sqlite3_busy_timeout(void *db, int milliseconds);
*/
import "C"

import (
	"context"
	"database/sql/driver"
	"errors"
	"runtime/cgo"
	"strings"
	"time"

	"github.com/mattn/go-sqlite3"
)

// Conn is the driver's connection, which [database/sql.Conn.Raw] hands out. It is go-sqlite3's, with read-only
// transactions, and with waits for a lock that end with their context.
type Conn struct {
	*sqlite3.SQLiteConn

	waiter       *lockWaiter
	waiterHandle cgo.Handle
}

func newConn(base *sqlite3.SQLiteConn, lockWait time.Duration) (*Conn, error) {
	waiter := &lockWaiter{limit: lockWait, statement: context.Background(), transaction: context.Background()}
	conn := &Conn{SQLiteConn: base, waiter: waiter, waiterHandle: cgo.NewHandle(waiter)}
	return conn, conn.setBusyHandler(conn.waiterHandle)
}

func (c *Conn) setBusyHandler(waiter cgo.Handle) error {
	db, err := handleOf(c.SQLiteConn)
	if err != nil {
		return err
	}
	C.canonurl_set_busy_handler(db, C.uintptr_t(waiter))
	return nil
}

// Close implements [driver.Conn].
func (c *Conn) Close() error {
	if c.waiterHandle != 0 {
		_ = c.setBusyHandler(0) // fails only if SQLiteConn is closed already
		c.waiterHandle.Delete()
		c.waiterHandle = 0
	}
	return c.SQLiteConn.Close()
}

// ExecContext implements [driver.ExecerContext].
func (c *Conn) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	return run(ctx, c, namesBusyTimeout(query), func() (driver.Result, error) { return c.SQLiteConn.ExecContext(ctx, query, args) })
}

// QueryContext implements [driver.QueryerContext].
func (c *Conn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	base, err := run(ctx, c, namesBusyTimeout(query), func() (driver.Rows, error) { return c.SQLiteConn.QueryContext(ctx, query, args) })
	if err != nil {
		return nil, err
	}
	return &rows{base.(*sqlite3.SQLiteRows), ctx, c.waiter}, nil
}

// PrepareContext implements [driver.ConnPrepareContext].
func (c *Conn) PrepareContext(ctx context.Context, query string) (driver.Stmt, error) {
	base, err := run(ctx, c, namesBusyTimeout(query), func() (driver.Stmt, error) { return c.SQLiteConn.PrepareContext(ctx, query) })
	if err != nil {
		return nil, err
	}
	return &statement{base.(*sqlite3.SQLiteStmt), c, namesBusyTimeout(query)}, nil
}

func namesBusyTimeout(query string) bool {
	return strings.Contains(query, "busy_timeout") || strings.Contains(query, "BUSY_TIMEOUT")
}

// run calls work, which calls SQLite. Meanwhile a wait for a lock ends with ctx.
func run[T any](ctx context.Context, c *Conn, namesBusyTimeout bool, work func() (T, error)) (T, error) {
	if namesBusyTimeout {
		takeBack := c.lendBusyTimeout()
		defer takeBack()
	}
	c.waiter.statement = ctx
	result, err := work()
	return result, c.waiter.leave(err)
}

// lendBusyTimeout installs SQLite's own busy handler, which is the one that PRAGMA busy_timeout reads and sets.
// takeBack puts the waiter in its place again, with the limit as it is then. If that fails, SQLite's handler stays.
func (c *Conn) lendBusyTimeout() (takeBack func()) {
	if db, err := handleOf(c.SQLiteConn); err == nil {
		C.sqlite3_busy_timeout(db, C.int(c.waiter.limit.Milliseconds()))
	}
	return func() {
		milliseconds, err := c.pragma("busy_timeout")
		if err == nil && c.setBusyHandler(c.waiterHandle) == nil {
			c.waiter.limit = time.Duration(milliseconds) * time.Millisecond
		}
	}
}

// pragma reads a setting whose value is a number.
func (c *Conn) pragma(name string) (int64, error) {
	result, err := c.Query("PRAGMA "+name, nil)
	if err != nil {
		return 0, err
	}
	row := make([]driver.Value, 1)
	err = errors.Join(result.Next(row), result.Close())
	value, _ := row[0].(int64)
	return value, err
}

type statement struct {
	*sqlite3.SQLiteStmt
	conn             *Conn
	namesBusyTimeout bool
}

func (s *statement) ExecContext(ctx context.Context, args []driver.NamedValue) (driver.Result, error) {
	return run(ctx, s.conn, s.namesBusyTimeout, func() (driver.Result, error) { return s.SQLiteStmt.ExecContext(ctx, args) })
}

func (s *statement) QueryContext(ctx context.Context, args []driver.NamedValue) (driver.Rows, error) {
	base, err := run(ctx, s.conn, s.namesBusyTimeout, func() (driver.Rows, error) { return s.SQLiteStmt.QueryContext(ctx, args) })
	if err != nil {
		return nil, err
	}
	return &rows{base.(*sqlite3.SQLiteRows), ctx, s.conn.waiter}, nil
}

// rows can wait too: an INSERT with RETURNING commits after its last row, or when it is closed.
type rows struct {
	*sqlite3.SQLiteRows
	ctx    context.Context
	waiter *lockWaiter
}

func (r *rows) Next(dest []driver.Value) error {
	r.waiter.statement = r.ctx
	return r.waiter.leave(r.SQLiteRows.Next(dest))
}

func (r *rows) Close() error {
	r.waiter.statement = r.ctx
	return r.waiter.leave(r.SQLiteRows.Close())
}

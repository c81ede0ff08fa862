package sqlfunc_test

import (
	"context"
	"database/sql"
	"errors"
	"testing"
	"time"

	"github.com/jmoiron/sqlx"
	"github.com/mattn/go-sqlite3"

	"github.com/canonurl/canonurl/sqlfunc"
)

// The locks that another connection can hold.
const (
	readLock      = `BEGIN; SELECT count(*) FROM links`
	writeLock     = `BEGIN IMMEDIATE`
	exclusiveLock = `BEGIN EXCLUSIVE`
)

const insertLink = `INSERT INTO links VALUES ('https://example.com')`

// waits are the calls that wait for a lock.
var waits = []struct {
	name, lock string
	call       func(context.Context, *sqlx.DB) error
}{
	{"insert", writeLock, func(ctx context.Context, db *sqlx.DB) error {
		_, err := db.ExecContext(ctx, insertLink)
		return err
	}},
	{"select", exclusiveLock, func(ctx context.Context, db *sqlx.DB) error {
		return db.GetContext(ctx, new(int), `SELECT count(*) FROM links`)
	}},
	{"prepare, which reads the schema", exclusiveLock, func(ctx context.Context, db *sqlx.DB) error {
		db.MustExec(`PRAGMA writable_schema = RESET`)
		_, err := db.PrepareContext(ctx, insertLink)
		return err
	}},
	{"prepared insert", writeLock, func(ctx context.Context, db *sqlx.DB) error {
		insert, err := db.Prepare(insertLink)
		if err == nil {
			_, err = insert.ExecContext(ctx)
		}
		return err
	}},
	{"begin", writeLock, func(ctx context.Context, db *sqlx.DB) error {
		_, err := db.BeginTx(ctx, nil)
		return err
	}},
	{"select in a transaction", exclusiveLock, func(ctx context.Context, db *sqlx.DB) error {
		tx, err := db.BeginTx(ctx, readOnly)
		if err == nil {
			_, err = tx.Exec(`SELECT count(*) FROM links`)
		}
		return err
	}},
	{"commit", readLock, func(ctx context.Context, db *sqlx.DB) error {
		tx, err := db.BeginTx(ctx, nil)
		if err != nil {
			return err
		}
		if _, err := tx.Exec(insertLink); err != nil {
			return err
		}
		return tx.Commit()
	}},
	{"the commit of one statement", readLock, func(ctx context.Context, db *sqlx.DB) error {
		_, err := db.ExecContext(ctx, insertLink)
		return err
	}},
	{"the commit after the first row", readLock, func(ctx context.Context, db *sqlx.DB) error {
		return db.QueryRowContext(ctx, insertLink+` RETURNING 1`).Scan(new(int))
	}},
	{"the commit after the last row", readLock, func(ctx context.Context, db *sqlx.DB) error {
		return db.SelectContext(ctx, new([]int), insertLink+` RETURNING 1`)
	}},
}

// hold takes a lock on the file, and returns a function that lets go of it.
func hold(t *testing.T, path, lock string) (release func()) {
	holder := open(t, path)
	holder.SetMaxOpenConns(1)
	exec(t, holder, lock)
	return func() { holder.Close() }
}

// expectDeadline checks that call gives up when its context ends, while the lock is still held.
func expectDeadline(t *testing.T, release func(), call func(context.Context) error) {
	t.Helper()
	defer release()
	// Were the context ignored, the call would get the lock once this has let go of it.
	lateRelease := time.AfterFunc(10*time.Second, release)
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	err := call(ctx)
	// On a busy machine the context can end first, and database/sql has then ended its transaction.
	ended := errors.Is(err, context.DeadlineExceeded) || errors.Is(err, sql.ErrTxDone)
	if stillHeld := lateRelease.Stop(); !ended || !stillHeld {
		t.Errorf("the call returned %v; the lock was still held: %t", err, stillHeld)
	}
}

func TestWaitForALockEndsWithItsContext(t *testing.T) {
	for _, limit := range []struct{ name, options, pragma string }{
		{name: "default"},
		{name: "limit in the DSN", options: "?_busy_timeout=60000"},
		{name: "limit by pragma", pragma: "PRAGMA busy_timeout = 60000"},
	} {
		for _, wait := range waits {
			t.Run(limit.name+"/"+wait.name, func(t *testing.T) {
				path := tempFile(t)
				db := open(t, path+limit.options)
				db.SetMaxOpenConns(1)
				exec(t, db, linksTable+";"+limit.pragma)
				expectDeadline(t, hold(t, path, wait.lock), func(ctx context.Context) error { return wait.call(ctx, db) })

				// Nothing was written, and the next call waits as usual.
				time.AfterFunc(20*time.Millisecond, hold(t, path, writeLock))
				exec(t, db, insertLink)
				expect(t, db, 1, `SELECT count(*) FROM links`)
			})
		}
	}
}

func TestWaitToConnectEndsWithItsContext(t *testing.T) {
	path := tempFile(t)
	exec(t, open(t, path), linksTable)
	expectDeadline(t, hold(t, path, exclusiveLock), func(ctx context.Context) error {
		_, err := sqlfunc.Driver{}.Connect(ctx, path+"?_busy_timeout=60000")
		return err
	})
}

func TestWaitEndsWithItsContextAfterAHookHasSetTheLimit(t *testing.T) {
	path := tempFile(t)
	db, err := sqlfunc.Driver{ConnectHook: func(conn *sqlite3.SQLiteConn) error {
		_, err := conn.Exec(`PRAGMA busy_timeout = 60000`, nil)
		return err
	}}.Connect(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	expectDeadline(t, hold(t, path, writeLock), func(ctx context.Context) error {
		_, err := db.ExecContext(ctx, linksTable)
		return err
	})
	expect(t, db, 60000, `PRAGMA busy_timeout`)
}

func TestPragmaSetsTheLimitOfAWait(t *testing.T) {
	path := tempFile(t)
	db := open(t, path)
	db.SetMaxOpenConns(1)
	exec(t, db, linksTable+`; PRAGMA busy_timeout = 15`)
	expect(t, db, 15, `PRAGMA busy_timeout`)

	defer hold(t, path, writeLock)()
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
	defer cancel()
	_, err := db.ExecContext(ctx, insertLink)
	expectError(t, err, "database is locked")
}

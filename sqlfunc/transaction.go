package sqlfunc

import (
	"context"
	"database/sql/driver"
	"errors"
)

// BeginTx implements [driver.ConnBeginTx]. A read-only transaction takes no write lock, and cannot write.
// Any wait for a lock in the transaction, its commit's too, ends with ctx.
func (c *Conn) BeginTx(ctx context.Context, options driver.TxOptions) (driver.Tx, error) {
	c.waiter.transaction = ctx
	tx := &transaction{conn: c}
	var err error
	if options.ReadOnly {
		err = tx.beginReadOnly()
	} else {
		_, err = c.SQLiteConn.BeginTx(ctx, options) // which follows _txlock
	}
	if err != nil {
		return nil, tx.end(err)
	}
	return tx, nil
}

type transaction struct {
	conn          *Conn
	setsQueryOnly bool
}

func (t *transaction) beginReadOnly() error {
	queryOnly, err := t.conn.pragma("query_only")
	if err != nil {
		return err
	}
	t.setsQueryOnly = queryOnly == 0
	return t.exec("PRAGMA query_only = ON; BEGIN DEFERRED")
}

func (t *transaction) Commit() error {
	err := t.exec("COMMIT")
	if err != nil {
		// SQLite may keep the transaction open, but database/sql is done with it. If it is over, this fails.
		_ = t.exec("ROLLBACK")
	}
	return t.end(err)
}

func (t *transaction) Rollback() error { return t.end(t.exec("ROLLBACK")) }

// end puts the connection back as it was, and returns the outcome of the transaction's last statement.
func (t *transaction) end(outcome error) error {
	outcome = t.conn.waiter.leave(outcome)
	t.conn.waiter.transaction = context.Background()
	if t.setsQueryOnly {
		if err := t.exec("PRAGMA query_only = OFF"); err != nil {
			return errors.Join(outcome, err, driver.ErrBadConn) // which keeps it out of the pool
		}
	}
	return outcome
}

func (t *transaction) exec(statements string) error {
	_, err := t.conn.Exec(statements, nil)
	return err
}

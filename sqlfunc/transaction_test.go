package sqlfunc_test

import (
	"context"
	"database/sql"
	"testing"
)

var readOnly = &sql.TxOptions{ReadOnly: true}

func TestReadOnlyTransactionsTakeNoWriteLock(t *testing.T) {
	for _, options := range []string{"", "&_journal_mode=WAL", "&_txlock=exclusive&_journal_mode=WAL"} {
		db := open(t, tempFile(t)+"?_busy_timeout=0"+options) // so that any wait is an error
		exec(t, db, linksTable)
		writer := db.MustBegin()
		exec(t, writer, `INSERT INTO links VALUES ('https://example.com')`)
		for range 8 {
			reader := db.MustBeginTx(t.Context(), readOnly)
			expect(t, reader, 0, `SELECT count(*) FROM links`)
			defer func() { _ = reader.Rollback() }()
		}
		_ = writer.Rollback()
	}
}

func TestReadOnlyTransactionCannotWriteButItsConnectionCanAfterwards(t *testing.T) {
	const insert = `INSERT INTO links VALUES (NULL)`
	for name, end := range map[string]func(*sql.Tx, context.CancelFunc) error{
		"commit":   func(tx *sql.Tx, _ context.CancelFunc) error { return tx.Commit() },
		"rollback": func(tx *sql.Tx, _ context.CancelFunc) error { return tx.Rollback() },
		"cancel":   func(_ *sql.Tx, cancel context.CancelFunc) error { cancel(); return nil },
	} {
		t.Run(name, func(t *testing.T) {
			db := open(t, tempFile(t))
			db.SetMaxOpenConns(1)
			exec(t, db, linksTable)
			prepared, err := db.Prepare(insert)
			if err != nil {
				t.Fatal(err)
			}
			defer prepared.Close()

			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			tx := db.MustBeginTx(ctx, readOnly)
			for _, statement := range []string{insert, `DROP TABLE links`, `PRAGMA user_version = 1`} {
				_, err := tx.Exec(statement)
				expectError(t, err, "readonly")
			}
			_, err = tx.Stmt(prepared).Exec()
			expectError(t, err, "readonly")
			if err := end(tx.Tx, cancel); err != nil {
				t.Fatal(err)
			}

			exec(t, db, insert)
			expect(t, db, 1, `SELECT count(*) FROM links`)
		})
	}
}

func TestQueryOnlyConnectionStaysSoAfterAReadOnlyTransaction(t *testing.T) {
	db := open(t, tempFile(t))
	db.SetMaxOpenConns(1)
	exec(t, db, `PRAGMA query_only = ON`)
	if err := db.MustBeginTx(t.Context(), readOnly).Commit(); err != nil {
		t.Fatal(err)
	}
	_, err := db.Exec(linksTable)
	expectError(t, err, "readonly")
}

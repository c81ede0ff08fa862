package sqlfunc_test

import (
	"context"
	"os"
	"testing"

	"github.com/jmoiron/sqlx"

	"github.com/canonurl/canonurl/sqlfunc"
)

func TestInMemoryDatabaseIsOneForThePool(t *testing.T) {
	t.Chdir(t.TempDir())
	for dsn, sharedBetweenPools := range map[string]bool{
		":memory:":                           false,
		":memory:?_fk=1":                     false,
		":memory:?cache=shared":              false,
		":memory:?_journal_mode=DELETE":      false,
		":memory:?_journal_mode=WAL":         false,
		"":                                   false,
		"file:":                              false,
		"file::memory:":                      false,
		"file:%3Amemory%3A":                  false,
		"file:name?mode=memory":              false,
		"file:name?vfs=memdb":                false,
		"file::memory:?cache=shared":         true,
		"file:name?mode=memory&cache=shared": true,
		"file:/name?vfs=memdb":               true,
	} {
		t.Run(dsn, func(t *testing.T) {
			db := sqlx.MustOpen(sqlfunc.DriverName, dsn)
			db.SetMaxIdleConns(0) // each statement gets a new connection
			exec(t, db, linksTable)
			exec(t, db, `INSERT INTO links VALUES ('https://example.com')`)
			expect(t, db, 1, `SELECT count(*) FROM links`)

			const hasTable = `SELECT count(*) > 0 FROM sqlite_schema`
			other := open(t, dsn)
			expect(t, other, sharedBetweenPools, hasTable)
			other.Close()
			db.Close()
			expect(t, open(t, dsn), false, hasTable)
		})
	}
	if files, err := os.ReadDir("."); err != nil || len(files) > 0 {
		t.Errorf("files were made: %v (%v)", files, err)
	}
}

func TestInMemoryDatabaseSurvivesACancelledTransaction(t *testing.T) {
	db := open(t, ":memory:")
	db.SetMaxOpenConns(1)
	exec(t, db, linksTable)
	ctx, cancel := context.WithCancel(t.Context())
	exec(t, db.MustBeginTx(ctx, nil), `INSERT INTO links VALUES ('https://example.com')`)
	cancel()
	expect(t, db, 0, `SELECT count(*) FROM links`)
}

func TestInMemoryDatabaseWritesRealFiles(t *testing.T) {
	db := open(t, ":memory:")
	db.SetMaxOpenConns(1)
	exec(t, db, linksTable+`; INSERT INTO links VALUES ('https://example.com'); VACUUM`)

	backup, first, second := tempFile(t), tempFile(t), tempFile(t)
	exec(t, db, `VACUUM INTO ?`, backup)
	exec(t, db, `ATTACH ? AS first; ATTACH ? AS second`, first, second)
	exec(t, db, `CREATE TABLE first.links AS SELECT * FROM links; CREATE TABLE second.links AS SELECT * FROM links`)
	db.Close()
	for _, path := range []string{backup, first, second} {
		expect(t, open(t, path), "https://example.com", `SELECT url_key FROM links`)
	}
}

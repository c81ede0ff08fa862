package sqlfunc_test

import (
	"testing"

	"github.com/jmoiron/sqlx"

	"github.com/canonurl/canonurl/sqlfunc"
	"github.com/canonurl/canonurl/sqlfunc/internal/functest"
)

const linksTable = functest.LinksTable

var (
	tempFile    = functest.TempFile
	exec        = functest.Exec
	expectError = functest.ExpectError
)

func expect[T comparable](t testing.TB, db sqlx.Queryer, want T, query string, args ...any) {
	t.Helper()
	functest.Expect(t, db, want, query, args...)
}

func open(t testing.TB, dsn string) *sqlx.DB {
	t.Helper()
	db, err := sqlfunc.Open(dsn)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	return db
}

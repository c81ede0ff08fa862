package sqlfunc_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jmoiron/sqlx"

	"github.com/canonurl/canonurl/sqlfunc"
)

const linksTable = `CREATE TABLE links(url TEXT, url_key TEXT GENERATED ALWAYS AS (canonical_url(url)) STORED);
	CREATE UNIQUE INDEX links_url_key ON links(url_key)`

func open(t testing.TB, dsn string) *sqlx.DB {
	t.Helper()
	db, err := sqlfunc.Open(dsn)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	return db
}

func tempFile(t testing.TB) string {
	return filepath.Join(t.TempDir(), "links.db")
}

func exec(t testing.TB, db sqlx.Execer, query string, args ...any) {
	t.Helper()
	if _, err := db.Exec(query, args...); err != nil {
		t.Fatalf("%.200s: %v", query, err)
	}
}

// expect checks the one value that a query returns.
func expect[T comparable](t testing.TB, db sqlx.Queryer, want T, query string, args ...any) {
	t.Helper()
	var got T
	if err := sqlx.Get(db, &got, query, args...); err != nil {
		t.Fatalf("%.200s: %v", query, err)
	}
	if got != want {
		t.Errorf("%.200s = %.200s, want %.200s", query, fmt.Sprint(got), fmt.Sprint(want))
	}
}

func expectError(t testing.TB, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("error is %v, want one with %q", err, want)
	}
}

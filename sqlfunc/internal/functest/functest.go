// Package functest holds the tests that the SQL functions must pass on every driver.
package functest

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jmoiron/sqlx"
)

// Run tests the registered database/sql driver of that name, whose connections must have the functions.
func Run(t *testing.T, driverName string) {
	for name, test := range map[string]func(*testing.T, driver){
		"Results":                            results,
		"ErrorsNameTheFunctionAndTheCause":   errorsNameTheFunctionAndTheCause,
		"ResultsOfEverySize":                 resultsOfEverySize,
		"RulesMayDifferInEveryRow":           rulesMayDifferInEveryRow,
		"PreparedStatementSeesNewRules":      preparedStatementSeesNewRules,
		"ValuesThatAreNoURLAreKept":          valuesThatAreNoURLAreKept,
		"StoredURLIsUntouchedInUTF16":        storedURLIsUntouchedInUTF16,
		"URLsThatDifferInOddBytesStayApart":  urlsThatDifferInOddBytesStayApart,
		"FunctionsWorkInAnUntrustedSchema":   functionsWorkInAnUntrustedSchema,
		"LookupUsesTheIndex":                 lookupUsesTheIndex,
		"MigrateMergesAndUndoBringsRowsBack": migrateMergesAndUndoBringsRowsBack,
	} {
		t.Run(name, func(t *testing.T) { test(t, driver(driverName)) })
	}
}

// LinksTable creates a table with a key.
const LinksTable = `CREATE TABLE links(url TEXT, url_key TEXT GENERATED ALWAYS AS (canonical_url(url)) STORED);
	CREATE UNIQUE INDEX links_url_key ON links(url_key)`

type driver string

// open returns a pool of one connection, so that pragmas last.
func (d driver) open(t testing.TB, path string) *sqlx.DB {
	t.Helper()
	db, err := sqlx.Connect(string(d), path)
	if err != nil {
		t.Fatal(err)
	}
	db.SetMaxOpenConns(1)
	t.Cleanup(func() { db.Close() })
	return db
}

// openEncoded opens a new database with that text encoding, or skips the test if the driver has only UTF-8.
func (d driver) openEncoded(t *testing.T, encoding string) *sqlx.DB {
	t.Helper()
	db := d.open(t, TempFile(t))
	Exec(t, db, `PRAGMA encoding = '`+encoding+`'; CREATE TABLE first(x)`)
	var got string
	if err := db.Get(&got, `PRAGMA encoding`); err != nil || got != encoding {
		if encoding == "UTF-8" {
			t.Fatalf("the encoding is %q (%v)", got, err)
		}
		t.Skipf("this SQLite has no %s", encoding)
	}
	return db
}

// TempFile names a database file that does not exist yet.
func TempFile(t testing.TB) string { return filepath.Join(t.TempDir(), "links.db") }

// Exec runs statements that must succeed.
func Exec(t testing.TB, db sqlx.Execer, query string, args ...any) {
	t.Helper()
	if _, err := db.Exec(query, args...); err != nil {
		t.Fatalf("%.200s: %v", query, err)
	}
}

// Expect checks the one value that a query returns.
func Expect[T comparable](t testing.TB, db sqlx.Queryer, want T, query string, args ...any) {
	t.Helper()
	var got T
	if err := sqlx.Get(db, &got, query, args...); err != nil {
		t.Fatalf("%.200s: %v", query, err)
	}
	if got != want {
		t.Errorf("%.200s = %.200s, want %.200s", query, fmt.Sprint(got), fmt.Sprint(want))
	}
}

// ExpectError checks that the message of err holds want.
func ExpectError(t testing.TB, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("error is %v, want one with %q", err, want)
	}
}

package migrate_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/jmoiron/sqlx"
	"github.com/mattn/go-sqlite3"

	"github.com/canonurl/canonurl/canon"
	"github.com/canonurl/canonurl/migrate"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
	"github.com/canonurl/canonurl/sqlfunc"
)

// links has two spellings of page a, and page b.
const links = `CREATE TABLE links (id INTEGER PRIMARY KEY, url TEXT);
	INSERT INTO links VALUES (1, 'https://example.com/a'), (2, 'https://example.com/a/'), (3, 'https://example.com/b');`

var (
	plain     = migrate.Key{Table: "links"}
	keepFirst = migrate.Key{Table: "links", Keep: migrate.KeepFirst}
)

// Each of these drivers stands for another release, whose key is the URL as it is.
const (
	earlierRelease = "earlier"
	laterRelease   = "later"
	changedInPlace = "changed" // and has today's version number
)

func init() {
	for name, shift := range map[string]int{earlierRelease: -1, laterRelease: 1, changedInPlace: 0} {
		sql.Register(name, &sqlite3.SQLiteDriver{ConnectHook: func(conn *sqlite3.SQLiteConn) error {
			if err := conn.RegisterFunc("canonical_url", func(url string) string { return url }, true); err != nil {
				return err
			}
			return conn.RegisterFunc("canonical_url_version", func() int { return canon.Version + shift }, true)
		}})
	}
}

// A database is a file and a pool of one connection to it, with foreign keys on.
type database struct {
	*sqlx.DB
	t    *testing.T
	path string
}

func newDatabase(t *testing.T, script string) database {
	t.Helper()
	db := database{t: t, path: filepath.Join(t.TempDir(), "test.db")}.through(sqlfunc.DriverName, "")
	db.exec(script)
	return db
}

func (db database) through(driver, options string) database {
	db.t.Helper()
	pool, err := sqlx.Connect(driver, "file:"+db.path+"?_foreign_keys=1&_sync=0"+options)
	if err != nil {
		db.t.Fatal(err)
	}
	pool.SetMaxOpenConns(1)
	db.t.Cleanup(func() { pool.Close() })
	return database{pool, db.t, db.path}
}

func (db database) exec(script string) {
	db.t.Helper()
	if _, err := db.Exec(script); err != nil {
		if strings.Contains(err.Error(), "no such module: fts5") {
			db.t.Skip("needs -tags sqlite_fts5")
		}
		db.t.Fatalf("%v in\n%s", err, script)
	}
}

// rows returns each row of a query with | between its values.
func (db database) rows(query string) []string {
	db.t.Helper()
	rows, err := db.Queryx(query)
	if err != nil {
		db.t.Fatalf("%v in\n%s", err, query)
	}
	defer rows.Close()
	var lines []string
	for rows.Next() {
		values, err := rows.SliceScan()
		if err != nil {
			db.t.Fatal(err)
		}
		lines = append(lines, sqltext.Join(values, "|", func(_ int, value any) string { return fmt.Sprint(value) }))
	}
	if err := rows.Err(); err != nil {
		db.t.Fatalf("%v in\n%s", err, query)
	}
	return lines
}

// expect takes the rows with a space between them.
func (db database) expect(query, want string) {
	db.t.Helper()
	if got := strings.Join(db.rows(query), " "); got != want {
		db.t.Errorf("%s\n got: %s\nwant: %s", query, got, want)
	}
}

// dump lists the schema and every value with its type and rowid. Of a full-text index it lists only the schema.
func (db database) dump() []string {
	db.t.Helper()
	lines := db.rows("SELECT type, name, tbl_name, sql FROM sqlite_master ORDER BY name")
	for _, table := range db.rows("SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = 'table' AND name <> 'sqlite_schema' ORDER BY name") {
		columns := db.rows("SELECT name FROM pragma_table_xinfo(" + sqltext.String(table) + ")")
		if db.rows("SELECT wr FROM pragma_table_list(" + sqltext.String(table) + ")")[0] == "0" {
			columns = append(columns, "_rowid_")
		}
		values := sqltext.Join(columns, " || ',' || ", func(_ int, name string) string { return "quote(" + sqltext.Name(name) + ")" })
		lines = append(lines, db.rows(fmt.Sprintf("SELECT %s, %s FROM %s ORDER BY 2", sqltext.String(table), values, sqltext.Main(table)))...)
	}
	return lines
}

func (db database) expectDump(want []string) {
	db.t.Helper()
	if diff := cmp.Diff(want, db.dump()); diff != "" {
		db.t.Errorf("the database differs (-want +got):\n%s", diff)
	}
}

func (db database) apply(key migrate.Key) migrate.Report {
	db.t.Helper()
	report, err := migrate.Apply(db.t.Context(), db, key)
	db.expectSound(err)
	return report
}

func (db database) undo(key migrate.Key) migrate.Report {
	db.t.Helper()
	report, err := migrate.Undo(db.t.Context(), db, key)
	db.expectSound(err)
	return report
}

func (db database) expectSound(err error) {
	db.t.Helper()
	if err != nil {
		db.t.Fatal(err)
	}
	db.expect("PRAGMA integrity_check", "ok")
}

// refuses checks that Apply fails with a message that holds want, and changes nothing.
func (db database) refuses(key migrate.Key, want string) {
	db.t.Helper()
	db.refusal(migrate.Apply, key, want)
}

func (db database) refusesUndo(key migrate.Key, want string) {
	db.t.Helper()
	db.refusal(migrate.Undo, key, want)
}

func (db database) refusal(call func(context.Context, migrate.DB, migrate.Key) (migrate.Report, error), key migrate.Key, want string) {
	db.t.Helper()
	before := db.dump()
	_, err := call(db.t.Context(), db, key)
	expectError(db.t, err, want)
	db.expectDump(before)
}

func (db database) problems() []migrate.Problem {
	db.t.Helper()
	health, err := migrate.Check(db.t.Context(), db)
	if err != nil {
		db.t.Fatal(err)
	}
	return health.Problems
}

// expectFaults takes "fault in object" for each problem, with commas between.
func (db database) expectFaults(want string) {
	db.t.Helper()
	equal(db.t, sqltext.Join(db.problems(), ", ", func(_ int, p migrate.Problem) string { return string(p.Fault) + " in " + p.Object }), want)
}

func expectError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want one with %q", err, want)
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

// suggestions lists the first answer to each question, or its topic if it has none.
func suggestions(report migrate.Report) string {
	return sqltext.Join(report.Questions, "; ", func(_ int, q migrate.Question) string {
		if len(q.Answers) == 0 {
			return string(q.Topic)
		}
		return string(q.Answers[0].Field) + " " + q.Answers[0].Value
	})
}

// answered returns key with the first answer to each question.
func answered(key migrate.Key, report migrate.Report) migrate.Key {
	for _, q := range report.Questions {
		key = key.With(q.Answers[0])
	}
	return key
}

// pages has pages a and b, and then another spelling of a, whose id is the next to be used again.
const pages = `CREATE TABLE links (id INTEGER PRIMARY KEY, url TEXT);
	INSERT INTO links VALUES (1, 'https://example.com/a'), (2, 'https://example.com/b'), (3, 'https://example.com/a/');`

func (db database) merge(key migrate.Key) migrate.Report {
	db.t.Helper()
	report, err := migrate.Merge(db.t.Context(), db, key)
	db.expectSound(err)
	return report
}

// asks checks that every verb stops with the same questions, whose suggestions are want, and changes nothing.
func (db database) asks(key migrate.Key, want string) (report migrate.Report) {
	db.t.Helper()
	before := db.dump()
	for _, call := range []func(context.Context, migrate.DB, migrate.Key) (migrate.Report, error){migrate.Duplicates, migrate.Plan, migrate.Merge, migrate.Apply} {
		_, err := call(db.t.Context(), db, key)
		review, ok := errors.AsType[*migrate.ReviewError](err)
		if !ok {
			db.t.Fatalf("got the error %v, want the questions %s", err, want)
		}
		report = review.Report
		equal(db.t, suggestions(report), want)
	}
	db.expectDump(before)
	return report
}

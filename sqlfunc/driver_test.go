package sqlfunc_test

import (
	"database/sql"
	"os"
	"path/filepath"
	"testing"

	"github.com/jmoiron/sqlx"
	"github.com/mattn/go-sqlite3"

	"github.com/canonurl/canonurl/sqlfunc"
	"github.com/canonurl/canonurl/sqlfunc/internal/functest"
)

func TestFunctions(t *testing.T) { functest.Run(t, sqlfunc.DriverName) }

func BenchmarkScan(b *testing.B) { functest.Benchmark(b, sqlfunc.DriverName) }

func TestEveryPooledConnectionHasTheFunctions(t *testing.T) {
	db := open(t, tempFile(t))
	for range 5 {
		conn, err := db.Connx(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		defer conn.Close()
		var key string
		if err := conn.GetContext(t.Context(), &key, `SELECT canonical_url('https://example.com/a?utm_source=x')`); key != "https://example.com/a" {
			t.Errorf("key is %q, error %v", key, err)
		}
		_ = conn.Raw(func(raw any) error {
			if _, ok := raw.(*sqlfunc.Conn); !ok {
				t.Errorf("the raw connection is a %T, so go-sqlite3's backup and hooks are out of reach", raw)
			}
			return nil
		})
	}
}

func TestConnectHookRunsAfterTheFunctionsAreAdded(t *testing.T) {
	driver := sqlfunc.Driver{ConnectHook: func(conn *sqlite3.SQLiteConn) error {
		_, err := conn.Exec(`CREATE TEMP TABLE t AS SELECT canonical_url('A.com/b/')`, nil)
		return err
	}}
	db, err := driver.Connect(t.Context(), tempFile(t))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	expect(t, db, "https://a.com/b", `SELECT * FROM t`)

	driver.ConnectHook = func(*sqlite3.SQLiteConn) error { return os.ErrPermission }
	_, err = driver.Connect(t.Context(), tempFile(t))
	expectError(t, err, "permission denied")
}

func TestPlainDriverIsUntouched(t *testing.T) {
	open(t, ":memory:")
	plain := sqlx.MustConnect("sqlite3", ":memory:")
	defer plain.Close()
	_, err := plain.Exec(`SELECT canonical_url('https://example.com')`)
	expectError(t, err, "no such function")
	expect(t, plain, 5000, `PRAGMA busy_timeout`)
}

func TestRegisterRefusesNilAndClosedConnections(t *testing.T) {
	expectError(t, sqlfunc.Register(nil), "nil")
	conn, err := (&sqlite3.SQLiteDriver{}).Open(":memory:")
	if err != nil {
		t.Fatal(err)
	}
	conn.Close()
	expectError(t, sqlfunc.Register(conn.(*sqlite3.SQLiteConn)), "closed")
}

func TestOptionsInTheDSNWin(t *testing.T) {
	for _, c := range []struct{ options, pragma, want string }{
		{"?", "journal_mode", "delete"},
		{"?", "busy_timeout", "30000"},
		{"?_busy_timeout=7", "busy_timeout", "7"},
		{"?_timeout=0", "busy_timeout", "0"},
		{"?_fk=1&", "foreign_keys", "1"},
		{"?_journal_mode=WAL", "journal_mode", "wal"},
		{"?_sync=EXTRA", "synchronous", "3"},
	} {
		for _, scheme := range []string{"", "file:"} {
			expect(t, open(t, scheme+tempFile(t)+c.options), c.want, "PRAGMA "+c.pragma)
		}
	}
}

func TestTransactionsTakeTheWriteLockUnlessDeferred(t *testing.T) {
	for options, wantBusy := range map[string]bool{"": true, "&_txlock=deferred": false} {
		db := open(t, tempFile(t)+"?_busy_timeout=0"+options)
		first := db.MustBegin()
		second, err := db.Begin()
		if (err != nil) != wantBusy {
			t.Errorf("with %q, a second Begin gives %v", options, err)
		}
		if err == nil {
			_ = second.Rollback()
		}
		_ = first.Rollback()
	}
}

func TestOpenLeavesTheFileAndDurabilityAlone(t *testing.T) {
	for _, mode := range []string{"delete", "wal"} {
		path := tempFile(t)
		plain := sqlx.MustConnect("sqlite3", path+"?_journal_mode="+mode)
		exec(t, plain, `CREATE TABLE t(x)`)
		var synchronous int
		if err := plain.Get(&synchronous, `PRAGMA synchronous`); err != nil {
			t.Fatal(err)
		}
		plain.Close()
		before, _ := os.ReadFile(path)

		db := open(t, path)
		expect(t, db, mode, `PRAGMA journal_mode`)
		expect(t, db, synchronous, `PRAGMA synchronous`)
		expect(t, db, 0, `PRAGMA foreign_keys`)
		db.Close()
		if after, err := os.ReadFile(path); err != nil || string(after) != string(before) {
			t.Errorf("opening changed the %s file (%v)", mode, err)
		}
	}
}

func TestReadOnlyOpensCanBeginTransactions(t *testing.T) {
	path := tempFile(t)
	exec(t, open(t, path), linksTable+`; INSERT INTO links VALUES ('https://example.com/a')`)
	for _, option := range []string{"mode=ro", "immutable=1", "_query_only=true"} {
		tx, err := open(t, "file:"+path+"?"+option).BeginTxx(t.Context(), &sql.TxOptions{ReadOnly: true})
		if err != nil {
			t.Fatalf("%s: %v", option, err)
		}
		expect(t, tx, 1, `SELECT count(*) FROM links WHERE url_key = canonical_url('https://example.com/a?utm_source=x')`)
		_, err = tx.Exec(`DELETE FROM links`)
		expectError(t, err, "readonly")
		_ = tx.Rollback()
	}
}

func TestOpenReportsWhatIsWrongAtOnce(t *testing.T) {
	dir := t.TempDir()
	text := filepath.Join(dir, "links.txt")
	if err := os.WriteFile(text, []byte("https://example.com/this/is/a/text/file\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for dsn, want := range map[string]string{
		text:                                "links.txt: file is not a database",
		dir + "/no/such.db":                 "such.db: unable to open",
		"file:" + dir + "/none.db?mode=rw":  "none.db: unable to open",
		dir + "/a.db?_txlock=soon":          "_txlock",
		dir + "/a.db?_busy_timeout=%zz":     "bad options",
		dir + "/a.db?_busy_timeout=5s":      "not a number of milliseconds",
		"file:" + dir + "/a.db?vfs=unknown": "no such vfs",
	} {
		_, err := sqlfunc.Open(dsn)
		expectError(t, err, want)
	}
}

func TestSQLXBindsQuestionMarks(t *testing.T) {
	if got := sqlx.BindType(sqlfunc.DriverName); got != sqlx.QUESTION {
		t.Errorf("bind type is %d", got)
	}
}

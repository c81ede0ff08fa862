package recipes_test

import (
	"context"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/jmoiron/sqlx"
	"github.com/mattn/go-sqlite3"

	"github.com/canonurl/canonurl/migrate"
	"github.com/canonurl/canonurl/sqlfunc"
)

func init() {
	sql.Register("app", &sqlite3.SQLiteDriver{ConnectHook: func(conn *sqlite3.SQLiteConn) error {
		if err := conn.RegisterFunc("shout", strings.ToUpper, true); err != nil {
			return err
		}
		return sqlfunc.Register(conn)
	}})
}

func Example_connectHook() {
	dir := must(os.MkdirTemp("", "recipe"))
	defer os.RemoveAll(dir)
	db := must(sqlx.Open("app", filepath.Join(dir, "links.db")))
	defer db.Close()
	db.MustExec(`CREATE TABLE links (url TEXT NOT NULL)`)
	must(migrate.Apply(context.Background(), db, migrate.Key{Table: "links", Column: "url"}))

	db.MustExec(`INSERT OR IGNORE INTO links (url) VALUES ('https://example.com/a/'), ('https://example.com/a#top')`)
	var keys []string
	check(db.Select(&keys, `SELECT shout(url_key) FROM links`))
	fmt.Println(keys)
	// Output: [HTTPS://EXAMPLE.COM/A]
}

func Example_driverWithAdditions() {
	ctx := context.Background()
	db := must(sqlfunc.Driver{ConnectHook: func(conn *sqlite3.SQLiteConn) error {
		return conn.RegisterFunc("shout", strings.ToUpper, true)
	}}.Connect(ctx, ":memory:"))
	defer db.Close()

	var key string
	check(db.Get(&key, `SELECT shout(canonical_url('example.com/a/'))`))
	fmt.Println(key)
	// Output: HTTPS://EXAMPLE.COM/A
}

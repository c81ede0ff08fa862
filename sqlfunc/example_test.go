package sqlfunc_test

import (
	"context"
	"database/sql"
	"fmt"
	"log"
	"strings"

	"github.com/mattn/go-sqlite3"

	"github.com/canonurl/canonurl/sqlfunc"
)

func ExampleOpen() {
	db, err := sqlfunc.Open(":memory:")
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()

	db.MustExec(`CREATE TABLE links(url TEXT)`)
	db.MustExec(`INSERT INTO links VALUES (?), (?), (?)`,
		"https://example.com/Post", "https://Example.com/Post/?utm_source=tw#top", "https://example.com/About")

	var keys []string
	if err := db.Select(&keys, `SELECT DISTINCT canonical_url(url) FROM links`); err != nil {
		log.Fatal(err)
	}
	fmt.Println(keys)
	// Output: [https://example.com/Post https://example.com/About]
}

func Example_databaseSQL() {
	db, err := sql.Open(sqlfunc.DriverName, ":memory:")
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()

	var key sql.NullString // NULL for a value that is no URL
	if err := db.QueryRow(`SELECT canonical_url(?, 'loose')`, "http://www.example.com/a/").Scan(&key); err != nil {
		log.Fatal(err)
	}
	fmt.Println(key.String)
	// Output: https://example.com/a
}

func init() {
	sql.Register("my_sqlite3", &sqlite3.SQLiteDriver{ConnectHook: sqlfunc.Register})
}

// The driver was registered at start-up, with
//
//	sql.Register("my_sqlite3", &sqlite3.SQLiteDriver{ConnectHook: sqlfunc.Register})
func ExampleRegister() {
	db, err := sql.Open("my_sqlite3", ":memory:")
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()

	var same bool
	if err := db.QueryRow(`SELECT same_page(?, ?)`, "https://example.com/a", "example.com/a/#top").Scan(&same); err != nil {
		log.Fatal(err)
	}
	fmt.Println(same)
	// Output: true
}

func ExampleDriver_Connect() {
	driver := sqlfunc.Driver{ConnectHook: func(conn *sqlite3.SQLiteConn) error {
		return conn.RegisterFunc("shout", strings.ToUpper, true)
	}}
	db, err := driver.Connect(context.Background(), ":memory:")
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()

	var key string
	if err := db.Get(&key, `SELECT shout(canonical_url('example.com/a/'))`); err != nil {
		log.Fatal(err)
	}
	fmt.Println(key)
	// Output: HTTPS://EXAMPLE.COM/A
}

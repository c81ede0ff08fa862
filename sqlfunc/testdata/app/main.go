// Command app is a user's program: it saves three spellings of a page in the database that it is given.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/canonurl/canonurl/migrate"
	"github.com/canonurl/canonurl/sqlfunc"
)

func main() {
	db, err := sqlfunc.Open(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()
	db.MustExec(`CREATE TABLE links (url TEXT)`)
	if _, err := migrate.Apply(context.Background(), db, migrate.Key{Table: "links", Column: "url"}); err != nil {
		log.Fatal(err)
	}
	db.MustExec(`INSERT OR IGNORE INTO links (url) VALUES (?), (?), (?)`,
		"https://Example.com/Post/?utm_source=tw&ref=home#top", "https://example.com/Post", "example.com/Post/")

	var keys []string
	if err := db.Select(&keys, `SELECT url_key FROM links`); err != nil {
		log.Fatal(err)
	}
	fmt.Println(keys)
}

// This program saves three links, of which two are one page.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/canonurl/canonurl/migrate"
	"github.com/canonurl/canonurl/sqlfunc"
)

func main() {
	db, err := sqlfunc.Open("links.db")
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()
	db.MustExec(`CREATE TABLE IF NOT EXISTS links (id INTEGER PRIMARY KEY, url TEXT NOT NULL)`)
	if _, err := migrate.Apply(context.Background(), db, migrate.Key{Table: "links", Column: "url"}); err != nil {
		log.Fatal(err)
	}

	for _, url := range []string{"https://Example.com/Post/?utm_source=tw", "example.com/Post#top", "https://example.com/About"} {
		db.MustExec(`INSERT INTO links (url) VALUES (?) ON CONFLICT (url_key) DO NOTHING`, url)
	}

	var urls []string
	if err := db.Select(&urls, `SELECT url FROM links ORDER BY id`); err != nil {
		log.Fatal(err)
	}
	fmt.Println(urls)
}

// This program uses the code that sqlc generates beside it, on the database that it is given.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/canonurl/canonurl/sqlfunc"
)

func main() {
	ctx := context.Background()
	db, err := sqlfunc.Open(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()
	queries := New(db)
	for _, url := range []string{"https://Example.com/Post/?utm_source=tw", "https://example.com/Post"} {
		added, err := queries.AddLink(ctx, url)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println("added", added)
	}
	link, err := queries.FindLink(ctx, "example.com/Post#top")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(link.ID, link.UrlKey.String)
}

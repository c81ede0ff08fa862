// Command writer is a user's program, built with one of the three Go drivers.
//
//	writer DB key    adds a key to the table links, merging its duplicates
//	writer DB SQL    runs statements
package main

import (
	"context"
	"log"
	"os"

	"github.com/canonurl/canonurl/migrate"
)

func main() {
	db, err := open(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()
	if job := os.Args[2]; job == "key" {
		_, err = migrate.Apply(context.Background(), db, migrate.Key{Table: "links", Column: "url", Keep: migrate.KeepFirst})
	} else {
		_, err = db.Exec(job)
	}
	if err != nil {
		log.Fatal(err)
	}
}

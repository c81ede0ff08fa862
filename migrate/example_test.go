package migrate_test

import (
	"context"
	"fmt"
	"log"

	"github.com/jmoiron/sqlx"

	"github.com/canonurl/canonurl/migrate"
	"github.com/canonurl/canonurl/sqlfunc"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func openBookmarks() *sqlx.DB {
	db := must(sqlfunc.Open(":memory:"))
	db.MustExec(`CREATE TABLE links (id INTEGER PRIMARY KEY, url TEXT);
		CREATE TABLE tags (link_id REFERENCES links, tag TEXT);
		INSERT INTO links VALUES (1, 'https://example.com/Post'), (2, 'https://example.com/Post/?utm_source=tw');
		INSERT INTO tags VALUES (1, 'go'), (2, 'sql')`)
	return db
}

func ExampleApply() {
	db := openBookmarks()
	defer db.Close()

	report := must(migrate.Apply(context.Background(), db, migrate.Key{Table: "links", Column: "url", Keep: migrate.KeepFirst}))
	fmt.Println(report.KeyColumn, report.Outcome, "and merged", report.Duplicates)

	result := db.MustExec("INSERT OR IGNORE INTO links (url) VALUES (?)", "https://Example.com/Post#top")
	fmt.Println("inserted", must(result.RowsAffected()))
	// Output:
	// url_key added and merged 1
	// inserted 0
}

func ExamplePlan() {
	db := openBookmarks()
	defer db.Close()

	plan := must(migrate.Plan(context.Background(), db, migrate.Key{Table: "links", Keep: migrate.KeepLast}))
	for _, change := range plan.Changes {
		fmt.Printf("%s: %d archived, %d repointed\n", change.Table, change.Archived, change.Repointed)
	}
	// Output:
	// links: 1 archived, 0 repointed
	// tags: 0 archived, 1 repointed
}

func ExampleCheck() {
	ctx, db := context.Background(), openBookmarks()
	defer db.Close()
	must(migrate.Apply(ctx, db, migrate.Key{Table: "links", NonUnique: true}))
	db.MustExec("DROP INDEX links_url_key")

	for _, problem := range must(migrate.Check(ctx, db)).Problems {
		fmt.Println(problem.Object, problem.Fault)
	}
	// Output: links.url_key missing index
}

func ExampleUndo() {
	ctx, db := context.Background(), openBookmarks()
	defer db.Close()
	key := migrate.Key{Table: "links", Keep: migrate.KeepFirst}
	must(migrate.Apply(ctx, db, key))

	for _, change := range must(migrate.Undo(ctx, db, key)).Changes {
		fmt.Printf("%s: %d restored, %d repointed\n", change.Table, change.Restored, change.Repointed)
	}
	// Output:
	// links: 1 restored, 0 repointed
	// tags: 0 restored, 1 repointed
}

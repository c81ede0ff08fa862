package migrate_test

import (
	"context"
	"errors"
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

func ExampleMerge() {
	ctx, db := context.Background(), openBookmarks()
	defer db.Close()
	db.MustExec("ALTER TABLE links ADD title; UPDATE links SET title = 'A post' WHERE id = 2")

	must(migrate.Merge(ctx, db, migrate.Key{Table: "links", Keep: migrate.KeepFirst, Combine: map[string]migrate.Rule{"title": migrate.Fill}}))
	var rows []string
	if err := db.Select(&rows, "SELECT url || ' ' || title FROM links"); err != nil {
		log.Fatal(err)
	}
	fmt.Println(rows)
	// Output: [https://example.com/Post A post]
}

func ExampleMergeRows() {
	db := openBookmarks()
	defer db.Close()
	db.MustExec("INSERT INTO links VALUES (3, 'https://short.example/x'); INSERT INTO tags VALUES (3, 'web')")

	report := must(migrate.MergeRows(context.Background(), db, migrate.Key{Table: "links"}, migrate.Pair{Loser: 3, Survivor: 1}))
	fmt.Println(report.Outcome, report.Groups[0].Losers[0].URL, "into", report.Groups[0].Survivor.URL)
	// Output: merged https://short.example/x into https://example.com/Post
}

func ExampleDuplicates() {
	db := openBookmarks()
	defer db.Close()

	for _, group := range must(migrate.Duplicates(context.Background(), db, migrate.Key{Table: "links"})).Groups {
		fmt.Println(group.Key, "has", group.Size, "rows")
	}
	// Output: https://example.com/Post has 2 rows
}

func ExampleReviewError() {
	db := openBookmarks()
	defer db.Close()
	db.MustExec("ALTER TABLE links ADD user_id")

	_, err := migrate.Apply(context.Background(), db, migrate.Key{Table: "links", Keep: migrate.KeepFirst})
	if review, ok := errors.AsType[*migrate.ReviewError](err); ok {
		for _, question := range review.Report.Questions {
			fmt.Println(question.Text, question.Answers)
		}
	}
	// Output: links.user_id seems to say whose row it is [{Per user_id} {Across user_id}]
}

func ExampleForget() {
	ctx, db := context.Background(), openBookmarks()
	defer db.Close()
	must(migrate.Merge(ctx, db, migrate.Key{Table: "links", Keep: migrate.KeepFirst}))

	fmt.Println(must(migrate.Forget(ctx, db, "links")), "erased")
	// Output: 1 erased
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

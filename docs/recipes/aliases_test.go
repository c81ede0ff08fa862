package recipes_test

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/jmoiron/sqlx"

	"github.com/canonurl/canonurl/migrate"
	"github.com/canonurl/canonurl/sqlfunc"
)

func setUpCrawler(ctx context.Context, db *sqlx.DB) {
	db.MustExec(`CREATE TABLE IF NOT EXISTS pages (id INTEGER PRIMARY KEY, url TEXT NOT NULL);
		CREATE TABLE IF NOT EXISTS aliases (url TEXT NOT NULL, page_id INTEGER NOT NULL REFERENCES pages ON DELETE CASCADE);
		CREATE INDEX IF NOT EXISTS aliases_page ON aliases (page_id)`)
	must(migrate.Apply(ctx, db, migrate.Key{Table: "pages"}))
	must(migrate.Apply(ctx, db, migrate.Key{Table: "aliases"}))
}

// pageID returns the page that a URL is known to lead to, or else a new one.
func pageID(ctx context.Context, db *sqlx.DB, url string) (id int64, err error) {
	if _, err := db.ExecContext(ctx, `INSERT INTO pages (url) SELECT ?1
		WHERE NOT EXISTS (SELECT 1 FROM aliases WHERE url_key = canonical_url(?1)) ON CONFLICT DO NOTHING`, url); err != nil {
		return 0, err
	}
	err = db.GetContext(ctx, &id, `SELECT page_id FROM aliases WHERE url_key = canonical_url(?1)
		UNION ALL SELECT id FROM pages WHERE url_key = canonical_url(?1)`, url)
	return id, err
}

// redirected merges the page with that id into the one at target.
func redirected(ctx context.Context, db *sqlx.DB, id int64, target string) error {
	survivor, err := pageID(ctx, db, target)
	if err != nil || survivor == id {
		return err
	}
	// The alias starts as a child of the loser, so the merge moves it, and undo moves it back.
	if _, err := db.ExecContext(ctx, `INSERT OR IGNORE INTO aliases (url, page_id) SELECT url, id FROM pages WHERE id = ?`, id); err != nil {
		return err
	}
	_, err = migrate.MergeRows(ctx, db, migrate.Key{Table: "pages", NotRefs: []string{"*"}}, migrate.Pair{Loser: id, Survivor: survivor})
	return err
}

func Example_aliases() {
	ctx, db := context.Background(), must(sqlfunc.Open(":memory:"))
	defer db.Close()
	setUpCrawler(ctx, db)
	show := func(url string) {
		var page string
		check(db.Get(&page, "SELECT url FROM pages WHERE id = ?", must(pageID(ctx, db, url))))
		fmt.Println(url, "is", page)
	}

	check(redirected(ctx, db, must(pageID(ctx, db, "https://short.example/x")), "https://example.com/old"))
	check(redirected(ctx, db, must(pageID(ctx, db, "https://example.com/old")), "https://example.com/new"))
	show("https://short.example/x?utm_source=feed")
	show("https://example.com/old/")

	must(migrate.Undo(ctx, db, migrate.Key{Table: "pages"}))
	setUpCrawler(ctx, db)
	show("https://short.example/x")
	// Output:
	// https://short.example/x?utm_source=feed is https://example.com/new
	// https://example.com/old/ is https://example.com/new
	// https://short.example/x is https://short.example/x
}

func TestMergePageQuotesTheAliasRecipe(t *testing.T) {
	_, section, _ := strings.Cut(string(must(os.ReadFile("../merge.md"))), "## Rows that you name")
	fence := regexp.MustCompile("(?s)```go\n(.*?)```").FindStringSubmatch(section)
	if fence == nil || !strings.Contains(string(must(os.ReadFile("aliases_test.go"))), fence[1]) {
		t.Error("merge.md does not quote this file")
	}
}

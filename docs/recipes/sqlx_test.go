package recipes_test

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/canonurl/canonurl/migrate"
	"github.com/canonurl/canonurl/sqlfunc"
)

func Example_sqlx() {
	db := must(sqlfunc.Open(":memory:"))
	defer db.Close()
	db.MustExec(`CREATE TABLE links (url TEXT NOT NULL, title TEXT NOT NULL)`)
	must(migrate.Apply(context.Background(), db, migrate.Key{Table: "links", Column: "url"}))

	type Link struct {
		URL   string         `db:"url"`
		Title string         `db:"title"`
		Key   sql.NullString `db:"url_key"`
	}
	must(db.NamedExec(`INSERT INTO links (url, title) VALUES (:url, :title)
		ON CONFLICT (url_key) DO UPDATE SET title = excluded.title`, []Link{
		{URL: "https://Example.com/Post/?utm_source=tw", Title: "Draft"},
		{URL: "https://example.com/Post#top", Title: "Final"},
	}))

	var links []Link
	check(db.Select(&links, `SELECT * FROM links`))
	for _, link := range links {
		fmt.Println(link.URL, link.Title, link.Key.String)
	}
	// Output: https://Example.com/Post/?utm_source=tw Final https://example.com/Post
}

package recipes_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/canonurl/canonurl/migrate"
	"github.com/canonurl/canonurl/sqlfunc"
)

func insertOrGet(ctx context.Context, db *sql.DB, url string) (id int64, err error) {
	err = db.QueryRowContext(ctx, `INSERT INTO links (url) VALUES (?) ON CONFLICT (url_key) DO NOTHING RETURNING id`, url).Scan(&id)
	if errors.Is(err, sql.ErrNoRows) {
		err = db.QueryRowContext(ctx, `SELECT id FROM links WHERE url_key = canonical_url(?)`, url).Scan(&id)
	}
	return id, err
}

func Example_databaseSQL() {
	ctx := context.Background()
	db := must(sql.Open(sqlfunc.DriverName, ":memory:"))
	defer db.Close()
	must(db.Exec(`CREATE TABLE links (id INTEGER PRIMARY KEY, url TEXT NOT NULL)`))
	must(migrate.Apply(ctx, db, migrate.Key{Table: "links", Column: "url"}))

	for _, url := range []string{"https://example.com/a", "https://example.com/b", "Example.com/a/?utm_source=x", "no URL", "no URL"} {
		fmt.Println(must(insertOrGet(ctx, db, url)), url)
	}
	// Output:
	// 1 https://example.com/a
	// 2 https://example.com/b
	// 1 Example.com/a/?utm_source=x
	// 3 no URL
	// 4 no URL
}

package recipes_test

import (
	"context"
	"database/sql"
	"fmt"
	"testing/fstest"

	"github.com/pressly/goose/v3"

	"github.com/canonurl/canonurl/migrate"
	"github.com/canonurl/canonurl/sqlfunc"
)

var sqlMigrations = fstest.MapFS{"001_links.sql": {Data: []byte(`-- +goose Up
CREATE TABLE links (id INTEGER PRIMARY KEY, url TEXT NOT NULL);
INSERT INTO links (url) VALUES ('https://example.com/a');
-- +goose Down
DROP TABLE links;
`)}}

func Example_goose() {
	ctx := context.Background()
	db := must(sql.Open(sqlfunc.DriverName, ":memory:"))
	defer db.Close()

	key := migrate.Key{Table: "links", Column: "url"}
	addKey := goose.NewGoMigration(2,
		&goose.GoFunc{RunDB: func(ctx context.Context, db *sql.DB) error {
			_, err := migrate.Apply(ctx, db, key)
			return err
		}},
		&goose.GoFunc{RunDB: func(ctx context.Context, db *sql.DB) error {
			_, err := migrate.Undo(ctx, db, key)
			return err
		}})
	provider := must(goose.NewProvider(goose.DialectSQLite3, db, sqlMigrations, goose.WithGoMigrations(addKey)))

	insert := func() int64 {
		return must(must(db.Exec(`INSERT OR IGNORE INTO links (url) VALUES ('https://example.com/a/')`)).RowsAffected())
	}
	must(provider.Up(ctx))
	fmt.Println("with the key, added", insert())
	must(provider.Down(ctx))
	fmt.Println("without it, added", insert())
	// Output:
	// with the key, added 0
	// without it, added 1
}

package recipes_test

import (
	"context"
	"testing/fstest"

	"github.com/canonurl/canonurl/migrate"
	"github.com/canonurl/canonurl/sqlfunc"
)

const keyMigration = "2_url_key.up.sql"

// linkMigrations returns a folder of two migrations: a schema, and what canonurl migrate --sql prints for it.
func linkMigrations() fstest.MapFS {
	const schema = `
CREATE TABLE links (id INTEGER PRIMARY KEY, url TEXT NOT NULL);
CREATE TABLE tags (link_id INTEGER NOT NULL REFERENCES links (id) ON DELETE CASCADE, tag TEXT NOT NULL);
`
	db := must(sqlfunc.Open(":memory:"))
	defer db.Close()
	db.MustExec(schema)
	script := must(migrate.Script(context.Background(), db, migrate.Key{Table: "links", Column: "url"}))
	return fstest.MapFS{"1_links.up.sql": {Data: []byte(schema)}, keyMigration: {Data: []byte(script)}}
}

package recipes_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/canonurl/canonurl/migrate"
	"github.com/canonurl/canonurl/sqlfunc"
)

const feedSchema = `
CREATE TABLE feeds (id INTEGER PRIMARY KEY, url TEXT NOT NULL);
CREATE TABLE posts (id INTEGER PRIMARY KEY, url TEXT, is_read INTEGER NOT NULL DEFAULT 0);
CREATE TABLE entries (
  feed_id INTEGER NOT NULL REFERENCES feeds (id) ON DELETE CASCADE,
  guid    TEXT NOT NULL,
  post_id INTEGER NOT NULL REFERENCES posts (id),
  title   TEXT NOT NULL,
  PRIMARY KEY (feed_id, guid)
);
CREATE INDEX entries_post_id ON entries (post_id);
CREATE TRIGGER remove_unlisted_post AFTER DELETE ON entries
WHEN NOT EXISTS (SELECT 1 FROM entries WHERE post_id = OLD.post_id)
BEGIN DELETE FROM posts WHERE id = OLD.post_id; END;
`

func saveEntry(ctx context.Context, tx *sql.Tx, feedID int64, guid, url, title string) error {
	var postID int64
	err := tx.QueryRowContext(ctx, `SELECT post_id FROM entries WHERE feed_id = ? AND guid = ?
		UNION ALL SELECT id FROM posts WHERE url_key = canonical_url(?)`, feedID, guid, url).Scan(&postID)
	if errors.Is(err, sql.ErrNoRows) {
		err = tx.QueryRowContext(ctx, `INSERT INTO posts (url) VALUES (?) RETURNING id`, url).Scan(&postID)
	}
	if err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, `INSERT INTO entries (feed_id, guid, post_id, title) VALUES (?, ?, ?, ?)
		ON CONFLICT (feed_id, guid) DO UPDATE SET title = excluded.title`, feedID, guid, postID, title)
	return err
}

func Example_feedReader() {
	ctx := context.Background()
	db := must(sqlfunc.Open(":memory:?_foreign_keys=on"))
	defer db.Close()
	db.MustExec(feedSchema)
	must(migrate.Apply(ctx, db, migrate.Key{Table: "posts", Column: "url"}))
	db.MustExec(`INSERT INTO feeds VALUES (1, 'https://example.com/feed'), (2, 'https://planet.example/feed')`)

	for range 2 { // two polls
		tx := must(db.BeginTx(ctx, nil))
		check(saveEntry(ctx, tx, 1, "a", "https://example.com/shared", "Shared"))
		check(saveEntry(ctx, tx, 1, "b", "https://example.com/own", "Only on the blog"))
		check(saveEntry(ctx, tx, 2, "x", "https://example.com/shared/?utm_source=planet", "Shared, on the planet"))
		check(saveEntry(ctx, tx, 2, "y", "", "No link"))
		check(tx.Commit())
	}
	db.MustExec(`UPDATE posts SET is_read = 1 WHERE url_key = canonical_url('example.com/shared')`)

	show := func() {
		var posts []string
		check(db.Select(&posts, `SELECT format('%s (read: %d)', group_concat(title, ' + '), is_read)
			FROM posts LEFT JOIN entries ON post_id = id GROUP BY id`))
		fmt.Printf("%q\n", posts)
	}
	show()
	db.MustExec(`DELETE FROM feeds WHERE id = 1`)
	show()
	// Output:
	// ["Shared + Shared, on the planet (read: 1)" "Only on the blog (read: 0)" "No link (read: 0)"]
	// ["Shared, on the planet (read: 1)" "No link (read: 0)"]
}

package migrate_test

import (
	"testing"

	"github.com/canonurl/canonurl/migrate"
)

// Rows without a key or an owner are no duplicates, whatever their ids, and ids that only look alike are different rows.
func TestKeepOrderPairsOnlyDuplicates(t *testing.T) {
	const rows = `; INSERT INTO links (id, url, list, n) VALUES
		('a', 'https://example.com/a', 1, 1), ('A', 'https://example.com/a/', 1, 2), ('b', 'https://example.com/a#top', 2, 3),
		('c', 'https://example.com/a', NULL, 4), ('d', 'https://example.com/a', NULL, 5),
		('e', NULL, 1, 6), ('f', NULL, 1, 7), ('g', 'no url', 1, 8), (canonical_url('https://example.com/a'), 'no url', 1, 9)`
	for name, table := range map[string]string{
		"rowid":         "CREATE TABLE links (id TEXT, url, list, n)",
		"without rowid": "CREATE TABLE links (id TEXT COLLATE NOCASE, url, list, n, PRIMARY KEY (id COLLATE BINARY)) WITHOUT ROWID",
		"two columns":   "CREATE TABLE links (zero DEFAULT 0, id TEXT, url, list, n, PRIMARY KEY (zero, id)) WITHOUT ROWID",
	} {
		t.Run(name, func(t *testing.T) {
			db := newDatabase(t, table+rows)
			db.apply(migrate.Key{Table: "links", Keep: "n DESC", Per: []string{"list"}})
			db.expect("SELECT n FROM links ORDER BY n", "2 3 4 5 6 7 8 9")
		})
	}
}

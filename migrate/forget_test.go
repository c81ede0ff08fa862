package migrate_test

import (
	"bytes"
	"os"
	"testing"

	"github.com/canonurl/canonurl/migrate"
)

func TestForgetLeavesNoTraceAndKeepsRowids(t *testing.T) {
	for _, mode := range []string{"delete", "wal"} {
		t.Run(mode, func(t *testing.T) {
			// Pages that split while a table grows keep old copies of its rows, and an index keeps their words.
			db := newDatabase(t, "PRAGMA journal_mode = "+mode+`;
				CREATE TABLE links (id INTEGER PRIMARY KEY, url UNIQUE, title);
				CREATE VIRTUAL TABLE titles USING fts5(title, content=links, content_rowid=id);
				CREATE TRIGGER i AFTER INSERT ON links BEGIN INSERT INTO titles (rowid, title) VALUES (new.id, new.title); END;
				CREATE TRIGGER d AFTER DELETE ON links BEGIN INSERT INTO titles (titles, rowid, title) VALUES ('delete', old.id, old.title); END;
				WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 1999)
				INSERT INTO links SELECT i, 'https://a.com/' || (i / 2) || iif(i % 2, '?utm_source=private', ''), iif(i % 2, 'private', 'kept') FROM n;
				CREATE TABLE log (entry); INSERT INTO log (rowid, entry) VALUES (7, 'x')`)
			db.merge(keepFirst)
			erased, err := migrate.Forget(t.Context(), db, "links")
			db.expectSound(err)
			equal(t, erased, 1000)
			db.expect("SELECT rowid FROM log", "7")
			db.expect("SELECT name FROM sqlite_master WHERE name LIKE '%canonurl%'", "")
			db.expect("SELECT count(*) FROM titles('kept')", "1000")
			for _, path := range []string{db.path, db.path + "-wal"} {
				content, err := os.ReadFile(path)
				if err != nil && !os.IsNotExist(err) {
					t.Fatal(err)
				}
				equal(t, bytes.Count(content, []byte("private")), 0)
			}
		})
	}
}

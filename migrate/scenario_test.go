package migrate_test

import (
	"testing"

	"github.com/canonurl/canonurl/migrate"
)

func TestBookmarkManager(t *testing.T) {
	db := newDatabase(t, `
		CREATE TABLE users (id INTEGER PRIMARY KEY, name TEXT UNIQUE);
		CREATE TABLE bookmarks (id INTEGER PRIMARY KEY AUTOINCREMENT, user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
			url TEXT NOT NULL, title TEXT, deleted_at TEXT, UNIQUE (user_id, url));
		CREATE TABLE tags (id INTEGER PRIMARY KEY, name TEXT);
		CREATE TABLE bookmark_tags (bookmark_id INTEGER REFERENCES bookmarks ON DELETE CASCADE, tag_id INTEGER REFERENCES tags,
			PRIMARY KEY (bookmark_id, tag_id)) WITHOUT ROWID;
		CREATE TABLE notes (id INTEGER PRIMARY KEY, bookmark_id INTEGER REFERENCES bookmarks ON DELETE CASCADE, body TEXT);
		CREATE VIRTUAL TABLE titles USING fts5(title, content=bookmarks, content_rowid=id);
		CREATE TRIGGER titles_insert AFTER INSERT ON bookmarks BEGIN INSERT INTO titles (rowid, title) VALUES (new.id, new.title); END;
		CREATE TRIGGER titles_delete AFTER DELETE ON bookmarks BEGIN INSERT INTO titles (titles, rowid, title) VALUES ('delete', old.id, old.title); END;
		CREATE VIRTUAL TABLE remarks USING fts5(body, bookmark UNINDEXED);
		CREATE TRIGGER remarks_insert AFTER INSERT ON notes BEGIN INSERT INTO remarks (rowid, body, bookmark) VALUES (new.id, new.body, new.bookmark_id); END;
		CREATE TRIGGER remarks_update AFTER UPDATE ON notes BEGIN UPDATE remarks SET body = new.body, bookmark = new.bookmark_id WHERE rowid = old.id; END;
		INSERT INTO users VALUES (1, 'one'), (2, 'two');
		INSERT INTO tags VALUES (1, 'go'), (2, 'sql');
		INSERT INTO bookmarks VALUES (1, 1, 'https://go.dev/doc', 'docs', NULL), (2, 1, 'https://go.dev/doc/?utm_source=x', 'docs again', NULL),
			(3, 2, 'https://go.dev/doc/', 'docs', NULL), (4, 1, 'https://go.dev/doc#top', 'docs in the bin', '2024-01-01');
		INSERT INTO bookmark_tags VALUES (1, 1), (2, 1), (2, 2), (3, 2);
		INSERT INTO notes VALUES (1, 2, 'read this')`)
	before := db.dump()
	key := migrate.Key{Table: "bookmarks", Per: []string{"user_id"}, Where: "deleted_at IS NULL", Keep: migrate.KeepFirst}
	equal(t, db.apply(key).Changes, []migrate.Change{
		{Table: "bookmarks", Archived: 1, Archive: "_canonurl_archive_bookmarks"},
		{Table: "bookmark_tags", Repointed: 1, Archived: 1, Archive: "_canonurl_archive_bookmark_tags"},
		{Table: "notes", Repointed: 1},
	})
	db.expect("SELECT * FROM bookmark_tags", "1|1 1|2 3|2")
	db.expect("SELECT rowid FROM titles('docs')", "1 3 4")
	db.expect("SELECT bookmark FROM remarks('read')", "1")
	db.exec("INSERT INTO titles (titles, rank) VALUES ('integrity-check', 1)")

	db.undo(key)
	db.expectDump(before)
	db.expect("SELECT rowid FROM titles('again')", "2")
	db.expect("SELECT bookmark FROM remarks('read')", "2")
	db.exec("INSERT INTO titles (titles, rank) VALUES ('integrity-check', 1)")
}

func TestFeedReader(t *testing.T) {
	db := newDatabase(t, `
		CREATE TABLE feeds (id TEXT PRIMARY KEY, xml_url TEXT NOT NULL, checked_at INT) STRICT;
		CREATE TABLE entries (feed TEXT REFERENCES feeds ON DELETE CASCADE, guid TEXT, title TEXT, PRIMARY KEY (feed, guid)) STRICT, WITHOUT ROWID;
		CREATE TABLE stars (feed TEXT, guid TEXT, user TEXT, UNIQUE (feed, guid, user), FOREIGN KEY (feed, guid) REFERENCES entries ON DELETE CASCADE);
		CREATE VIEW starred AS SELECT xml_url, guid, user FROM feeds JOIN stars ON feed = id;
		INSERT INTO feeds VALUES ('old', 'https://a.com/feed/', 1), ('new', 'https://a.com/feed', 2);
		INSERT INTO entries VALUES ('old', 'g1', 'first'), ('old', 'g2', 'second'), ('new', 'g2', 'second'), ('new', 'g3', 'third');
		INSERT INTO stars VALUES ('old', 'g1', 'u'), ('old', 'g2', 'u'), ('old', 'g2', 'v'), ('new', 'g2', 'u')`)
	before := db.dump()
	key := migrate.Key{Table: "feeds", Column: "xml_url", Keep: "checked_at DESC"}
	db.apply(key)
	db.expect("SELECT feed, guid FROM entries", "new|g1 new|g2 new|g3")
	db.expect("SELECT guid, user FROM starred WHERE xml_url = 'https://a.com/feed' ORDER BY 1, 2", "g1|u g2|u g2|v")
	db.expect("PRAGMA foreign_key_check", "")
	db.undo(key)
	db.expectDump(before)
}

func TestBrowserHistory(t *testing.T) {
	db := newDatabase(t, `
		CREATE TABLE moz_places (id INTEGER PRIMARY KEY, url LONGVARCHAR, visit_count INTEGER DEFAULT 0, url_hash INTEGER DEFAULT 0 NOT NULL);
		CREATE TABLE moz_historyvisits (id INTEGER PRIMARY KEY, from_visit INTEGER, place_id INTEGER);
		CREATE TABLE moz_inputhistory (place_id INTEGER NOT NULL, input LONGVARCHAR NOT NULL, PRIMARY KEY (place_id, input));
		CREATE TABLE moz_bookmarks (id INTEGER PRIMARY KEY, fk INTEGER DEFAULT NULL);
		INSERT INTO moz_places (url, visit_count) VALUES ('https://a.com/x#one', 1), ('https://a.com/x', 5), ('https://a.com/y', 1);
		INSERT INTO moz_historyvisits VALUES (1, 0, 1), (2, 1, 2), (3, 2, 3);
		INSERT INTO moz_inputhistory VALUES (1, 'a'), (2, 'a');
		INSERT INTO moz_bookmarks VALUES (1, NULL), (2, 1)`)
	before := db.dump()
	key := migrate.Key{Table: "moz_places", Keep: "visit_count DESC", Refs: []string{"moz_bookmarks.fk"}}
	report, err := migrate.Duplicates(t.Context(), db, key)
	expectError(t, err, "needs answers")
	equal(t, suggestions(report), "Refs moz_historyvisits.place_id; Refs moz_inputhistory.place_id")

	db.apply(answered(key, report))
	db.expect("SELECT place_id FROM moz_historyvisits UNION ALL SELECT place_id FROM moz_inputhistory UNION ALL SELECT fk FROM moz_bookmarks", "2 2 3 2 <nil> 2")
	db.undo(migrate.Key{Table: "moz_places"})
	db.expectDump(before)
}

package migrate_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/canonurl/canonurl/migrate"
)

const noted = pages + "CREATE TABLE notes (id INTEGER PRIMARY KEY, link REFERENCES links ON DELETE CASCADE, body); INSERT INTO notes VALUES (1, 3, 'old');"

var skipping = migrate.Key{Table: "links", SkipConflicts: true}

func TestAnEditedNoteGoesBackWhateverBecameOfThePage(t *testing.T) {
	db := newDatabase(t, noted)
	db.apply(keepFirst)
	db.exec("UPDATE links SET url = 'https://other.org/new' WHERE id = 1; UPDATE notes SET body = 'edited'")
	db.undo(plain)
	db.expect("SELECT link, body FROM notes", "3|edited")

	db.apply(keepFirst)
	db.apply(migrate.Key{Table: "links", Rules: "strict"})
	db.exec("UPDATE notes SET body = 'again'")
	db.undo(plain)
	db.expect("SELECT link, body FROM notes", "3|again")
}

func TestARestoredCounterCountsWhatCameBack(t *testing.T) {
	// The first release did not note what a counter was once the children had left.
	for _, age := range []string{"SELECT 1", "ALTER TABLE _canonurl_archive_links DROP _canonurl_to_n"} {
		for since, want := range map[string]string{"": "0 0 2", "DELETE FROM notes WHERE id = 1;": "0 0 1", "DELETE FROM notes;": "0 0 0"} {
			db := newDatabase(t, noted+`INSERT INTO notes VALUES (2, 3, ''); ALTER TABLE links ADD n DEFAULT 0; UPDATE links SET n = 2 WHERE id = 3;
				CREATE TRIGGER i AFTER INSERT ON notes BEGIN UPDATE links SET n = n + 1 WHERE id = new.link; END;
				CREATE TRIGGER d AFTER DELETE ON notes BEGIN UPDATE links SET n = n - 1 WHERE id = old.link; END`)
			db.apply(keepFirst)
			db.exec(since + age)
			db.undo(plain)
			db.expect("SELECT n FROM links", want)
		}
	}
}

func TestADeletedPageStaysDeleted(t *testing.T) {
	for since, want := range map[string]string{
		"DELETE FROM links WHERE id = 3": "",
		"DELETE FROM links WHERE id = 3; INSERT INTO links (url) VALUES ('https://example.com/new'); INSERT INTO notes (link, body) VALUES (3, 'new')": "3|new",
	} {
		db := newDatabase(t, noted+"UPDATE notes SET link = 1")
		db.apply(migrate.Key{Table: "links", Keep: "last"})
		db.exec(since)
		db.refusesUndo(plain, "links row 1 https://example.com/a: row 3, into which it was merged, has been deleted")
		equal(t, len(db.undo(skipping).Conflicts), 1)
		db.expect("SELECT id FROM links WHERE url LIKE '%/a%'", "")
		db.expect("SELECT link, body FROM notes", want)
	}
}

func TestUndoNamesAndSkipsConflicts(t *testing.T) {
	db := newDatabase(t, noted+`CREATE UNIQUE INDEX urls ON links (url); INSERT INTO links VALUES (4, 'https://example.com/b/');
		ALTER TABLE links ADD title; UPDATE links SET title = 'of ' || id WHERE id > 2`)
	before := db.dump()
	db.merge(migrate.Key{Table: "links", Keep: "first", Combine: map[string]migrate.Rule{"title": migrate.Fill}})
	db.exec("INSERT INTO links (id, url) VALUES (9, 'https://example.com/a/')")
	_, err := migrate.Undo(t.Context(), db, plain)
	conflicts, _ := errors.AsType[*migrate.ConflictError](err)
	equal(t, conflicts, &migrate.ConflictError{Conflicts: []migrate.Conflict{
		{Table: "links", ID: "3", URL: "https://example.com/a/", Reason: "row 9 is in its way (UNIQUE constraint failed: links.url)"}}})

	equal(t, db.undo(skipping).Conflicts, conflicts.Conflicts)
	db.expect("SELECT id, title FROM links ORDER BY 1", "1|of 3 2|<nil> 4|of 4 9|<nil>")
	db.expect("SELECT link FROM notes", "1")

	db.exec("DELETE FROM links WHERE id = 9")
	db.undo(plain)
	db.expectDump(before)
}

func TestUnusualTablesComeBack(t *testing.T) {
	var wide strings.Builder
	for i := range 1200 {
		fmt.Fprintf(&wide, ", c%d", i)
	}
	for query, script := range map[string]string{
		"SELECT link FROM c": "CREATE TABLE c (link REFERENCES links" + wide.String() + "); INSERT INTO c (link) VALUES (3)",
		"SELECT body, lid FROM c": `CREATE VIRTUAL TABLE c USING fts4(body, languageid="lid"); INSERT INTO c (rowid, body, lid) VALUES (3, 'saved', 7);
			CREATE TRIGGER d AFTER DELETE ON links BEGIN DELETE FROM c WHERE rowid = old.id; END`,
	} {
		db := newDatabase(t, pages+script)
		before := db.rows(query)
		db.apply(keepFirst)
		db.undo(plain)
		equal(t, db.rows(query), before)
	}
}

func TestAColumnAddedBetweenMerges(t *testing.T) {
	db := newDatabase(t, pages)
	db.merge(keepFirst)
	db.exec("ALTER TABLE links ADD state DEFAULT unread; INSERT INTO links VALUES (5, 'https://example.com/b/', 'read')")
	db.merge(keepFirst)
	db.undo(plain)
	db.expect("SELECT state FROM links", "unread unread unread read")
}

func TestMergeRows(t *testing.T) {
	db := newDatabase(t, noted+"ALTER TABLE links ADD list DEFAULT 1; INSERT INTO links VALUES (4, 'https://sho.rt/x', 1), (5, 'https://sho.rt/y', 2); INSERT INTO notes VALUES (2, 4, '')")
	before, key := db.dump(), migrate.Key{Table: "links", Per: []string{"list"}}
	for want, pairs := range map[string][]migrate.Pair{
		"no row 7": {{7, 1}}, "two survivors": {{3, 1}, {3, 2}}, "circle": {{3, 1}, {1, 3}}, "differ in list": {{5, 1}},
	} {
		_, err := migrate.MergeRows(t.Context(), db, key, pairs...)
		expectError(t, err, want)
	}
	for _, pairs := range [][]migrate.Pair{{{4, 3}, {3, 2}, {2, 2}}, {{2, 1}}} {
		_, err := migrate.MergeRows(t.Context(), db, key, pairs...)
		db.expectSound(err)
	}
	db.expect("SELECT link FROM notes", "1 1")
	db.expect("SELECT count(*) FROM sqlite_master WHERE name LIKE '%moves%'", "1")
	db.undo(plain)
	db.expectDump(before)
}

func TestForgetErasesTheArchive(t *testing.T) {
	db := newDatabase(t, noted+`UPDATE links SET url = url || '?utm_source=' || printf('%.9000c', 'x') || 'secret' WHERE id = 3;
		INSERT INTO links VALUES (4, 'https://example.com/b?utm_source=secret'); VACUUM;
		CREATE TABLE feeds (url); INSERT INTO feeds VALUES ('https://a.com'), ('https://a.com/')`)
	db.merge(keepFirst)
	db.merge(migrate.Key{Table: "feeds", Keep: "first"})
	_, err := migrate.Forget(t.Context(), db, "lnks")
	expectError(t, err, "no such table")
	erased, err := migrate.Forget(t.Context(), db, "links")
	db.expectSound(err)
	equal(t, erased, 2)
	file, err := os.ReadFile(db.path)
	equal(t, err, nil)
	equal(t, bytes.Contains(file, []byte("secret")), false)
	db.refusesUndo(plain, "no merge to undo")
	db.undo(migrate.Key{Table: "feeds"})
	db.expect("SELECT name FROM sqlite_master WHERE name LIKE '%canonurl%'", "")
}

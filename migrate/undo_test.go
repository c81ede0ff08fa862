package migrate_test

import (
	"testing"

	"github.com/canonurl/canonurl/migrate"
)

// In tagged, link 4 is another spelling of link 3, and has the highest id.
const tagged = links + `DELETE FROM links WHERE id = 2; INSERT INTO links VALUES (4, 'https://example.com/b/');
	CREATE TABLE tags (link REFERENCES links ON DELETE CASCADE, tag, UNIQUE (link, tag));
	INSERT INTO tags VALUES (1, 'one'), (3, 'both'), (4, 'moved'), (4, 'both');`

const allTags = "SELECT substr(url, 21), tag FROM links LEFT JOIN tags ON link = id ORDER BY 1, 2"

func TestUndoKeepsWhatWasWrittenSince(t *testing.T) {
	for name, c := range map[string]struct{ since, want string }{
		"ids used again": {"INSERT INTO links (url) VALUES ('https://example.com/new'); INSERT INTO tags VALUES (4, 'new'), (3, 'later')",
			"a|one b|both b|later b/|both b/|moved new|new"},
		"a child moved":       {"UPDATE tags SET link = 1 WHERE tag = 'moved'", "a|moved a|one b|both b/|both"},
		"a child edited":      {"UPDATE tags SET tag = 'edited' WHERE tag = 'moved'", "a|one b|both b/|both b/|edited"},
		"a child deleted":     {"DELETE FROM tags WHERE tag = 'moved'", "a|one b|both b/|both"},
		"rowids changed":      {"DELETE FROM tags WHERE tag = 'one'; UPDATE tags SET rowid = rowid - 1", "a|<nil> b|both b/|both b/|moved"},
		"columns were added":  {"ALTER TABLE links ADD note NOT NULL DEFAULT ''; ALTER TABLE tags ADD color", "a|one b|both b/|both b/|moved"},
		"the key was renamed": {"ALTER TABLE links RENAME url_key TO canonical", "a|one b|both b/|both b/|moved"},
	} {
		t.Run(name, func(t *testing.T) {
			db := newDatabase(t, tagged)
			db.apply(keepFirst)
			db.exec(c.since)
			db.undo(plain)
			db.expect(allTags, c.want)
			db.expect("PRAGMA foreign_key_check", "")
			db.expect("SELECT name FROM sqlite_master WHERE name LIKE '%canonurl%'", "")
		})
	}
}

func TestUndoKnowsAnEditedSurvivorOrChild(t *testing.T) {
	for since, want := range map[string]string{
		"UPDATE notes SET body = 'edited'":                        "4|edited",
		"UPDATE links SET url = 'https://a.com/new' WHERE id = 3": "4|old",
	} {
		for _, id := range []string{"id INTEGER PRIMARY KEY", "id"} {
			db := newDatabase(t, tagged+"CREATE TABLE notes ("+id+", link REFERENCES links ON DELETE CASCADE, body); INSERT INTO notes VALUES (1, 4, 'old')")
			db.apply(keepFirst)
			db.exec(since)
			db.undo(plain)
			db.expect("SELECT link, body FROM notes", want)
		}
	}
}

func TestUndoSaysWhyItCannot(t *testing.T) {
	for want, since := range map[string]string{
		"UNIQUE constraint failed: links.url": "CREATE UNIQUE INDEX urls ON links (url); UPDATE links SET url = 'https://example.com/b/' WHERE id = 3",
		"dropped or renamed":                  "ALTER TABLE tags RENAME TO labels",
		"column tag of tags is gone":          "ALTER TABLE tags RENAME tag TO label",
		"view recent uses links.url_key":      `CREATE VIEW recent AS SELECT "url_key" FROM links`,
		"index mine uses links.url_key":       "CREATE INDEX mine ON links (id, url_key)",
		"the foreign key c.page uses":         "CREATE TABLE c (page REFERENCES links (url_key))",
		"generated column of links uses":      "ALTER TABLE links ADD size AS (length(url_key))",
		"would break view three":              "CREATE VIEW three (a, b, c) AS SELECT * FROM links",
	} {
		t.Run(want, func(t *testing.T) {
			db := newDatabase(t, tagged)
			db.apply(keepFirst)
			db.exec(since)
			db.refusesUndo(plain, want)
		})
	}
}

func TestUndoGivesNoTextToAnotherRow(t *testing.T) {
	db := newDatabase(t, tagged+`CREATE VIRTUAL TABLE bodies USING fts4(body); INSERT INTO bodies (rowid, body) VALUES (4, 'saved');
		CREATE TRIGGER d AFTER DELETE ON links BEGIN DELETE FROM bodies WHERE rowid = old.id; END`)
	db.apply(keepFirst)
	db.exec("INSERT INTO links (url) VALUES ('https://example.com/new')")
	db.refusesUndo(plain, "bodies row 4: it may refer to a row of links that does not come back under its old id")
	db.expect("DELETE FROM _canonurl_archive_bodies RETURNING body", "saved")
	db.undo(plain)
}

func TestMirroredTextFollowsItsRowToANewID(t *testing.T) {
	db := newDatabase(t, tagged+`CREATE VIRTUAL TABLE bodies USING fts4(body); INSERT INTO bodies (rowid, body) VALUES (4, 'saved');
		CREATE TRIGGER i AFTER INSERT ON links BEGIN INSERT INTO bodies (rowid, body) VALUES (new.id, 'empty'); END`)
	db.apply(keepFirst)
	db.exec("INSERT INTO links (url) VALUES ('https://example.com/new')")
	db.undo(plain)
	db.expect("SELECT substr(url, 21), body FROM links JOIN bodies ON docid = id ORDER BY 1", "b/|saved new|empty")
}

func TestLogsThatOutliveTheirStepsAreLeftAlone(t *testing.T) {
	db := newDatabase(t, tagged)
	db.apply(keepFirst)
	db.exec("DROP TABLE _canonurl_steps; INSERT INTO links VALUES (5, 'http://example.com/b'); INSERT INTO tags VALUES (5, 'http')")
	db.apply(migrate.Key{Table: "links", Rules: "loose", Keep: "first"})
	db.undo(plain)
	db.expect("SELECT id FROM links", "1 3 5")
	db.expect("SELECT id FROM _canonurl_archive_links", "4")
}

func TestUndoLeavesNoOrphan(t *testing.T) {
	db := newDatabase(t, links+`CREATE TABLE folders (id INTEGER PRIMARY KEY); INSERT INTO folders VALUES (7);
		ALTER TABLE links ADD folder REFERENCES folders; UPDATE links SET folder = 7 WHERE id = 2`)
	db.apply(keepFirst)
	db.exec("DELETE FROM folders")
	db.refusesUndo(plain, "links row 2 https://example.com/a/: the row of folders that it refers to is gone")
}

func TestUndoAfterTwoMerges(t *testing.T) {
	db := newDatabase(t, tagged)
	db.apply(keepFirst)
	db.exec("INSERT INTO links (url) VALUES ('http://example.com/b'); INSERT INTO tags VALUES (4, 'both'), (4, 'http')")
	db.apply(migrate.Key{Table: "links", Rules: "loose", Keep: "last"})
	db.expect("SELECT id FROM links ORDER BY 1", "1 4")
	db.undo(plain)
	db.expect("SELECT url, tag FROM links JOIN tags ON link = id ORDER BY 1, 2", "http://example.com/b|both http://example.com/b|http "+
		"https://example.com/a|one https://example.com/b|both https://example.com/b/|both https://example.com/b/|moved")
}

func TestARenamedTableKeepsItsKey(t *testing.T) {
	db := newDatabase(t, tagged)
	db.apply(keepFirst)
	db.exec("ALTER TABLE links RENAME TO pages; CREATE TABLE links (url)")
	pages := migrate.Key{Table: "pages"}
	equal(t, db.apply(pages).Outcome, migrate.Unchanged)
	equal(t, db.apply(plain).Outcome, migrate.Added)
	db.expectFaults("")
	db.undo(plain)
	db.undo(pages)
	db.expect("SELECT id FROM pages", "1 3 4")
}

const otherToolsRebuild = `PRAGMA foreign_keys = OFF; CREATE TABLE new (id INTEGER PRIMARY KEY, url TEXT, title);
	INSERT INTO new (id, url) SELECT id, url FROM links; DROP TABLE links; ALTER TABLE new RENAME TO links`

func TestKeyOffAndOnAroundARebuild(t *testing.T) {
	db := newDatabase(t, tagged)
	db.apply(migrate.Key{Table: "links", Rules: "loose", Keep: "first"})
	_, err := migrate.Remove(t.Context(), db, plain)
	db.expectSound(err)
	db.expectFaults("")
	db.through("sqlite3", "").exec(otherToolsRebuild + "; VACUUM")

	key, err := migrate.Lookup(t.Context(), db, plain)
	equal(t, err, nil)
	equal(t, key.Rules, "loose")
	equal(t, db.apply(key).Outcome, migrate.Added)
	db.undo(plain)
	db.expect(allTags, "a|one b|both b/|both b/|moved")
}

func TestAKeyThatAnotherToolDamagedIsMended(t *testing.T) {
	for faults, damage := range map[string]string{
		"missing column in links.url_key": otherToolsRebuild,
		"missing index in links.url_key":  "DROP INDEX links_url_key",
		"missing guard in links.url_key":  "DROP TRIGGER _canonurl_guard_links_url_key",
	} {
		t.Run(faults, func(t *testing.T) {
			db := newDatabase(t, tagged)
			db.apply(keepFirst)
			db.exec(damage)
			db.expectFaults(faults)
			db.apply(plain)
			db.expectFaults("")
			db.exec(damage)
			db.undo(plain)
			db.expect(allTags, "a|one b|both b/|both b/|moved")
		})
	}
}

func TestAKeyThatAnotherToolMadeAPlainColumn(t *testing.T) {
	db := newDatabase(t, tagged)
	db.apply(keepFirst)
	db.exec(`PRAGMA foreign_keys = OFF; CREATE TABLE new (id INTEGER PRIMARY KEY, url TEXT, url_key TEXT); INSERT INTO new SELECT * FROM links;
		DROP TABLE links; ALTER TABLE new RENAME TO links; CREATE UNIQUE INDEX links_url_key ON links (url_key)`)
	db.expectFaults("missing column in links.url_key")
	db.refuses(plain, "url_key that is no URL key; drop or rename it")
	db.exec("DROP INDEX links_url_key; ALTER TABLE links DROP url_key")
	equal(t, db.apply(plain).Outcome, migrate.Added)
}

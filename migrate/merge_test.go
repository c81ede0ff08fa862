package migrate_test

import (
	"testing"

	"github.com/canonurl/canonurl/migrate"
)

// In each case link 2 merges into link 1, and undo must give back the database exactly.
func TestChildrenFollowTheSurvivor(t *testing.T) {
	for name, c := range map[string]struct {
		script, query, want string
		refs, notRefs       []string
	}{
		"every action": {script: `CREATE TABLE c (a REFERENCES links ON DELETE CASCADE, b REFERENCES LINKS (ID) ON DELETE SET NULL,
				c REFERENCES links ON DELETE RESTRICT ON UPDATE RESTRICT, d DEFAULT 3 REFERENCES links ON DELETE SET DEFAULT);
				INSERT INTO c VALUES (2, 2, 2, 2), (3, 1, NULL, 2), (2, 2, 2, 2)`,
			query: "SELECT * FROM c", want: "1|1|1|1 3|1|<nil>|1 1|1|1|1"},
		"affinity": {script: `CREATE TABLE c (text TEXT REFERENCES links, loose REFERENCES links, real REAL REFERENCES links);
				INSERT INTO c VALUES (2, '2', 2), ('02', 2.0, 3)`,
			query: "SELECT quote(text), quote(loose), quote(real) FROM c", want: "'1'|1|1.0 '1'|1|3.0"},
		"collation of a key that is not primary": {script: `ALTER TABLE links ADD slug TEXT COLLATE NOCASE; UPDATE links SET slug = 's' || id;
				CREATE UNIQUE INDEX slugs ON links (slug); CREATE TABLE c (slug REFERENCES links (slug)); INSERT INTO c VALUES ('S2'), ('S3')`,
			query: "SELECT * FROM c", want: "s1 S3"},
		"the URL itself": {script: `CREATE UNIQUE INDEX urls ON links (url); CREATE TABLE c (url REFERENCES links (url));
				INSERT INTO c VALUES ('https://example.com/a/')`,
			query: "SELECT * FROM c", want: "https://example.com/a"},
		"self": {script: `ALTER TABLE links ADD via REFERENCES links ON DELETE CASCADE; UPDATE links SET via = 2`,
			query: "SELECT id, via FROM links", want: "1|1 3|1"},
		"a list whose loser is in the way": {script: `ALTER TABLE links ADD previous REFERENCES links; CREATE UNIQUE INDEX chain ON links (previous);
				UPDATE links SET previous = nullif(id - 1, 0)`,
			query: "SELECT id, previous FROM links ORDER BY 1", want: "1|<nil> 3|1"},
		"a loser that is an orphan": {script: `PRAGMA foreign_keys = OFF; CREATE TABLE folders (id INTEGER PRIMARY KEY);
				ALTER TABLE links ADD folder REFERENCES folders; ALTER TABLE links ADD feed REFERENCES gone; UPDATE links SET folder = 7, feed = 7 WHERE id = 2`,
			query: "PRAGMA foreign_key_check", want: ""},
		"cycle": {script: `CREATE TABLE c (id INTEGER PRIMARY KEY, link UNIQUE REFERENCES links); ALTER TABLE links ADD cover REFERENCES c;
				INSERT INTO c VALUES (10, 1), (20, 2); UPDATE links SET cover = 20`,
			query: "SELECT links.id, cover, link FROM links, c", want: "1|10|1 3|10|1"},
		"tags unite, and so do their children": {script: `CREATE TABLE c (id INTEGER PRIMARY KEY, link REFERENCES links, tag, UNIQUE (link, tag COLLATE NOCASE) ON CONFLICT REPLACE);
				CREATE TABLE votes (c REFERENCES c ON DELETE CASCADE, user, PRIMARY KEY (c, user)) WITHOUT ROWID;
				INSERT INTO c VALUES (1, 1, 'go'), (2, 2, 'Go'), (3, 2, 'sql'); INSERT INTO votes VALUES (1, 'ann'), (2, 'ann'), (2, 'bob'), (3, 'cy')`,
			query: "SELECT link, tag, user FROM c JOIN votes ON votes.c = id ORDER BY user", want: "1|go|ann 1|go|bob 1|sql|cy"},
		"a key that is passed on": {script: `CREATE TABLE c (link INTEGER PRIMARY KEY REFERENCES links); CREATE TABLE d (link REFERENCES c, n, PRIMARY KEY (link, n));
				CREATE TABLE e (link, n, FOREIGN KEY (link, n) REFERENCES d); INSERT INTO c VALUES (2); INSERT INTO d VALUES (2, 5); INSERT INTO e VALUES (2, 5)`,
			query: "SELECT * FROM c, d, e", want: "1|1|5|1|5"},
		"a diamond": {script: `CREATE TABLE c (link REFERENCES links, n, PRIMARY KEY (link, n)); CREATE TABLE d (link REFERENCES links, n, FOREIGN KEY (link, n) REFERENCES c);
				INSERT INTO c VALUES (1, 5), (2, 5), (2, 6); INSERT INTO d VALUES (2, 5), (2, 6)`,
			query: "SELECT * FROM c UNION ALL SELECT * FROM d", want: "1|5 1|6 1|5 1|6"},
		"partial and expression indexes": {script: `CREATE TABLE c (link REFERENCES links, tag, live); CREATE UNIQUE INDEX once ON c (link, lower(tag)) WHERE c.live;
				INSERT INTO c VALUES (1, 'A', 1), (2, 'a', 1), (2, 'a', 0), (2, NULL, 1), (1, NULL, 1)`,
			query: "SELECT rowid, link FROM c ORDER BY 1", want: "1|1 3|1 4|1 5|1"},
		"edges": {script: `CREATE TABLE c (a REFERENCES links, b REFERENCES links, PRIMARY KEY (a, b), CHECK (a <> b));
				INSERT INTO c VALUES (1, 2), (2, 1), (2, 3), (1, 3), (3, 2)`,
			query: "SELECT * FROM c ORDER BY 1", want: "1|3 3|1"},
		"edges that may loop": {script: `CREATE TABLE c (a REFERENCES links, b REFERENCES links, PRIMARY KEY (a, b));
				INSERT INTO c VALUES (2, 2), (1, 2), (2, 1), (2, 3)`,
			query: "SELECT * FROM c ORDER BY 1, 2", want: "1|1 1|3"},
		"a column named rowid": {script: `CREATE TABLE c (rowid, oid, link REFERENCES links); INSERT INTO c VALUES (7, 7, 2), (7, 7, 3)`,
			query: "SELECT link FROM c", want: "1 3"},
		"names that the merge uses": {script: `CREATE TABLE log (pair REFERENCES links, log, child, UNIQUE (pair, log)); CREATE TABLE pair (move REFERENCES links, entry, id);
				CREATE TABLE found (found REFERENCES links); INSERT INTO found VALUES (2);
				INSERT INTO log VALUES (1, 1, 1), (2, 1, 1), (2, 2, 2); INSERT INTO pair VALUES (2, 2, 2)`,
			notRefs: []string{"pair"}, query: "SELECT pair, move, found FROM log, pair, found", want: "1|1|1 1|1|1"},
		"undeclared": {script: `CREATE TABLE "c.d" (link_id, address); INSERT INTO "c.d" VALUES (2, 'https://example.com/a/'), (99, NULL)`,
			refs: []string{"C.D.link_id", "c.d.address=url"}, query: `SELECT * FROM "c.d"`, want: "1|https://example.com/a 99|<nil>"},
		"orphans and broken foreign keys": {script: `PRAGMA foreign_keys = OFF; CREATE TABLE c (link REFERENCES links, x REFERENCES gone, y REFERENCES links (nothing_here));
				INSERT INTO c VALUES (2, 2, 2), (99, 2, 2)`,
			query: "SELECT * FROM c", want: "1|2|2 99|2|2"},
		"a timestamp is not touched": {script: `CREATE TABLE c (link REFERENCES links, edited); INSERT INTO c VALUES (2, 'never');
				CREATE TRIGGER stamp AFTER UPDATE ON c BEGIN UPDATE c SET edited = 'now' WHERE rowid = new.rowid; END;
				CREATE TRIGGER welcome AFTER INSERT ON links BEGIN INSERT INTO c VALUES (new.id, 'default'); END`,
			query: "SELECT * FROM c", want: "1|never"},
		"a counter follows": {script: `ALTER TABLE links ADD n DEFAULT 0; CREATE TABLE c (link REFERENCES links, tag, UNIQUE (link, tag));
				CREATE TRIGGER i AFTER INSERT ON c BEGIN UPDATE links SET n = n + 1 WHERE id = new.link; END;
				CREATE TRIGGER d AFTER DELETE ON c BEGIN UPDATE links SET n = n - 1 WHERE id = old.link; END;
				CREATE TRIGGER u AFTER UPDATE ON c BEGIN UPDATE links SET n = n - 1 WHERE id = old.link; UPDATE links SET n = n + 1 WHERE id = new.link; END;
				INSERT INTO c VALUES (1, 'a'), (2, 'a'), (2, 'b')`,
			query: "SELECT n FROM links ORDER BY id", want: "2 0"},
		"a survivor that refers to its duplicate": {script: `ALTER TABLE links ADD via REFERENCES links CHECK (via <> id); UPDATE links SET via = 2 WHERE id <> 2`,
			query: "SELECT id, via FROM links", want: "1|<nil> 3|1"},
		"a survivor that merges in its turn": {script: `CREATE TABLE c (id INTEGER PRIMARY KEY, link REFERENCES links, tag, up UNIQUE REFERENCES c, UNIQUE (link, tag));
				CREATE TABLE d (c REFERENCES c); INSERT INTO c VALUES (1, 1, 'a', 2), (2, 2, 'a', NULL), (3, 3, 'b', 1); INSERT INTO d VALUES (2)`,
			query: "SELECT * FROM d", want: "3"},
		"a counter with no update trigger": {script: `ALTER TABLE links ADD n DEFAULT 0; ALTER TABLE links ADD last; CREATE TABLE c (link REFERENCES links, tag, UNIQUE (link, tag));
				CREATE TRIGGER i AFTER INSERT ON c BEGIN UPDATE links SET last = new.tag, n = n + 1 WHERE id = new.link; END;
				CREATE TRIGGER d BEFORE DELETE ON c BEGIN UPDATE links SET n = n - 1 WHERE id = old.link; END;
				INSERT INTO c VALUES (1, 'a'), (2, 'a'), (2, 'b')`,
			query: "SELECT n, last FROM links ORDER BY id", want: "2|a 0|<nil>"},
		"what a trigger overwrites": {script: `CREATE TABLE users (favorite); INSERT INTO users VALUES (2), (3); ALTER TABLE links ADD place; UPDATE links SET place = id;
				CREATE TRIGGER d AFTER DELETE ON links BEGIN
					UPDATE users SET favorite = NULL WHERE favorite = old.id; UPDATE links SET place = place - 1 WHERE place > old.place; END`,
			notRefs: []string{"users.favorite"}, query: "SELECT * FROM users UNION ALL SELECT place FROM links", want: "<nil> 3 1 2"},
		"a total that is replaced": {script: `CREATE TABLE totals (id INTEGER PRIMARY KEY, n); INSERT INTO totals VALUES (1, 3);
				CREATE TRIGGER d AFTER DELETE ON links BEGIN REPLACE INTO totals SELECT 1, count(*) FROM links; END;
				CREATE TRIGGER i AFTER INSERT ON links BEGIN REPLACE INTO totals SELECT 1, count(*) FROM links; END`,
			query: "SELECT n FROM totals", want: "2"},
		"a tombstone": {script: `CREATE TABLE gone (id); CREATE TRIGGER d AFTER DELETE ON links BEGIN INSERT INTO gone VALUES (old.id); END;
				CREATE TRIGGER i AFTER INSERT ON links BEGIN DELETE FROM gone WHERE id = new.id; END`,
			query: "SELECT * FROM gone", want: "2"},
		"a cascade written as a trigger": {script: `CREATE TABLE c (link INT REFERENCES links); INSERT INTO c VALUES (2);
				CREATE TRIGGER cascade BEFORE DELETE ON links BEGIN DELETE FROM c WHERE link = old.id; END`,
			query: "SELECT * FROM c", want: "1"},
		"upkeep that replaces": {script: `CREATE TABLE c (id INTEGER PRIMARY KEY, link REFERENCES links, tag, UNIQUE (link, tag));
				CREATE VIRTUAL TABLE words USING fts4(link); INSERT INTO c VALUES (1, 1, 'a'), (2, 2, 'b'); INSERT INTO words (rowid, link) SELECT id, link FROM c;
				CREATE TRIGGER u AFTER UPDATE ON c BEGIN INSERT OR REPLACE INTO words (rowid, link) VALUES (new.id, new.link); END`,
			query: "SELECT link FROM words", want: "1 1"},
		"what a trigger cleans up is archived": {script: `CREATE TABLE cache (page, body); INSERT INTO cache VALUES (1, 'x'), (2, 'y');
				CREATE TRIGGER clean AFTER DELETE ON links BEGIN DELETE FROM cache WHERE page = old.id; END`,
			notRefs: []string{"cache.page"}, query: "SELECT page, body FROM _canonurl_archive_cache", want: "2|y"},
	} {
		t.Run(name, func(t *testing.T) {
			db := newDatabase(t, links+c.script)
			before := db.dump()
			db.apply(migrate.Key{Table: "links", Keep: "first", Refs: c.refs, NotRefs: c.notRefs})
			db.expect("SELECT id, url, _canonurl_survivor FROM _canonurl_archive_links", "2|https://example.com/a/|1")
			db.expect(c.query, c.want)
			db.undo(plain)
			db.expectDump(before)
		})
	}
}

func TestMergesThatWouldHarmAreRefused(t *testing.T) {
	for want, script := range map[string]string{
		"no surviving row of links has a value": `ALTER TABLE links ADD slug; UPDATE links SET slug = 'x' WHERE id = 2;
			CREATE UNIQUE INDEX slugs ON links (slug); CREATE TABLE c (slug REFERENCES links (slug)); INSERT INTO c VALUES ('x')`,
		"a CHECK constraint or trigger of c": `CREATE TABLE c (link REFERENCES links CHECK (link > 1)); INSERT INTO c VALUES (2)`,
		"trigger of c keeps 1": `CREATE TABLE c (link REFERENCES links); INSERT INTO c VALUES (2);
			CREATE TRIGGER deaf BEFORE UPDATE ON c BEGIN SELECT RAISE(IGNORE); END`,
		"c is read-only": `CREATE TABLE c (link REFERENCES links); INSERT INTO c VALUES (2);
			CREATE TRIGGER frozen BEFORE UPDATE ON c BEGIN SELECT RAISE(ABORT, 'c is read-only'); END`,
		"a trigger keeps the rows": `CREATE TRIGGER soft BEFORE DELETE ON links BEGIN SELECT RAISE(IGNORE); END`,
		"that are no duplicates":   `CREATE TRIGGER wide AFTER DELETE ON links BEGIN DELETE FROM links WHERE id = old.id + 1; END`,
		`"notes.link_id" in Key.Refs`: `CREATE TABLE notes (link_id); INSERT INTO notes VALUES (2);
			CREATE TRIGGER clean AFTER DELETE ON links BEGIN DELETE FROM notes WHERE link_id = old.id; END`,
		"rows for other pages": `ALTER TABLE links ADD next REFERENCES links; CREATE UNIQUE INDEX chain ON links (next);
			INSERT INTO links VALUES (4, 'https://example.com/c', 1); UPDATE links SET next = 2 WHERE id = 3`,
	} {
		t.Run(want, func(t *testing.T) { newDatabase(t, links+script).refuses(keepFirst, want) })
	}
}

func TestDeleteTriggersFireOnlyForRowsThatGo(t *testing.T) {
	db := newDatabase(t, links+`CREATE TABLE c (link REFERENCES links, tag, UNIQUE (link, tag)); CREATE TABLE audit (what);
		INSERT INTO c VALUES (1, 'a'), (2, 'a'), (2, 'b');
		CREATE TRIGGER d AFTER DELETE ON links BEGIN INSERT INTO audit VALUES ('link ' || old.id); END;
		CREATE TRIGGER e AFTER DELETE ON c BEGIN INSERT INTO audit VALUES ('tag ' || old.tag); END;
		CREATE TRIGGER i AFTER INSERT ON links BEGIN INSERT INTO audit VALUES ('insert'); END`)
	db.apply(keepFirst)
	db.undo(plain)
	db.expect("SELECT * FROM audit", "tag a link 2 insert")
}

func TestMergingParentsCanMakeMoreDuplicates(t *testing.T) {
	db := newDatabase(t, `CREATE TABLE links (id INTEGER PRIMARY KEY, url, parent REFERENCES links);
		INSERT INTO links VALUES (1, 'https://a.com', NULL), (2, 'https://b.com', 1), (3, 'https://b.com/', 1), (4, 'https://c.com', 2), (5, 'https://c.com/', 3)`)
	before := db.dump()
	equal(t, db.apply(migrate.Key{Table: "links", Per: []string{"parent"}, Keep: "first"}).Duplicates, 2)
	db.expect("SELECT id FROM links ORDER BY 1", "1 2 4")
	db.undo(plain)
	db.expectDump(before)
}

func TestAChildWithAKeyOfItsOwn(t *testing.T) {
	db := newDatabase(t, links+`CREATE TABLE entries (id INTEGER PRIMARY KEY, feed REFERENCES links, url);
		INSERT INTO entries VALUES (1, 1, 'https://a.com/x'), (2, 2, 'https://a.com/x/'), (3, 2, 'https://a.com/y'), (4, 2, 'https://a.com/y/')`)
	before, entries := db.dump(), migrate.Key{Table: "entries", Per: []string{"feed"}, Keep: "first"}
	db.apply(entries)
	db.apply(keepFirst)
	db.expect("SELECT id, feed FROM entries ORDER BY 1", "1|1 3|1")
	db.undo(plain)
	db.undo(entries)
	db.expectDump(before)
}

package migrate_test

import (
	"testing"

	"github.com/canonurl/canonurl/migrate"
)

func TestScopeIsAskedOfAnEmptyTable(t *testing.T) {
	for name, c := range map[string]struct{ schema, want string }{
		"unique with another column": {"CREATE TABLE links (id INTEGER PRIMARY KEY, feed INT, url, UNIQUE (feed, url))", "Per feed"},
		"a primary key":              {"CREATE TABLE links (url, day, PRIMARY KEY (url, day)) WITHOUT ROWID", "Per day"},
		"unique by a hash":           {"CREATE TABLE links (url, hashed_url, list, UNIQUE (list, hashed_url))", "Per list"},
		"unique where":               {"CREATE TABLE links (url, gone); CREATE UNIQUE INDEX live ON links (url) WHERE gone IS NULL", "Where gone IS NULL"},
		"an owner by name":           {"CREATE TABLE links (url, userId, TenantID, account)", "Per userId; Per TenantID; Per account"},
		"a short name for an owner":  {"CREATE TABLE links (url, uid, ZUSER INTEGER, sub TEXT)", "Per uid; Per ZUSER; Per sub"},
		"an owner by foreign key":    {"CREATE TABLE auth_user (id INTEGER PRIMARY KEY); CREATE TABLE links (url, author REFERENCES auth_user)", "Per author"},
		"a parent's owner":           {"CREATE TABLE feeds (id INTEGER PRIMARY KEY, user_id); CREATE TABLE links (url, feed_id)", "Per feed_id"},
		"all at once":                {"CREATE TABLE links (url, user_id, deleted_at, UNIQUE (user_id, url))", "Per user_id; Where deleted_at IS NULL"},
		"a deleted flag":             {"CREATE TABLE links (url, is_deleted DEFAULT 0)", "Where NOT coalesce(is_deleted, 0)"},
		"a profile":                  {"CREATE TABLE links (url, profileId, profile_picture)", "Per profileId"},
	} {
		t.Run(name, func(t *testing.T) {
			db := newDatabase(t, c.schema)
			report := db.asks(plain, c.want)
			_, err := migrate.Script(t.Context(), db, plain)
			expectError(t, err, "needs answers")
			db.apply(answered(plain, report))
		})
	}
}

func TestOrdinaryColumnsAreNotAskedAbout(t *testing.T) {
	newDatabase(t, `CREATE TABLE folders (id INTEGER PRIMARY KEY, title);
		CREATE TABLE links (id INTEGER PRIMARY KEY, url TEXT UNIQUE, author TEXT, user_agent, user_count, is_archived, modified_by_user_id,
			folder_id REFERENCES folders, position, rating, guid UNIQUE);
		INSERT INTO links (url, position, rating) VALUES ('https://example.com/a', 3, 3), ('https://example.com/b', 2, 1), ('https://example.com/a/', 1, 3);
		CREATE TABLE tags (id INTEGER PRIMARY KEY, name, uses, sort_order, parent_id REFERENCES tags);
		CREATE TABLE link_tags (id INTEGER PRIMARY KEY, link_id REFERENCES links, tag_id);
		CREATE TABLE settings (items_per_page, num_links, volume); CREATE TABLE photos (id INTEGER PRIMARY KEY, url, width);
		CREATE TABLE comments (object_type, object_id);
		INSERT INTO tags VALUES (3, 'go', 3, 3, 3); INSERT INTO link_tags VALUES (3, 3, 3); INSERT INTO settings VALUES (3, 3, 3);
		INSERT INTO photos VALUES (3, 'https://example.com/photo.png', 3); INSERT INTO comments VALUES ('photo', 3)`).apply(keepFirst)
}

func TestOwnersKeepTheirRows(t *testing.T) {
	db := newDatabase(t, `CREATE TABLE links (id INTEGER PRIMARY KEY, user_id, url, deleted_at, UNIQUE (user_id, url));
		CREATE TABLE notes (link REFERENCES links);
		INSERT INTO links VALUES (1, 1, 'https://a.com/x#top', '2020'), (2, 1, 'https://a.com/x', NULL), (3, 2, 'https://a.com/x', NULL);
		INSERT INTO notes VALUES (3)`)
	key := answered(keepFirst, db.asks(keepFirst, "Per user_id; Where deleted_at IS NULL"))
	db.apply(key)
	db.exec("INSERT OR IGNORE INTO links (user_id, url) VALUES (3, 'https://a.com/x')")
	db.expect("SELECT count(*), link FROM links, notes", "4|3")

	key.Per, key.Across = nil, []string{"user_id"}
	equal(t, db.apply(key).Duplicates, 2)
	key.Across, key.Rules = nil, "loose"
	equal(t, db.apply(key).Outcome, migrate.Renewed) // an installed scope is not asked about again
}

func TestUndeclaredReferences(t *testing.T) {
	const many = `WITH RECURSIVE n(i) AS (SELECT 4 UNION ALL SELECT i + 1 FROM n WHERE i < 40) INSERT INTO links SELECT i, 'https://example.com/' || i FROM n;`
	const events = `CREATE TABLE events (id INTEGER PRIMARY KEY, x);
		WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 12000) INSERT INTO events SELECT i, NULL FROM n;`
	for name, c := range map[string]struct{ script, want, query, merged string }{
		"one URL in the middle of other text": {events + "UPDATE events SET x = iif(id = 6000, 'https://example.com/a/', 'text')",
			"Refs events.x=url", "SELECT x FROM events WHERE id = 6000", "https://example.com/a"},
		"ids in the middle only": {many + events + "UPDATE events SET x = id - 6000 WHERE id BETWEEN 6001 AND 6040",
			"Refs events.x", "SELECT x FROM events WHERE id = 6003", "1"},
		"one id after many orphans": {events + "ALTER TABLE events RENAME x TO target_id; UPDATE events SET target_id = iif(id = 6000, 3, id + 100)",
			"NotRefs events.target_id", "SELECT count(*) FROM links", "2"},
		"a UUID under any name": {`ALTER TABLE links ADD uuid; UPDATE links SET uuid = 'c0ffee-000' || id;` + events + "UPDATE events SET x = iif(id = 6000, 'c0ffee-0003', 'text')",
			"Refs events.x=uuid", "SELECT x FROM events WHERE id = 6000", "c0ffee-0001"},
		"a foreign key to a former name": {"PRAGMA foreign_keys = OFF; CREATE TABLE notes (x REFERENCES links_old (id)); INSERT INTO notes VALUES (3)",
			"Refs notes.x", "SELECT * FROM notes", "1"},
		"CakePHP": {"CREATE TABLE comments (model, foreign_key); INSERT INTO comments VALUES ('Link', 3), ('Photo', 3)",
			"Refs comments.foreign_key WHERE model = 'Link'", "SELECT * FROM comments", "Link|1 Photo|3"},
		"by name": {"CREATE TABLE notes (link_id INT, LinkID, fk_link); INSERT INTO notes VALUES (3, 3, 3)",
			"Refs notes.link_id; Refs notes.LinkID; Refs notes.fk_link", "SELECT * FROM notes", "1|1|1"},
		"named fk": {"CREATE TABLE marks (id INTEGER PRIMARY KEY, type, fk, position); INSERT INTO marks VALUES (3, 3, 3, 3)",
			"Refs marks.fk", "SELECT * FROM marks", "3|3|1|3"},
		"by value": {many + "CREATE TABLE quotes (about); INSERT INTO quotes SELECT id FROM links WHERE id % 3 = 0",
			"Refs quotes.about", "SELECT min(about) FROM quotes", "1"},
		"a parent": {"ALTER TABLE links ADD parent_id; UPDATE links SET parent_id = 3 WHERE id = 2",
			"Refs links.parent_id", "SELECT parent_id FROM links WHERE id = 2", "1"},
		"a URL": {"CREATE TABLE notes (link_url, x); INSERT INTO notes VALUES ('https://example.com/a/', 'https://example.com/a/')",
			"Refs notes.link_url=url; Refs notes.x=url", "SELECT link_url FROM notes", "https://example.com/a"},
		"another unique column": {"ALTER TABLE links ADD guid; UPDATE links SET guid = 'g' || id; CREATE TABLE stars (link_guid); INSERT INTO stars VALUES ('g3')",
			"Refs stars.link_guid=guid", "SELECT * FROM stars", "g1"},
		"more columns": {"CREATE TABLE link_content (id INTEGER PRIMARY KEY, body); INSERT INTO link_content VALUES (3, 'saved')",
			"Refs link_content.id", "SELECT * FROM link_content", "1|saved"},
		"a polymorphic pair": {"CREATE TABLE comments (object_type, object_id); INSERT INTO comments VALUES ('link', 3), ('photo', 3)",
			"Refs comments.object_id WHERE object_type = 'link'", "SELECT * FROM comments", "link|1 photo|3"},
		"Rails": {"CREATE TABLE taggings (taggable_type, taggable_id, UNIQUE (taggable_type, taggable_id)); INSERT INTO taggings VALUES ('Link', 1), ('Link', 3), ('Post', 3)",
			"Refs taggings.taggable_id WHERE taggable_type = 'Link'", "SELECT * FROM taggings", "Link|1 Post|3"},
		"Django": {`CREATE TABLE django_content_type (id INTEGER PRIMARY KEY, model); INSERT INTO django_content_type VALUES (7, 'link'), (8, 'user');
			CREATE TABLE django_admin_log (object_id TEXT, content_type_id REFERENCES django_content_type); INSERT INTO django_admin_log VALUES (3, 7), (3, 8)`,
			"Refs django_admin_log.object_id WHERE content_type_id IN (SELECT id FROM django_content_type WHERE model = 'link')", "SELECT * FROM django_admin_log", "1|7 3|8"},
		"a full-text column": {"CREATE VIRTUAL TABLE search USING fts5(link_id UNINDEXED, body); INSERT INTO search VALUES (3, 'saved')",
			"Refs search.link_id", "SELECT link_id FROM search('saved')", "1"},
		"a full-text column beside other rowids": {"CREATE VIRTUAL TABLE search USING fts5(body, docid); INSERT INTO search (rowid, docid) VALUES (2, 3), (3, 2)",
			"Refs search.docid", "SELECT rowid, docid FROM search", "2|1 3|2"},
		"a contentless index": {"CREATE VIRTUAL TABLE search USING fts5(body, content=''); INSERT INTO search (rowid, body) VALUES (3, 'saved')",
			"NotRefs search.rowid", "SELECT count(*) FROM links", "2"},
	} {
		t.Run(name, func(t *testing.T) {
			db := newDatabase(t, pages+c.script)
			before := db.dump()
			key := answered(keepFirst, db.asks(keepFirst, c.want))
			db.merge(key)
			db.expect(c.query, c.merged)
			db.undo(plain)
			db.expectDump(before)
			db.merge(migrate.Key{Table: "links", Keep: "first", NotRefs: []string{"*"}})
		})
	}
}

func TestUndeclaredReferencesToOtherKeys(t *testing.T) {
	const a, again = "'https://a.com/x'", "'https://a.com/x/'"
	for name, c := range map[string]struct{ script, want, merged string }{
		"a text id": {`CREATE TABLE links (id TEXT PRIMARY KEY, url) WITHOUT ROWID; INSERT INTO links VALUES ('k3x9a0001', ` + a + `), ('k3x9a0002', ` + again + `);
			CREATE TABLE notes (value); INSERT INTO notes VALUES ('dark'), ('en'), ('k3x9a0002')`, "Refs notes.value", "dark en k3x9a0001"},
		"a binary id": {`CREATE TABLE links (id BLOB PRIMARY KEY, url); INSERT INTO links VALUES (x'0101010101010101', ` + a + `), (x'0202020202020202', ` + again + `);
			CREATE TABLE notes (x); INSERT INTO notes VALUES (x'0202020202020202')`, "Refs notes.x", "[1 1 1 1 1 1 1 1]"},
		"a composite key": {`CREATE TABLE links (feed, n, url, PRIMARY KEY (feed, n)) WITHOUT ROWID; INSERT INTO links VALUES ('f', 1, ` + a + `), ('g', 2, ` + again + `);
			CREATE TABLE notes (feed, link_n); INSERT INTO notes VALUES ('g', 2), ('h', 2)`, "Refs notes.feed,link_n", "f|1 h|2"},
		"a rowid beside a text key": {`CREATE TABLE links (url TEXT PRIMARY KEY); INSERT INTO links VALUES (` + a + `), (` + again + `);
			CREATE VIRTUAL TABLE notes USING fts5(body); INSERT INTO notes (rowid, body) VALUES (1, 'one'), (2, 'two')`, "Refs notes.rowid=rowid", "one"},
		"the other half of a row": {`CREATE TABLE notes (id INTEGER PRIMARY KEY, body); INSERT INTO notes VALUES (1, 'one'), (2, 'two');
			CREATE TABLE links (id INTEGER PRIMARY KEY REFERENCES notes, url); INSERT INTO links VALUES (1, ` + a + `), (2, ` + again + `)`, "Refs notes.id", "1|one"},
	} {
		t.Run(name, func(t *testing.T) {
			db := newDatabase(t, c.script)
			before := db.dump()
			report := db.asks(keepFirst, c.want)
			db.merge(answered(keepFirst, report))
			db.expect("SELECT * FROM notes", c.merged)
			db.undo(plain)
			db.expectDump(before)
			db.merge(keepFirst.With(report.Questions[0].Answers[1]))
		})
	}
}

func TestListsOfIDsStopAMerge(t *testing.T) {
	for _, list := range []string{"[2,3]", `["3"]`, "2, 3"} {
		db := newDatabase(t, pages+"CREATE TABLE shelves (link_ids); INSERT INTO shelves VALUES ('"+list+"')")
		db.asks(keepFirst, "reference")
		db.exec("UPDATE shelves SET link_ids = '[2,33]'")
		db.merge(keepFirst)
	}
}

func TestAGeneratedReferenceStopsAMerge(t *testing.T) {
	newDatabase(t, pages+`CREATE TABLE events (body, link_id AS (body ->> 'link')); INSERT INTO events VALUES ('{"link": 3}')`).asks(keepFirst, "reference")
}

func TestNumbersBesideAForeignKeyAreNotAskedAbout(t *testing.T) {
	newDatabase(t, `CREATE TABLE links (id INTEGER PRIMARY KEY, url);
		WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 3000) INSERT INTO links SELECT i, 'https://a.com/' || (i - (i % 10 = 0)) FROM n;
		CREATE TABLE stats (link REFERENCES links, clicks, duration_ms, karma, year, position); CREATE INDEX by_karma ON stats (karma);
		INSERT INTO stats SELECT id, id, id, id % 700, 1990 + id % 35, id FROM links`).merge(keepFirst)
}

func TestScopeThatOnlyTheRowsShow(t *testing.T) {
	for _, c := range []struct{ column, survivor, loser, want string }{
		{"project_id", "1", "2", "Per project_id"},
		{"author_id", "1", "2", "Per author_id"},
		{"status", "'Deleted'", "'unread'", "Where lower(coalesce(status, '')) NOT IN ('deleted', 'removed', 'trash', 'trashed')"},
		{"is_active", "0", "1", "Where lower(coalesce(is_active, 1)) NOT IN ('0', '', 'f', 'false', 'n', 'no')"},
	} {
		t.Run(c.column, func(t *testing.T) {
			db := newDatabase(t, pages+"ALTER TABLE links ADD "+c.column+"; UPDATE links SET "+c.column+" = iif(id = 1, "+c.survivor+", "+c.loser+")")
			equal(t, db.merge(answered(keepFirst, db.asks(keepFirst, c.want))).Duplicates, 0)
			db.exec("UPDATE links SET " + c.column + " = " + c.loser)
			equal(t, db.merge(keepFirst).Duplicates, 1)
		})
	}
}

func TestADeletedFlagCanBeText(t *testing.T) {
	db := newDatabase(t, pages+`ALTER TABLE links ADD deleted BOOLEAN; UPDATE links SET deleted = iif(id = 1, 't', 'f');
		INSERT INTO links VALUES (4, 'https://example.com/a', 0)`)
	db.merge(answered(keepFirst, db.asks(keepFirst, "Where lower(coalesce(deleted, 0)) IN ('0', '', 'f', 'false', 'n', 'no')")))
	db.expect("SELECT id FROM links", "1 2 3")
}

func TestAnUndeclaredReferenceToAChildThatCollides(t *testing.T) {
	db := newDatabase(t, pages+`CREATE TABLE snapshots (id INTEGER PRIMARY KEY, link UNIQUE REFERENCES links); INSERT INTO snapshots VALUES (10, 1), (30, 3);
		CREATE TABLE highlights (snapshot_id); INSERT INTO highlights VALUES (30)`)
	db.asks(keepFirst, "outcome")
	db.exec("UPDATE highlights SET snapshot_id = 10")
	db.merge(keepFirst)
}

func TestAReferenceFollowsItsRowToANewID(t *testing.T) {
	db := newDatabase(t, pages+"CREATE TABLE comments (kind, object_id); INSERT INTO comments VALUES ('link', 3), ('photo', 3)")
	db.merge(migrate.Key{Table: "links", Keep: "first", Refs: []string{"comments.object_id where kind = 'link'"}})
	db.exec("INSERT INTO links (url) VALUES ('https://example.com/new')")
	db.undo(plain)
	db.expect("SELECT kind, object_id FROM comments", "link|4 photo|3")
	db.expect("SELECT url FROM links WHERE id = 4", "https://example.com/a/")
}

func TestAMergeMakesNoNewCycle(t *testing.T) {
	const parents = pages + "ALTER TABLE links ADD next REFERENCES links;"
	keepLast := migrate.Key{Table: "links", Keep: migrate.KeepLast}
	newDatabase(t, parents+"UPDATE links SET next = nullif(id - 1, 0)").asks(keepLast, "outcome")
	newDatabase(t, pages+"CREATE TABLE redirects (a UNIQUE REFERENCES links, b REFERENCES links); INSERT INTO redirects VALUES (1, 3)").asks(keepFirst, "outcome")

	for script, want := range map[string]string{
		"UPDATE links SET next = 3 WHERE id = 1":                                         "<nil>",
		"UPDATE links SET next = 3 WHERE id = 1; UPDATE links SET next = 2 WHERE id = 3": "2",
	} {
		db := newDatabase(t, parents+script)
		before := db.dump()
		db.apply(keepFirst)
		db.expect("SELECT next FROM links WHERE id = 1", want)
		db.undo(plain)
		db.expectDump(before)
	}
}

func TestForeignKeysCompareAsSQLiteDoes(t *testing.T) {
	for name, c := range map[string]struct{ columns, survivor, loser, child string }{
		"the key's collation": {"id TEXT, url, PRIMARY KEY (id COLLATE NOCASE)", "'a'", "'b'", "'B'"},
		"ANY outside STRICT":  {"id ANY PRIMARY KEY, url", "1", "2", "'2'"},
		"two collations":      {"id TEXT COLLATE BINARY COLLATE NOCASE PRIMARY KEY, url", "'a'", "'b'", "'B'"},
	} {
		t.Run(name, func(t *testing.T) {
			db := newDatabase(t, "CREATE TABLE links ("+c.columns+"); CREATE TABLE notes (link REFERENCES links);"+
				"INSERT INTO links VALUES ("+c.survivor+", 'https://a.com/x'), ("+c.loser+", 'https://a.com/x/'); INSERT INTO notes VALUES ("+c.child+")")
			before := db.dump()
			db.apply(keepFirst)
			db.expect("SELECT quote(link) FROM notes", c.survivor)
			db.undo(plain)
			db.expectDump(before)
		})
	}
	newDatabase(t, pages+`CREATE TABLE history (link REFERENCES links);
		CREATE TRIGGER d AFTER DELETE ON links BEGIN INSERT INTO history VALUES (old.id); END`).asks(keepFirst, "outcome")
}

func TestAProgramStillStartsWhenItsHeldRowsRaiseQuestions(t *testing.T) {
	db := newDatabase(t, pages+"CREATE TABLE notes (link_id); INSERT INTO notes VALUES (3)")
	db.through(earlierRelease, "").apply(keepFirst)
	for range 2 {
		report := db.apply(keepFirst)
		equal(t, report.Held, 1)
		equal(t, suggestions(report), "Refs notes.link_id")
	}
	equal(t, db.apply(keepFirst.With(migrate.Answer{Field: migrate.FieldRefs, Value: "notes.link_id"})).Held, 0)
	db.expect("SELECT * FROM notes", "1")
}

func TestBadOptions(t *testing.T) {
	db := newDatabase(t, pages+"ALTER TABLE links ADD title; UPDATE links SET title = 'text'; CREATE TABLE notes (link REFERENCES links, kind)")
	for want, key := range map[string]migrate.Key{
		"no column owner":          {Across: []string{"owner"}},
		"no such table or table.":  {NotRefs: []string{"notes.lnk"}},
		"no such column: knd":      {Refs: []string{`notes.link WHERE "knd" = 1`}},
		"not an SQL expression":    {Refs: []string{"notes.link WHERE 1); DROP TABLE notes; --"}},
		"is none of fill":          {Combine: map[string]migrate.Rule{"title": "average"}},
		"no such column to write":  {Combine: map[string]migrate.Rule{"titel": migrate.Fill}},
		"the column identifies":    {Combine: map[string]migrate.Rule{"url": migrate.Max}},
		"sum does not work for a ": {Combine: map[string]migrate.Rule{"title": migrate.Sum}},
	} {
		key.Table, key.Keep = "links", "first"
		db.refuses(key, want)
	}
}

// A merge skips foreign_key_check where all children hold a rowid, so here that check is run afterwards.
func TestEverySpellingOfARowidFollowsItsRow(t *testing.T) {
	for _, column := range []string{"link", "link TEXT", "link REAL", "link INT", "link BLOB", "link TEXT COLLATE RTRIM", "link UNIQUE", "link TEXT PRIMARY KEY"} {
		t.Run(column, func(t *testing.T) {
			db := newDatabase(t, pages+"CREATE TABLE notes ("+column+` REFERENCES links);
				INSERT OR IGNORE INTO notes VALUES (1), (3), (3.0), ('3'), ('03'), ('3.0'), (' 3 '), ('+3'), ('3e0')`)
			before := db.dump()
			for _, merge := range []func(database, migrate.Key) migrate.Report{database.merge, database.apply} {
				merge(db, keepFirst)
				db.expect("PRAGMA foreign_key_check", "")
				db.undo(plain)
				db.expectDump(before)
			}
		})
	}
}

func TestRepointingOrphansNoGeneratedColumn(t *testing.T) {
	newDatabase(t, pages+`CREATE TABLE files (name PRIMARY KEY); INSERT INTO files VALUES ('page3');
		CREATE TABLE copies (link REFERENCES links, file AS ('page' || link) STORED REFERENCES files); INSERT INTO copies VALUES (3)`).asks(keepFirst, "outcome")
}

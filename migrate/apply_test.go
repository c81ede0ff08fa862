package migrate_test

import (
	"errors"
	"testing"

	"github.com/canonurl/canonurl/migrate"
	"github.com/canonurl/canonurl/sqlfunc"
)

func TestApplyAddsAKeyOnce(t *testing.T) {
	for name, rows := range map[string]string{"empty": "DELETE FROM links", "filled": "DELETE FROM links WHERE id = 2"} {
		t.Run(name, func(t *testing.T) {
			db := newDatabase(t, links+rows+"; PRAGMA trusted_schema = OFF")
			equal(t, db.apply(plain).Outcome, migrate.Added)
			db.exec(`INSERT OR IGNORE INTO links (url) VALUES ('https://example.com/a'), ('https://EXAMPLE.com/a#top'),
				(NULL), (NULL), (''), (''), (7), (7), ('TODO: read'), ('TODO: read')`)
			db.expect("SELECT count(*) FROM links WHERE url_key = canonical_url('https://example.com/a/')", "1")
			db.expect("SELECT count(*) FROM links WHERE url_key IS NULL", "8")
			db.expectFaults("")

			db.exec("BEGIN IMMEDIATE")
			report, err := migrate.Apply(t.Context(), db.through(sqlfunc.DriverName, "&_busy_timeout=1").DB.DB, migrate.Key{Table: "LINKS", Column: "Url"})
			equal(t, err, nil)
			equal(t, report, migrate.Report{Table: "links", Column: "url", KeyColumn: "url_key", Outcome: migrate.Unchanged})
		})
	}
}

func TestDuplicatesNeedAKeepPolicy(t *testing.T) {
	db := newDatabase(t, links)
	db.refuses(plain, `(rows: 1, groups: 1), so nothing was changed
  row 2 "https://example.com/a/" repeats row 1 "https://example.com/a"`)
	db.refuses(plain, "Key.NonUnique keeps every row")
	_, err := migrate.Apply(t.Context(), db, plain)
	if duplicates, ok := errors.AsType[*migrate.DuplicatesError](err); !ok || duplicates.Report.Duplicates != 1 {
		t.Errorf("got %#v", err)
	}
}

func TestScopes(t *testing.T) {
	const table = `CREATE TABLE links (id INTEGER PRIMARY KEY, url, user TEXT COLLATE NOCASE, visits, deleted_at);
		INSERT INTO links VALUES (1, 'https://a.com/1', 'ann', 1, 1), (2, 'https://a.com/1/', 'Ann', 9, NULL), (3, 'https://a.com/1#x', 'bob', 9, NULL),
		(4, 'https://a.com/1', NULL, 2, NULL), (5, 'https://a.com/1', NULL, 2, NULL), (6, NULL, 'ann', 0, NULL), (7, NULL, 'ann', 0, NULL),
		(8, 'no url', 'ann', 0, NULL), (9, 'no url', 'ann', 0, NULL), (10, 'http://a.com/1', 'ann', 0, NULL)`
	for name, c := range map[string]struct {
		key  migrate.Key
		left string
	}{
		"first":      {migrate.Key{Keep: "first"}, "1 6 7 8 9 10"},
		"last":       {migrate.Key{Keep: "LAST"}, "5 6 7 8 9 10"},
		"order":      {migrate.Key{Keep: "visits DESC -- most read"}, "2 6 7 8 9 10"},
		"subquery":   {migrate.Key{Keep: "(SELECT count(*) FROM links AS l WHERE l.user = links.user), id DESC"}, "5 6 7 8 9 10"},
		"per":        {migrate.Key{Keep: "first", Per: []string{"USER"}}, "1 3 4 5 6 7 8 9 10"},
		"per, order": {migrate.Key{Keep: "visits DESC", Per: []string{"user"}}, "2 3 4 5 6 7 8 9 10"},
		"where":      {migrate.Key{Keep: "first", Where: "deleted_at IS NULL OR 0"}, "1 2 6 7 8 9 10"},
		"hash":       {migrate.Key{Keep: "first", Kind: migrate.Hash}, "1 6 7 8 9 10"},
		"loose":      {migrate.Key{Keep: "first", Rules: "loose"}, "1 6 7 8 9"},
		"non-unique": {migrate.Key{NonUnique: true}, "1 2 3 4 5 6 7 8 9 10"},
		"pattern":    {migrate.Key{Kind: migrate.Pattern}, "1 2 3 4 5 6 7 8 9 10"},
	} {
		t.Run(name, func(t *testing.T) {
			db := newDatabase(t, table)
			before := db.dump()
			c.key.Table, c.key.Across = "links", []string{"user", "deleted_at"}
			db.apply(c.key)
			db.expect("SELECT id FROM links ORDER BY id", c.left)
			db.expectFaults("")
			equal(t, db.apply(c.key).Outcome, migrate.Unchanged)
			db.undo(c.key)
			db.expectDump(before)
		})
	}
}

func TestSeveralKeysOnATable(t *testing.T) {
	db := newDatabase(t, `CREATE TABLE links (id INTEGER PRIMARY KEY, url, feed);
		INSERT INTO links VALUES (1, 'https://a.com/1', 'https://f.com'), (2, 'https://a.com/1/', NULL), (3, 'https://a.com/3', 'https://f.com/')`)
	before := db.dump()
	feed, pattern := migrate.Key{Table: "links", Column: "feed", Keep: "first", Kind: migrate.Hash}, migrate.Key{Table: "links", Kind: migrate.Pattern}
	db.apply(keepFirst)
	db.apply(pattern)
	db.apply(feed)
	db.expect("SELECT id, url_key, url_pattern, length(feed_key) FROM links", "1|https://a.com/1|https://a.com/{id}|16")
	keys, err := migrate.Keys(t.Context(), db, "links")
	equal(t, err, nil)
	equal(t, len(keys), 3)
	db.refusesUndo(plain, "merged again for links.feed; undo that key first")
	db.undo(pattern)
	db.undo(feed)
	db.undo(plain)
	db.expectDump(before)
}

func TestEverythingElseSurvives(t *testing.T) {
	db := newDatabase(t, `PRAGMA journal_mode = WAL; PRAGMA user_version = 7; PRAGMA application_id = 9;
		CREATE TABLE "my ""links"" %d" ( -- a remark, (with marks
			[the id] INTEGER PRIMARY KEY AUTOINCREMENT, "the 'url'" TEXT COLLATE NOCASE NOT NULL UNIQUE ON CONFLICT REPLACE,
			anything, price REAL DEFAULT (1.5), seen DATETIME, "select" INT CHECK ("my ""links"" %d"."select" > 0),
			twice AS ("select" * 2), thrice AS ("select" * 3) STORED /* last */,
			CHECK (price >= 0));
		CREATE INDEX partial ON "my ""links"" %d" (lower("the 'url'") DESC) WHERE price > 1;
		CREATE VIEW everything AS SELECT * FROM "my ""links"" %d";
		CREATE VIEW broken_before AS SELECT * FROM nothing_here;
		INSERT INTO "my ""links"" %d" VALUES (-5, 'https://a.com/', x'00ff', 2, '2020-01-01T00:00:00.000Z', 1), (8, 'https://b.com', '12', 0.1, 5, 1),
			(9, 'https://c.com', 1.0, 1e300, NULL, 1), (90, 'https://d.com', NULL, 1, NULL, 1);
		DELETE FROM "my ""links"" %d" WHERE [the id] = 90;
		CREATE TABLE log (what);
		CREATE TRIGGER one AFTER INSERT ON "my ""links"" %d" BEGIN INSERT INTO log VALUES ('one'); END;
		CREATE TRIGGER two AFTER INSERT ON "my ""links"" %d" BEGIN INSERT INTO log VALUES ('two'); END;
		CREATE TEMP TRIGGER three AFTER DELETE ON "my ""links"" %d" BEGIN INSERT INTO log VALUES ('three'); END;
		CREATE TRIGGER four AFTER UPDATE ON "my ""links"" %d" BEGIN INSERT INTO log VALUES ('four'); END;
		ANALYZE; PRAGMA cache_size = 77; PRAGMA recursive_triggers = ON; PRAGMA automatic_index = OFF; PRAGMA ignore_check_constraints = ON`)
	const settings = `SELECT * FROM pragma_journal_mode, pragma_user_version, pragma_application_id, pragma_foreign_keys, pragma_cache_size,
		pragma_recursive_triggers, pragma_automatic_index, pragma_ignore_check_constraints, pragma_threads, (SELECT group_concat(sql) FROM sqlite_temp_master)`
	before, was, stats := db.dump(), db.rows(settings), db.rows("SELECT * FROM sqlite_stat1 ORDER BY idx")
	key := migrate.Key{Table: `my "links" %d`, Column: "the 'url'"}
	for _, key.Rules = range []string{"default", "loose"} {
		db.apply(key)
		equal(t, db.rows(settings), was)
		equal(t, db.rows("SELECT * FROM sqlite_stat1 ORDER BY idx"), stats)
		db.expect("SELECT seq FROM sqlite_sequence", "90")
		db.expectFaults("")
	}
	db.undo(key)
	db.expectDump(before)
	db.exec(`INSERT INTO "my ""links"" %d" ("the 'url'") VALUES ('x')`)
	db.expect("SELECT what FROM log", "two one")
}

func TestAnAttachedDatabaseWithTheSameNamesIsLeftAlone(t *testing.T) {
	const script = tagged + "CREATE TRIGGER d AFTER UPDATE ON tags BEGIN SELECT 1; END; CREATE INDEX by_tag ON tags (tag)"
	db, other := newDatabase(t, "PRAGMA encoding = 'UTF-16';"+script), newDatabase(t, "PRAGMA encoding = 'UTF-16';"+script)
	db.exec("ATTACH '" + other.path + "' AS other")
	before := other.dump()
	db.apply(keepFirst)
	db.expect(allTags, "a|one b|both b|moved")
	other.expectDump(before)
	db.undo(plain)
	db.exec("DETACH other")
	db.expectDump(before)
}

func TestARowThatBreaksACheckStays(t *testing.T) {
	db := newDatabase(t, `CREATE TABLE links (url, n CHECK (n > 0)); PRAGMA ignore_check_constraints = ON;
		INSERT INTO links VALUES ('https://a.com', 0); PRAGMA ignore_check_constraints = OFF`)
	_, err := migrate.Apply(t.Context(), db, plain)
	equal(t, err, nil)
	db.expect("SELECT n, url_key FROM links", "0|https://a.com")
}

func TestDependentsThatWouldBreakAreNamed(t *testing.T) {
	for want, script := range map[string]string{
		"view both_tables": "CREATE VIEW both_tables AS SELECT * FROM links UNION SELECT * FROM history",
		"view named":       "CREATE VIEW named (a, b) AS SELECT * FROM links",
		"view unclear":     "CREATE TABLE other (url_key); CREATE VIEW unclear AS SELECT url_key FROM links, other",
		"trigger copies": `CREATE TRIGGER innocent AFTER UPDATE OF url ON links BEGIN SELECT 1; END;
			CREATE TRIGGER copies AFTER UPDATE OF url ON links BEGIN INSERT INTO history SELECT * FROM links WHERE id = new.id; END`,
		"trigger elsewhere": `CREATE TABLE other (n); CREATE TRIGGER starts AFTER INSERT ON history BEGIN DELETE FROM other; END;
			CREATE TRIGGER elsewhere AFTER DELETE ON other BEGIN SELECT (1, 2) IN (SELECT * FROM links); END`,
	} {
		t.Run(want, func(t *testing.T) {
			db := newDatabase(t, links+"CREATE TABLE history (id, url);"+script)
			db.refuses(keepFirst, "would break "+want)
			_, err := migrate.Script(t.Context(), db, plain)
			expectError(t, err, "would break "+want)
		})
	}
}

func TestBadRequests(t *testing.T) {
	db := newDatabase(t, links+`CREATE VIEW recent AS SELECT * FROM links; CREATE VIRTUAL TABLE words USING fts4(url);
		CREATE TABLE taken (url, url_key); CREATE TABLE hidden (url); CREATE TEMP TABLE hidden (url)`)
	for want, key := range map[string]migrate.Key{
		"no table is named":                   {},
		"no such table: lnks":                 {Table: "lnks"},
		"no column href (it has: id, url)":    {Table: "links", Column: "href"},
		"no column user":                      {Table: "links", Per: []string{"user"}},
		"recent is a view":                    {Table: "recent"},
		"words is a virtual table":            {Table: "words"},
		"words_content is an internal table":  {Table: "words_content", Column: "c0url"},
		"url_key that is no URL key":          {Table: "taken"},
		"temporary table hidden hides":        {Table: "hidden"},
		"unknown kind":                        {Table: "links", Kind: "md5"},
		"sloppy":                              {Table: "links", Rules: "sloppy"},
		"takes no keep policy":                {Table: "links", Kind: migrate.Pattern, Keep: "first"},
		"first, last or an ORDER BY":          {Table: "links", Keep: "newest"},
		"no such column: gone":                {Table: "links", Where: "gone IS NULL"},
		"no such column: mistyped":            {Table: "links", Keep: "first", Where: `"mistyped" IS NOT NULL`},
		"not an SQL expression":               {Table: "links", Where: "1); DROP TABLE links; --"},
		"non-deterministic":                   {Table: "links", Keep: "first", Where: "random() <> 0"},
		"reference tags.link: no such column": {Table: "links", Keep: "first", Refs: []string{"tags.link"}},
	} {
		t.Run(want, func(t *testing.T) { database{db.DB, t, db.path}.refuses(key, want) })
	}
	db.refusesUndo(plain, "links.url has no key")
}

func TestFilesThatCannotBeWritten(t *testing.T) {
	db := newDatabase(t, links)
	db.through(sqlfunc.DriverName, "&mode=ro").refuses(keepFirst, "must be writable")
	db.through("sqlite3", "").refuses(keepFirst, "open the database with sqlfunc.Open")

	full := db.through(sqlfunc.DriverName, "")
	full.exec("PRAGMA max_page_count = 4")
	full.refuses(keepFirst, "disk is full")

	db.exec("BEGIN IMMEDIATE; DELETE FROM links WHERE id = 3")
	db.through(sqlfunc.DriverName, "&_busy_timeout=1").refuses(keepFirst, "another connection is using it")
	db.refuses(keepFirst, "within a transaction")
	db.exec("COMMIT")
}

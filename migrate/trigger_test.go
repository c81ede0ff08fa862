package migrate_test

import (
	"database/sql"
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/mattn/go-sqlite3"

	"github.com/canonurl/canonurl/migrate"
	"github.com/canonurl/canonurl/sqlfunc"
)

// withVisit is a driver with the collation LOCALIZED, and a function that counts the rows which a statement looks at.
const withVisit = "visit"

var visits atomic.Int64

func init() {
	sql.Register(withVisit, &sqlite3.SQLiteDriver{ConnectHook: func(conn *sqlite3.SQLiteConn) error {
		if err := sqlfunc.Register(conn); err != nil {
			return err
		}
		if err := conn.RegisterCollation("LOCALIZED", func(a, b string) int { return len(a) - len(b) }); err != nil {
			return err
		}
		return conn.RegisterFunc("visit", func(any) int64 { return visits.Add(1) }, false)
	}})
}

func TestTriggersTakeLinearTime(t *testing.T) {
	const rows = 6000
	const numbers = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 6000) "
	const cascade = "CREATE TRIGGER d AFTER DELETE ON links BEGIN DELETE FROM c WHERE visit(body) AND link = old.id; END"
	const recount = "UPDATE links SET n = (SELECT count(visit(body)) FROM c WHERE link = %s.link) WHERE id = %[1]s.link;"
	for name, c := range map[string]struct {
		table, triggers string
		refs            []string
		oneGroup        bool
		query, want     string
	}{
		"no index":  {table: "TABLE c (link INT REFERENCES links, body)", triggers: cascade},
		"untyped":   {table: "TABLE c (link REFERENCES links, body); CREATE INDEX by_link ON c (link)", triggers: cascade},
		"text":      {table: "TABLE c (link TEXT REFERENCES links, body)", triggers: cascade},
		"unindexed": {table: "VIRTUAL TABLE c USING fts5(link UNINDEXED, body)", triggers: cascade, want: "3000"},
		"full text": {table: "VIRTUAL TABLE c USING fts4(link, body)", triggers: cascade, refs: []string{"c.link"}},
		"set to NULL": {table: "TABLE c (link REFERENCES links, body)",
			triggers: "CREATE TRIGGER d AFTER DELETE ON links BEGIN UPDATE c SET link = NULL WHERE visit(body) AND link = old.id; END"},
		"polymorphic": {table: "TABLE c (link TEXT, body); CREATE INDEX pair ON c (body, link)", refs: []string{"c.link WHERE body = 'link'"},
			triggers: "CREATE TRIGGER d AFTER DELETE ON links BEGIN DELETE FROM c WHERE visit(body) AND body = 'link' AND link = old.id; END"},
		"a recount": {table: "TABLE c (link INT REFERENCES links, body); CREATE INDEX by_link ON c (link)", oneGroup: true, query: "SELECT n FROM links",
			triggers: "CREATE TRIGGER u AFTER UPDATE ON c BEGIN " + fmt.Sprintf(recount, "old") + fmt.Sprintf(recount, "new") + " END"},
		"a recount with no update trigger": {table: "TABLE c (link INT REFERENCES links, body)", oneGroup: true, query: "SELECT n FROM links",
			triggers: "CREATE TRIGGER i AFTER INSERT ON c BEGIN " + fmt.Sprintf(recount, "new") + " END; CREATE TRIGGER d AFTER DELETE ON c BEGIN " + fmt.Sprintf(recount, "old") + " END"},
		"a condition": {table: "TABLE c (link REFERENCES links, body)",
			triggers: "CREATE TRIGGER d AFTER DELETE ON links WHEN NOT EXISTS (SELECT 1 FROM links WHERE visit(id) AND url = old.url) BEGIN SELECT 1; END"},
		"a sweep": {table: "TABLE c (link REFERENCES links, body)",
			triggers: "CREATE TRIGGER d AFTER DELETE ON links BEGIN DELETE FROM c WHERE visit(body) AND link NOT IN (SELECT id FROM links); END"},
		"a total": {table: "TABLE c (link REFERENCES links, body); CREATE TABLE total AS SELECT 6000 AS n", query: "SELECT * FROM total", want: "3000",
			triggers: "CREATE TRIGGER d AFTER DELETE ON links BEGIN UPDATE total SET n = (SELECT count(visit(id)) FROM links); END"},
	} {
		t.Run(name, func(t *testing.T) {
			page := "i % 3000"
			if c.oneGroup {
				page = "0"
			}
			db := newDatabase(t, "CREATE TABLE links (id INTEGER PRIMARY KEY, url, n); CREATE "+c.table+";"+
				numbers+"INSERT INTO links SELECT i, 'https://a.com/' || ("+page+"), 1 FROM n; INSERT INTO c SELECT id, 'link' FROM links").through(withVisit, "")
			db.exec(c.triggers)
			before := db.dump()
			visits.Store(0)
			db.merge(migrate.Key{Table: "links", Keep: "first", Refs: c.refs})
			if c.query == "" {
				c.query = "SELECT count(*) FROM c WHERE link IN (SELECT id FROM links)"
			}
			if c.want == "" {
				c.want = "6000"
			}
			db.expect(c.query, c.want)
			db.undo(plain)
			db.expectDump(before)
			if visits.Load() > 20*rows {
				t.Errorf("triggers looked at %d rows", visits.Load())
			}
		})
	}
	newDatabase(t, `CREATE TABLE links (id INTEGER PRIMARY KEY, url); CREATE TABLE c (link TEXT REFERENCES links, n);`+numbers+
		`INSERT INTO links SELECT i, 'https://a.com/x' FROM n; INSERT INTO c SELECT id, 0 FROM links;
		CREATE TRIGGER d AFTER DELETE ON links BEGIN UPDATE c SET n = n + 1 WHERE link = old.id; END`).refuses(keepFirst, `CREATE INDEX "c_link" ON "c" ("link")`)
}

func TestATriggerDeletesNoDataOfASurvivor(t *testing.T) {
	const twins = `CREATE TABLE links (id INTEGER PRIMARY KEY, url); INSERT INTO links VALUES (1, 'https://a.com/x'), (2, 'https://a.com/x');`
	const cleanup = "CREATE TRIGGER d AFTER DELETE ON links BEGIN DELETE FROM content WHERE url = old.url; END"
	for _, table := range []string{"TABLE content (url PRIMARY KEY, body)", "VIRTUAL TABLE content USING fts5(url, body)"} {
		db := newDatabase(t, twins+"CREATE "+table+"; INSERT INTO content VALUES ('https://a.com/x', 'saved');"+cleanup)
		before, key := db.dump(), migrate.Key{Table: "links", Keep: "first", NotRefs: []string{"*"}}
		db.apply(answered(key, db.asks(key, "Refs content.url=url")))
		db.expect("SELECT body FROM content", "saved")
		db.undo(plain)
		db.expectDump(before)
	}
}

func TestRowsThatTriggersInsertAreReported(t *testing.T) {
	db := newDatabase(t, pages+"CREATE TABLE purge (link_id); CREATE TRIGGER d AFTER DELETE ON links BEGIN INSERT INTO purge VALUES (old.id); END")
	preview, err := migrate.Duplicates(t.Context(), db, plain)
	equal(t, err, nil)
	equal(t, preview.Changes[1], migrate.Change{Table: "purge", Inserted: 1})
	equal(t, db.apply(keepFirst).Changes, preview.Changes)
	equal(t, db.undo(plain).Changes[1], migrate.Change{Table: "purge", Leftover: 1})
}

func TestRestoredRowsAreNotTreatedAsNew(t *testing.T) {
	db := newDatabase(t, pages+`ALTER TABLE links ADD guid; ALTER TABLE links ADD updated_at; ALTER TABLE links ADD last_tag;
		CREATE TABLE tags (link REFERENCES links, tag, UNIQUE (link, tag)); INSERT INTO tags VALUES (1, 'go'), (3, 'go');
		CREATE TRIGGER stamp AFTER UPDATE ON links BEGIN UPDATE links SET updated_at = datetime('now') WHERE id = new.id; END;
		CREATE TRIGGER tagged AFTER INSERT ON tags BEGIN UPDATE links SET last_tag = new.tag WHERE id = new.link; END;
		CREATE TRIGGER welcome AFTER INSERT ON links BEGIN
			UPDATE links SET guid = random() WHERE id = new.id;
			INSERT INTO tags VALUES (new.id, 'inbox');
			DELETE FROM links WHERE id < new.id - 1;
		END`)
	before := db.dump()
	db.apply(keepFirst)
	db.undo(plain)
	db.expectDump(before)
}

func TestWhatCannotBeUndoneIsNotDone(t *testing.T) {
	newDatabase(t, pages+"CREATE TRIGGER closed BEFORE INSERT ON links BEGIN SELECT RAISE(ABORT, 'closed'); END").asks(keepFirst, "outcome")

	program := newDatabase(t, pages).through(withVisit, "")
	program.exec("ALTER TABLE links ADD title COLLATE LOCALIZED")
	db := program.through(sqlfunc.DriverName, "")
	db.refusal(migrate.Merge, keepFirst, "no such collation sequence: LOCALIZED")
	db.refusal(migrate.Plan, keepFirst, "no such collation sequence: LOCALIZED")
	before := program.dump()
	program.apply(keepFirst)
	program.undo(plain)
	program.expectDump(before)
}

func TestAPreviewCopiesOnlyTheTablesThatItTouches(t *testing.T) {
	program := newDatabase(t, pages).through(withVisit, "")
	program.exec("CREATE TABLE other (name COLLATE LOCALIZED UNIQUE); INSERT INTO other VALUES ('x')")
	// This connection could not copy the other table.
	plan, err := migrate.Plan(t.Context(), program.through(sqlfunc.DriverName, ""), keepFirst)
	equal(t, err, nil)
	equal(t, plan.Duplicates, 1)
}

func TestWhatAnUpdateTriggerDeletesIsAskedAboutAndArchived(t *testing.T) {
	db := newDatabase(t, noted+`CREATE TABLE summaries (text); INSERT INTO summaries VALUES ('saved');
		CREATE TRIGGER u AFTER UPDATE ON notes BEGIN DELETE FROM summaries; END`)
	before := db.dump()
	db.asks(keepFirst, "outcome")
	db.merge(migrate.Key{Table: "links", Keep: "first", NotRefs: []string{"summaries"}})
	db.expect("SELECT text FROM _canonurl_archive_summaries", "saved")
	db.undo(plain)
	db.expectDump(before)
}

func TestAFunctionThatOnlyAChildsOtherTriggersNeedIsNotMissed(t *testing.T) {
	db := newDatabase(t, noted+"CREATE TRIGGER i AFTER INSERT ON notes BEGIN SELECT strip_html(new.body); END")
	before := db.dump()
	db.merge(keepFirst)
	db.undo(plain)
	db.expectDump(before)
	db.exec("CREATE TRIGGER j AFTER INSERT ON links BEGIN SELECT strip_html(new.url); END")
	db.refusal(migrate.Merge, keepFirst, "could not be undone")
}

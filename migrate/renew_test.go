package migrate_test

import (
	"testing"

	"github.com/canonurl/canonurl/migrate"
	"github.com/canonurl/canonurl/sqlfunc"
)

func (db database) renew(opts migrate.RenewOptions) migrate.Renewal {
	db.t.Helper()
	renewal, err := migrate.Renew(db.t.Context(), db, opts)
	db.expectSound(err)
	return renewal
}

func TestNewRulesRenewTheKey(t *testing.T) {
	db := newDatabase(t, links+"INSERT INTO links VALUES (4, 'http://example.com/b')")
	db.apply(keepFirst)
	db.exec("ALTER TABLE links ADD note; CREATE INDEX mine ON links (note, url_key); CREATE VIEW keys AS SELECT url_key FROM links")
	loose := migrate.Key{Table: "links", Rules: `{"profile": "loose"}`}
	db.refuses(loose, "has duplicates")
	loose.Keep = migrate.KeepFirst
	equal(t, db.apply(loose).Outcome, migrate.Renewed)
	db.expect("SELECT * FROM links ORDER BY 1", "1|https://example.com/a|https://example.com/a|<nil> 3|https://example.com/b|https://example.com/b|<nil>")
	db.expect("SELECT id FROM _canonurl_archive_links", "2 4")
	db.expectFaults("")

	loose.Kind = migrate.Hash
	db.apply(loose)
	db.expect("SELECT type FROM pragma_table_xinfo('links') WHERE name = 'url_key'", "BLOB")
}

func TestTheGuardStopsUpdatesOfStaleRows(t *testing.T) {
	db := newDatabase(t, links+"DELETE FROM links WHERE id = 1")
	db.through(changedInPlace, "").apply(plain)
	for _, write := range []string{
		"UPDATE OR IGNORE links SET id = id + 10",
		"INSERT INTO links (id, url) VALUES (2, 'x') ON CONFLICT (id) DO UPDATE SET id = 20",
	} {
		_, err := db.Exec(write)
		expectError(t, err, "links.url_key is stale: run canonurl migrate")
	}
	db.expect("PRAGMA integrity_check", "ok")
	db.expectFaults("stale keys in links.url_key")
	equal(t, db.apply(migrate.Key{Table: "links", Rescan: true}).Outcome, migrate.Renewed)
	db.expectFaults("")
}

func TestANewFormatAloneRemovesNothing(t *testing.T) {
	for name, table := range map[string]string{"primary key": "", "no primary key": "CREATE TABLE t AS SELECT * FROM links; DROP TABLE links; ALTER TABLE t RENAME TO links"} {
		t.Run(name, func(t *testing.T) {
			db := newDatabase(t, links+table)
			before := db.dump()
			db.through(earlierRelease, "").apply(plain)
			db.expectFaults("old format in links.url_key, stale keys in links.url_key")

			report := db.apply(plain)
			equal(t, []any{report.Outcome, report.Held, report.Groups[0].Losers[0].ID}, []any{migrate.Renewed, int64(1), "2"})
			db.exec(`UPDATE links SET id = id; INSERT INTO links (url) VALUES ('https://example.com/a#x') ON CONFLICT (url_key) DO NOTHING`)
			db.expect("SELECT id FROM links WHERE url_key = canonical_url(url) ORDER BY 1", "1 3")
			db.exec("INSERT OR IGNORE INTO links (url) VALUES ('https://example.com/a/')")
			db.expect("SELECT id FROM links ORDER BY 1", "1 2 3")
			db.expectFaults("held rows in links.url_key")
			report = db.apply(plain)
			equal(t, []any{report.Outcome, report.Held}, []any{migrate.Unchanged, int64(1)})

			db.apply(keepFirst)
			db.expect("SELECT id FROM links ORDER BY 1", "1 3")
			db.expectFaults("")
			db.undo(plain)
			db.expectDump(before)
		})
	}
}

func TestANewFormatRenewsEveryKeyOfTheTable(t *testing.T) {
	db := newDatabase(t, links+`ALTER TABLE links ADD feed; ALTER TABLE links ADD via REFERENCES links;
		UPDATE links SET via = 2, feed = 'https://f.com/?utm_source=' || id; CREATE INDEX computed ON links (canonical_url(url), via)`)
	earlier, feed := db.through(earlierRelease, ""), migrate.Key{Table: "links", Column: "feed"}
	earlier.exec("REINDEX")
	earlier.apply(plain)
	earlier.apply(feed)
	db.apply(keepFirst)
	db.expect("SELECT id, via, feed_key FROM links ORDER BY 1", "1|1|https://f.com 3|1|<nil>")
	db.expectFaults("held rows in links.feed_key")
}

func TestANewerRecordIsLeftAlone(t *testing.T) {
	db := newDatabase(t, links)
	db.through(laterRelease, "").apply(plain)
	before := db.dump()
	equal(t, db.apply(keepFirst).Outcome, migrate.Newer)
	equal(t, db.apply(migrate.Key{Table: "links", Kind: migrate.Pattern}).Outcome, migrate.Newer)
	db.expectDump(before)
	db.refusesUndo(plain, "newer release")
	db.expectFaults("newer format in links.url_key")
}

func TestRenewalKeepsReferencesToTheKey(t *testing.T) {
	db := newDatabase(t, links)
	db.apply(keepFirst)
	db.exec("CREATE TABLE c (page REFERENCES links (url_key)); INSERT INTO c VALUES ('https://example.com/b')")
	db.refuses(migrate.Key{Table: "links", Kind: migrate.Hash, Keep: "first"}, "rows of c would refer to rows of links that are gone")
}

func TestHandWrittenKeys(t *testing.T) {
	for name, c := range map[string]struct{ script, faults string }{
		"index": {`CREATE TABLE links (id INTEGER PRIMARY KEY, url, canon TEXT AS (CANONICAL_URL(url)) STORED NOT NULL); CREATE UNIQUE INDEX mine ON links (canon);
			CREATE TRIGGER guard BEFORE UPDATE ON links WHEN old.canon IS NOT canonical_url(old.url) BEGIN SELECT RAISE(ABORT, 'stale'); END`, "stale keys in links.canon"},
		"constraint": {"CREATE TABLE links (canon AS (canonical_url(url)) STORED UNIQUE, id INTEGER PRIMARY KEY, url)", "stale keys in links.canon, missing guard in links.canon"},
		"virtual":    {"CREATE TABLE links (id INTEGER PRIMARY KEY, url, canon AS (canonical_url(url))); CREATE UNIQUE INDEX mine ON links (canon)", "stale keys in mine"},
	} {
		t.Run(name, func(t *testing.T) {
			db := newDatabase(t, c.script)
			db.through(changedInPlace, "").exec("INSERT INTO links (url) VALUES ('https://a.com'), ('https://a.com/'), ('https://b.com/')")
			db.expectFaults(c.faults)
			keys, err := migrate.Keys(t.Context(), db, "links")
			equal(t, err, nil)
			equal(t, keys, []migrate.Installed{{Key: migrate.Key{Table: "links", Column: "url", KeyColumn: "canon", Kind: migrate.Text, Rules: "default"}}})

			db.apply(keepFirst)
			db.expect("SELECT canon FROM links", "https://a.com https://b.com")
			db.expectFaults("")
			equal(t, db.apply(plain).Outcome, migrate.Unchanged)
			db.undo(plain)
			db.expect("SELECT * FROM links", "1|https://a.com 2|https://a.com/ 3|https://b.com/")
		})
	}
}

func TestRenewMendsWhatCheckFinds(t *testing.T) {
	db := newDatabase(t, `CREATE TABLE links (url, folded AS (lower(canonical_url(url))) STORED); CREATE INDEX folded ON links (folded);
		CREATE TABLE pages (url); CREATE UNIQUE INDEX computed ON pages (canonical_url(url))`)
	db.through(changedInPlace, "").exec("INSERT INTO links VALUES ('https://a.com/'); INSERT INTO pages VALUES ('https://a.com/')")
	db.expectFaults("stale keys in links.folded, missing guard in links.folded, stale keys in computed")
	db.renew(migrate.RenewOptions{})
	db.expectFaults("")
}

func TestCheckRunsIntegrityCheck(t *testing.T) {
	db := newDatabase(t, `CREATE TABLE t (n CHECK (n > 0)); PRAGMA ignore_check_constraints = ON; INSERT INTO t VALUES (0); PRAGMA ignore_check_constraints = OFF`)
	equal(t, db.problems()[0].Detail, "integrity_check: CHECK constraint failed in t")
}

func TestOnlyTheDocumentedGuardIsTakenForOurs(t *testing.T) {
	db := newDatabase(t, links)
	db.apply(keepFirst)
	for name, trigger := range map[string]string{
		"same_page": "BEFORE UPDATE ON links WHEN canonical_url(NEW.url) IS NOT OLD.url_key BEGIN SELECT RAISE(ABORT, 'another page')",
		"reversed":  "BEFORE UPDATE ON links WHEN OLD.url_key IS NOT canonical_url(NEW.url) BEGIN SELECT RAISE(ABORT, 'another page')",
		"narrower":  "BEFORE UPDATE ON links WHEN OLD.url_key IS NOT canonical_url(OLD.url) AND OLD.id > 9 BEGIN SELECT RAISE(ABORT, 'stale')",
		"skips":     "BEFORE UPDATE ON links WHEN OLD.url_key IS NOT canonical_url(OLD.url) BEGIN SELECT RAISE(IGNORE)",
		"guard":     "BEFORE UPDATE ON links FOR EACH ROW WHEN old.[url_key] IS NOT (canonical_url(old.url)) BEGIN SELECT RAISE(ABORT, 'stale')",
	} {
		db.exec("CREATE TRIGGER " + name + " " + trigger + "; END")
	}
	db.apply(migrate.Key{Table: "links", Rules: "loose"})
	db.expect("SELECT name FROM sqlite_master WHERE type = 'trigger' ORDER BY 1", "_canonurl_guard_links_url_key narrower reversed same_page skips")
}

func TestHeldRowsOutliveAnotherToolsRebuild(t *testing.T) {
	db := openFormat1(t, "key")
	db.apply(plain)
	db.exec("DROP INDEX links_url_key; DROP TRIGGER _canonurl_guard_links_url_key")
	equal(t, db.apply(plain).Held, 2)
	db.expectFaults("held rows in links.url_key")
}

func TestRenewalReachesOtherConnectionsAndLeavesOtherRows(t *testing.T) {
	db := openFormat1(t, "key")
	db.exec(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1000) INSERT INTO links (url) SELECT 'https://example.com/' || i FROM n;
		CREATE VIRTUAL TABLE search USING fts4(url_key, content=links); INSERT INTO search (search) VALUES ('rebuild'); ANALYZE`)
	other := db.through(sqlfunc.DriverName, "")
	statistics := other.rows("SELECT * FROM sqlite_stat1 WHERE tbl = 'links'")
	db.renew(migrate.RenewOptions{})
	other.exec("UPDATE links SET url = url")
	other.expect("SELECT id FROM links WHERE url_key IS NULL", "3 5 7")
	other.expect("SELECT docid FROM search WHERE search MATCH 'v1'", "4")
	equal(t, other.rows("SELECT * FROM sqlite_stat1 WHERE tbl = 'links'"), statistics)

	db.exec("DROP TABLE search; DELETE FROM links WHERE id = 2")
	before := db.rows("SELECT total_changes()")[0]
	db.renew(migrate.RenewOptions{})
	db.expect("SELECT url_key, total_changes() - "+before+" < 100 FROM links WHERE id = 3", "https://github.com/ann/tool|1")
}

func TestTablesJoinedByComputedKeysAreRenewedTogether(t *testing.T) {
	db := newDatabase(t, `CREATE TABLE links (id INTEGER PRIMARY KEY, url, url_key AS (canonical_url(url)) STORED UNIQUE);
		CREATE TABLE visits (url, page AS (canonical_url(url)) STORED REFERENCES links (url_key))`)
	db.through(changedInPlace, "").exec("INSERT INTO links (url) VALUES ('https://a.com/'); INSERT INTO visits VALUES ('https://a.com/')")
	db.apply(plain)
	db.expect("SELECT page FROM visits JOIN links ON page = url_key", "https://a.com")
	db.exec("PRAGMA foreign_keys = OFF; INSERT INTO visits VALUES ('https://b.com')")
	db.expectFaults("orphans in visits.page")
}

func TestChildrenFollowAVirtualKey(t *testing.T) {
	db := openFormat1(t, "virtual")
	db.exec(`PRAGMA foreign_keys = OFF; CREATE TABLE notes (page REFERENCES links (url_key));
		INSERT INTO notes VALUES ('https://example.com/changelog'), ('https://model.pt')`)
	db.renew(migrate.RenewOptions{})
	db.expect("SELECT id FROM notes JOIN links ON page = url_key ORDER BY 1", "4 5")
}

func TestTheIndexCannotBeReplayedWithoutItsColumn(t *testing.T) {
	db := newDatabase(t, links)
	db.apply(keepFirst)
	_, err := newDatabase(t, "CREATE TABLE links (url)").Exec(db.rows("SELECT sql FROM sqlite_master WHERE type = 'index' AND tbl_name = 'links'")[0])
	expectError(t, err, "no such column")
}

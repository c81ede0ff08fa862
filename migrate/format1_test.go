package migrate_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/canonurl/canonurl/migrate"
	"github.com/canonurl/canonurl/sqlfunc"
)

// openFormat1 returns a copy of a file that the release with key format 1 made.
func openFormat1(t *testing.T, name string) database {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("testdata", "format-1", name+".sqlite"))
	equal(t, err, nil)
	db := database{t: t, path: filepath.Join(t.TempDir(), "test.db")}
	equal(t, os.WriteFile(db.path, content, 0o600), nil)
	return db.through(sqlfunc.DriverName, "")
}

// heldPairs lists each held row and its survivor, as "3>2".
func heldPairs(renewal migrate.Renewal) string {
	var pairs []string
	for _, key := range renewal.Keys {
		for _, row := range key.Held {
			pairs = append(pairs, row.ID+">"+row.SurvivorID)
		}
	}
	return strings.Join(pairs, " ")
}

// expectUsable writes to the table links as a program would, and empties it.
func (db database) expectUsable() {
	db.t.Helper()
	for _, write := range []string{
		"UPDATE links SET title = 'read'",
		"UPDATE links SET url = url",
		"INSERT INTO links (url) VALUES ('https://example.com/changelog#v1.4.0'), ('https://example.com/changelog')",
		"DELETE FROM links WHERE id % 2",
		"DELETE FROM links WHERE id",
	} {
		db.exec(write)
		db.expect("PRAGMA integrity_check", "ok")
		db.expect("PRAGMA foreign_key_check", "")
	}
}

var format1Files = map[string]string{
	"key": "3>2 7>6", "hash": "3>2 7>6", "pattern": "", "merged": "3>2 7>6", "held": "9>1 3>2 7>6",
	"guarded": "3>2 7>6", "unguarded": "3>2 7>6", "virtual": "3>2 7>6", "expression": "3>2 7>6",
	"index": "3>2 7>6", "referenced": "3>2 7>6", "repeated-field": "3>2 7>6",
}

func TestRenewFilesOfFormat1(t *testing.T) {
	for name, held := range format1Files {
		t.Run(name, func(t *testing.T) {
			db := openFormat1(t, name)
			const content = "SELECT id, url FROM links NOT INDEXED"
			rows := db.rows(content)
			if len(db.problems()) == 0 {
				t.Error("check finds nothing to renew")
			}
			preview, err := migrate.Renew(t.Context(), db, migrate.RenewOptions{DryRun: true})
			equal(t, err, nil)

			renewal := db.renew(migrate.RenewOptions{})
			equal(t, renewal, preview)
			equal(t, heldPairs(renewal), held)
			equal(t, db.rows(content), rows)
			db.expect("SELECT name FROM sqlite_master WHERE sql LIKE '%https:%' OR sql LIKE '%github%'", "")
			for _, p := range db.problems() {
				equal(t, p.Fault, migrate.HeldRows)
			}

			renewed := db.dump()
			for _, key := range db.renew(migrate.RenewOptions{}).Keys {
				equal(t, key.Outcome, migrate.Unchanged)
			}
			db.expectDump(renewed)
			if held != "" {
				db.exec("INSERT OR IGNORE INTO links (url) VALUES ('https://github.com/ann/tool'), ('https://github.com/ANN/tool')")
				equal(t, db.rows(content), rows)
			}
			db.expectUsable()

			db.renew(migrate.RenewOptions{})
			db.expectFaults("")
			db.expect("SELECT name FROM sqlite_master WHERE sql LIKE '%held:%' OR name LIKE '%lookup%'", "")
		})
	}
}

func TestAnAppStartsOnFilesOfFormat1(t *testing.T) {
	for name, key := range map[string]migrate.Key{
		"key": plain, "merged": plain, "held": plain, "guarded": plain, "unguarded": plain, "virtual": plain, "referenced": plain,
		"hash": {Table: "links", Kind: migrate.Hash}, "pattern": {Table: "links", Kind: migrate.Pattern},
		"repeated-field": {Table: "links", Rules: `{"drop": ["b"]}`},
	} {
		t.Run(name, func(t *testing.T) {
			db := openFormat1(t, name)
			rows := db.rows("SELECT id FROM links ORDER BY 1")
			report := db.apply(key)
			equal(t, report.Outcome, migrate.Renewed)
			equal(t, report.Held, int64(strings.Count(format1Files[name], ">")))
			equal(t, db.rows("SELECT id FROM links ORDER BY 1"), rows)

			again := db.apply(key)
			equal(t, []any{again.Outcome, again.Held}, []any{migrate.Unchanged, report.Held})
			db.expectUsable()
		})
	}
}

func TestFilesOfFormat1Undo(t *testing.T) {
	for _, name := range []string{"key", "hash", "pattern", "merged", "held", "guarded", "unguarded", "virtual"} {
		for _, keep := range []migrate.Keep{"none", "", migrate.KeepLast} {
			t.Run(fmt.Sprint(name, " renewed with ", keep), func(t *testing.T) {
				db, key := openFormat1(t, name), plain
				want := map[string]string{"merged": "1 2 3 4 5 6 7 8 9 10", "held": "1 2 3 4 5 6 7 8 9"}[name]
				if want == "" {
					want = "1 2 3 4 5 6 7 8"
				}
				if name == "pattern" {
					key.Kind = migrate.Pattern
				}
				if keep != "none" {
					db.renew(migrate.RenewOptions{Keep: keep})
				}
				db.undo(key)
				db.expect("SELECT id FROM links ORDER BY 1", want)
				db.expect("SELECT name FROM sqlite_master WHERE sql LIKE '%canon%'", "")
				if name == "merged" {
					db.expect("SELECT count(*) FROM notes WHERE id = link_id", "10")
				}
			})
		}
	}
}

func TestUndoOfFormat1MergesAcrossHosts(t *testing.T) {
	for _, keep := range []migrate.Keep{"", migrate.KeepFirst} {
		db := openFormat1(t, "aliases")
		db.renew(migrate.RenewOptions{Keep: keep})
		db.undo(plain)
		db.expect("SELECT id FROM links ORDER BY 1", "1 2 3 4 5 6 7 8 9 10 11 12")
	}
	db := openFormat1(t, "aliases")
	db.apply(plain)
	db.exec("DELETE FROM links WHERE id = 4; INSERT INTO links (id, url) VALUES (4, 'https://example.org/other')")
	db.refusesUndo(plain, "row 4, into which it was merged")
}

func TestChildrenFollowTheKeysThatTheyHold(t *testing.T) {
	db := openFormat1(t, "referenced")
	db.exec("CREATE TABLE marks (page REFERENCES bodies, link_id); INSERT INTO marks SELECT * FROM bodies")
	db.exec("PRAGMA foreign_keys = OFF; INSERT INTO bodies VALUES ('https://example.com/changelog#v1.2.0', 'an orphan in the way')")
	equal(t, db.renew(migrate.RenewOptions{}).Keys[0].Keyless, 1)
	db.expect("SELECT count(*) FROM bodies", "9")
	for _, child := range []string{"bodies", "marks"} {
		db.expect("SELECT count(*) FROM links JOIN "+child+" ON page = url_key AND link_id = id", "8")
	}
}

func TestAnExpressionIndexThatHoldsRowsStillServesLookups(t *testing.T) {
	db := openFormat1(t, "index")
	db.renew(migrate.RenewOptions{})
	plan := db.rows("EXPLAIN QUERY PLAN SELECT id FROM links WHERE canonical_url(url) = 'https://example.com/a'")
	if !strings.Contains(plan[0], "SEARCH") {
		t.Errorf("the lookup reads the whole table: %s", plan)
	}
}

func TestRenewWithAKeepPolicy(t *testing.T) {
	for name, held := range format1Files {
		if held == "" {
			continue
		}
		for keep, survivors := range map[migrate.Keep]string{migrate.KeepFirst: "2 6", "id DESC": "3 7"} {
			t.Run(fmt.Sprint(name, " ", keep), func(t *testing.T) {
				db := openFormat1(t, name)
				db.exec("CREATE TABLE tags (link REFERENCES links); INSERT INTO tags VALUES (2), (3), (6), (7)")
				renewal := db.renew(migrate.RenewOptions{Keep: keep, NotRefs: []string{"*"}})
				equal(t, heldPairs(renewal), "")
				db.expect("SELECT id FROM links WHERE id IN (2, 3, 6, 7) ORDER BY 1", survivors)
				db.expect("SELECT DISTINCT link FROM tags ORDER BY 1", survivors)
				db.expectFaults("")
				db.exec("DROP TABLE tags")
				db.expectUsable()
			})
		}
	}
}

func TestUndoHoldsRowsThatAHandWrittenIndexWouldRefuse(t *testing.T) {
	for _, name := range []string{"index", "expression"} {
		db := openFormat1(t, name)
		db.renew(migrate.RenewOptions{})
		held := db.dump()
		db.renew(migrate.RenewOptions{Keep: migrate.KeepLast})
		db.undo(plain)
		db.expectDump(held)
	}
}

func TestMergeRenewsWhatItWritesTo(t *testing.T) {
	for _, name := range []string{"key", "virtual", "expression", "index"} {
		t.Run(name, func(t *testing.T) {
			db := openFormat1(t, name)
			_, err := migrate.Merge(t.Context(), db, keepFirst)
			db.expectSound(err)
			db.expect("SELECT id FROM links ORDER BY 1", "1 2 4 5 6 8")
			db.expectFaults("")
		})
	}
}

func TestRenewalMendsTheDamageOfAnUnguardedUpdate(t *testing.T) {
	for _, name := range []string{"unguarded", "expression", "key"} {
		t.Run(name, func(t *testing.T) {
			db := openFormat1(t, name)
			db.exec("DROP TRIGGER IF EXISTS _canonurl_guard_links_url_key; UPDATE links SET title = 'read'")
			if db.rows("PRAGMA integrity_check")[0] == "ok" {
				t.Fatal("the update has done no damage")
			}
			if name == "expression" {
				db.renew(migrate.RenewOptions{})
			} else {
				db.apply(plain)
			}
			db.expectFaults("held rows in links.url_key")
			db.expectUsable()
		})
	}
}

func TestAHeldRowThatIsInsertedAgainClashesOnTheKey(t *testing.T) {
	db := openFormat1(t, "url-primary-key")
	equal(t, db.apply(plain).Held, 2)
	db.exec("INSERT INTO links (url) SELECT url FROM links WHERE id <> 5 ON CONFLICT (url_key) DO NOTHING")
	db.expect("SELECT count(*) FROM links", "8")
}

func TestApplyReleasesAHeldRowWhoseSurvivorIsGone(t *testing.T) {
	for name, key := range map[string]migrate.Key{"key": plain, "hash": {Table: "links", Kind: migrate.Hash}, "url-primary-key": plain, "referenced": plain} {
		t.Run(name, func(t *testing.T) {
			db := openFormat1(t, name)
			db.apply(key)
			equal(t, db.apply(key).Outcome, migrate.Unchanged)
			db.exec("DELETE FROM links WHERE id = 2")
			equal(t, db.apply(key).Held, 1)
			db.exec("INSERT OR IGNORE INTO links (url) VALUES ('https://github.com/ANN/TOOL')")
			db.expect("SELECT id FROM links WHERE url LIKE '%github%'", "3")
			db.exec("DELETE FROM links WHERE id = 7")
			equal(t, db.apply(key).Held, 0)
			db.expectFaults("")
		})
	}
}

func TestAKeyComesBackHoldingTheDuplicatesOfANewFormat(t *testing.T) {
	// An ORM alters a table by copying it, which computes today's keys and drops the index and the guard.
	const copyTable = `CREATE TABLE copy (id INTEGER PRIMARY KEY, url TEXT NOT NULL, title TEXT, url_key TEXT AS (canonical_url(url)) STORED);
		INSERT INTO copy SELECT id, url, title FROM links; DROP TABLE links; ALTER TABLE copy RENAME TO links`
	for name, open := range map[string]func(*testing.T) database{
		"taken off by the release": func(t *testing.T) database { return openFormat1(t, "taken-off") },
		"taken off after renewal": func(t *testing.T) database {
			db := openFormat1(t, "key")
			_, err := migrate.Remove(t.Context(), db, plain)
			db.expectSound(err)
			return db
		},
		"copied before renewal": func(t *testing.T) database {
			db := openFormat1(t, "key")
			db.exec(copyTable)
			return db
		},
		"copied after renewal": func(t *testing.T) database {
			db := openFormat1(t, "key")
			db.apply(plain)
			db.exec(copyTable)
			return db
		},
	} {
		t.Run(name, func(t *testing.T) {
			db := open(t)
			equal(t, db.apply(plain).Held, 2)
			equal(t, db.apply(plain).Outcome, migrate.Unchanged)
			db.exec("INSERT INTO links (url) VALUES ('https://github.com/ANN/TOOL') ON CONFLICT (url_key) DO NOTHING")
			db.expect("SELECT id FROM links ORDER BY 1", "1 2 3 4 5 6 7 8")
			db.expectFaults("held rows in links.url_key")

			db = open(t)
			db.apply(keepFirst)
			db.expect("SELECT id FROM links ORDER BY 1", "1 2 4 5 6 8")
			db.expectFaults("")
		})
	}
}

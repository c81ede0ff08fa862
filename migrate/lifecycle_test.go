package migrate_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/canonurl/canonurl/migrate"
)

// application makes a database with owners, undeclared references, a counter and an outbox. Every link and note has
// a name that the merge knows nothing about, and every note has that of its link in belongs.
func application(random *rand.Rand) string {
	script := fmt.Sprintf(`CREATE TABLE links (id INTEGER PRIMARY KEY %s, user_id, url TEXT, name TEXT, notes DEFAULT 0, hits DEFAULT 0);
		CREATE TABLE notes (id INTEGER PRIMARY KEY AUTOINCREMENT, link_id %s, tag, name, belongs %s);
		CREATE TABLE replica_links (id INTEGER PRIMARY KEY, a, b, c, d, e); CREATE TABLE replica_notes (id INTEGER PRIMARY KEY, a, b, c, d);
		CREATE TABLE outbox (seq INTEGER PRIMARY KEY, statement);
		CREATE TRIGGER counted AFTER INSERT ON notes BEGIN UPDATE links SET notes = notes + 1 WHERE id = new.link_id; END;
		CREATE TRIGGER uncounted AFTER DELETE ON notes BEGIN UPDATE links SET notes = notes - 1 WHERE id = old.link_id; END;`,
		pick(random, "", "AUTOINCREMENT"), pick(random, "INT", "REFERENCES links"), pick(random, "", ", UNIQUE (link_id, tag)"))
	script += pick(random, "", `CREATE TRIGGER recounted AFTER UPDATE OF link_id ON notes BEGIN
		UPDATE links SET notes = notes - 1 WHERE id = old.link_id; UPDATE links SET notes = notes + 1 WHERE id = new.link_id; END;`)
	for _, table := range [][2]string{{"links", "id user_id url name notes hits"}, {"notes", "id link_id tag name belongs"}} {
		row := "quote(new." + strings.ReplaceAll(table[1], " ", ") || ', ' || quote(new.") + ")"
		put := fmt.Sprintf("'REPLACE INTO replica_%s VALUES (' || %s || ')'", table[0], row)
		for _, event := range [][2]string{{"INSERT", put}, {"UPDATE", put}, {"DELETE", "'DELETE FROM replica_" + table[0] + " WHERE id = ' || old.id"}} {
			script += fmt.Sprintf("CREATE TRIGGER %s_%s AFTER %[2]s ON %[1]s BEGIN INSERT INTO outbox (statement) VALUES (%[3]s); END;", table[0], event[0], event[1])
		}
	}
	for i := range 15 {
		script += addLink(random, fmt.Sprint("link ", i), random.IntN(4))
	}
	for i := range 25 {
		script += addNote(random, fmt.Sprint("note ", i))
	}
	return script
}

func addLink(random *rand.Rand, name string, page int) string {
	return fmt.Sprintf("INSERT OR IGNORE INTO links (user_id, url, name, hits) VALUES (%d, '%s://example.com/%d%s', '%s', 1);",
		random.IntN(2), pick(random, "https", "https", "http"), page, pick(random, "", "/", "#top"), name)
}

func anyRow(random *rand.Rand, table string) string {
	return fmt.Sprintf("id = (SELECT id FROM %s ORDER BY id LIMIT 1 OFFSET %d %% max((SELECT count(*) FROM %[1]s), 1))", table, random.IntN(100))
}

func addNote(random *rand.Rand, name string) string {
	return fmt.Sprintf("INSERT OR IGNORE INTO notes (link_id, tag, name, belongs) SELECT id, %d, '%s', name FROM links WHERE %s;", random.IntN(3), name, anyRow(random, "links"))
}

// edit is one thing that the application does between a merge and its undo.
func edit(random *rand.Rand, n int) string {
	link := anyRow(random, "links")
	return pick(random,
		addLink(random, fmt.Sprint("new link ", n), 10+n), addNote(random, fmt.Sprint("new note ", n)),
		"UPDATE notes SET name = name || ' edited' WHERE "+anyRow(random, "notes"), "DELETE FROM notes WHERE "+anyRow(random, "notes"),
		fmt.Sprintf("UPDATE links SET url = 'https://moved.example.org/%d' WHERE %s", n, link),
		"DELETE FROM notes WHERE link_id = (SELECT id FROM links WHERE "+link+"); DELETE FROM links WHERE "+link)
}

func expectConsistent(db database) {
	db.t.Helper()
	db.expect("SELECT name FROM links WHERE notes <> (SELECT count(*) FROM notes WHERE link_id = links.id)", "")
	db.expect("SELECT name FROM notes WHERE link_id NOT IN (SELECT id FROM links)", "")
	db.exec("BEGIN;" + strings.Join(db.rows("SELECT statement FROM outbox ORDER BY seq"), ";"))
	equal(db.t, db.rows("SELECT * FROM replica_links"), db.rows("SELECT id, user_id, url, name, notes, hits FROM links ORDER BY id"))
	equal(db.t, db.rows("SELECT * FROM replica_notes"), db.rows("SELECT * FROM notes ORDER BY id"))
	db.exec("ROLLBACK")
}

func TestMergeEditAndUndo(t *testing.T) {
	for seed := range *seeds / 3 {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 1))
			db := newDatabase(t, "BEGIN;"+application(random)+"COMMIT")
			db.exec("CREATE TEMP TABLE owners AS SELECT name, user_id FROM links")
			key := migrate.Key{Table: "links", Keep: pick(random, migrate.KeepFirst, migrate.KeepLast), Combine: map[string]migrate.Rule{"hits": migrate.Sum}}
			run := pick(random, migrate.Apply, migrate.Merge)
			preview, err := migrate.Duplicates(t.Context(), db, key)
			expectError(t, err, "user_id seems to say whose")
			key = answered(key, preview)
			key.Refs = []string{"notes.link_id"}

			for round := range 1 + random.IntN(3) {
				key.Rules = pick(random, "default", "loose", "strict")
				preview, err := migrate.Duplicates(t.Context(), db, key)
				equal(t, err, nil)
				report, err := run(t.Context(), db, key)
				db.expectSound(err)
				equal(t, report.Changes, preview.Changes)
				expectConsistent(db)
				db.expect("SELECT notes.name FROM notes JOIN links ON links.id = link_id JOIN owners ON owners.name = belongs WHERE owners.user_id <> links.user_id", "")
				for i := range random.IntN(6) {
					db.exec(edit(random, 10*round+i))
				}
			}

			hits := db.rows("SELECT total(hits) FROM links")
			db.exec("CREATE TEMP TABLE live AS SELECT name FROM links UNION ALL SELECT name FROM notes")
			report, err := migrate.Undo(t.Context(), db, skipping)
			if err != nil && strings.Contains(err.Error(), "no merge to undo") {
				return
			}
			db.expectSound(err)
			expectConsistent(db)
			db.expect("SELECT name FROM live EXCEPT SELECT name FROM links EXCEPT SELECT name FROM notes", "")
			// Each note is on its own link, unless that has been left out with its deleted page.
			db.expect("SELECT notes.name FROM notes JOIN links ON links.name = belongs WHERE links.id <> link_id", "")
			equal(t, db.rows("SELECT total(hits) FROM links"), hits)
			db.expect("SELECT name FROM links WHERE hits <> 1", "")
			for _, conflict := range report.Conflicts {
				if !strings.Contains(conflict.Reason, "deleted") && !strings.Contains(conflict.Reason, "is gone") {
					t.Errorf("conflict: %s", conflict)
				}
			}
		})
	}
}

package migrate_test

import (
	"os"
	"strings"
	"testing"

	"github.com/canonurl/canonurl/migrate"
	"github.com/canonurl/canonurl/sqlfunc"
)

func TestPreviewsOnlyRead(t *testing.T) {
	db := newDatabase(t, tagged+"CREATE TABLE notes (link_id, linkId, user_id)")
	readOnly := db.through(sqlfunc.DriverName, "&mode=ro&_query_only=1")
	db.exec("BEGIN IMMEDIATE")
	report, err := migrate.Duplicates(t.Context(), readOnly, plain)
	equal(t, err, nil)
	if len(report.Groups[0].Losers[0].Rules) != 1 {
		t.Errorf("one rule drops the slash, but the report has %+v", report.Groups)
	}
	equal(t, report, migrate.Report{Table: "links", Column: "url", KeyColumn: "url_key", Outcome: migrate.Unchanged, Duplicates: 1, GroupCount: 1,
		Groups: []migrate.Group{{Key: "https://example.com/b", Size: 2, Survivor: migrate.Row{ID: "3", URL: "https://example.com/b"},
			Losers: []migrate.Row{{ID: "4", URL: "https://example.com/b/", Rules: report.Groups[0].Losers[0].Rules}}}},
		Changes: []migrate.Change{{Table: "links", Archived: 1, Archive: "_canonurl_archive_links"},
			{Table: "tags", Repointed: 1, Archived: 1, Archive: "_canonurl_archive_tags"}}})

	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	_, err = migrate.Plan(t.Context(), readOnly, plain)
	expectError(t, err, "has duplicates")
	plan, err := migrate.Plan(t.Context(), readOnly, keepFirst)
	equal(t, err, nil)
	left, _ := os.ReadDir(temp)
	equal(t, len(left), 0)
	db.exec("ROLLBACK")
	equal(t, db.apply(keepFirst), plan)

	replayed := newDatabase(t, tagged+"CREATE TABLE notes (link_id, linkId, user_id);"+strings.Join(plan.SQL, ";\n"))
	for _, each := range []database{db, replayed} {
		each.exec("UPDATE _canonurl_steps SET done_at = ''")
	}
	replayed.expectDump(db.dump())
}

func TestMaxGroups(t *testing.T) {
	db := newDatabase(t, `CREATE TABLE links (url);
		WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 239) INSERT INTO links SELECT 'https://a.com/' || (i % 20) FROM n`)
	for limit, want := range map[int][]int{0: {10, 10}, 2: {2, 2}, -1: {20, 11}} {
		report, err := migrate.Duplicates(t.Context(), db, migrate.Key{Table: "links", MaxGroups: limit})
		equal(t, err, nil)
		equal(t, []int{len(report.Groups), len(report.Groups[0].Losers)}, want)
		equal(t, []int64{report.Duplicates, report.GroupCount, report.Groups[0].Size}, []int64{220, 20, 12})
	}
}

func TestScriptPutsARemovedKeyBack(t *testing.T) {
	db := newDatabase(t, links)
	db.apply(keepFirst)
	_, err := migrate.Remove(t.Context(), db, plain)
	db.expectSound(err)
	script, err := migrate.Script(t.Context(), db, plain)
	db.expectSound(err)
	db.exec(script)
	db.expectFaults("")
	db.undo(plain)
	db.expect("SELECT id FROM links", "1 2 3")
}

func TestScript(t *testing.T) {
	const schema = tagged + `CREATE TABLE audit (id); CREATE TRIGGER d AFTER DELETE ON links BEGIN INSERT INTO audit VALUES (old.id); END;`
	const unique = "UPDATE links SET url = url || id;"
	script, err := migrate.Script(t.Context(), newDatabase(t, schema), plain)
	equal(t, err, nil)

	for name, setup := range map[string]string{
		"foreign keys off":    unique + "PRAGMA foreign_keys = OFF",
		"in a transaction":    unique + "PRAGMA foreign_keys = OFF; BEGIN",
		"no rows yet":         "DELETE FROM links; BEGIN",
		"no foreign key here": unique + "DROP TABLE tags; BEGIN",
	} {
		t.Run(name, func(t *testing.T) {
			db := newDatabase(t, schema+setup)
			before := db.dump()
			db.exec(script)
			_, _ = db.Exec("COMMIT") // if there is a transaction
			equal(t, db.apply(plain).Outcome, migrate.Unchanged)
			db.undo(plain)
			db.expectDump(before)
		})
	}
	for want, setup := range map[string]string{
		"has duplicates":         "PRAGMA foreign_keys = OFF",
		"foreign keys are on":    unique + "BEGIN",
		"columns or triggers":    unique + "PRAGMA foreign_keys = OFF; ALTER TABLE links ADD note DEFAULT 1; UPDATE links SET note = 2",
		"than this script knows": unique + "PRAGMA foreign_keys = OFF; CREATE TRIGGER e AFTER DELETE ON links BEGIN DELETE FROM tags; END",
	} {
		t.Run(want, func(t *testing.T) {
			db := newDatabase(t, schema+setup)
			const content = "SELECT *, (SELECT count(*) FROM audit) FROM links, tags"
			before, rows := db.dump(), db.rows(content)
			_, err := db.Exec(script)
			expectError(t, err, want)
			db.expectDump(before)

			for statement := range strings.SplitSeq(script, "\n; ") {
				_, _ = db.Exec(statement) // as a tool that carries on after an error
			}
			equal(t, db.rows(content), rows)
		})
	}
}

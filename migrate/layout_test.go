package migrate_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/canonurl/canonurl/migrate"
	"github.com/canonurl/canonurl/sqlfunc"
)

// openFixture returns a copy of a migrated database in testdata, and the dump of that database before its migration.
func openFixture(t *testing.T, name string) (db database, original []string) {
	t.Helper()
	folder := t.TempDir()
	equal(t, os.CopyFS(folder, os.DirFS("testdata")), nil)
	script, err := os.ReadFile(filepath.Join(folder, name+".sql"))
	equal(t, err, nil)
	return database{t: t, path: filepath.Join(folder, name+".sqlite")}.through(sqlfunc.DriverName, ""), newDatabase(t, string(script)).dump()
}

func TestAFileOfLayout1(t *testing.T) {
	db, original := openFixture(t, "layout-1")
	db.expect("SELECT DISTINCT action FROM _canonurl_steps ORDER BY 1", "archive cleanup edit repoint")
	db.expectFaults("old format in links.url_key")
	key, err := migrate.Lookup(t.Context(), db, plain)
	equal(t, err, nil)
	equal(t, key, migrate.Key{Table: "links", Column: "url", KeyColumn: "url_key", Kind: migrate.Text, Rules: "default",
		Per: []string{"user"}, Where: "NOT hidden", Refs: []string{"notes.link_id"}})
	equal(t, db.apply(key).Outcome, migrate.Renewed)
	db.expectFaults("")

	// Undo now knows the children by the stored sample of their values.
	db.exec("UPDATE links SET url = 'https://example.com/edited' WHERE id = 1")
	db.undo(plain)
	db.exec("UPDATE links SET url = 'https://example.com/a' WHERE id = 1")
	db.expectDump(original)
}

func TestAStepOfALaterReleaseStopsUndo(t *testing.T) {
	db, _ := openFixture(t, "layout-1")
	db.exec("UPDATE _canonurl_steps SET action = 'combine' WHERE action = 'edit'")
	db.refusesUndo(plain, `a newer release of canonurl wrote the step "combine"`)
}

package modernc_test

import (
	"database/sql"
	"os"
	"path/filepath"
	"testing"

	"github.com/canonurl/canonurl/migrate"
	"github.com/canonurl/canonurl/sqlfunc/modernc"
)

// This driver can open a file in defensive mode, in which renewal may not edit the schema in place.
func TestRenewal(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	must(modernc.Register())
	content, err := os.ReadFile("../../migrate/testdata/format-1/key.sqlite")
	must(err)
	for _, options := range []string{"", "?_defensive=1"} {
		path := filepath.Join(t.TempDir(), "test.db")
		must(os.WriteFile(path, content, 0o600))
		db, err := sql.Open("sqlite", path+options)
		must(err)
		_, err = db.Exec(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 100)
			INSERT INTO links (url) SELECT 'https://example.com/' || i FROM n`)
		must(err)
		report, err := migrate.Apply(t.Context(), db, migrate.Key{Table: "links"})
		must(err)
		health, err := migrate.Check(t.Context(), db)
		must(err)
		if report.Held != 2 || len(health.Problems) != 1 || health.Problems[0].Fault != migrate.HeldRows {
			t.Errorf("with %q: %d rows are held, and check finds %v", options, report.Held, health.Problems)
		}
		must(db.Close())
	}
}

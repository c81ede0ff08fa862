// These recipes have a package of their own, since ncruces and go-sqlite3 both name their driver "sqlite3".
package purego_test

import (
	"context"
	"database/sql"
	"path/filepath"
	"testing"

	"github.com/ncruces/go-sqlite3/driver"

	"github.com/canonurl/canonurl/migrate"
	"github.com/canonurl/canonurl/sqlfunc/modernc"
	"github.com/canonurl/canonurl/sqlfunc/ncruces"
)

func openModernc(path string) (*sql.DB, error) {
	if err := modernc.Register(); err != nil {
		return nil, err
	}
	return sql.Open("sqlite", path+"?_txlock=immediate&_pragma=busy_timeout(30000)")
}

func openNcruces(path string) (*sql.DB, error) {
	return driver.Open("file:"+path+"?_txlock=immediate", ncruces.Register)
}

func TestConcurrentWritersLeaveOneRow(t *testing.T) {
	for name, open := range map[string]func(string) (*sql.DB, error){"modernc": openModernc, "ncruces": openNcruces} {
		t.Run(name, func(t *testing.T) {
			db, err := open(filepath.Join(t.TempDir(), "links.db"))
			if err != nil {
				t.Fatal(err)
			}
			defer db.Close()
			if _, err := db.Exec(`CREATE TABLE links (url TEXT)`); err != nil {
				t.Fatal(err)
			}
			spellings := []string{"https://example.com/a", "https://Example.com/a/", "example.com/a#top", "example.com/a?utm_source=x"}
			results := make(chan error)
			for _, url := range spellings {
				go func() { results <- startAndSave(t.Context(), db, url) }()
			}
			for range spellings {
				if err := <-results; err != nil {
					t.Error(err)
				}
			}
			var rows int
			if err := db.QueryRow(`SELECT count(*) FROM links`).Scan(&rows); rows != 1 {
				t.Errorf("%d rows (%v)", rows, err)
			}
		})
	}
}

func startAndSave(ctx context.Context, db *sql.DB, url string) error {
	if _, err := migrate.Apply(ctx, db, migrate.Key{Table: "links", Column: "url"}); err != nil {
		return err
	}
	_, err := db.ExecContext(ctx, `INSERT INTO links (url) VALUES (?) ON CONFLICT (url_key) DO NOTHING`, url)
	return err
}

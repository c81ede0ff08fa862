package main

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/canonurl/canonurl/sqlfunc"
)

func TestImportHarmsNoOtherRow(t *testing.T) {
	file := writeFile(t, "a.csv", "url,title\na.com/1,T\na.com/2,T\n")
	for schema, want := range map[string]string{
		"CREATE TABLE links (url, title TEXT UNIQUE ON CONFLICT REPLACE)":                                            "line 3: UNIQUE constraint failed: links.title",
		"CREATE TABLE links (url, title TEXT UNIQUE ON CONFLICT IGNORE)":                                             "line 3: UNIQUE constraint failed: links.title",
		"CREATE TABLE titles (name PRIMARY KEY); CREATE TABLE links (url, title REFERENCES titles)":                  "line 2: FOREIGN KEY constraint failed",
		"CREATE TABLE t (n PRIMARY KEY); CREATE TABLE links (url, title REFERENCES t DEFERRABLE INITIALLY DEFERRED)": "FOREIGN KEY constraint failed",
		"CREATE TABLE links (url, title); CREATE TRIGGER no BEFORE INSERT ON links BEGIN SELECT RAISE(IGNORE); END":  "line 2: a trigger drops this link",
	} {
		db := newDatabase(t, schema)
		mustFail(t, want, "import", db, file)
		equal(t, query(t, db, "SELECT count(*) FROM links"), "0")
	}
}

func TestImportRunsTriggersDurably(t *testing.T) {
	db := newDatabase(t, `CREATE TABLE links (url); CREATE TABLE levels (synchronous UNIQUE);
		CREATE TRIGGER note AFTER INSERT ON links BEGIN INSERT OR IGNORE INTO levels SELECT * FROM pragma_synchronous; END`)
	if res := run(t, "a.com/1\na.com/2", "import", db, "-"); !strings.Contains(res.stderr, "every program that writes to links needs the function") {
		t.Errorf("%+v", res)
	}
	equal(t, query(t, db, "SELECT * FROM levels"), "2")
}

func TestImportReviewsOnlyTablesThatItDidNotMake(t *testing.T) {
	file := writeFile(t, "a.csv", "url,user_id,deleted_at\na.com/1,1,\n")
	db := newDatabase(t, "CREATE TABLE notes (link_id); INSERT INTO notes VALUES (1); CREATE TABLE own (url, user_id)")
	for range 2 {
		if res := run(t, "", "import", db, file); res.code != 0 || strings.Contains(res.stderr, "every program") {
			t.Errorf("%+v", res)
		}
	}
	mustFail(t, "--per user_id", "import", db, file, "--table", "own")
	equal(t, query(t, db, "SELECT count(*) FROM pragma_table_xinfo('own')"), "2")
}

func TestImportKeysNoBrowsersFile(t *testing.T) {
	for _, name := range []string{"chromium-history.sql", "firefox-places.sql"} {
		schema, err := os.ReadFile(filepath.Join(os.Getenv("CANONURL_DATA"), "../cases/schemas", name))
		if err != nil {
			t.Skip("needs CANONURL_DATA: ", err)
		}
		db := newDatabase(t, string(schema))
		mustFail(t, "nothing was imported", "import", db, "testdata/pocket.csv")
		equal(t, query(t, db, "SELECT name FROM sqlite_master WHERE name = 'links'"), "")
		mustRun(t, "import", missingDatabase(t), db)
	}
}

func TestImportLeavesAnInputDatabaseAlone(t *testing.T) {
	live := newDatabase(t, "PRAGMA journal_mode = WAL; CREATE TABLE links (url)")
	db, err := sqlfunc.Open(live)
	noError(t, err)
	defer db.Close()
	db.MustExec("INSERT INTO links VALUES ('a.com/1')")
	input, contents := missingDatabase(t), map[string]string{}
	for _, suffix := range []string{"", "-wal"} {
		content, err := os.ReadFile(live + suffix)
		noError(t, err)
		noError(t, os.WriteFile(input+suffix, content, 0o600))
		contents[suffix] = string(content)
	}
	equal(t, mustRun(t, "import", missingDatabase(t), input), "1 read: 1 new, 0 duplicate, 0 not a URL\n")
	for suffix, before := range contents {
		if after, err := os.ReadFile(input + suffix); err != nil || string(after) != before {
			t.Errorf("the input%s has changed: %v", suffix, err)
		}
	}
}

func TestImportReadsBlobsInAUTF16Database(t *testing.T) {
	input, db := newDatabase(t, "PRAGMA encoding = 'UTF-16le'; CREATE TABLE t (url); INSERT INTO t VALUES (x'612e636f6d2f31'), ('a.com/é')"), missingDatabase(t)
	mustRun(t, "import", db, input)
	equal(t, query(t, db, "SELECT url FROM links"), "a.com/1\na.com/é")
}

func TestImportFindsABrowsersTable(t *testing.T) {
	for _, schema := range []string{
		"CREATE TABLE keyword_search_terms (url_id); CREATE TABLE downloads_url_chains (url); CREATE TABLE urls AS SELECT 'a.com/1' AS url",
		"CREATE TABLE moz_historyvisits (place_id); CREATE TABLE moz_favicons (url); CREATE TABLE moz_places AS SELECT 'a.com/1' AS url",
	} {
		equal(t, mustRun(t, "import", missingDatabase(t), newDatabase(t, schema)), "1 read: 1 new, 0 duplicate, 0 not a URL\n")
	}
}

func TestInterruptEndsACommitThatWaits(t *testing.T) {
	path := filepath.Join(t.TempDir(), "links.db")
	run(t, "a.com/1", "import", path, "-")
	db, err := sqlfunc.Open(path)
	noError(t, err)
	defer db.Close()
	reader, err := db.Query("SELECT * FROM links")
	noError(t, err)
	defer reader.Close()
	reader.Next()
	noError(t, reader.Err())

	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	done := make(chan error)
	go func() {
		done <- execute(ctx, []string{"import", path, "-"}, strings.NewReader("a.com/2"), io.Discard, io.Discard)
	}()
	eventually(t, "the import writes", func() bool { _, err := os.Stat(path + "-journal"); return err == nil })
	time.Sleep(100 * time.Millisecond) // most likely it waits by now; the outcome must be the same if not
	interrupt()
	if err := <-done; err == nil {
		t.Error("the import went on")
	}
	noError(t, reader.Close())
	equal(t, query(t, path, "SELECT count(*) FROM links"), "1")
}

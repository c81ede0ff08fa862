package main

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/canonurl/canonurl/migrate"
)

const bookmarksWithDuplicates = `CREATE TABLE marks (id INTEGER PRIMARY KEY, user, url);
	CREATE TABLE tags (mark REFERENCES marks ON DELETE CASCADE, tag); CREATE TABLE notes (mark_id);
	INSERT INTO marks VALUES (1, 1, 'https://a.com/x'), (2, 1, 'https://a.com/x?utm_source=' || char(27) || '[2J'), (3, 2, 'https://a.com/x');
	INSERT INTO tags VALUES (2, 'go'); INSERT INTO notes VALUES (2)`

func expectParts(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func TestPreviewsShowGroupsAndWriteNothing(t *testing.T) {
	db := newDatabase(t, bookmarksWithDuplicates)
	before, _ := os.ReadFile(db)
	for _, verb := range [][]string{{"dupes"}, {"migrate", "--dry-run"}, {"migrate", "--dry-run", "--keep", "first"}} {
		args := append(verb, db, "marks", "--per", "user", "--ref", "notes.mark_id")
		expectParts(t, mustRun(t, args...), "  keep   1  https://a.com/x\n", `  merge  2  https://a.com/x?utm_source=\x1b[2J  (`,
			"1 duplicate in 1 group", "tags: 1 reference would be repointed", "notes: 1 reference would be repointed")
		var report migrate.Report
		if err := json.Unmarshal([]byte(mustRun(t, append(args, "--json")...)), &report); err != nil || report.Duplicates != 1 {
			t.Errorf("%v: %+v, %v", args, report, err)
		}
	}
	expectParts(t, mustRun(t, "dupes", db, "marks", "--across", "user", "--not-ref", "*", "--limit", "1"), "and 1 more row")
	mustFail(t, "canonurl migrate "+db+" marks --per user --ref notes.mark_id --keep first", "migrate", db, "marks", "--per", "user")
	after, _ := os.ReadFile(db)
	equal(t, string(after), string(before))
}

func TestPreviewsLeaveAWriteAheadLogAsItIs(t *testing.T) {
	closed := newDatabase(t, "PRAGMA journal_mode = WAL;"+bookmarksWithDuplicates)
	content := func(db string) string {
		file, _ := os.ReadFile(db)
		log, err := os.ReadFile(db + "-wal")
		return fmt.Sprint(sha256.Sum256(append(file, log...)), err)
	}
	// A copy made while a program has the file open is what that program leaves when it is killed.
	program, err := openDatabase(t.Context(), closed, readWrite)
	if err != nil {
		t.Fatal(err)
	}
	program.MustExec("UPDATE marks SET user = 1")
	killed := t.TempDir()
	if err := errors.Join(os.CopyFS(killed, os.DirFS(filepath.Dir(closed))), program.Close()); err != nil {
		t.Fatal(err)
	}
	for _, db := range []string{closed, filepath.Join(killed, filepath.Base(closed))} {
		before := content(db)
		expectParts(t, mustRun(t, "dupes", db, "marks", "--per", "user", "--not-ref", "*"), "2 duplicates")
		expectParts(t, mustRun(t, "migrate", db, "marks", "--per", "user", "--keep", "first", "--not-ref", "*", "--dry-run"), "2 duplicates")
		mustRun(t, "migrate", db, "marks", "--per", "user", "--sql")
		mustRun(t, "check", db)
		equal(t, content(db), before)
	}
}

func TestMigrateCheckAndUndo(t *testing.T) {
	db := newDatabase(t, bookmarksWithDuplicates)
	equal(t, mustRun(t, "migrate", db, "marks", "--per", "user", "--keep", "first", "--ref", "notes.mark_id"), `marks.url_key added
marks.url: 1 duplicate in 1 group
marks: 1 row archived in _canonurl_archive_marks
tags: 1 reference repointed
notes: 1 reference repointed
`)
	equal(t, mustRun(t, "check", db), "ok: marks.url_key\n")

	// The scope is remembered, also while the key is off.
	equal(t, mustRun(t, "migrate", db, "marks", "--keep", "last"), "marks.url_key is up to date\n")
	equal(t, mustRun(t, "undo", db, "marks", "--key-only"), "marks.url_key removed\n")
	equal(t, mustRun(t, "migrate", db, "marks", "--keep", "last"), "marks.url_key added\n")
	mustFail(t, "--across user", "migrate", db, "marks", "--per", "")

	query(t, db, "DROP INDEX marks_url_key")
	res := run(t, "", "check", db)
	expectParts(t, res.stdout, "marks.url_key: missing index", "remedy: canonurl migrate "+db+" marks url")
	if res.code != 1 {
		t.Errorf("check exited with %d", res.code)
	}
	expectParts(t, mustRun(t, "undo", db, "marks"), "marks: 1 row restored")
	equal(t, query(t, db, "SELECT count(*), mark, mark_id FROM marks, tags, notes"), "3\t2\t2")
}

func TestKindsOfKey(t *testing.T) {
	db := newDatabase(t, bookmarksWithDuplicates)
	mustRun(t, "migrate", db, "marks", "--hash", "--non-unique")
	mustRun(t, "migrate", db, "marks", "--pattern")
	equal(t, query(t, db, "SELECT count(*), length(url_key), url_pattern FROM marks"), "3\t16\thttps://a.com/x")
	mustRun(t, "migrate", db, "marks", "--keep", "user DESC", "--across", "user", "--ref", "notes.mark_id")
	mustRun(t, "undo", db, "marks", "--pattern")
	equal(t, query(t, db, "SELECT id, length(url_key) FROM marks"), "3\t16")
}

func TestMigrateScript(t *testing.T) {
	db := newDatabase(t, bookmarksWithDuplicates)
	mustFail(t, "has duplicates", "sql", db, "--", "PRAGMA foreign_keys = OFF;"+mustRun(t, "migrate", db, "marks", "--across", "user", "--sql"))
	query(t, db, "PRAGMA foreign_keys = OFF;"+mustRun(t, "migrate", db, "marks", "--sql", "--non-unique"))
	equal(t, mustRun(t, "check", db), "ok: marks.url_key\n")
}

func TestMigrationVerbsCreateNoFile(t *testing.T) {
	missing := filepath.Join(t.TempDir(), "missing.db")
	for _, args := range [][]string{{"dupes", missing, "t"}, {"migrate", missing, "t"}, {"merge", missing, "t"}, {"undo", missing, "t"}, {"forget", missing}, {"check", missing}} {
		mustFail(t, "no such database file", args...)
	}
}

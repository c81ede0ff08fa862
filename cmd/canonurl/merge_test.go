package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// paste runs the last line of a message in a shell.
func paste(t *testing.T, message string) {
	t.Helper()
	lines := strings.Split(strings.TrimSpace(message), "\n")
	shell := exec.CommandContext(t.Context(), "sh", "-c", `canonurl() { "$0" "$@"; }; `+lines[len(lines)-1], os.Args[0])
	shell.Env = process(t).Env
	output, err := shell.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s\nafter pasting the end of:\n%s", err, output, message)
	}
}

// stop returns the message of a command that has to fail.
func stop(t *testing.T, args ...string) string {
	t.Helper()
	res := run(t, "", args...)
	if res.code != 1 {
		t.Fatalf("canonurl %q: exit %d: %s", args, res.code, res.stdout)
	}
	return res.stderr
}

func TestOneCommandAnswersAllQuestions(t *testing.T) {
	db := newDatabase(t, `CREATE TABLE links (id INTEGER PRIMARY KEY, user_id, url, deleted_at, "it's $x");
		CREATE TABLE comments (object_type, object_id); INSERT INTO comments VALUES ('link', 2), ('photo', 2);
		INSERT INTO links VALUES (1, 1, 'https://a.com/x', NULL, 1), (2, 1, 'https://a.com/x/', NULL, 2), (3, 2, 'https://a.com/x', NULL, 4)`)
	for _, verb := range [][]string{{"dupes"}, {"merge", "--dry-run"}, {"migrate", "--dry-run"}, {"migrate"}} {
		expectParts(t, stop(t, append(verb, db, "links")...), "--per user_id  or  --across user_id", "--where 'deleted_at IS NULL'",
			`--ref "comments.object_id WHERE object_type = 'link'"  or  --not-ref comments.object_id`)
	}
	paste(t, stop(t, "merge", db, "links", "--combine", "it's $x=sum"))
	equal(t, query(t, db, `SELECT id, "it's $x" FROM links UNION ALL SELECT * FROM comments`), "1\t3\n3\t4\nlink\t1\nphoto\t2")
	equal(t, query(t, db, "SELECT name FROM sqlite_master WHERE sql LIKE '%canonical_url%'"), "")
}

func TestALogIsOfferedAKeyThatMergesNothing(t *testing.T) {
	db := newDatabase(t, "CREATE TABLE visits (url); INSERT INTO visits VALUES ('https://a.com'), ('https://a.com')")
	expectParts(t, stop(t, "migrate", db, "visits"), "visits --keep first", "--non-unique")
	expectParts(t, run(t, "", "migrate", db, "visits", "--non-unique").stderr, "every program that writes to visits needs the function")
}

func TestBackups(t *testing.T) {
	db := newDatabase(t, "PRAGMA journal_mode = WAL;"+bookmarksWithDuplicates+"; CREATE TABLE empty (url)")
	if err := os.Chmod(db, 0o640); err != nil {
		t.Fatal(err)
	}
	backups := func() string {
		paths, _ := filepath.Glob(db + ".*")
		return strings.ReplaceAll(strings.Join(paths, " "), db, "")
	}
	settled := []string{db, "marks", "--per", "user", "--ref", "notes.mark_id", "--keep", "first"}
	stop(t, "merge", db, "marks", "--keep", "first")
	mustRun(t, "migrate", db, "empty")
	equal(t, backups(), "")

	equal(t, run(t, "", append([]string{"merge"}, settled...)...).stderr, "backup: "+db+".backup-1\n")
	mustRun(t, append([]string{"merge"}, settled...)...)
	mustRun(t, append([]string{"migrate"}, settled...)...)
	mustRun(t, append([]string{"migrate"}, settled...)...)
	mustRun(t, "migrate", db, "marks", "--rules", "loose", "--no-backup")
	equal(t, backups(), ".backup-1 .backup-2")
	equal(t, query(t, db+".backup-1", "SELECT count(*) FROM marks"), "3")
	info, err := os.Stat(db + ".backup-1")
	if err != nil {
		t.Fatal(err)
	}
	equal(t, fmt.Sprint(info.Mode()), "-rw-r-----")

	res := run(t, "", "forget", db)
	equal(t, res.stdout, "1 archived row erased\n")
	expectParts(t, res.stderr, ".backup-1 may still hold")
}

func TestDupesShowsColumnsAndNewMerges(t *testing.T) {
	db := newDatabase(t, `CREATE TABLE links (url, title);
		INSERT INTO links VALUES ('https://a.com/x', NULL), ('https://a.com/x/', 'An x'), ('https://a.com/x?view=1', x'00ff')`)
	expectParts(t, mustRun(t, "dupes", db, "links", "--show", "Title"), `https://a.com/x/  title="An x"`, "links.title: 1 loser with", "--combine title=fill")
	added := mustRun(t, "dupes", db, "links", "--rules", `{"drop": ["view"]}`, "--against", "default", "--show", "title")
	expectParts(t, added, "keep   1", "merge  3", "1 duplicate in 1 group")
	equal(t, fmt.Sprint(strings.Contains(added, "merge  2")), "false")
}

func TestWindowsWords(t *testing.T) {
	for word, want := range map[string]string{`C:\data\a.db`: `C:\data\a.db`, "kind = 'link'": `"kind = 'link'"`, `"it's" = 1`: `'"it''s" = 1'`} {
		equal(t, windowsWord(word), want)
	}
}

func TestAHangupLeavesNoCopy(t *testing.T) {
	db := newDatabase(t, `CREATE TABLE links (url); CREATE TRIGGER endless AFTER DELETE ON links BEGIN
		SELECT count(*) FROM (WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n); END;
		INSERT INTO links VALUES ('https://a.com'), ('https://a.com')`)
	temp := t.TempDir()
	cmd := process(t, "migrate", db, "links", "--keep", "first", "--dry-run")
	cmd.Env = append(cmd.Env, "TMPDIR="+temp)
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	copies := func() int {
		paths, _ := filepath.Glob(filepath.Join(temp, "canonurl-plan-*"))
		return len(paths)
	}
	for deadline := time.Now().Add(time.Minute); copies() == 0 && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
	}
	if err := cmd.Process.Signal(syscall.SIGHUP); err != nil {
		t.Fatal(err)
	}
	equal(t, fmt.Sprint(cmd.Wait(), copies()), "exit status 130 0")
}

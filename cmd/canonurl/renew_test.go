package main

import (
	"os"
	"strings"
	"testing"
)

// format1File returns a copy of a file that the release with key format 1 made.
func format1File(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile("../../migrate/testdata/format-1/" + name + ".sqlite")
	noError(t, err)
	return writeFile(t, "my links.db", string(content))
}

func TestMigrateWithNoTableRenewsTheFile(t *testing.T) {
	db := format1File(t, "key")
	expectParts(t, run(t, "", "check", db).stdout, "old format", "remedy: canonurl migrate '"+db+"'\n")
	expectParts(t, mustRun(t, "migrate", db, "--dry-run", "--limit", "1"), "links.url_key would be renewed", "and 1 more row")
	equal(t, strings.ReplaceAll(mustRun(t, "migrate", db), db, "DB"), `links.url_key renewed: 6 rows with another key
  row 3 https://github.com/ann/tool repeats row 2 https://github.com/Ann/Tool
  row 7 https://boards.greenhouse.io/acme/jobs/111?gh_src=abc123 repeats row 6 https://boards.greenhouse.io/acme/jobs/111
  2 duplicates held, and nothing removed; to merge: canonurl migrate 'DB' --keep first
`)
	expectParts(t, run(t, "", "check", db).stdout, "held rows", "remedy: canonurl migrate '"+db+"' --keep first\n")
	expectParts(t, mustRun(t, "migrate", db, "--json"), `"outcome": "unchanged"`, `"survivor_id": "2"`)
}

func TestRenewalSaysWhatItLeaves(t *testing.T) {
	mustFail(t, "no URL key to renew", "migrate", newDatabase(t, "CREATE TABLE links (url)"))
	db := format1File(t, "key")
	mustFail(t, "--rules is for one table", "migrate", db, "--rules", "loose")
	query(t, db, "DROP INDEX links_url_key")
	res := run(t, "", "migrate", db)
	if expectParts(t, res.stdout, "links.url_key renewed", "missing index"); res.code != 1 {
		t.Errorf("exit %d, want 1", res.code)
	}
}

func TestRenewalKeepsItsWorkWhenTheMergeHasQuestions(t *testing.T) {
	for name, table := range map[string]string{"key": " links url --key-column url_key", "index": ""} {
		db := format1File(t, name)
		query(t, db, "CREATE TABLE notes (link_id); INSERT INTO notes VALUES (3)")
		mustFail(t, "canonurl migrate '"+db+"'"+table+" --ref notes.link_id --keep first", "migrate", db, "--keep", "first")
		expectParts(t, mustRun(t, "migrate", db), "is up to date", "2 duplicates held")
		expectParts(t, mustRun(t, "migrate", db, "--keep", "first", "--ref", "notes.link_id"), "links: 2 rows archived", "notes: 1 reference repointed")
		expectParts(t, mustRun(t, "check", db), "ok: ")
		mustRun(t, "undo", db, "links")
		equal(t, query(t, db, "SELECT link_id, (SELECT count(*) FROM links) FROM notes"), "3\t8")
	}
}

package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sync/errgroup"
)

func missingDatabase(t *testing.T) string { return filepath.Join(t.TempDir(), "links.db") }

// manyLinks spells each of n pages twice, the second time with a tracker.
func manyLinks(n int) string {
	var text strings.Builder
	for _, suffix := range []string{"", "?utm_source=x"} {
		for i := range n {
			fmt.Fprintf(&text, "https://example.com/%d%s\n", i, suffix)
		}
	}
	return text.String()
}

func TestImportCountsAndRunsAgain(t *testing.T) {
	db := missingDatabase(t)
	const text = "https://Example.com/a/\n\nTODO: \x1b[2J\nhttps://example.com/a#top\nexample.com/b\n"
	res := run(t, text, "import", db, "-")
	equal(t, res.stdout, "4 read: 2 new, 1 duplicate, 1 not a URL\n")
	if !strings.Contains(res.stderr, `standard input: line 3: skipped "TODO: \x1b[2J"`) {
		t.Errorf("stderr: %q", res.stderr)
	}

	var report importReport
	if err := json.Unmarshal([]byte(run(t, text, "import", db, "-", "--json").stdout), &report); err != nil {
		t.Fatal(err)
	}
	equal(t, fmt.Sprint(report.New, report.Duplicate, report.NotURL, report.Skipped[0].Line), "0 3 1 3")
	equal(t, query(t, db, "SELECT * FROM links"), "1\thttps://Example.com/a/\thttps://example.com/a\n2\texample.com/b\thttps://example.com/b")
}

func TestImportExports(t *testing.T) {
	for file, c := range map[string]struct{ counts, columns, last string }{
		"pocket.csv":     {"5 read: 4 new, 1 duplicate", "url, title, status", "https://example.com/a;b=1\tSemi; colon\tunread"},
		"raindrop.csv":   {"3 read: 2 new, 1 duplicate", "url, source_id, excerpt", "https://example.com/second?id=2\t902\tHe said \"hi\""},
		"instapaper.csv": {"3 read: 2 new, 1 duplicate", "url, title", "https://example.com/two?ids=1,2\tTwo, with a comma"},
		"bookmarks.html": {"1 duplicate", "url, title, folder", "https://example.com/b\tB\tReading/Later"},
	} {
		db := missingDatabase(t)
		if got := mustRun(t, "import", db, filepath.Join("testdata", file)); !strings.Contains(got, c.counts) {
			t.Errorf("%s: %s", file, got)
		}
		equal(t, query(t, db, "SELECT "+c.columns+" FROM links WHERE url LIKE 'http%' ORDER BY id DESC LIMIT 1"), c.last)
	}
}

func TestImportMatchesColumnsByName(t *testing.T) {
	db := newDatabase(t, `CREATE TABLE "my links" (id INTEGER PRIMARY KEY, url TEXT, title TEXT, star_count INTEGER) STRICT`)
	file := writeFile(t, "a.csv", "Link,TITLE,Star Count,url_key,\"x\"\"); --\",title,oid\nhttps://a.com/1,A,,k,x,B,7\n")
	mustRun(t, "import", db, file, "--table", "my links")
	equal(t, mustRun(t, "sql", "--json", db, `SELECT * FROM "my links"`),
		`[{"id":1,"url":"https://a.com/1","title":"A","star_count":null,"url_key":"https://a.com/1","source_url_key":"k","x\"); --":"x","title_2":"B","source_oid":"7"}]`+"\n")

	mustRun(t, "import", db, writeFile(t, "b.json", `[{"url":"a.com/2","star_count":4,"extra":1}]`), "--table", "my links", "--no-new-columns")
	equal(t, query(t, db, `SELECT star_count, (SELECT count(*) FROM pragma_table_info('my links') WHERE name = 'extra') FROM "my links" WHERE id = 2`), "4\t0")
}

func TestImportGivesEmptyCellsTheirDefault(t *testing.T) {
	db := newDatabase(t, "CREATE TABLE links (url TEXT, stars INT NOT NULL DEFAULT 5, title TEXT DEFAULT 'none')")
	mustRun(t, "import", db, writeFile(t, "a.csv", "url,stars,title\na.com/1,,\na.com/2,1,B\n"))
	equal(t, query(t, db, "SELECT stars, title FROM links"), "5\t\n1\tB")
}

func TestImportFollowsTheRulesOfItsTable(t *testing.T) {
	db, file := missingDatabase(t), writeFile(t, "a.txt", "https://a.com/1\nhttps://a.com/1/\n")
	equal(t, mustRun(t, "import", db, file, "--rules", "strict"), "2 read: 2 new, 0 duplicate, 0 not a URL\n")
	equal(t, mustRun(t, "import", db, file), "2 read: 0 new, 2 duplicate, 0 not a URL\n")
	mustFail(t, "keyed with the rules strict, not loose", "import", db, file, "--rules", "loose")

	copied := missingDatabase(t)
	equal(t, mustRun(t, "import", copied, db), "2 read: 2 new, 0 duplicate, 0 not a URL\n")
	mustFail(t, "--from-table links", "import", copied, db, "--from-table", "typo")
}

func TestFailedImportChangesNothing(t *testing.T) {
	db := newDatabase(t, "CREATE TABLE links (url TEXT, slug TEXT UNIQUE); CREATE TABLE plain (url); INSERT INTO plain VALUES ('a.com')")
	good := writeFile(t, "good.csv", "url,slug,extra\na.com/1,x,1\n")
	mustFail(t, "clash.csv: line 2: UNIQUE constraint failed: links.slug", "import", db, good, writeFile(t, "clash.csv", "url,slug\na.com/2,x\n"))
	mustFail(t, "--encoding", "import", db, good, writeFile(t, "latin1.txt", "a.com/\xe9"))
	mustFail(t, "a.gz: the file is cut short", "import", db, good, writeFile(t, "a.gz", "\x1f\x8b\x08"))
	mustFail(t, "typo.txt: no such file", "import", db, good, "typo.txt")
	mustFail(t, "both the database and an input", "import", db, db)
	mustFail(t, "canonurl migrate", "import", db, good, "--table", "plain")
	mustFail(t, "not a database", "import", good, db)
	equal(t, query(t, db, "SELECT count(*) FROM links; SELECT name FROM pragma_table_info('links')"), "0\nurl\nslug")
}

func TestImportRefusesWhatIsNoDatabaseFile(t *testing.T) {
	file := writeFile(t, "a.txt", "a.com/1")
	t.Chdir(t.TempDir())
	for _, db := range []string{"", "-", ":memory:", "file:a.db?mode=rwc"} {
		mustFail(t, "expected the path of an SQLite file", "import", db, file)
	}
	mustFail(t, "[connection string]", "import", "postgres:/ann:secret@host/db", file)
	if res := run(t, "", "import", "a.db", file, "--format", "yaml"); res.code != exitUsage {
		t.Errorf("%+v", res)
	}
}

func TestInterruptedImportRunsAgain(t *testing.T) {
	text := manyLinks(20_000)
	for signal, code := range map[os.Signal]int{os.Interrupt: exitInterrupted, syscall.SIGKILL: -1} {
		db := missingDatabase(t)
		cmd := process(t, "import", db, "-")
		stdin, _ := cmd.StdinPipe()
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		// The pipe holds far less than this, so the import is under way.
		if _, err := io.WriteString(stdin, text); err != nil || cmd.Process.Signal(signal) != nil {
			t.Fatal(err)
		}
		if err := cmd.Wait(); cmd.ProcessState.ExitCode() != code {
			t.Errorf("after %v: %v", signal, err)
		}
		equal(t, run(t, text, "import", db, "-").stdout, "40000 read: 20000 new, 20000 duplicate, 0 not a URL\n")
		equal(t, query(t, db, "PRAGMA integrity_check"), "ok")
	}
}

// importAtOnce runs two imports of one file as processes, and returns their new rows.
func importAtOnce(t *testing.T, args ...string) int64 {
	t.Helper()
	var group errgroup.Group
	var reports [2]importReport
	for i := range reports {
		group.Go(func() error {
			out, err := process(t, append([]string{"import", "--json"}, args...)...).Output()
			if err != nil {
				return err
			}
			return json.Unmarshal(out, &reports[i])
		})
	}
	if err := group.Wait(); err != nil {
		t.Fatal(err)
	}
	return reports[0].New + reports[1].New
}

func TestTwoImportsIntoANewFile(t *testing.T) {
	db := missingDatabase(t)
	added := importAtOnce(t, db, writeFile(t, "a.txt", manyLinks(10_000)))
	equal(t, fmt.Sprint(added, " ", query(t, db, "SELECT count(*) FROM links")), "10000 10000")
}

func TestImportFollowsTheKeyOfItsTable(t *testing.T) {
	file := writeFile(t, "a.csv", "url,owner\na.com/1,ann\na.com/1/,ann\na.com/1,bob\n")
	for want, flags := range map[string][]string{
		"1 new": {"--hash", "--across", "owner"}, "2 new": {"--per", "owner"}, "3 new": {"--where", "owner = 'bob'", "--across", "owner"},
	} {
		db := newDatabase(t, "CREATE TABLE links (link, owner)")
		mustRun(t, append([]string{"migrate", db, "links", "link"}, flags...)...)
		if got := mustRun(t, "import", db, file); !strings.Contains(got, want) {
			t.Errorf("with %q: %s", flags, got)
		}
	}
	byHand := newDatabase(t, "CREATE TABLE links (url, k AS (canonical_url(url, 'strict')) STORED UNIQUE)")
	equal(t, run(t, "https://a.com/1\nhttps://a.com/1/\nhttps://A.com/1", "import", byHand, "-").stdout, "3 read: 2 new, 1 duplicate, 0 not a URL\n")
}

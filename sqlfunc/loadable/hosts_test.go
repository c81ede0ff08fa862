package main_test

import (
	"encoding/hex"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/mattn/go-sqlite3"

	"github.com/canonurl/canonurl/canon"
	"github.com/canonurl/canonurl/sqlfunc"
)

// shell feeds a script to the sqlite3 shell, with the extension loaded.
func shell(t *testing.T, database, script string) string {
	t.Helper()
	if _, err := exec.LookPath("sqlite3"); err != nil {
		t.Skip("the sqlite3 shell is not installed")
	}
	return run(t, ".load "+library(t)+"\nPRAGMA trusted_schema = OFF;\n"+script, "sqlite3", "-bail", "-init", os.DevNull, database)
}

// python runs a scenario of testdata/host.py.
func python(t *testing.T, scenario, input string) string {
	t.Helper()
	for _, interpreter := range []string{"python3", "/usr/bin/python3"} {
		if exec.Command(interpreter, "-c", "import sqlite3; sqlite3.Connection.load_extension").Run() == nil {
			return run(t, input, interpreter, "-W", "ignore", filepath.Join(sourceDir, "testdata", "host.py"), scenario, library(t)+".so")
		}
	}
	t.Skip("no Python that can load extensions is installed")
	return ""
}

func sampleURLs(t *testing.T) []string {
	urls := []string{
		"https://Example.com/Post/?utm_source=tw&ref=home#top", "https://bücher.example/é?q=☃", "example.com:8080/a", "",
		"TODO: read this", "https://example.com/a\x00b", "https://example.com/\xff", "https://example.com/" + strings.Repeat("é", 50_000),
	}
	data := os.Getenv("CANONURL_DATA")
	if data == "" {
		t.Log("CANONURL_DATA is not set, so real links are left out")
		return urls
	}
	links, err := os.ReadFile(filepath.Join(data, "urls-reddit.txt"))
	if err != nil {
		t.Fatal(err)
	}
	return append(urls, strings.Split(string(links), "\n")[:20_000]...)
}

func TestKeysAreGosByteForByte(t *testing.T) {
	var script, lines, want strings.Builder
	for _, url := range sampleURLs(t) {
		key, _ := canon.URL(url)
		fmt.Fprintf(&want, "%X\n", key)
		fmt.Fprintf(&script, "SELECT hex(canonical_url(CAST(x'%x' AS TEXT)));\n", url)
		fmt.Fprintln(&lines, hex.EncodeToString([]byte(url)))
	}
	for host, keys := range map[string]func(*testing.T) string{
		"shell":  func(t *testing.T) string { return shell(t, ":memory:", script.String()) },
		"python": func(t *testing.T) string { return python(t, "keys", lines.String()) },
	} {
		t.Run(host, func(t *testing.T) {
			if diff := cmp.Diff(want.String(), keys(t)); diff != "" {
				t.Errorf("%.2000s", diff)
			}
		})
	}
}

func TestEveryKindOfResultInTheShell(t *testing.T) {
	sum, _ := canon.Hash("https://example.com")
	got := shell(t, ":memory:", `SELECT same_page('a.com/x', 'A.com/x/'), hex(canonical_url_hash('https://example.com')),
		quote(canonical_url(NULL)), canonical_url('https://a.com/?x=1', '{"drop":["x"]`+strings.Repeat(" ", 500)+`}');`)
	if want := fmt.Sprintf("1|%X|NULL|https://a.com\n", sum); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestHostWritesVacuumsDumpsAndRestoresAKeyedTable(t *testing.T) {
	for host, use := range map[string]func(*testing.T){
		"shell": func(t *testing.T) {
			dump := shell(t, "links.db", `INSERT OR IGNORE INTO links(url)
				VALUES ('https://example.com/go/?utm_source=x'), ('https://example.com/host'); VACUUM;`+"\n.dump")
			shell(t, "restored.db", dump+"\n.open restored.db\n.load "+library(t)+"\nUPDATE links SET url = url;")
		},
		"python": func(t *testing.T) { python(t, "table", "") },
	} {
		t.Run(host, func(t *testing.T) {
			t.Chdir(t.TempDir())
			query(t, "links.db", `CREATE TABLE links(url TEXT, url_key TEXT AS (canonical_url(url)) STORED);
				CREATE UNIQUE INDEX links_url_key ON links(url_key); INSERT INTO links VALUES ('https://example.com/go')`)
			use(t)
			for _, path := range []string{"links.db", "restored.db"} {
				got := query(t, path, `INSERT OR IGNORE INTO links VALUES ('https://example.com/host/')`)
				if want := "ok https://example.com/go,https://example.com/host"; got != want {
					t.Errorf("%s holds %q, want %q", path, got, want)
				}
			}
		})
	}
}

func TestWhatWorksWithoutTheExtension(t *testing.T) {
	t.Chdir(t.TempDir())
	shell(t, "links.db", `CREATE TABLE feeds (id INTEGER PRIMARY KEY); CREATE TABLE tags (id INTEGER PRIMARY KEY);
		CREATE TABLE links (url TEXT, url_key TEXT AS (canonical_url(url)) STORED UNIQUE,
			feed REFERENCES feeds ON DELETE CASCADE, tag REFERENCES tags ON DELETE SET NULL);
		INSERT INTO feeds VALUES (1); INSERT INTO tags VALUES (1); INSERT INTO links VALUES ('a.com', 1, 1);`)
	for statement, works := range map[string]bool{
		"SELECT url_key FROM links":                true,
		"BEGIN; DELETE FROM links":                 true,
		"BEGIN; DELETE FROM feeds":                 true,
		"DELETE FROM tags":                         false,
		"INSERT INTO links (url) VALUES ('b.com')": false,
		"UPDATE links SET tag = NULL":              false,
		"VACUUM":                                   false,
		"VACUUM INTO 'copy.db'":                    false,
	} {
		output, err := exec.Command("sqlite3", "-init", os.DevNull, "links.db", "PRAGMA foreign_keys = ON;"+statement).CombinedOutput()
		if (err == nil) != works || strings.Contains(string(output), "canonical_url") == works {
			t.Errorf("%s: %v: %s", statement, err, output)
		}
	}
}

// query runs a script through the Go driver, and sums up the links table.
func query(t *testing.T, path, script string) (summary string) {
	t.Helper()
	db, err := sqlfunc.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	db.MustExec(script)
	if err := db.Get(&summary, `SELECT (SELECT * FROM pragma_integrity_check) || ' ' || group_concat(url ORDER BY url) FROM links`); err != nil {
		t.Fatal(err)
	}
	return summary
}

func TestPythonHost(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the scenarios are for Linux")
	}
	for _, scenario := range []string{
		"reload", "threads", "fork", "fork_while_busy", "process_pool", "fork_without_the_file",
		"fork_with_descriptors_closed", "forked_thread_ends", "file_limit", "signals", "late_c_handler",
	} {
		t.Run(scenario, func(t *testing.T) {
			t.Chdir(t.TempDir())
			if scenario == "late_c_handler" {
				run(t, "", "cc", "-shared", "-fPIC", "-o", "handler.so", filepath.Join(sourceDir, "testdata", "handler.c"))
			}
			python(t, scenario, "")
		})
	}
}

func TestGoHostKeepsItsPanicsAndPreemption(t *testing.T) {
	runtime.LockOSThread() // so that all of this happens on a thread that both runtimes know
	conn, err := (&sqlite3.SQLiteDriver{Extensions: []string{library(t)}}).Open(":memory:")
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	if _, err := conn.(*sqlite3.SQLiteConn).Exec(`CREATE TABLE t(url CHECK (canonical_url(url) IS 'https://a.com'));
		WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 20000)
		INSERT INTO t SELECT 'A.com/?utm_source=' || length(canonical_url_explain('a.com/' || hex(zeroblob(500)))) FROM n`, nil); err != nil {
		t.Fatal(err)
	}

	// The collection can only finish if a signal preempts the loop.
	var collected atomic.Bool
	go func() {
		runtime.GC()
		collected.Store(true)
	}()
	for !collected.Load() { //nolint:revive // an empty loop is the point
	}

	defer func() {
		if _, ok := recover().(runtime.Error); !ok {
			t.Error("a nil pointer gave no panic")
		}
	}()
	t.Log(*nowhere)
}

var nowhere *int

package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// program returns a function that runs an installed program, with home for its files.
func program(t *testing.T, name, home string) func(args ...string) string {
	if _, err := exec.LookPath(name); err != nil {
		t.Skip("needs ", name)
	}
	return func(args ...string) string {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), name, args...)
		cmd.Env = []string{"HOME=" + home, "XDG_DATA_HOME=" + home, "LANG=C.UTF-8", "PATH=" + os.Getenv("PATH")}
		output, err := cmd.Output()
		if err != nil {
			t.Fatalf("%s %q: %v: %s", name, args, err, output)
		}
		return string(output)
	}
}

func TestBukuWorksAfterAMerge(t *testing.T) {
	home := t.TempDir()
	start := program(t, "buku", home)
	buku := func(args ...string) string { return start(append([]string{"--nostdin", "--nc"}, args...)...) }
	site := httptest.NewServer(http.NotFoundHandler())
	defer site.Close()
	db := filepath.Join(home, "buku", "bookmarks.db")
	buku("-a", site.URL+"/a", "--title", "")
	buku("-a", site.URL+"/a/?utm_source=x", "go,sqlite", "--title", "A title", "-c", "my notes")
	before := buku("-p")

	expectParts(t, mustRun(t, "dupes", db, "bookmarks"), "--combine metadata=fill --combine tags=union --combine desc=concat")
	mustRun(t, "merge", db, "bookmarks", "--keep", "first", "--combine", "metadata=fill", "--combine", "tags=union", "--combine", "desc=concat")
	expectParts(t, buku("--np", "-t", "sqlite"), "A title", site.URL+"/a\n", "my notes", "go,sqlite")

	buku("-a", site.URL+"/a/?utm_source=x", "--title", "Again")
	expectParts(t, stop(t, "undo", db, "bookmarks"), "bookmarks row 2 "+site.URL+"/a/?utm_source=x: row 2 is in its way", "--skip-conflicts")
	buku("-d", "2", "--tacit")
	mustRun(t, "undo", db, "bookmarks")
	equal(t, buku("-p"), before)
}

func TestNewsboatWorksAfterAMerge(t *testing.T) {
	home := t.TempDir()
	newsboat := program(t, "newsboat", home)
	db, feed := filepath.Join(home, "cache.db"), writeFile(t, "feed.xml", "")
	urls := writeFile(t, "urls", "file://"+feed+"\n")
	reload := func(links ...string) string {
		items := ""
		for _, link := range links {
			items += fmt.Sprintf("<item><title>T</title><link>https://example.com%s</link><guid>%[1]s</guid></item>", link)
		}
		if err := os.WriteFile(feed, []byte(`<rss version="2.0"><channel><title>F</title>`+items+"</channel></rss>"), 0o600); err != nil {
			t.Fatal(err)
		}
		return strings.TrimSpace(newsboat("-u", urls, "-c", db, "-x", "reload", "print-unread"))
	}
	reload("/a")
	equal(t, reload("/a/?utm_source=rss", "/b"), "3 unread articles")
	query(t, db, "UPDATE rss_item SET unread = 0, flags = 's' WHERE url LIKE '%rss'")

	paste(t, stop(t, "merge", db, "rss_item", "--keep", "first", "--combine", "unread=min", "--combine", "flags=fill"))
	equal(t, reload("/c"), "2 unread articles")
	equal(t, query(t, db, "SELECT url FROM rss_item WHERE flags = 's'"), "https://example.com/a")
	mustRun(t, "undo", db, "rss_item")
	equal(t, reload("/d"), "4 unread articles")
}

func TestBrowsersGetNoKey(t *testing.T) {
	for name, c := range map[string]struct{ table, rows, query, before, merged string }{
		"chromium-history.sql": {"urls", `INSERT INTO urls (url, visit_count, last_visit_time) VALUES ('https://a.com/x', 1, 1), ('https://a.com/x/', 2, 2);
			INSERT INTO visits (url, visit_time, from_visit, segment_id, opener_visit) VALUES (1, 1, 0, 1, 0), (2, 2, 1, 2, 1), (2, 2, 2, 2, 2);
			INSERT INTO downloads_url_chains VALUES (2, 0, 'https://a.com/file'); INSERT INTO visit_source VALUES (2, 2);
			INSERT INTO segments VALUES (2, 'x', 2); INSERT INTO keyword_search_terms VALUES (2, 2, 'x', 'x');
			INSERT INTO visited_links VALUES (2, 2, 'https://a.com/x/', 'https://a.com/x/', 2)`,
			`SELECT visit_count, (SELECT count(*) FROM visits WHERE url = 1), (SELECT sum(from_visit + segment_id) FROM visits), segments.url_id, keyword_id
				FROM urls, segments, keyword_search_terms WHERE urls.id = 1`, "1\t1\t8\t2\t2", "3\t3\t8\t1\t2"},
		"firefox-places.sql": {"moz_places", `INSERT INTO moz_places (url, visit_count, guid) VALUES ('https://a.com/x', 1, 'a'), ('https://a.com/x/', 2, 'b');
			INSERT INTO moz_historyvisits (from_visit, place_id, visit_type) VALUES (0, 1, 1), (1, 2, 2), (2, 2, 2);
			INSERT INTO moz_bookmarks (type, fk, parent, position) VALUES (2, NULL, 0, 0), (2, NULL, 1, 1), (1, 2, 2, 2)`,
			`SELECT visit_count, (SELECT count(*) FROM moz_historyvisits WHERE place_id = 1), fk, parent
				FROM moz_places, moz_bookmarks WHERE moz_places.id = 1 AND fk`, "1\t1\t2\t2", "3\t3\t1\t2"},
	} {
		t.Run(name, func(t *testing.T) {
			schema, err := os.ReadFile(filepath.Join(os.Getenv("CANONURL_DATA"), "../cases/schemas", name))
			if err != nil {
				t.Skip("needs CANONURL_DATA: ", err)
			}
			db := newDatabase(t, string(schema)+c.rows)
			expectParts(t, stop(t, "migrate", db, c.table, "--non-unique"), "canonurl merge "+db+" "+c.table+" --keep first")
			questions := stop(t, "merge", db, c.table, "--keep", "first", "--combine", "visit_count=sum")
			for _, unrelated := range []string{"source", "chains", "parent", "from_visit", "segment_id"} {
				if strings.Contains(questions, unrelated) {
					t.Errorf("a needless question about %s in:\n%s", unrelated, questions)
				}
			}
			paste(t, questions)
			equal(t, query(t, db, c.query), c.merged)
			mustRun(t, "undo", db, c.table)
			equal(t, query(t, db, c.query), c.before)
		})
	}
	safari := newDatabase(t, "CREATE TABLE history_items (id INTEGER PRIMARY KEY, url); CREATE TABLE history_visits (history_item REFERENCES history_items)")
	mustFail(t, "a file of Safari", "migrate", safari, "history_items", "--sql")
}

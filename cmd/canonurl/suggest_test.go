package main

import (
	"os"
	"strings"
	"testing"
)

const shopPages = `CREATE TABLE pages (url TEXT, title TEXT, status INT, empty);
WITH items(sku, title) AS (VALUES (1, 'Kettle'), (2, 'Teapot'), (3, 'Cup'), (4, 'Tray')),
  queries(query, suffix) AS (VALUES ('', ''), ('&via=home', ''), ('&via=mail', ''), ('&lang=en', ''), ('&lang=en-GB', ''), ('&lang=de', ' (de)'))
INSERT INTO pages SELECT 'https://shop.example/item?sku=' || sku || query, title || suffix, 200, NULL FROM items, queries`

func TestSuggestPrintsRulesAndEvidence(t *testing.T) {
	db := newDatabase(t, shopPages)
	before, _ := os.ReadFile(db)
	res := run(t, "", "suggest", db, "pages", "--same", "title")
	page, err := os.ReadFile("../../docs/suggest.md")
	if err != nil {
		t.Fatal(err)
	}
	if res.stderr == "" || !strings.Contains(string(page), res.stderr) {
		t.Errorf("docs/suggest.md lacks the evidence:\n%s", res.stderr)
	}
	equal(t, mustRun(t, "key", "--rules", writeFile(t, "rules.json", res.stdout), "https://shop.example/item?sku=9&via=ad&lang=fr"),
		"https://shop.example/item?lang=fr&sku=9\n")
	if after, _ := os.ReadFile(db); string(after) != string(before) {
		t.Error("the database has changed")
	}
}

func TestSuggestAddsToTheRulesOfTheKey(t *testing.T) {
	db := newDatabase(t, shopPages)
	mustRun(t, "migrate", db, "pages", "--rules", `{"drop": ["own"]}`)
	equal(t, mustRun(t, "key", "--rules", mustRun(t, "suggest", db, "pages", "--same", "title"), "https://shop.example/item?sku=9&via=ad&own=1"),
		"https://shop.example/item?sku=9\n")
}

func TestSuggestReadsOnlyTheRowsAskedFor(t *testing.T) {
	db := newDatabase(t, shopPages+"; INSERT INTO pages VALUES ('https://shop.example/item?sku=1&via=ad', 'Gone', 410, NULL)")
	for where, want := range map[string]bool{"true": false, "status = 200": true} {
		if report := mustRun(t, "suggest", db, "pages", "--same", "title", "--where", where, "--json"); strings.Contains(report[strings.Index(report, `"rules"`):], `"via"`) != want {
			t.Errorf("with %s: %s", where, report)
		}
	}
}

func TestSuggestNamesWhatIsWrong(t *testing.T) {
	db := newDatabase(t, shopPages)
	mustFail(t, "--same must name", "suggest", db, "pages")
	mustFail(t, "--same must name", "suggest", db, "pages", "--same", "URL")
	mustFail(t, "no such column: pages.hash", "suggest", db, "pages", "--same", "hash")
	mustFail(t, "no such table", "suggest", db, "links", "--same", "title")
	mustFail(t, "a value in empty", "suggest", db, "pages", "--same", "empty")
	mustFail(t, "URL in title", "suggest", db, "pages", "title", "--same", "url")
}

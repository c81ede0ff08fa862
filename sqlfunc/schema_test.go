package sqlfunc_test

import (
	"strings"
	"testing"

	"github.com/canonurl/canonurl/sqlfunc/internal/funcs"
)

func TestValuesThatAreNoURLAreKeptAsTheyAre(t *testing.T) {
	values := []string{
		`NULL`, `''`, `' '`, `0`, `42`, `3.14`, `1e999`, `'TODO: read this'`, `'/relative'`, `x''`, `x'fffe00'`,
		`char(0)`, `'a' || char(0) || 'b'`, `zeroblob(100)`,
	}
	for _, encoding := range []string{"UTF-8", "UTF-16le"} {
		db := open(t, tempFile(t))
		exec(t, db, `PRAGMA encoding = '`+encoding+`'; CREATE TABLE links(url, url_key AS (canonical_url(url)) STORED UNIQUE)`)
		for _, value := range values {
			exec(t, db, `DELETE FROM links; INSERT INTO links VALUES (`+value+`), (`+value+`)`)
			expect(t, db, 2, `SELECT count(*) FROM links WHERE url_key IS NULL AND url IS `+value+` AND typeof(url) = typeof(`+value+`)`)
		}
	}
}

func TestStoredURLIsUntouchedInAUTF16Database(t *testing.T) {
	const url = "https://Bücher.example/😀/"
	db := open(t, tempFile(t))
	exec(t, db, `PRAGMA encoding = 'UTF-16be'; `+linksTable)
	exec(t, db, `INSERT OR IGNORE INTO links VALUES (?), (?)`, url, []byte(url))
	exec(t, db, `UPDATE links SET url = url; VACUUM`)
	expect(t, db, url+" https://xn--bcher-kva.example/%F0%9F%98%80", `SELECT group_concat(url || ' ' || url_key) FROM links`)
	expect(t, db, "ok", `PRAGMA integrity_check`)
}

func TestURLsThatDifferInOddBytesStayApart(t *testing.T) {
	db := open(t, ":memory:")
	exec(t, db, linksTable)
	tails := []string{"a", "a\x00b", "a\x00c", "a\xff", "a\xfe", "a\uFFFD", "a\xc3"}
	for _, tail := range tails {
		exec(t, db, `INSERT OR IGNORE INTO links VALUES (?)`, "https://example.com/"+tail)
	}
	expect(t, db, len(tails), `SELECT count(url_key) FROM links`)
}

func TestEveryFunctionWorksInAnUntrustedSchema(t *testing.T) {
	for _, function := range funcs.Functions {
		t.Run(function.Name, func(t *testing.T) {
			args := []string{"url", "'host'"}[:function.Args]
			if function.TakesRules {
				args = append(args, "'loose'")
			}
			call := function.Name + "(" + strings.Join(args, ", ") + ")"

			db := open(t, tempFile(t))
			db.SetMaxOpenConns(1)
			exec(t, db, `PRAGMA trusted_schema = OFF; CREATE TABLE t(url); INSERT INTO t VALUES ('https://example.com/1');
				CREATE VIEW v AS SELECT `+call+` AS value FROM t`)
			expect(t, db, 1, `SELECT value IS `+call+` FROM v, t`)

			_, err := db.Exec(`CREATE INDEX i ON t(` + call + `)`)
			if function.Name == "url_domain" || function.Name == "canonical_url_version" {
				expectError(t, err, "non-deterministic")
			} else if err != nil {
				t.Error(err)
			}
		})
	}
}

func TestLookupUsesTheIndex(t *testing.T) {
	for schema, column := range map[string]string{
		linksTable: "url_key",
		`CREATE TABLE links(url); CREATE UNIQUE INDEX links_url_key ON links(canonical_url(url))`: "canonical_url(url)",
	} {
		path := tempFile(t)
		exec(t, open(t, path), schema)

		db := open(t, path) // which reads the schema before it has the functions
		db.SetMaxOpenConns(1)
		exec(t, db, `PRAGMA trusted_schema = OFF`)
		exec(t, db, `INSERT OR IGNORE INTO links VALUES ('https://example.com/Post'), (?)`, pasted)
		query := `SELECT count(url) FROM links WHERE ` + column + ` = canonical_url(?)`
		expect(t, db, 1, query, pasted)

		var id, parent, unused int
		var plan string
		if err := db.QueryRow(`EXPLAIN QUERY PLAN `+query, pasted).Scan(&id, &parent, &unused, &plan); err != nil {
			t.Fatal(err)
		}
		if !strings.HasPrefix(plan, "SEARCH links USING INDEX links_url_key") {
			t.Errorf("the plan for %s is %q", column, plan)
		}
	}
}

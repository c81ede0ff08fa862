package functest

import (
	"strings"
	"testing"

	"github.com/canonurl/canonurl/sqlfunc/internal/funcs"
)

func valuesThatAreNoURLAreKept(t *testing.T, d driver) {
	values := []string{
		`NULL`, `''`, `' '`, `0`, `42`, `3.14`, `1e999`, `'TODO: read this'`, `'/relative'`, `x''`, `x'fffe00'`,
		`char(0)`, `'a' || char(0) || 'b'`, `zeroblob(100)`,
	}
	for _, encoding := range []string{"UTF-8", "UTF-16le"} {
		t.Run(encoding, func(t *testing.T) {
			db := d.openEncoded(t, encoding)
			Exec(t, db, `CREATE TABLE links(url, url_key AS (canonical_url(url)) STORED UNIQUE)`)
			for _, value := range values {
				Exec(t, db, `DELETE FROM links; INSERT INTO links VALUES (`+value+`), (`+value+`)`)
				Expect(t, db, 2, `SELECT count(*) FROM links WHERE url_key IS NULL AND url IS `+value+` AND typeof(url) = typeof(`+value+`)`)
			}
		})
	}
}

func storedURLIsUntouchedInUTF16(t *testing.T, d driver) {
	const url = "https://Bücher.example/😀/"
	db := d.openEncoded(t, "UTF-16be")
	Exec(t, db, LinksTable)
	Exec(t, db, `INSERT OR IGNORE INTO links VALUES (?), (?)`, url, []byte(url))
	Exec(t, db, `UPDATE links SET url = url; VACUUM`)
	Expect(t, db, url+" https://xn--bcher-kva.example/%F0%9F%98%80", `SELECT group_concat(url || ' ' || url_key) FROM links`)
	Expect(t, db, "ok", `PRAGMA integrity_check`)
}

func urlsThatDifferInOddBytesStayApart(t *testing.T, d driver) {
	db := d.open(t, ":memory:")
	Exec(t, db, LinksTable)
	tails := []string{"a", "a\x00b", "a\x00c", "a\xff", "a\xfe", "a\uFFFD", "a\xc3"}
	for _, tail := range tails {
		Exec(t, db, `INSERT OR IGNORE INTO links VALUES (?)`, "https://example.com/"+tail)
	}
	Expect(t, db, len(tails), `SELECT count(url_key) FROM links`)
}

func functionsWorkInAnUntrustedSchema(t *testing.T, d driver) {
	for _, function := range funcs.Functions {
		t.Run(function.Name, func(t *testing.T) {
			args := []string{"url", "'host'", ""}[:function.Arity]
			if function.HasRules {
				args[function.Arity-1] = "'loose'"
			}
			call := function.Name + "(" + strings.Join(args, ", ") + ")"

			db := d.open(t, TempFile(t))
			Exec(t, db, `PRAGMA trusted_schema = OFF; CREATE TABLE t(url); INSERT INTO t VALUES ('https://example.com/1');
				CREATE VIEW v AS SELECT `+call+` AS value FROM t`)
			Expect(t, db, 1, `SELECT value IS `+call+` FROM v, t`)

			_, err := db.Exec(`CREATE INDEX i ON t(` + call + `)`)
			if function.Name == "url_domain" || function.Name == "canonical_url_version" {
				ExpectError(t, err, "non-deterministic")
			} else if err != nil {
				t.Error(err)
			}
		})
	}
}

func lookupUsesTheIndex(t *testing.T, d driver) {
	for schema, column := range map[string]string{
		LinksTable: "url_key",
		`CREATE TABLE links(url); CREATE UNIQUE INDEX links_url_key ON links(canonical_url(url))`: "canonical_url(url)",
	} {
		path := TempFile(t)
		Exec(t, d.open(t, path), schema)

		db := d.open(t, path) // which reads the schema before it has the functions
		Exec(t, db, `PRAGMA trusted_schema = OFF`)
		Exec(t, db, `INSERT OR IGNORE INTO links VALUES ('https://example.com/Post'), (?)`, pasted)
		query := `SELECT count(url) FROM links WHERE ` + column + ` = canonical_url(?)`
		Expect(t, db, 1, query, pasted)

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

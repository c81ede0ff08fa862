package main

import (
	"path/filepath"
	"testing"
)

func TestSQLFormats(t *testing.T) {
	const values = `SELECT canonical_url('A.com/1/') AS a, NULL AS b, -1 AS c, 2.0 AS c, x'ff' AS d, '=1' || char(27, 155, 9) AS "@e"`
	for flag, want := range map[string]string{
		"--":     "https://a.com/1\t\t-1\t2.0\tX'FF'\t=1\\x1b\\u009b\\t\n",
		"--csv":  "a,b,c,c,d,'@e\nhttps://a.com/1,,-1,2.0,X'FF','=1\\x1b\\u009b\t\n",
		"--json": `[{"a":"https://a.com/1","b":null,"c":-1,"c_2":2.0,"d":"X'FF'","@e":"=1\u001b\u009b\t"}]` + "\n",
	} {
		equal(t, mustRun(t, "sql", ":memory:", flag, values), want)
	}
	equal(t, mustRun(t, "sql", "--json", ":memory:", "SELECT 1 WHERE 0"), "[]\n")
	equal(t, mustRun(t, "sql", ":memory:", "-- a comment\nSELECT NULL AS a", "--csv"), "a\n\"\"\n")
	equal(t, query(t, ":memory:", "SELECT 0.1, 1e300, 1e-7, -9e999"), "0.1\t1.0e+300\t1.0e-07\t-9.0e+999")
}

func TestSQLRunsEveryStatement(t *testing.T) {
	res := run(t, `
		CREATE TABLE t (at DATETIME, ok BOOLEAN); -- a comment; with a semicolon
		CREATE TRIGGER twice AFTER INSERT ON t BEGIN INSERT INTO t VALUES ('a;b', 0); END;
		INSERT INTO t VALUES ('2024-01-02', 7) RETURNING ok;;
		SELECT * FROM t; -- the end`, "sql", ":memory:", "-")
	equal(t, res.stdout+res.stderr, "7\n2024-01-02\t7\na;b\t0\n")
}

func TestSQLKeepsQuotedSemicolons(t *testing.T) {
	const script = "SELECT 'it''s; --', 1 AS [a;'], 2 AS \"b;\", 3 AS `c;` /* ; ' */; /*/ ; */ SELECT 4-1; -- ' ;\nSELECT 6/2 /* open;"
	equal(t, query(t, ":memory:", script), "it's; --\t1\t2\t3\n3\n3")
}

func TestSQLFailures(t *testing.T) {
	db := newDatabase(t, "CREATE TABLE t (a)")
	mustFail(t, "statement 2: no such table: u", "sql", db, "SELECT 1; SELECT * FROM u; INSERT INTO t VALUES (1)")
	mustFail(t, "add COMMIT", "sql", db, "BEGIN; INSERT INTO t VALUES (1)")
	mustFail(t, "overflow", "sql", db, "SELECT 1 UNION ALL SELECT abs(-9223372036854775808)")
	equal(t, query(t, db, "SELECT count(*) FROM t"), "0")

	mustFail(t, "no such database file", "sql", filepath.Join(t.TempDir(), "typo.db"), "SELECT 1")
	mustFail(t, "not a database", "sql", writeFile(t, "links.txt", "https://a.com/"), "SELECT 1")
}

func TestDatabasePathIsNoDSN(t *testing.T) {
	path := filepath.Join(t.TempDir(), "50% a?mode=memory#.db")
	mustRun(t, "sql", "--create", path, "CREATE TABLE t (a)")
	equal(t, query(t, path, "SELECT count(*) FROM t"), "0")
}

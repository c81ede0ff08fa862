//go:build sqlite_math_functions

package main

import "testing"

func TestASchemaCanUseMathFunctions(t *testing.T) {
	db := newDatabase(t, `CREATE TABLE links (url, hits, score AS (ln(hits + 1))); CREATE TABLE other (x); CREATE INDEX whole ON other (floor(x));
		INSERT INTO links VALUES ('https://a.com', 0), ('https://a.com/', 0)`)
	mustRun(t, "migrate", db, "links", "--keep", "first", "--dry-run")
	mustRun(t, "migrate", db, "links", "--keep", "first")
	mustRun(t, "undo", db, "links")
	equal(t, query(t, db, "SELECT count(score) FROM links"), "2")
}

package migrate_test

import (
	"testing"

	"github.com/canonurl/canonurl/migrate"
)

func TestFullTextIndexesStayRight(t *testing.T) {
	const (
		insert  = "CREATE TRIGGER i AFTER INSERT ON links BEGIN INSERT INTO words (rowid, url) VALUES (new.id, new.url); END;"
		byValue = "CREATE TRIGGER d AFTER DELETE ON links BEGIN INSERT INTO words (words, rowid, url) VALUES ('delete', old.id, old.url); END"
		byID    = "CREATE TRIGGER d BEFORE DELETE ON links BEGIN DELETE FROM words WHERE rowid = old.id; END"
	)
	for name, script := range map[string]string{
		"external":              "fts5(url, content=links, content_rowid=id);" + insert + byValue,
		"external, no triggers": "fts5(url, content='links', content_rowid='id')",
		"external, on a view":   "fts5(url, content=pages, content_rowid=id); CREATE VIEW pages AS SELECT id, url FROM links",
		"plain, filled by a query": `fts5(url); CREATE TRIGGER i AFTER INSERT ON links BEGIN
			INSERT INTO words (rowid, url) SELECT id, url FROM links WHERE id = new.id; END`,
		"contentless":          "fts5(url, content='');" + insert + byValue,
		"plain":                "fts5(url);" + insert + byID,
		"plain, the only copy": "fts5(url, tokenize=porter);" + byID,
		"fts4":                 `fts4(url, content="links");` + insert + byID,
	} {
		t.Run(name, func(t *testing.T) {
			db := newDatabase(t, links+"CREATE VIRTUAL TABLE words USING "+script+"; INSERT INTO words (rowid, url) SELECT id, url FROM links")
			const search = "SELECT rowid FROM words WHERE words MATCH 'example'"
			db.apply(keepFirst)
			db.expect(search, "1 3")
			db.undo(plain)
			db.expect(search, "1 2 3")
		})
	}
}

// In each case link 2 merges into link 1, and the query has one result before and after undo, and another between.
func TestVirtualTablesFollow(t *testing.T) {
	const notes = "CREATE TABLE notes (id INTEGER PRIMARY KEY, link REFERENCES links, body, UNIQUE (link, body));"
	const fill = "INSERT INTO notes VALUES (1, 1, 'both'), (2, 2, 'both'), (3, 2, 'moved')"
	for name, c := range map[string]struct {
		script, query, merged string
		refs, notRefs         []string
	}{
		"no delete trigger": {script: `CREATE VIRTUAL TABLE v USING fts5(body); INSERT INTO v (rowid, body) SELECT id, 'text ' || id FROM links;
				CREATE TRIGGER i AFTER INSERT ON links BEGIN INSERT INTO v (rowid, body) VALUES (new.id, 'to be fetched'); END`,
			query: "SELECT body FROM v", merged: "text 1 text 3"},
		"a stored copy of the reference": {script: notes + `CREATE VIRTUAL TABLE v USING fts5(body, page UNINDEXED);
				CREATE TRIGGER i AFTER INSERT ON notes BEGIN INSERT INTO v (rowid, body, page) SELECT new.id, new.body, new.link; END;` + fill,
			query: "SELECT rowid, page FROM v", merged: "1|1 3|1"},
		"an indexed reference": {script: notes + `CREATE VIRTUAL TABLE v USING fts5(link, body, content='');
				CREATE TRIGGER d AFTER DELETE ON notes BEGIN INSERT INTO v (v, rowid, link, body) VALUES ('delete', old.id, old.link, old.body); END;
				CREATE TRIGGER i AFTER INSERT ON notes BEGIN INSERT INTO v (rowid, link, body) VALUES (new.id, new.link, new.body); END;` + fill,
			query: "SELECT rowid FROM v('link:1 AND (both OR moved)')", merged: "1 3"},
		"the children's text": {script: notes + `CREATE VIRTUAL TABLE v USING fts5(bodies); INSERT INTO v (rowid) VALUES (1), (2);
				CREATE TRIGGER d AFTER DELETE ON notes BEGIN UPDATE v SET bodies = (SELECT group_concat(body) FROM notes WHERE link = old.link) WHERE rowid = old.link; END;
				CREATE TRIGGER i AFTER INSERT ON notes BEGIN UPDATE v SET bodies = (SELECT group_concat(body) FROM notes WHERE link = new.link) WHERE rowid = new.link; END;` + fill,
			notRefs: []string{"v.rowid"}, query: "SELECT rowid FROM v('moved')", merged: "1"},
		"a named column": {script: "CREATE VIRTUAL TABLE v USING fts5(body, docid); INSERT INTO v VALUES ('saved', 2)",
			refs: []string{"v.docid"}, query: "SELECT * FROM v", merged: "saved|1"},
		"a named rowid": {script: "CREATE VIRTUAL TABLE v USING fts5(body); INSERT INTO v (rowid, body) VALUES (2, 'saved')",
			refs: []string{"v.rowid"}, query: "SELECT rowid, body FROM v", merged: "1|saved"},
		"a named rowid that is taken": {script: "CREATE VIRTUAL TABLE v USING fts5(body); INSERT INTO v (rowid, body) VALUES (1, 'kept'), (2, 'saved')",
			refs: []string{"v.rowid"}, query: "SELECT rowid, body FROM v", merged: "1|kept"},
		"an R-tree": {script: `CREATE VIRTUAL TABLE v USING rtree(id, low, high); INSERT INTO v VALUES (1, 1, 2), (2, 3, 4);
				CREATE TRIGGER d AFTER DELETE ON links BEGIN DELETE FROM v WHERE id = old.id; END`,
			query: "SELECT * FROM v ORDER BY 1", merged: "1|1|2"},
	} {
		t.Run(name, func(t *testing.T) {
			db := newDatabase(t, links+c.script)
			before := db.rows(c.query)
			db.apply(migrate.Key{Table: "links", Keep: "first", Refs: c.refs, NotRefs: c.notRefs})
			db.expect(c.query, c.merged)
			db.undo(plain)
			equal(t, db.rows(c.query), before)
		})
	}
}

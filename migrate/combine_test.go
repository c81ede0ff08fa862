package migrate_test

import (
	"fmt"
	"testing"

	"github.com/canonurl/canonurl/migrate"
)

func TestCombine(t *testing.T) {
	for _, c := range []struct {
		rule         migrate.Rule
		values, want string // the survivor's value is the first
	}{
		{migrate.Fill, "('untitled'), (''), ('Go')", "'Go'"},
		{migrate.Fill, "('mine'), ('other'), (NULL)", "'mine'"},
		{migrate.Concat, "('one'), ('one'), ('two')", "'one\ntwo'"},
		{migrate.Concat.SeparatedBy("; "), "(NULL), ('b'), ('a')", "'b; a'"},
		{migrate.Union, "(','), (',go,sqlite,'), (',go,web,')", "',go,sqlite,web,'"},
		{migrate.Union, "('go, web'), ('db, go'), (NULL)", "'go, web, db'"},
		{migrate.Union, "('b,a , b'), ('a'), ('')", "'b,a , b'"},
		{migrate.Union.SeparatedBy(" "), "('go web'), ('go  db'), ('')", "'go web db'"},
		{migrate.Union, `('["a,b", 1]'), ('[1, true, {"k": null}]'), ('["\"c"]')`, `'["a,b",1,true,{"k":null},"\"c"]'`},
		{migrate.Union, `(NULL), ('[]'), ('["a"]')`, `'["a"]'`},
		{migrate.Sum, "(NULL), (2), (2)", "4"},
		{migrate.Min, "(1), (0), (NULL)", "0"},
		{migrate.Max, "('2020-01-01'), ('2024-05-06'), ('')", "'2024-05-06'"},
	} {
		t.Run(fmt.Sprint(c.rule, c.values), func(t *testing.T) {
			db := newDatabase(t, `CREATE TABLE links (id INTEGER PRIMARY KEY, url DEFAULT 'https://a.com/x', value DEFAULT untitled);
				INSERT INTO links (value) VALUES `+c.values)
			before := db.dump()
			db.apply(migrate.Key{Table: "links", Keep: "first", Combine: map[string]migrate.Rule{"value": c.rule}})
			db.expect("SELECT quote(value) FROM links", c.want)
			db.undo(plain)
			db.expectDump(before)
		})
	}
}

const marked = `CREATE TABLE links (id INTEGER PRIMARY KEY, url, title TEXT DEFAULT '', tags DEFAULT ',', notes, unread, starred DEFAULT 0, visit_count, lang);
	INSERT INTO links VALUES (1, 'https://a.com/x', '', ',', NULL, 1, 0, 1, 'en'), (2, 'https://a.com/x/', 'X', ',go,', 'good', 0, 1, 1, 'en');
	CREATE TABLE clicks (link_id REFERENCES links, day, n, PRIMARY KEY (link_id, day)); INSERT INTO clicks VALUES (1, 'd1', 1), (2, 'd1', 900), (2, 'd2', 5);`

func TestLosersValuesAreReportedAndCanBeKept(t *testing.T) {
	db := newDatabase(t, marked)
	preview, err := migrate.Duplicates(t.Context(), db, plain)
	equal(t, err, nil)
	equal(t, fmt.Sprint(preview.Values), "[{clicks n 1 sum} {links title 1 fill} {links tags 1 union} {links notes 1 concat} "+
		"{links unread 1 min} {links starred 1 max} {links visit_count 1 sum}]")
	run := db.merge(keepFirst)
	equal(t, run.Values, preview.Values)
	equal(t, run.Changes, preview.Changes)
	db.undo(plain)

	key := migrate.Key{Table: "links", Keep: "first", Combine: map[string]migrate.Rule{}}
	for _, v := range preview.Values {
		key.Combine[v.Table+"."+v.Column] = v.Suggested
	}
	equal(t, db.merge(key).Values, nil)
	db.expect("SELECT title, tags, notes, unread, starred, visit_count FROM links", "X|,go,|good|0|1|2")
	db.expect("SELECT sum(n) FROM clicks", "906")

	db.exec("UPDATE links SET visit_count = visit_count + 10, title = 'edited'; UPDATE clicks SET n = n + 1 WHERE day = 'd1'")
	db.undo(plain)
	db.expect("SELECT title, tags, visit_count FROM links", "edited|,|11 X|,go,|1")
	db.expect("SELECT link_id, n FROM clicks ORDER BY day, 1", "1|2 2|900 2|5")
}

func TestFullTextFollowsCombinedValues(t *testing.T) {
	const insert = "; CREATE TRIGGER i AFTER INSERT ON links BEGIN INSERT INTO words (rowid, title) VALUES (new.id, new.title); END;"
	const remove = "CREATE TRIGGER d AFTER DELETE ON links BEGIN INSERT INTO words (words, rowid, title) VALUES ('delete', old.id, old.title); END"
	for _, script := range []string{"(title, content=links)", "(title, content='')" + insert + remove, "(title)" + insert} {
		db := newDatabase(t, marked+"CREATE VIRTUAL TABLE words USING fts5"+script+"; INSERT INTO words (rowid, title) SELECT id, title FROM links")
		db.merge(migrate.Key{Table: "links", Keep: "first", Combine: map[string]migrate.Rule{"title": migrate.Fill}})
		db.expect("SELECT rowid FROM words('X')", "1")
		db.undo(plain)
		db.expect("SELECT rowid FROM words('X')", "2")
	}
}

func TestCombiningLeavesNoOrphan(t *testing.T) {
	db := newDatabase(t, pages+`CREATE TABLE folders (id INTEGER PRIMARY KEY); INSERT INTO folders VALUES (1);
		ALTER TABLE links ADD folder REFERENCES folders; UPDATE links SET folder = 1`)
	db.asks(migrate.Key{Table: "links", Keep: "first", Combine: map[string]migrate.Rule{"folder": migrate.Sum}}, "outcome")
}

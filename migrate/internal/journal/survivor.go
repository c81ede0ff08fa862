package journal

import (
	"fmt"
	"slices"

	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
	"github.com/canonurl/canonurl/sqlfunc/sqlname"
)

// A user who deletes a survivor deletes the page, so its losers must not come back. SQLite may give
// its id to another row, though. These columns of an archive tell that row from an edited survivor.
const (
	survivorURL = schema.OwnPrefix + "survivor_url"
	// survivorMark is the start of the survivor's first other text, such as its title. It is '' if
	// the id alone is proof enough, and NULL if there is no text and the id is next in line for reuse.
	survivorMark = schema.OwnPrefix + "survivor_mark"
)

// mark is an expression for the survivorMark of the row called row. loses is the condition that the row called other is a loser.
func (j *Journal) mark(row, loses string) string {
	t := j.table
	if !reusesIDs(t) {
		return "''"
	}
	texts := slices.DeleteFunc(t.Writable(), func(c schema.Column) bool {
		return c.Affinity() != "TEXT" || c.Name == j.column.Name || c.Default != "" && c.Default != "''"
	})
	return sqltext.Fill("coalesce({texts}CASE WHEN {row}.{id} < (SELECT max({id}) FROM {table} AS other WHERE NOT {loses}) THEN '' END, NULL)", sqltext.With{
		"texts": sqltext.Join(texts[:min(len(texts), 3)], "", func(i int, c schema.Column) string { return "nullif(" + markOf(row, c) + ", ''), " }),
		"row":   row, "id": schema.Names("", t.ID), "table": t.Ref(), "loses": loses})
}

func reusesIDs(t *schema.Table) bool {
	return !t.WithoutRowid && schema.Overlap(t.ID, t.Key()) && sqltext.Scan(t.SQL).Mentions("AUTOINCREMENT") == 0
}

func markOf(row string, c schema.Column) string { return "substr(" + schema.Of(row)(0, c) + ", 1, 20)" }

// page is an expression for the key of a URL under the widest rules.
func page(url string) string { return sqlname.CanonicalURL + "(" + url + ", 'loose')" }

// findAbandoned finds the losers whose page has been deleted since the merge.
func (u *undoer) findAbandoned(e entry, entries []entry) error {
	t, url := e.table, u.urlColumn(e)
	if e.Action != Archived || t != u.table || !schema.Holds(e.columns, url.Name) {
		return nil
	}
	parts := sqltext.With{"table": t.Ref(), "url": sqltext.Name(url.Name), "oldURL": "NULL", "mark": "NULL", "sameText": "0", "sameChild": "0",
		"page": page("other." + sqltext.Name(url.Name)), "oldPage": page(Old(0, url))}
	if sqltext.Has(e.names, survivorURL) {
		parts["oldURL"], parts["mark"] = "log."+survivorURL, "log."+survivorMark
		texts := slices.DeleteFunc(t.Writable(), func(c schema.Column) bool { return c.Affinity() != "TEXT" })
		parts["sameText"] = "log." + survivorMark + " IN (" + sqltext.Join(texts, ", ", func(_ int, c schema.Column) string { return markOf("survivor", c) }) + ")"
	}
	if !reusesIDs(t) {
		parts["mark"] = "''"
	}
	// The first release noted neither, so there a row on the loser's host is taken for the survivor.
	parts["sameHost"] = fmt.Sprintf("%s(survivor.%s, 'host') = %[1]s(%[3]s, 'host')", sqlname.URLPart, parts["url"], Old(0, url))
	for _, moves := range entries {
		if moves.Action != Repointed || len(moves.moved) != 1 || len(schema.Without(moves.table.ID, moves.columns)) > 0 ||
			len(u.refs.To(t).Through(moves.table, moves.moved[0].Name)) == 0 {
			continue
		}
		parts["sameChild"] = sqltext.Fill(`{others} OR log._canonurl_survivor IN (SELECT log.{new} FROM {log} CROSS JOIN {child} AS child ON {match}
      WHERE {all} AND log._canonurl_sample <> '' AND log._canonurl_sample = {sample})`, sqltext.With{
			"others": parts["sameChild"], "new": NewName(moves.moved[0]), "log": moves.From(), "child": moves.table.Ref(), "all": moves.all(), "sample": u.sample(moves.table),
			"match": schema.Match("child", schema.Union(moves.table.ID, moves.moved), "=", New(moves.moved))})
	}
	if key := t.Key(); len(key) == 1 {
		parts["key"] = sqltext.Name(key[0].Name)
		parts["survives"] = sqltext.Fill(`EXISTS (SELECT 1 FROM {table} AS survivor WHERE survivor.{key} = log._canonurl_survivor
    AND (survivor.{url} = {oldURL} OR {mark} = '' OR {sameText} OR {oldURL} IS NULL AND {sameHost} OR {sameChild}))`, parts)
	} else {
		parts["survives"] = "log._canonurl_survivor IN (SELECT " + t.Label("survivor") + " FROM " + t.Ref() + " AS survivor)"
	}
	// The page is also there if it has another id by now, or was added again.
	return u.find(e, sqltext.Fill(`CASE WHEN {survives} THEN 0
  WHEN {oldURL} IN (SELECT {url} FROM {table}) THEN 0
  WHEN {oldPage} IN (SELECT {page} FROM {table} AS other) THEN 0 ELSE 1 END`, parts),
		"'row ' || coalesce(log._canonurl_survivor, 'NULL') || ', into which it was merged, has been deleted or holds another page'")
}

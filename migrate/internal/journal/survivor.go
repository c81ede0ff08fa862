package journal

import (
	"fmt"
	"slices"
	"strings"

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
		"texts": sqltext.Join(texts[:min(len(texts), 3)], "", func(_ int, c schema.Column) string { return "nullif(" + markOf(row, c) + ", ''), " }),
		"row":   row, "id": schema.Names("", t.ID), "table": t.Ref(), "loses": loses})
}

func reusesIDs(t *schema.Table) bool {
	return !t.WithoutRowid && schema.Overlap(t.ID, t.Key()) && sqltext.Scan(t.SQL).Mentions("AUTOINCREMENT") == 0
}

func markOf(row string, c schema.Column) string { return "substr(" + schema.Of(row)(0, c) + ", 1, 20)" }

// losers reports whether an entry holds the losers of the merged table itself.
func (u *undoer) losers(e entry) bool {
	return e.Action == Archived && e.table == u.table && schema.Holds(e.columns, u.urlColumn(e).Name)
}

// findAbandoned finds the losers whose page has been deleted since the merge.
func (u *undoer) findAbandoned(e entry, entries []entry) error {
	if !u.losers(e) {
		return nil
	}
	// The page is also there if it has another id by now, or was added again.
	t, url := e.table, u.urlColumn(e)
	inTable := func(was, is string) string {
		for _, name := range e.Details.Per {
			if c, ok := schema.Lookup(e.columns, name); ok {
				was, is = was+" || quote("+Old(0, c)+")", is+" || quote("+schema.Of("other")(0, c)+")"
			}
		}
		return fmt.Sprintf("%s IN (SELECT %s FROM %s AS other)", was, is, t.Ref())
	}
	other := schema.Of("other")(0, url)
	pageIsThere := inTable(sqlname.CanonicalURL+"("+Old(0, url)+")", sqlname.CanonicalURL+"("+other+")")
	if sqltext.Has(e.names, survivorURL) { // it is NULL in the rows that the first release archived
		pageIsThere = fmt.Sprintf("iif(log.%s IS NULL, %s, %s)", survivorURL, pageIsThere, inTable("log."+survivorURL, other))
	}
	return u.find(e, fmt.Sprintf("CASE WHEN %s THEN 0 WHEN %s THEN 0 ELSE 1 END", u.survives(e, entries), pageIsThere),
		"'row ' || coalesce(log._canonurl_survivor, 'NULL') || ', into which it was merged, has been deleted or holds another page'")
}

// survives is the condition that the survivor of the archived row called log is still there under its id.
func (u *undoer) survives(e entry, entries []entry) string {
	t, url := e.table, u.urlColumn(e)
	if len(t.Key()) > 1 {
		return "log._canonurl_survivor IN (SELECT " + t.Label("survivor") + " FROM " + t.Ref() + " AS survivor)"
	}
	// The first release noted neither URL nor mark, and today's keys may tell apart what it merged.
	// So there a row is taken for the survivor unless it is on another site than the loser.
	proofs := []string{fmt.Sprintf("coalesce(%s = %s, 1)", siteOf(schema.Of("survivor")(0, url)), siteOf(Old(0, url)))}
	if sqltext.Has(e.names, survivorURL) {
		texts := slices.DeleteFunc(t.Writable(), func(c schema.Column) bool { return c.Affinity() != "TEXT" })
		proofs = []string{schema.Of("survivor")(0, url) + " = log." + survivorURL, "log." + survivorURL + " IS NULL AND " + proofs[0],
			"log." + survivorMark + " IN (''" + sqltext.Join(texts, "", func(_ int, c schema.Column) string { return ", " + markOf("survivor", c) }) + ")"}
	}
	// So is a row that still has one of the children which it was given.
	for _, moves := range entries {
		if moves.Action == Repointed && len(moves.moved) == 1 && len(schema.Without(moves.table.ID, moves.columns)) == 0 &&
			len(u.refs.To(t).Through(moves.table, moves.moved[0].Name)) > 0 {
			proofs = append(proofs, sqltext.Fill(`log._canonurl_survivor IN (SELECT log.{new} FROM {log} CROSS JOIN {child} AS child ON {match}
      WHERE {all} AND log._canonurl_sample <> '' AND log._canonurl_sample = {sample})`, sqltext.With{
				"new": NewName(moves.moved[0]), "log": moves.From(), "child": moves.table.Ref(), "all": moves.all(), "sample": u.sample(moves.table),
				"match": schema.Match("child", schema.Union(moves.table.ID, moves.moved), "=", New(moves.moved))}))
		}
	}
	if !reusesIDs(t) {
		proofs = []string{"1"}
	}
	return sqltext.Fill("EXISTS (SELECT 1 FROM {table} AS survivor WHERE survivor.{key} = log._canonurl_survivor AND ({proof}))",
		sqltext.With{"table": t.Ref(), "key": schema.Names("", t.Key()), "proof": strings.Join(proofs, " OR ")})
}

// siteOf is an expression for the host that a URL leads to, whatever alias or redirect wrapper it uses.
func siteOf(url string) string {
	return fmt.Sprintf("%s(%s(%s, 'loose'), 'host')", sqlname.URLPart, sqlname.CanonicalURL, url)
}

// settleCombined leaves a survivor its combined values while one of its losers is left out,
// and keeps undo from taking them from another row that has its id by now.
func (u *undoer) settleCombined(e entry, entries []entry) error {
	if e.Action != Combined && e.Action != Summed || len(schema.Without(e.table.Key(), e.columns)) > 0 {
		return nil
	}
	for _, losers := range entries {
		if losers.Action != Archived || losers.table != e.table {
			continue
		}
		isSurvivor := func(where string) string {
			return fmt.Sprintf("(%s) IN (SELECT _canonurl_survivor FROM %s WHERE %s AND %s)", schema.Label(e.table.Key(), Old), losers.From(), losers.all(), where)
		}
		if err := u.find(e, isSurvivor("NOT ("+losers.rows+")"), "''"); err != nil {
			return err
		}
		if u.losers(losers) && !e.table.HiddenRowid() {
			if err := u.tx.Exec("DELETE FROM " + e.From() + " WHERE " + e.rows + " AND " + isSurvivor("NOT "+u.survives(losers, entries))); err != nil {
				return err
			}
		}
	}
	return nil
}

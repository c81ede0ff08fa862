package journal

import (
	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
	"github.com/canonurl/canonurl/migrate/internal/trigger"
)

// moveBack gives rows their old values, unless they have been deleted or those values edited since. From an edited sum
// it subtracts what the merge added.
func (u *undoer) moveBack(e entry) error {
	t, now := e.table, New(e.moved)
	find := schema.Match("child", t.ID, "IS", now)
	if t.HiddenRowid() {
		found, err := u.findAgain(e)
		if err != nil {
			return err
		}
		find = schema.Names("child.", t.ID) + " = (SELECT id FROM " + found + " WHERE entry = log._canonurl_entry)"
	}
	unchanged := schema.Match("child", e.moved, "IS", now)
	if e.Action != Repointed {
		unchanged = schema.Identical("child", e.moved, now)
	}
	match, value := find+" AND "+unchanged, Old
	if e.Action == Summed {
		match = find + " AND typeof(" + schema.Names("child.", e.moved) + ") IN ('integer', 'real')"
		value = func(i int, c schema.Column) string {
			return sqltext.Fill("iif({unchanged}, {old}, {now} - {new} + coalesce({old}, 0))",
				sqltext.With{"unchanged": unchanged, "old": Old(i, c), "now": schema.Of("child")(i, c), "new": now(i, c)})
		}
	}
	due := "EXISTS (SELECT 1 FROM " + t.Ref() + " AS child WHERE " + match + ")"
	update := trigger.Statement{Verb: schema.Update, Table: t, Columns: e.moved}
	for _, losing := range u.Writer.Losing(update) { // no archive would keep what a trigger deletes now
		update.Watches = append(update.Watches, trigger.Watch{Event: "BEFORE DELETE", Table: losing, When: "1", Do: trigger.Ignore})
	}
	rows, err := u.write(e, write{
		Statement: update,
		sql: func(or, where string) string {
			return sqltext.Fill("UPDATE {or} {table} AS child SET {assign} FROM {log} WHERE {where} AND {match}", sqltext.With{
				"or": or, "table": t.Ref(), "assign": schema.Assign(e.moved, value), "log": e.From(), "where": where, "match": match})
		},
		due:  due,
		done: "NOT EXISTS (SELECT 1 FROM " + t.Ref() + " AS child WHERE " + find + " AND " + unchanged + ")",
	})
	if rows > 0 && e.Action == Repointed {
		u.Change(t).Repointed += rows
	} else if rows > 0 && e.Action != Edited {
		u.Change(t).Combined += rows
	}
	return err
}

// findAgain matches a table of moves with rows whose rowids VACUUM, a dump or a rebuild may
// have changed. It returns a scratch table that gives the id of the row for each entry.
func (u *undoer) findAgain(e entry) (found string, err error) {
	if found, err = u.tx.Scratch("found", "(entry INTEGER PRIMARY KEY, id INT UNIQUE)"); err != nil {
		return "", err
	}
	t, now := e.table, New(e.moved)
	content := schema.Without(e.columns, t.ID)
	if e.Action == Summed {
		content = schema.Without(content, e.moved)
	}
	parts := sqltext.With{"found": found, "log": e.From(), "rows": e.rows, "table": t.Ref(), "rowid": schema.Names("child.", t.ID),
		"content": schema.Names("child.", content), "sameContent": schema.Match("child", content, "IS", now),
		"logged": sqltext.Join(content, ", ", func(i int, c schema.Column) string { return now(i, c) + " COLLATE " + sqltext.Name(c.Collation) })}
	byRowid := func(columns []schema.Column) []string {
		if !schema.Holds(e.columns, t.ID[0].Name) {
			return nil
		}
		parts["same"] = schema.Match("child", schema.Union(t.ID, columns), "IS", now)
		return []string{sqltext.Fill("INSERT OR IGNORE INTO {found} SELECT log._canonurl_entry, {rowid} FROM {log} CROSS JOIN {table} AS child ON {same} WHERE {rows}", parts)}
	}
	if err := u.tx.Exec(byRowid(content)...); err != nil {
		return "", err
	}
	missing, err := u.tx.Exists(sqltext.Fill("SELECT 1 FROM {log} WHERE {rows} AND log._canonurl_entry NOT IN (SELECT entry FROM {found})", parts))
	if err != nil || !missing {
		return found, err
	}
	// Rows with the same content are interchangeable, so the nth entry is matched with the nth such row.
	statements := []string{sqltext.Fill(`INSERT INTO {found} SELECT log._canonurl_entry, child._canonurl_id FROM (
  SELECT *, row_number() OVER (PARTITION BY {logged}) AS _canonurl_turn FROM {log}
  WHERE {rows} AND _canonurl_entry NOT IN (SELECT entry FROM {found})
) AS log JOIN (
  SELECT {rowid} AS _canonurl_id, {content}, row_number() OVER (PARTITION BY {content}) AS _canonurl_turn FROM {table} AS child
  WHERE {rowid} NOT IN (SELECT id FROM {found})
) AS child ON {sameContent} AND child._canonurl_turn = log._canonurl_turn`, parts)}
	if len(t.PrimaryKey) == 0 {
		statements = append(statements, byRowid(e.moved)...) // edited since
	}
	return found, u.tx.Exec(statements...)
}

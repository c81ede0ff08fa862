package merge

import (
	"fmt"

	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
)

// forgetReplaced drops the moves of children that were deleted with their survivor, and whose
// ids other rows have taken. An edit changes the page or the child; this has changed both.
func (j *Journal) forgetReplaced(e entry, scope Scope) {
	after := loggedAfter(e.moved)
	// One text to compare, since a search for a row value that is not there reads the whole list.
	was := sqltext.Join(e.moved, " || ", after) + " || _canonurl_sample"
	is := sqltext.Join(e.moved, " || ", func(_ int, c schema.Column) string { return "child." + sqltext.Name(c.Name) }) + " || " + j.sample(e.table)
	for _, ref := range j.refs.To(scope.Table) {
		if ref.Child != e.table || len(without(ref.From, e.moved)) > 0 || !scope.Table.UniqueOn(ref.To) {
			continue
		}
		page := func(value func(int, schema.Column) string) string {
			return fmt.Sprintf("(SELECT %s FROM %s AS parent WHERE %s)", scope.Key, scope.Table.Ref(),
				equal("parent", ref.To, "=", func(i int, _ schema.Column) string { return value(i, ref.From[i]) }))
		}
		j.s.Exec("DELETE FROM %s AS log WHERE CASE WHEN %s IS NOT %s THEN %s IS NOT NULL AND (%[4]s IN (SELECT %s FROM %s AS child)) IS NOT 1 END",
			sqltext.Main(e.Log), page(logged), page(after), was, is, e.table.Ref())
	}
}

// moveBack gives rows their old values, unless they have been deleted or given others since.
func (j *Journal) moveBack(e entry) (rows int64) {
	t, log, after := e.table, sqltext.Main(e.Log), loggedAfter(e.moved)
	source, match := log+" AS log", equal("child", union(t.ID, e.moved), "IS", after)
	if t.HiddenRowid() {
		source = j.findAgain(e) + " AS found JOIN " + source + " ON log._canonurl_entry = found.entry"
		match = schema.Names("child.", t.ID) + " = found.id"
	}
	return j.s.Exec("UPDATE%s %s AS child SET %s FROM %s WHERE %s", orAbort(t), t.Ref(), assign(e.moved, logged), source, match)
}

// findAgain matches a table of moves with rows whose rowids VACUUM, a dump or a rebuild may have changed.
func (j *Journal) findAgain(e entry) string {
	t, log, after := e.table, sqltext.Main(e.Log), loggedAfter(e.moved)
	found := j.s.Scratch("found", "(entry INTEGER PRIMARY KEY, id INT UNIQUE)")
	rowid, content := schema.Names("child.", t.ID), without(e.columns, t.ID)
	missing := j.s.Int("SELECT count(*) FROM %s", log)
	byRowid := func(columns []schema.Column) {
		if missing > 0 && schema.Holds(e.columns, t.ID[0].Name) {
			missing -= j.s.Exec("INSERT OR IGNORE INTO %s SELECT log._canonurl_entry, %s FROM %s AS log CROSS JOIN %s AS child ON %s",
				found, rowid, log, t.Ref(), equal("child", union(t.ID, columns), "IS", after))
		}
	}
	byRowid(content)
	if missing > 0 {
		// Rows with the same content stand for one another, so they are matched in turn.
		missing -= j.s.Exec(`INSERT INTO %s SELECT log._canonurl_entry, child._canonurl_id
FROM (SELECT *, row_number() OVER (PARTITION BY %s) AS _canonurl_turn FROM %s AS log WHERE _canonurl_entry NOT IN (SELECT entry FROM %[1]s)) AS log
JOIN (SELECT %[4]s AS _canonurl_id, %[5]s, row_number() OVER (PARTITION BY %[5]s) AS _canonurl_turn FROM %[6]s AS child WHERE %[4]s NOT IN (SELECT id FROM %[1]s)) AS child
ON %[7]s AND child._canonurl_turn = log._canonurl_turn`,
			found, sqltext.Join(content, ", ", func(i int, c schema.Column) string { return after(i, c) + " COLLATE " + sqltext.Name(c.Collation) }),
			log, rowid, schema.Names("child.", content), t.Ref(), equal("child", content, "IS", after))
	}
	if len(t.PrimaryKey) == 0 {
		byRowid(e.moved) // edited since
	}
	return found
}

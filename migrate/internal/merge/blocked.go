package merge

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/canonurl/canonurl/migrate/internal/harm"
	"github.com/canonurl/canonurl/migrate/internal/journal"
	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
	"github.com/canonurl/canonurl/migrate/internal/trigger"
)

// takeBlocked removes from a table of moves the rows that update could not write, and pairs each
// with the row that already stands in its place. It returns how many rows have moved in the end.
func (m *merger) takeBlocked(mv move, log journal.Step, update trigger.Statement, moved int64) (_ int64, pairs Pairs, err error) {
	ref, t := mv.ref, mv.ref.Child
	unmoved := schema.Match("child", schema.Union(t.ID, ref.From), "=", journal.Old)
	if m.selfReference(ref) {
		// A survivor whose new target is taken or forbidden refers to nothing, if the old one was its own duplicate.
		if err := m.tx.Exec(sqltext.Fill(`UPDATE {log} SET {new} = NULL FROM {table} AS child WHERE {rows} AND {unmoved}
  AND child.{to} = (SELECT new0 FROM {values} WHERE old0 = +child.{from})`, sqltext.With{"log": log.From(), "rows": log.Rows(), "unmoved": unmoved,
			"new": journal.NewName(ref.From[0]), "table": t.Ref(), "to": schema.Names("", ref.To), "from": schema.Names("", ref.From), "values": mv.values})); err != nil {
			return 0, pairs, err
		}
		if moved, err = m.tx.Write(update.SQL); err != nil {
			return 0, pairs, err
		}
	}
	// These are the blocked rows as they would have become.
	wanted, err := m.tx.Scratch("blocked", sqltext.Fill("AS SELECT log._canonurl_entry, {id}, {values} FROM {log} CROSS JOIN {table} AS child ON {unmoved} WHERE {rows}", sqltext.With{
		"id": sqltext.Join(t.ID, ", ", func(i int, c schema.Column) string { return fmt.Sprintf("%s AS _canonurl_id%d", journal.Old(i, c), i) }),
		"values": sqltext.Join(schema.Union(m.compared(t), ref.From), ", ", func(i int, c schema.Column) string {
			if schema.Holds(ref.From, c.Name) {
				return "log." + journal.NewName(c) + " AS " + sqltext.Name(c.Name)
			}
			return schema.Of("child")(i, c) + " AS " + sqltext.Name(c.Name)
		}), "log": log.From(), "rows": log.Rows(), "table": t.Ref(), "unmoved": unmoved}))
	if err != nil {
		return 0, pairs, err
	}
	if err := m.tx.Exec("DELETE FROM " + log.From() + " WHERE _canonurl_entry IN (SELECT _canonurl_entry FROM " + wanted + ")"); err != nil {
		return 0, pairs, err
	}
	blocked := update.Rows - moved
	if pairs, err = m.pairBlocked(ref, wanted); err != nil || pairs.Count >= blocked {
		return moved, pairs, err
	}
	if !slices.ContainsFunc(m.losers, func(losers Pairs) bool { return losers.Table == t }) {
		return 0, pairs, blockedError(t, blocked-pairs.Count)
	}
	m.waiting = append(m.waiting, mv)
	return moved, pairs, nil
}

func blockedError(t *schema.Table, rows int64) error {
	return harm.Errorf("a CHECK constraint or trigger of %s keeps %d of its rows from moving to the survivor; change or delete them first", t.Name, rows)
}

func (m *merger) pairBlocked(ref schema.Reference, wanted string) (Pairs, error) {
	pairs, err := NewPairs(m.tx, ref.Child)
	if err != nil {
		return pairs, err
	}
	statements := sqltext.Each(m.uniqueIndexes(ref.Child), func(_ int, index schema.Index) string { return m.pairByIndex(pairs, wanted, index) })
	if ref.Child != m.Scope.Table {
		statements = append(statements, m.pairLoops(pairs, wanted, ref)...)
	}
	if err := m.tx.Exec(statements...); err != nil {
		return pairs, err
	}
	if pairs.Count, err = m.tx.Int("SELECT count(*) FROM " + pairs.Name); err != nil || ref.Child != m.Scope.Table {
		return pairs, err
	}
	return pairs, m.refuseOtherPages(pairs)
}

// uniqueIndexes includes the one that the rowid amounts to, if it is a reference.
func (m *merger) uniqueIndexes(t *schema.Table) []schema.Index {
	indexes := slices.DeleteFunc(slices.Clone(t.Indexes), func(index schema.Index) bool { return !index.Unique })
	if id := t.ID[0]; !t.WithoutRowid && len(m.Refs.Through(t, id.Name)) > 0 {
		indexes = append(indexes, schema.Index{Terms: []schema.Term{{Column: id.Name, SQL: sqltext.Name(id.Name), Collation: "BINARY"}}})
	}
	return indexes
}

// compared returns the columns of t that its unique indexes and references read.
func (m *merger) compared(t *schema.Table) []schema.Column {
	return slices.DeleteFunc(slices.Clone(t.Columns), func(c schema.Column) bool {
		return len(m.Refs.Through(t, c.Name)) == 0 &&
			!slices.ContainsFunc(m.uniqueIndexes(t), func(index schema.Index) bool { return index.Reads(c.Name) })
	})
}

// pairByIndex returns the statement that pairs blocked rows with those that have their values in an index.
func (m *merger) pairByIndex(pairs Pairs, wanted string, index schema.Index) string {
	t := pairs.Table
	return sqltext.Fill(`INSERT OR IGNORE INTO {pairs} SELECT {blockedID}, {twinID}
FROM (SELECT {wantedID}, {terms} FROM {wanted} AS {name} WHERE ({where})) AS blocked
CROSS JOIN (SELECT {id}, {terms} FROM {table} WHERE ({where})) AS twin ON {sameTerms}
WHERE ({blockedID}) <> ({twinID}) AND {twinStays}`, sqltext.With{
		"pairs": pairs.Name, "wanted": wanted, "table": t.Ref(), "name": sqltext.Name(t.Name), "where": cmp.Or(index.Where, "1"),
		"blockedID": pairs.Side("blocked._canonurl_id"), "wantedID": pairs.Side("_canonurl_id"), "twinID": schema.Names("twin.", t.ID),
		"id":    sqltext.Join(t.ID, ", ", func(_ int, c schema.Column) string { return sqltext.Name(c.Name) + " AS " + sqltext.Name(c.Name) }),
		"terms": sqltext.Join(index.Terms, ", ", func(i int, term schema.Term) string { return fmt.Sprintf("%s AS _canonurl_term%d", term.SQL, i) }),
		"sameTerms": sqltext.Join(index.Terms, " AND ", func(i int, term schema.Term) string {
			return fmt.Sprintf("twin._canonurl_term%d = +blocked._canonurl_term%[1]d COLLATE %s", i, sqltext.Name(term.Collation))
		}), "twinStays": m.stays(t, "twin")})
}

// pairLoops returns the statements that add, with no survivor, the rows that only tied one
// spelling of a page to another, and that a constraint such as CHECK (a <> b) now rules out.
func (m *merger) pairLoops(pairs Pairs, wanted string, ref schema.Reference) (statements []string) {
	for _, other := range m.Refs.To(ref.Parent) {
		if other.Child == ref.Child && other.String() != ref.String() && schema.Names("", other.To) == schema.Names("", ref.To) {
			statements = append(statements, sqltext.Fill("INSERT OR IGNORE INTO {pairs} ({loser}) SELECT {id} FROM {wanted} WHERE ({one}) = ({other})", sqltext.With{
				"pairs": pairs.Name, "loser": pairs.Side(Loser), "id": pairs.Side("_canonurl_id"), "wanted": wanted,
				"one": schema.Names("", ref.From), "other": schema.Names("", other.From)}))
		}
	}
	return statements
}

// refuseUndeclared keeps colliding children from being merged while rows with no foreign key seem to refer to them.
func (m *merger) refuseUndeclared(pairs Pairs) error {
	for _, ref := range m.Undeclared(pairs.Table) {
		values, err := pairs.Vanishing(m.tx, ref.To)
		if err != nil {
			return err
		}
		rows, err := m.tx.Int("SELECT count(*) FROM " + Children(ref, values))
		if err != nil {
			return err
		}
		if rows > 0 {
			return harm.Errorf("rows of %s collide and would be merged, but %s has no foreign key and holds their ids (rows: %d); "+
				"give it a foreign key, change those rows first, or say that it is no reference", pairs.Table.Name, ref, rows)
		}
	}
	return nil
}

// refuseOtherPages keeps a constraint of the merged table from merging rows that are no duplicates.
func (m *merger) refuseOtherPages(pairs Pairs) error {
	t := pairs.Table
	page := func(side string) string {
		return fmt.Sprintf("(SELECT %s FROM %s WHERE %s)", m.Scope.Key, t.Ref(), pairs.Locate(t.Ref(), "pair."+side))
	}
	rows, err := m.tx.Int(fmt.Sprintf("SELECT count(*) FROM %s AS pair WHERE (%s = %s) IS NOT 1", pairs.Name, page(Loser), page(Survivor)))
	if rows > 0 {
		return harm.Errorf("rows of %s would break a unique constraint against rows for other pages (rows: %d); change them first", t.Name, rows)
	}
	return err
}

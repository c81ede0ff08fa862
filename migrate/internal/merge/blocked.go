package merge

import (
	"fmt"
	"slices"

	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
)

// takeBlocked removes from a table of moves the rows that SQLite would not update,
// and pairs each with the row that already stands in its place.
func (m *merger) takeBlocked(mv move, log string, count int64) Pairs {
	ref, t := mv.ref, mv.ref.Child
	// These are the blocked rows as they would have become.
	wanted := m.s.Scratch("blocked", fmt.Sprintf("AS SELECT log._canonurl_entry, %s, %s FROM %s AS log CROSS JOIN %s AS child ON %s",
		sqltext.Join(t.ID, ", ", func(i int, c schema.Column) string { return fmt.Sprintf("%s AS _canonurl_id%d", logged(i, c), i) }),
		sqltext.Join(union(m.compared(t), ref.From), ", ", func(i int, c schema.Column) string {
			if schema.Holds(ref.From, c.Name) {
				return loggedAfter(ref.From)(i, c) + " AS " + sqltext.Name(c.Name)
			}
			return "child." + sqltext.Name(c.Name) + " AS " + sqltext.Name(c.Name)
		}), log, t.Ref(), equal("child", union(t.ID, ref.From), "=", logged)))
	m.s.Exec("DELETE FROM %s WHERE _canonurl_entry IN (SELECT _canonurl_entry FROM %s)", log, wanted)

	pairs := newPairs(m.s, t)
	for _, index := range m.uniqueIndexes(t) {
		if pairs.Count < count {
			pairs.Count += m.pairByIndex(pairs, wanted, index)
		}
	}
	if t == m.scope.Table {
		m.refuseOtherPages(pairs)
	} else if pairs.Count < count {
		pairs.Count += m.pairLoops(pairs, wanted, ref)
	}
	if pairs.Count < count && slices.ContainsFunc(m.doomed, func(doomed Pairs) bool { return doomed.Table == t }) {
		m.waiting = append(m.waiting, mv)
	} else if pairs.Count < count {
		m.refuseBlocked(t, count-pairs.Count)
	}
	return pairs
}

func (m *merger) refuseBlocked(t *schema.Table, rows int64) {
	m.s.Refuse("a CHECK constraint or trigger of %s keeps %d of its rows from moving to the survivor; change or delete them first", t.Name, rows)
}

// unloop changes to NULL the blocked moves of survivors that refer to their own
// duplicates, and that a constraint such as CHECK (parent <> id) keeps from referring to themselves.
func (m *merger) unloop(ref schema.Reference, log string) (rows int64) {
	t := ref.Child
	if t != m.scope.Table || t != ref.Parent || len(ref.From) > 1 || overlap(ref.From, t.Key()) {
		return 0
	}
	to := sqltext.Name(toPrefix + ref.From[0].Name)
	return m.s.Exec("UPDATE %s AS log SET %s = NULL FROM %s AS child WHERE %s AND %s = log.%[2]s",
		log, to, t.Ref(), equal("child", union(t.ID, ref.From), "=", logged), schema.Names("child.", ref.To))
}

// uniqueIndexes includes the one that the rowid amounts to, if it is a reference.
func (m *merger) uniqueIndexes(t *schema.Table) []schema.Index {
	indexes := slices.DeleteFunc(slices.Clone(t.Indexes), func(index schema.Index) bool { return !index.Unique })
	if id := t.ID[0]; !t.WithoutRowid && len(m.refs.Through(t, id.Name)) > 0 {
		indexes = append(indexes, schema.Index{Terms: []schema.Term{{Column: id.Name, SQL: sqltext.Name(id.Name), Collation: "BINARY"}}})
	}
	return indexes
}

// compared returns the columns of t that its unique indexes and references read.
func (m *merger) compared(t *schema.Table) []schema.Column {
	return slices.DeleteFunc(slices.Clone(t.Columns), func(c schema.Column) bool {
		return len(m.refs.Through(t, c.Name)) == 0 &&
			!slices.ContainsFunc(m.uniqueIndexes(t), func(index schema.Index) bool { return index.Reads(c.Name) })
	})
}

func (m *merger) pairByIndex(pairs Pairs, wanted string, index schema.Index) int64 {
	t, where := pairs.Table, "1"
	if index.Where != "" {
		where = index.Where
	}
	terms := sqltext.Join(index.Terms, ", ", func(i int, term schema.Term) string { return fmt.Sprintf("%s AS _canonurl_term%d", term.SQL, i) })
	return m.s.Exec(`INSERT OR IGNORE INTO %s SELECT %s, %s
FROM (SELECT %s, %s FROM %s AS %s WHERE (%s)) AS blocked
CROSS JOIN (SELECT %s, %[5]s FROM %[10]s WHERE (%[8]s)) AS twin ON %[11]s
WHERE (%[2]s) <> (%[3]s) AND %[12]s`,
		pairs.Name, pairs.Side("blocked._canonurl_id"), schema.Names("twin.", t.ID),
		pairs.Side("_canonurl_id"), terms, wanted, sqltext.Name(t.Name), where,
		sqltext.Join(t.ID, ", ", func(_ int, c schema.Column) string { return sqltext.Name(c.Name) + " AS " + sqltext.Name(c.Name) }),
		t.Ref(), sqltext.Join(index.Terms, " AND ", func(i int, term schema.Term) string {
			return fmt.Sprintf("twin._canonurl_term%d = +blocked._canonurl_term%[1]d COLLATE %s", i, sqltext.Name(term.Collation))
		}), m.spared(t, "twin"))
}

// pairLoops adds, with no survivor, the rows that only tied one spelling of a page to
// another, and that a constraint such as CHECK (a <> b) now rules out.
func (m *merger) pairLoops(pairs Pairs, wanted string, ref schema.Reference) (rows int64) {
	for _, other := range m.refs.To(ref.Parent) {
		if other.Child == ref.Child && other.String() != ref.String() && schema.Names("", other.To) == schema.Names("", ref.To) {
			rows += m.s.Exec("INSERT OR IGNORE INTO %s (%s) SELECT %s FROM %s WHERE (%s) = (%s)", pairs.Name, pairs.Side(Loser),
				pairs.Side("_canonurl_id"), wanted, schema.Names("", ref.From), schema.Names("", other.From))
		}
	}
	return rows
}

// refuseOtherPages keeps a constraint of the keyed table from merging two different pages.
func (m *merger) refuseOtherPages(pairs Pairs) {
	t := pairs.Table
	key := func(side string) string {
		return fmt.Sprintf("(SELECT %s FROM %s WHERE %s)", m.scope.Key, t.Ref(), pairs.Locate(t.Ref(), "pair."+side))
	}
	if rows := m.s.Int("SELECT count(*) FROM %s AS pair WHERE (%s = %s) IS NOT 1", pairs.Name, key(Loser), key(Survivor)); rows > 0 {
		m.s.Refuse("%d rows of %s would break a unique constraint against rows for other pages; change them first", rows, t.Name)
	}
}

package merge

import (
	"slices"

	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
	"github.com/canonurl/canonurl/migrate/internal/txn"
)

// A link is a child table and the name of a parent.
type link struct {
	child  *schema.Table
	parent string
}

// KeepingReferences runs work, and fails if a foreign key is broken for more rows than before.
func KeepingReferences(s *txn.Session, sc *schema.Schema, work func()) {
	keepingReferences(s, sc, map[*schema.Table]int64{}, work)
}

// keepingReferences lets each table gain as many orphans as allowed says.
func keepingReferences(s *txn.Session, sc *schema.Schema, allowed map[*schema.Table]int64, work func()) {
	_, before := countOrphans(s, sc)
	work()
	links, after := countOrphans(s, sc)
	for _, l := range links {
		extra := max(after[l]-before[l], 0)
		if allowed[l.child] -= extra; allowed[l.child] < 0 {
			s.Refuse("%d rows of %s would refer to rows of %s that are gone", extra, l.child.Name, l.parent)
		}
	}
}

func countOrphans(s *txn.Session, sc *schema.Schema) (links []link, counts map[link]int64) {
	s.Stage("checking foreign keys")
	counts = map[link]int64{}
	for _, t := range sc.Tables() {
		// SQLite cannot check a table that has a foreign key to columns which are not unique.
		if s.Compiles("PRAGMA main.foreign_key_check("+sqltext.String(t.Name)+")") != nil {
			continue
		}
		var rows []struct {
			Parent string
			Count  int64
		}
		s.Select(&rows, "SELECT parent, count(*) AS count FROM pragma_foreign_key_check(%s, 'main') GROUP BY parent", sqltext.String(t.Name))
		for _, row := range rows {
			if l := (link{t, row.Parent}); sc.Table(row.Parent) != nil {
				links, counts[l] = append(links, l), row.Count
			}
		}
	}
	return links, counts
}

// archivedOrphans counts the references that lead nowhere among the rows that a step has just archived.
func (j *Journal) archivedOrphans(t *schema.Table, st step) (count int64) {
	for _, ref := range j.refs {
		if ref.Child == t && ref.Parent.UniqueOn(ref.To) && !slices.ContainsFunc(ref.From, schema.Column.Generated) {
			count += j.s.Int("SELECT count(*) FROM %s AS log WHERE log._canonurl_batch = %d AND %s AND NOT EXISTS (SELECT 1 FROM %s AS parent WHERE %s)",
				sqltext.Main(st.Log), st.Batch, sqltext.Join(ref.From, " AND ", func(i int, c schema.Column) string { return logged(i, c) + " IS NOT NULL" }),
				ref.Parent.Ref(), equal("parent", ref.To, "=", func(i int, _ schema.Column) string { return logged(i, ref.From[i]) }))
		}
	}
	return count
}

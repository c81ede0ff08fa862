package schema

import (
	"slices"

	"github.com/canonurl/canonurl/migrate/internal/harm"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
)

// Touched returns the names of the tables that a merge in t can change: its descendants, and what their triggers write.
func (sc *Schema) Touched(t *Table, refs References) []string {
	tables := []string{t.Name}
	add := func(name string) {
		if name != "" && !sqltext.Has(tables, name) {
			tables = append(tables, name)
		}
	}
	for i := 0; i < len(tables); i++ {
		for _, ref := range refs.To(sc.Table(tables[i])) {
			add(ref.Child.Name)
		}
		for _, trigger := range sc.Triggers(tables[i]) {
			for _, step := range trigger.Steps {
				add(step.Target)
			}
		}
	}
	return tables
}

type orphanCount struct {
	Child, Parent string
	Count         int64
}

// KeepingReferences runs work, and fails if SQLite's foreign_key_check then finds more
// orphans in one of the tables than before, beyond the number that allowed gives for it.
func (sc *Schema) KeepingReferences(tables []string, allowed map[string]int64, work func() error) error {
	before, err := sc.countOrphans(tables)
	if err != nil {
		return err
	}
	if err := work(); err != nil {
		return err
	}
	after, err := sc.countOrphans(tables)
	if err != nil {
		return err
	}
	gained := map[string]int64{}
	for _, now := range after {
		if at := slices.IndexFunc(before, func(was orphanCount) bool { return was.Child == now.Child && was.Parent == now.Parent }); at >= 0 {
			now.Count = max(now.Count-before[at].Count, 0)
		}
		if gained[now.Child] += now.Count; gained[now.Child] > allowed[now.Child] {
			return harm.Errorf("rows of %s would refer to rows of %s that are gone (rows: %d)", now.Child, now.Parent, now.Count)
		}
	}
	return nil
}

func (sc *Schema) countOrphans(tables []string) (counts []orphanCount, err error) {
	sc.tx.Stage("checking foreign keys")
	for _, name := range tables {
		// SQLite cannot check a table that has a foreign key to columns which are not unique.
		if sc.tx.Compiles("PRAGMA main.foreign_key_check("+sqltext.String(name)+")") != nil {
			continue
		}
		var found []orphanCount
		if err := sc.tx.Select(&found, `SELECT "table" AS child, parent, count(*) AS count FROM pragma_foreign_key_check(?, 'main') GROUP BY parent`, name); err != nil {
			return nil, err
		}
		counts = append(counts, slices.DeleteFunc(found, func(c orphanCount) bool { return sc.Table(c.Parent) == nil })...)
	}
	return counts, nil
}

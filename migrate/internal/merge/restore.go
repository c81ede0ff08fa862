package merge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
)

// An entry is a step whose tables have been found.
type entry struct {
	step
	table *schema.Table
	// columns are those that the table and the log share, and moved those that a repoint changed.
	columns, moved []schema.Column
}

// rows selects the entry's part of its log, called log.
func (e entry) rows() string {
	if !e.whole() {
		return "1"
	}
	return fmt.Sprintf("log._canonurl_batch = %d", e.Batch)
}

// Restore undoes every merge of the key, newest first, and empties its journal.
// describe names another key, by its id, for an error.
func (j *Journal) Restore(scope Scope, describe func(key int64) string) {
	var steps []step
	j.s.Select(&steps, "SELECT id, key_id, merge, batch, action, table_name, log_table, orphans FROM main._canonurl_steps ORDER BY id DESC")
	var entries, others []entry
	var tables []*schema.Table
	for _, st := range steps {
		if st.Key != j.key {
			others = append(others, entry{step: st, table: j.schema.Table(st.Table)})
			continue
		}
		e := j.resolve(st)
		if entries = append(entries, e); !slices.Contains(tables, e.table) {
			tables = append(tables, e.table)
		}
		if at := slices.IndexFunc(others, func(later entry) bool { return later.table == e.table }); at >= 0 {
			j.s.Refuse("rows of %s were merged again for %s; undo that key first", st.Table, describe(others[at].Key))
		}
	}
	if !j.s.OK() {
		return
	}
	orphans := map[*schema.Table]int64{}
	for _, e := range entries {
		orphans[e.table] += e.Orphans
	}
	keepingReferences(j.s, j.schema, orphans, func() {
		j.withUpkeepOnly(tables, []schema.Verb{schema.Insert, schema.Update}, func() {
			for rest := entries; len(rest) > 0; {
				end := 1
				for end < len(rest) && rest[end].Merge == rest[0].Merge {
					end++
				}
				j.restoreMerge(scope, rest[:end], append(slices.Clone(rest), earlier(others, rest[0].ID)...))
				rest = rest[end:]
			}
		})
	})
	j.ReindexText()
	if j.s.Int("SELECT count(*) FROM main._canonurl_steps") == 0 {
		j.s.Exec("DROP TABLE main._canonurl_steps")
	}
}

func earlier(entries []entry, id int64) []entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return e.ID > id })
}

// resolve matches a step with today's schema.
func (j *Journal) resolve(st step) entry {
	e := entry{step: st, table: j.schema.Table(st.Table)}
	names := j.logColumns(st.Log)
	if e.table == nil || len(names) == 0 {
		j.s.Refuse("its merges need the tables %s and %s, and one has been dropped or renamed", st.Table, st.Log)
		return e
	}
	requireID(j.s, e.table)
	var added []string
	for _, c := range e.table.Whole() {
		if sqltext.Has(names, logName(c)) {
			e.columns = append(e.columns, c)
		} else if !c.Rowid {
			added = append(added, c.Name)
		}
		if sqltext.Has(names, toPrefix+c.Name) {
			e.moved = append(e.moved, c)
		}
	}
	for _, name := range names {
		_, exists := e.table.Column(name)
		// A column that is gone was dropped for all rows, unless a new one may be it under another name.
		if !exists && !ownColumn(name) && (len(added) > 0 || sqltext.Has(names, toPrefix+name)) {
			j.s.Refuse("column %s of %s is gone; rename or drop it in %s too", name, st.Table, st.Log)
		} else if moved, ok := strings.CutPrefix(name, toPrefix); ok && !schema.Holds(e.moved, moved) {
			j.s.Refuse("column %s of %s is gone; rename %s in %s to match", moved, st.Table, name, st.Log)
		}
	}
	if !st.whole() && !e.table.HiddenRowid() && len(without(e.table.ID, e.columns)) > 0 {
		j.s.Refuse("the primary key of %s has changed since its rows were repointed", st.Table)
	}
	return e
}

// restoreMerge undoes the entries of one merge. logs holds them and all that came before.
func (j *Journal) restoreMerge(scope Scope, entries, logs []entry) {
	for _, e := range entries {
		if e.whole() {
			j.renumber(e, logs)
		}
	}
	var unsettled []entry
	for i, e := range entries {
		j.refuseStrayText(e)
		j.s.Stage("restoring %s", e.Table)
		j.s.Doing("restoring rows of "+e.Table+" from "+e.Log, func() { j.undo(e, scope) })
		if e.Action == archived {
			unsettled = append(unsettled, e)
		}
		// Rows are as they were archived once all that came after is undone, and nothing that came before.
		unsettled = slices.DeleteFunc(unsettled, func(restored entry) bool {
			due := i+1 == len(entries) || entries[i+1].Batch < restored.Batch
			if due {
				j.settle(restored, entries)
			}
			return due
		})
	}
	for _, e := range entries {
		j.s.Exec("DELETE FROM %s AS log WHERE %s", sqltext.Main(e.Log), e.rows())
		j.s.Exec("DELETE FROM main._canonurl_steps WHERE id = %d", e.ID)
		j.dropIfUnused(e.Log)
	}
}

func (j *Journal) undo(e entry, scope Scope) {
	switch e.Action {
	case repointed:
		j.forgetReplaced(e, scope)
		j.change(e.table).Repointed += j.moveBack(e)
	case edited:
		j.moveBack(e)
	case archived, cleanedUp:
		j.change(e.table).Restored += j.s.Exec("INSERT%s INTO %s (%s) SELECT %s FROM %s AS log WHERE %s",
			orAbort(e.table), e.table.Ref(), schema.Names("", e.columns), logNames("log.", e.columns), sqltext.Main(e.Log), e.rows())
	default:
		j.s.Refuse("a newer release of canonurl wrote the step %q; use that one", e.Action)
	}
}

// orAbort overrides a table's ON CONFLICT clauses, which would replace or skip rows in
// silence. It is left out where it can be, since it overrides those of triggers too.
func orAbort(t *schema.Table) string {
	if sqltext.Scan(t.SQL).Mentions("CONFLICT") > 0 {
		return " OR ABORT"
	}
	return ""
}

// settle resets the counters of restored rows: they were archived with their children
// counted, and triggers have counted those again as they came back.
func (j *Journal) settle(e entry, entries []entry) {
	t := e.table
	counted := slices.ContainsFunc(entries, func(other entry) bool {
		return j.schema.Effects(other.Table, schema.Delete).Have(schema.Update, t.Name)
	})
	columns := slices.DeleteFunc(without(e.columns, t.ID), func(c schema.Column) bool { return len(j.refs.Through(t, c.Name)) > 0 })
	if counted && len(columns) > 0 && len(without(t.ID, e.columns)) == 0 {
		j.s.Exec("UPDATE%s %s AS parent SET %s FROM %s AS log WHERE %s AND %s AND NOT (%s)", orAbort(t), t.Ref(), assign(columns, logged),
			sqltext.Main(e.Log), e.rows(), equal("parent", t.ID, "=", logged), equal("parent", columns, "IS", logged))
	}
}

package journal

import (
	"fmt"
	"strings"

	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
)

// An entry is a step that has been matched with today's schema.
type entry struct {
	Step
	table *schema.Table
	names []string // of the log's columns
	// columns are those that the table and the log share, and moved those for which the log has a new value too.
	columns, moved []schema.Column
}

// id is the rowid of the row called log.
func (e entry) id() string { return "log." + rowidOf(e.names) }

// all is the condition that the row called log belongs to the entry, even if it is left out.
func (e entry) all() string {
	if !sqltext.Has(e.names, batchColumn) {
		return "1"
	}
	return fmt.Sprintf("log._canonurl_batch = %d", e.Batch)
}

// locate finds the table and the log of a step. They are nil and empty if they are gone.
func (u *undoer) locate(st Step) (entry, error) {
	e := entry{Step: st, table: u.schema.Table(st.Table)}
	if _, ok := u.logColumns[st.Log]; !ok {
		names, err := columnNames(u.tx, st.Log)
		if err != nil {
			return e, err
		}
		u.logColumns[st.Log] = names
	}
	e.names = u.logColumns[st.Log]
	e.rows = fmt.Sprintf("%s AND %s NOT IN (SELECT entry FROM %s WHERE step = %d)", e.all(), e.id(), u.leftOut, e.ID)
	return e, nil
}

// resolve matches the columns of an entry's log with those of its table.
func (e *entry) resolve() error {
	switch e.Action {
	case Inserted:
		return nil
	case Archived, CleanedUp, Repointed, Edited, Combined, Summed:
	default:
		return fmt.Errorf("a newer release of canonurl wrote the step %q; use that one", e.Action)
	}
	if e.table == nil || len(e.names) == 0 {
		return fmt.Errorf("its merges need the tables %s and %s, and one has been dropped or renamed", e.Table, e.Log)
	}
	added := false
	for _, c := range e.table.Whole() {
		if sqltext.Has(e.names, logName(c)) {
			e.columns = append(e.columns, c)
		} else if !c.Rowid {
			added = true
		}
		if sqltext.Has(e.names, toPrefix+c.Name) {
			e.moved = append(e.moved, c)
		}
	}
	for _, name := range e.names {
		_, exists := e.table.Column(name)
		// A column that the table no longer has is taken as dropped. If the table also has a new column, it may have
		// been renamed.
		if !exists && !strings.HasPrefix(name, schema.OwnPrefix) && (added || e.Action == Repointed && sqltext.Has(e.names, toPrefix+name)) {
			return fmt.Errorf("column %s of %s is gone; rename or drop it in %s too", name, e.Table, e.Log)
		}
		if moved, ok := strings.CutPrefix(name, toPrefix); ok && e.Action == Repointed && !schema.Holds(e.moved, moved) {
			return fmt.Errorf("column %s of %s is gone; rename %s in %s to match", moved, e.Table, name, e.Log)
		}
	}
	if !e.whole() && !e.table.HiddenRowid() && len(schema.Without(e.table.ID, e.columns)) > 0 {
		return fmt.Errorf("the primary key of %s has changed since its rows were repointed", e.Table)
	}
	return e.table.RequireID()
}

package migrate

import (
	"fmt"
	"slices"

	"github.com/canonurl/canonurl/migrate/internal/rebuild"
	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
)

// remove takes j.old off its table, and leaves the record.
func (j *job) remove() error {
	switch {
	case !j.old.exists():
		return fmt.Errorf("%s.%s has no key to remove", j.key.Table, j.key.Column)
	case j.newer():
		return fmt.Errorf("table %s was keyed by a newer release of canonurl; use that one", j.key.Table)
	}
	if j.old.present {
		if user := j.findUser(); user != "" {
			return fmt.Errorf("%s uses %s.%s; change or drop it first", user, j.table.Name, j.old.KeyColumn)
		}
	}
	// Writing a row computes its other keys too, which could make duplicates.
	if err := j.renew(); err != nil {
		return err
	}
	j.report = Report{Table: j.report.Table, Column: j.report.Column, KeyColumn: j.report.KeyColumn, Outcome: Removed}
	if !j.old.present {
		return j.takeOff(j.old)
	}
	return j.rewrite("", rebuild.WithoutColumn(j.table.SQL, j.old.KeyColumn), nil, func() error { return nil })
}

// findUser names an index, view or trigger that reads the key's column, or returns "". Dropping the column and compiling
// them would not find all, since SQLite reads a double-quoted name as a string if no column has it.
func (j *job) findUser() string {
	t, column := j.table, j.old.KeyColumn
	for _, ref := range j.schema.ForeignKeys().To(t) {
		if schema.Holds(ref.To, column) {
			return "the foreign key " + ref.String()
		}
	}
	if sqltext.Scan(rebuild.WithoutColumn(t.SQL, column)).Inside().Mentions(column) > 0 {
		return "a constraint or generated column of " + t.Name
	}
	for _, o := range j.schema.Objects {
		if o.Type == "table" || o.Name == j.old.index.Name || slices.Contains(j.old.guards, o) {
			continue
		}
		tokens := sqltext.Scan(o.SQL)
		mayMeanOther := func(other *schema.Table) bool {
			return other.Name != t.Name && tokens.Mentions(other.Name) > 0 && schema.Holds(other.Columns, column)
		}
		if tokens.Mentions(column) > 0 && tokens.Mentions(t.Name) > 0 && !slices.ContainsFunc(j.schema.Tables(), mayMeanOther) {
			return o.Type + " " + o.Name
		}
	}
	return ""
}

package migrate

import (
	"fmt"
	"slices"

	"github.com/canonurl/canonurl/migrate/internal/rebuild"
	"github.com/canonurl/canonurl/migrate/internal/renew"
	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
)

// A ColumnTakenError means that a table has a column, which is no URL key, under the name that a key would get.
type ColumnTakenError struct{ Table, Column string }

func (e *ColumnTakenError) Error() string {
	return fmt.Sprintf("table %s has a column %s that is no URL key; drop or rename it, or name another with Key.KeyColumn", e.Table, e.Column)
}

// An installation is a key and the names of its parts.
type installation struct {
	Key
	table        *schema.Table
	old          foundKey
	id           int64 // of the record
	index, guard string
	// holding makes the index with every row held, so that the renewal which follows holds the duplicates.
	holding bool
}

func (j *job) newInstallation(k Key, old foundKey) (installation, error) {
	in := installation{Key: k, table: j.table, old: old, id: old.record.ID, index: old.index.Name}
	switch {
	case !old.present && schema.Holds(j.table.Columns, k.KeyColumn):
		return in, &ColumnTakenError{k.Table, k.KeyColumn}
	case !old.indexed():
		in.index = j.schema.FreeName(k.Table + "_" + k.KeyColumn)
	case old.index.SQL == "" && !old.sameScope(k):
		return in, fmt.Errorf("%s.%s is part of a UNIQUE constraint in the table's definition, so its scope cannot be changed", k.Table, k.KeyColumn)
	}
	if !old.recorded() {
		j.lastID++
		in.id = j.lastID
	}
	if len(old.guards) > 0 {
		in.guard = old.guards[0].Name
	} else {
		in.guard = renew.GuardName(j.schema, j.table, k.KeyColumn)
	}
	return in, nil
}

// install adds a key, or replaces the one that the table has. It leaves out the rows that meet omit, as [rebuild.Rows] does.
func (j *job) install(in installation, omit string) error {
	definition, addColumn := j.table.SQL, []string{in.addColumn(sqltext.Name(in.KeyColumn))}
	if in.old.present {
		definition, addColumn = in.redefine(), nil
	}
	j.report.Held = 0
	return j.rewrite(omit, definition, addColumn, func() error {
		if !in.old.indexed() || in.old.index.SQL != "" {
			j.tx.Stage("indexing %s.%s", in.Table, in.KeyColumn)
			if err := j.tx.Exec(in.createIndex()); err != nil {
				return fmt.Errorf("indexing %s: %w", in.Table, err)
			}
		}
		return j.tx.Exec(in.guardAndRecord()...)
	})
}

// rewrite takes the index and guards of j.old off, writes every row again under a definition, and calls finish.
func (j *job) rewrite(omit, definition string, further []string, finish func() error) error {
	t := j.table
	work := func() error {
		if err := j.takeOff(j.old); err != nil {
			return err
		}
		j.tx.Stage("rewriting %s", t.Name)
		dependents, rows := j.schema.Dependents(t), rebuild.Rows{Table: t, Omit: omit}
		if err := j.tx.Exec(slices.Concat(rebuild.Drops(dependents), rows.Redefine(definition, further...), rebuild.Creates(dependents))...); err != nil {
			return fmt.Errorf("rewriting %s: %w", t.Name, err)
		}
		return finish()
	}
	preserving := func() error {
		return rebuild.KeepingUsers(j.tx, j.schema, t, func() error { return rebuild.Preserving(j.tx, j.schema, t, work) })
	}
	if slices.ContainsFunc(j.schema.ForeignKeys().To(t), func(ref schema.Reference) bool {
		return slices.ContainsFunc(ref.To, schema.Column.Generated)
	}) {
		return j.keepingReferences(preserving)
	}
	return preserving()
}

// takeOff drops a key's guards and, unless it belongs to a constraint, its index.
func (j *job) takeOff(k foundKey) error {
	if err := j.followRename(k); err != nil {
		return err
	}
	parts := slices.Clone(k.guards)
	if k.index.SQL != "" {
		parts = append(parts, k.index.Object)
	}
	for _, part := range parts {
		if err := j.schema.Drop(part); err != nil {
			return err
		}
	}
	return nil
}

// complete adds the parts that a key lacks because it was written by hand, or was taken off, or because another tool has
// rebuilt its table. It does nothing where that would take a merge. The guard is left to renewal, which then checks the index.
func (j *job) complete() error {
	old, holding := j.old, j.returnsHolding()
	if !old.present && !holding || !old.sameMeaning(j.key) || old.indexed() && old.recorded() {
		return nil
	}
	if !old.present {
		// Adding the column writes every row, which computes the table's other keys too.
		if err := j.renew(); err != nil {
			return err
		}
	}
	in, err := j.newInstallation(j.key, old)
	if err != nil {
		return err
	}
	in.holding = holding
	in.Refs = slices.Compact(slices.Sorted(slices.Values(slices.Concat(old.Refs, j.key.Refs))))
	if err := j.beforeChange(); err != nil {
		return err
	}
	if !old.present {
		if err := j.install(in, ""); err != nil {
			return err
		}
		j.report.Outcome = Added
		return j.reload()
	}
	if !old.indexed() {
		if duplicates, err := j.tx.Try(func() (bool, error) { return true, j.tx.Exec(in.createIndex()) }); err != nil || duplicates != nil {
			return err
		}
	}
	if err := j.followRename(old); err != nil {
		return err
	}
	if err := j.tx.Exec(saveRecord(in.id, in.Key, in.index, in.guard)...); err != nil {
		return err
	}
	j.report.Outcome = Renewed
	return j.reload()
}

// returnsHolding reports whether the key has lost its index, and must get it back although the table may have
// duplicates. Those are the work of a new key format: it came while the index was gone, or its rows were held before.
func (j *job) returnsHolding() bool {
	old := j.old
	return old.recorded() && !old.indexed() && !old.NonUnique && (old.record.Version < j.version || old.record.Held > 0)
}

func (in installation) definition(name string) string {
	return fmt.Sprintf("%s %s GENERATED ALWAYS AS (%s) STORED", name, in.columnType(), in.call(""))
}

// addColumn takes the column's name as SQL.
func (in installation) addColumn(name string) string {
	return "ALTER TABLE " + in.table.Ref() + " ADD COLUMN " + in.definition(name)
}

// redefine returns the table's definition with the new key. It keeps hand-written constraints if it can.
func (in installation) redefine() string {
	if in.old.columnType() != in.columnType() {
		return in.old.column.Definition.Replace(in.table.SQL, in.definition(sqltext.Name(in.KeyColumn)))
	}
	return in.old.column.Expression.Replace(in.table.SQL, in.call(""))
}

// createIndex puts the key first, so that the index serves lookups by URL alone, and leaves the plans of other queries as they were.
func (in installation) createIndex() string {
	statement := "CREATE UNIQUE INDEX "
	if in.NonUnique {
		statement = "CREATE INDEX "
	}
	// A tool may run this again on a copy of the table that lacks the key. In double quotes the
	// name would then be taken for a string, and every row for a duplicate of the first.
	columns := sqltext.Unambiguous(sqltext.Names(append([]string{in.KeyColumn}, in.Per...)))
	statement += fmt.Sprintf("%s ON %s (%s)", sqltext.Main(in.index), sqltext.Name(in.Table), columns)
	if in.Where != "" {
		statement += " WHERE " + in.Where
	}
	if in.holding {
		return renew.HoldingAll(schema.Index{Object: schema.Object{SQL: statement}, Where: in.Where})
	}
	return statement
}

func (in installation) guardAndRecord() []string {
	return append([]string{renew.CreateGuard(in.guard, in.table, in.KeyColumn, in.call(""))}, saveRecord(in.id, in.Key, in.index, in.guard)...)
}

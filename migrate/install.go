package migrate

import (
	"fmt"
	"slices"

	"github.com/canonurl/canonurl/migrate/internal/merge"
	"github.com/canonurl/canonurl/migrate/internal/rebuild"
	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
)

// An installation writes the SQL for one key.
type installation struct {
	Key
	old          foundKey
	id           int64 // of the record
	index, guard string
	// held lists, as labels over the columns heldBy, the rows whose key is NULL because it is taken.
	held   []string
	heldBy []string
}

func (j *job) newInstallation(k Key, old foundKey) installation {
	if !old.present && schema.Holds(j.table.Columns, k.KeyColumn) {
		j.s.Refuse("table %s has a column %s that is no URL key; drop or rename it, or name another with --key-column (in Go, Key.KeyColumn)",
			k.Table, k.KeyColumn)
	}
	in := installation{Key: k, old: old, index: old.index.Name, guard: old.record.Guard}
	if in.id = old.record.ID; !old.recorded() {
		j.lastID++
		in.id = j.lastID
	}
	if !old.indexed() {
		in.index = j.schema.FreeName(k.Table + "_" + k.KeyColumn)
	} else if old.index.SQL == "" && !old.sameScope(k) {
		j.s.Refuse("%s.%s is part of a UNIQUE constraint in the table's definition, so its scope cannot be changed", k.Table, k.KeyColumn)
	}
	if !slices.ContainsFunc(old.guards, func(guard schema.Trigger) bool { return guard.Name == in.guard }) {
		in.guard = j.schema.FreeName(k.guardName())
	}
	return in
}

// hold exempts the later rows of each group from the key. Unlike a partial or a plain
// index, that keeps lookups, INSERT OR IGNORE and ON CONFLICT working as they did.
func (in *installation) hold(j *job) {
	pairs := j.findDuplicates(in.Key)
	if pairs.Count == 0 {
		return
	}
	// A generated column cannot read the rowid. The URL is there since an id can be used again.
	in.heldBy = append(slices.Clone(in.Per), in.Column)
	for _, c := range j.table.PrimaryKey {
		in.heldBy = append(in.heldBy, c.Name)
	}
	j.s.Select(&in.held, "SELECT %s FROM %s AS pair CROSS JOIN %s AS loser ON %s",
		in.label("loser."), pairs.Name, j.table.Ref(), pairs.Locate("loser", "pair."+merge.Loser))
	everyGroup := in.Key
	everyGroup.MaxGroups = -1
	j.describe(everyGroup, pairs)
	j.report.Held += pairs.Count
}

func (in *installation) label(prefix string) string {
	return sqltext.Join(in.heldBy, " || ',' || ", func(_ int, name string) string { return "quote(" + prefix + sqltext.Name(name) + ")" })
}

func (in *installation) expression(prefix string) string {
	if len(in.held) == 0 {
		return in.call(prefix)
	}
	return fmt.Sprintf("CASE WHEN %s IN (%s) THEN NULL ELSE %s END", in.label(prefix), sqltext.Strings(in.held), in.call(prefix))
}

func (in *installation) definition() string {
	return fmt.Sprintf("%s %s GENERATED ALWAYS AS (%s) STORED", sqltext.Name(in.KeyColumn), in.columnType(), in.expression(""))
}

// redefine changes the column in a CREATE TABLE statement. It keeps hand-written constraints if it can.
func (in *installation) redefine(table string) string {
	column := rebuild.Definition(table, in.KeyColumn)
	if in.old.columnType() != in.columnType() {
		return column.Replace(table, in.definition())
	}
	return column.After("AS").Inside().Replace(table, in.expression(""))
}

// createIndex puts the key first, so that the index serves lookups by URL alone, and leaves the plans of other queries as they were.
func (in *installation) createIndex() string {
	statement := "CREATE UNIQUE INDEX "
	if in.NonUnique {
		statement = "CREATE INDEX "
	}
	statement += fmt.Sprintf("%s ON %s (%s)", sqltext.Main(in.index), sqltext.Name(in.Table), sqltext.Names(append([]string{in.KeyColumn}, in.Per...)))
	if in.Where != "" {
		statement += " WHERE " + in.Where
	}
	return statement
}

// guardAndRecord returns the statements that complete the key.
func (in *installation) guardAndRecord() []string {
	return append([]string{createGuard(in.guard, in.Table, in.KeyColumn, in.expression("OLD."), "run canonurl migrate to renew it")},
		saveRecord(in.id, in.Key, in.index, in.guard, len(in.held))...)
}

// createGuard returns the trigger that stops an update of a stale row, which would change its key but not the index.
func createGuard(name, table, column, today, remedy string) string {
	return fmt.Sprintf("CREATE TRIGGER %s BEFORE UPDATE ON %s WHEN OLD.%s IS NOT %s BEGIN SELECT RAISE(ABORT, %s); END",
		sqltext.Name(name), sqltext.Name(table), sqltext.Name(column), today, sqltext.String(table+"."+column+" is stale: "+remedy))
}

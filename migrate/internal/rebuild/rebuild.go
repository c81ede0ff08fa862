// Package rebuild takes the rows of a table out and puts them back, which computes their generated
// columns again. In between it can change those columns, which SQLite allows only in an empty table.
//
// Foreign keys must be off, and the table's triggers dropped. The table is never renamed, since that
// would make SQLite rewrite what refers to it.
package rebuild

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
	"github.com/canonurl/canonurl/migrate/internal/txn"
)

// Rows are the rows of a table that leave it and come back.
type Rows struct {
	Table *schema.Table
	// Where chooses the rows. "" means all.
	Where string
	// Omit, unless it is "", is the condition that the row called old does not come back.
	Omit string
	// Set gives some columns, by name, an expression over the row called old in place of their values.
	Set map[string]string
}

// scratch is the temporary table that they wait in. It is not named with temp., which sqlc cannot read in a script.
const scratch = "_canonurl_rows"

// save copies the rows to a temporary table.
func (r Rows) save() []string {
	columns := r.Table.Whole()
	var conditions []string
	if r.Where != "" {
		conditions = append(conditions, r.Where)
	}
	if r.Omit != "" {
		conditions = append(conditions, "NOT "+r.Omit)
	}
	values := sqltext.Join(columns, ", ", func(_ int, c schema.Column) string { return cmp.Or(r.Set[c.Name], "old."+sqltext.Name(c.Name)) })
	return []string{
		// Columns without a type keep each value as it is.
		fmt.Sprintf("CREATE TEMP TABLE %s (%s)", scratch, sqltext.Join(columns, ", ", func(i int, _ schema.Column) string { return fmt.Sprint("c", i) })),
		fmt.Sprintf("INSERT INTO %s SELECT %s FROM %s AS old NOT INDEXED WHERE %s", scratch, values, r.Table.Ref(), sqltext.All(conditions...)),
	}
}

// delete takes the rows out of their table.
func (r Rows) delete() string {
	if r.Where == "" {
		return "DELETE FROM " + r.Table.Ref()
	}
	return "DELETE FROM " + r.Table.Ref() + " WHERE " + r.Where
}

// restore puts the saved rows back.
func (r Rows) restore() []string {
	return []string{
		"PRAGMA ignore_check_constraints = ON", // a row that got past a CHECK before is still the user's
		// OR ROLLBACK overrides any ON CONFLICT clause that would drop a row.
		fmt.Sprintf("INSERT OR ROLLBACK INTO %s (%s) SELECT * FROM %s", r.Table.Ref(), schema.Names("", r.Table.Whole()), scratch),
		"PRAGMA ignore_check_constraints = OFF",
		"DROP TABLE " + scratch,
	}
}

// Around returns the statements that take the rows out, run between, and put them back.
func (r Rows) Around(between ...string) []string {
	return slices.Concat(r.save(), []string{r.delete()}, between, r.restore())
}

// Redefine returns the statements that write all rows again, under a CREATE TABLE statement and after any
// further statements. The table's indexes must have been dropped too.
func (r Rows) Redefine(definition string, further ...string) []string {
	if definition == r.Table.SQL {
		return r.Around(further...)
	}
	return slices.Concat(r.save(), []string{r.Table.Drop(), definition}, further, r.restore())
}

// InPlace returns statements that give t another CREATE TABLE statement, and touch no row. The two may differ only
// in the expressions of generated columns. It returns none if the connection is in SQLite's defensive mode, which forbids that.
func InPlace(tx *txn.Tx, t *schema.Table, definition string) ([]string, error) {
	update := fmt.Sprintf("UPDATE main.sqlite_master SET sql = %s WHERE type = 'table' AND name = %s", sqltext.String(definition), sqltext.String(t.Name))
	if err := tx.Exec("PRAGMA writable_schema = ON"); err != nil {
		return nil, err
	}
	forbidden := tx.Compiles(update) != nil
	if err := tx.Exec("PRAGMA writable_schema = OFF"); err != nil || forbidden {
		return nil, err
	}
	return []string{
		"SAVEPOINT canonurl_redefine", // makes full-text tables write out what they have in memory, before RESET disconnects them
		"PRAGMA writable_schema = ON", update, "PRAGMA writable_schema = RESET",
		// Any change of the schema makes other connections read it again.
		"CREATE VIEW main._canonurl_redefined AS SELECT 1", "DROP VIEW main._canonurl_redefined",
		"RELEASE canonurl_redefine",
	}, nil
}

// Drops returns the statements that drop triggers and indexes.
func Drops(objects []schema.Object) []string {
	return sqltext.Each(objects, func(_ int, o schema.Object) string { return o.Drop() })
}

// Creates returns the statements that make them again.
func Creates(objects []schema.Object) []string {
	return sqltext.Each(objects, func(_ int, o schema.Object) string { return o.Create() })
}

// Triggers returns the triggers on t, oldest first.
func Triggers(sc *schema.Schema, t *schema.Table) []schema.Object {
	return slices.DeleteFunc(sc.Dependents(t), func(o schema.Object) bool { return o.Type != "trigger" })
}

// Definition finds a column in a CREATE TABLE statement.
func Definition(table, column string) sqltext.Tokens {
	definitions := sqltext.Scan(table).Inside().Split(",")
	return definitions[slices.IndexFunc(definitions, func(d sqltext.Tokens) bool { return sqltext.Same(d[0].Value(), column) })]
}

// WithoutColumn cuts a column out of a CREATE TABLE statement, and so reverses ADD COLUMN to the letter.
func WithoutColumn(table, column string) string {
	all, definition := sqltext.Scan(table).Inside(), Definition(table, column)
	at := slices.Index(all, definition[0])
	return all[max(at-1, 0):max(at, 1)+len(definition)].Replace(table, "")
}

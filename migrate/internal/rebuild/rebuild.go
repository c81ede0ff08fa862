// Package rebuild changes the generated columns of a table, which SQLite allows only while it is empty.
package rebuild

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
)

// A Change moves the rows of a table out, alters it, and moves them back. Foreign keys must be off.
// The table is never renamed, since that would make SQLite rewrite what refers to it.
type Change struct {
	Table *schema.Table
	// Dependents are the triggers and indexes to drop meanwhile. With a new Definition, they must be all.
	Dependents []schema.Object
	// Definition is the CREATE TABLE statement to use, and NewColumn, if not "", a column to add to it.
	Definition, NewColumn string
	// If, unless it is "", is a condition without which no row moves.
	If string
	// Omit, unless it is "", is the condition that the row called old does not come back.
	Omit string
}

// Statements returns the SQL of the change.
func (c Change) Statements() []string {
	t, where := c.Table, ""
	if c.If != "" {
		where = " WHERE " + c.If
	}
	copied := where
	if c.Omit != "" {
		copied = fmt.Sprintf(" WHERE %s AND NOT %s", cmp.Or(c.If, "1"), c.Omit)
	}
	columns := t.Whole()
	var statements []string
	for _, o := range c.Dependents {
		statements = append(statements, o.Drop())
	}
	statements = append(statements,
		// Columns without a type keep each value as it is.
		fmt.Sprintf("CREATE TEMP TABLE _canonurl_rows (%s)", sqltext.Join(columns, ", ", func(i int, _ schema.Column) string { return fmt.Sprint("c", i) })),
		fmt.Sprintf("INSERT INTO temp._canonurl_rows SELECT %s FROM %s AS old NOT INDEXED%s", schema.Names("old.", columns), t.Ref(), copied))
	if c.Definition == t.SQL {
		statements = append(statements, "DELETE FROM "+t.Ref()+where)
	} else {
		statements = append(statements, t.Drop(), c.Definition)
	}
	if c.NewColumn != "" {
		statements = append(statements, "ALTER TABLE "+t.Ref()+" ADD COLUMN "+c.NewColumn)
	}
	statements = append(statements,
		"PRAGMA ignore_check_constraints = ON", // a row that got past a CHECK before is still the user's
		// OR ROLLBACK overrides any ON CONFLICT clause that would drop a row.
		fmt.Sprintf("INSERT OR ROLLBACK INTO %s (%s) SELECT * FROM temp._canonurl_rows", t.Ref(), schema.Names("", columns)),
		"PRAGMA ignore_check_constraints = OFF",
		"DROP TABLE temp._canonurl_rows")
	for _, o := range c.Dependents {
		statements = append(statements, o.Create())
	}
	return statements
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

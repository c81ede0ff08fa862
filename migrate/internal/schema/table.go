package schema

import (
	"fmt"
	"slices"
	"strings"

	"github.com/canonurl/canonurl/migrate/internal/sqltext"
)

// A Table is a table that stores its own rows.
type Table struct {
	Object
	Columns []Column
	Indexes []Index
	// PrimaryKey is as declared, and empty if none is.
	PrimaryKey []Column
	// ID tells rows apart: the rowid, or the primary key of a WITHOUT ROWID table.
	// It is empty only if columns have taken all three names of the rowid.
	ID           []Column
	WithoutRowid bool
}

// A Column is a column, or the rowid of a table that has no column for it.
type Column struct {
	Name, Type string
	Default    string // an expression, or ""
	Collation  string
	// Definition is the column's part of the table's SQL, and Expression the part of that which generates it.
	Definition, Expression sqltext.Tokens
	Stored                 bool // generated, and kept in the row
	Rowid                  bool
}

// Generated reports whether c cannot be written.
func (c Column) Generated() bool { return len(c.Expression) > 0 }

// Affinity returns the type name that gives a column the affinity of c.
func (c Column) Affinity() string {
	declared := strings.ToUpper(c.Type)
	has := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(declared, part) })
	}
	switch {
	case has("INT"):
		return "INT"
	case has("CHAR", "CLOB", "TEXT"):
		return "TEXT"
	case has("BLOB") || declared == "":
		return "BLOB"
	}
	return "NUMERIC"
}

// An Index is an index, written out or made by a constraint.
type Index struct {
	Object
	Unique bool
	Terms  []Term
	Where  string
}

// Reads reports whether the index depends on a column.
func (index Index) Reads(column string) bool {
	terms := sqltext.Join(index.Terms, " ", func(_ int, term Term) string { return term.SQL })
	return sqltext.Scan(terms+" "+index.Where).Mentions(column) > 0
}

// A Term is one column or expression of an index.
type Term struct {
	Column    string // "" for an expression
	SQL       string
	Collation string
}

// Column finds a column by name. One in the primary key has the collation of that key.
func (t *Table) Column(name string) (Column, bool) {
	if c, ok := Lookup(t.PrimaryKey, name); ok {
		return c, true
	}
	return Lookup(t.Columns, name)
}

var rowidNames = []string{"rowid", "_rowid_", "oid"}

// ColumnOrRowid is Column that also knows the names of the rowid.
func (t *Table) ColumnOrRowid(name string) (Column, bool) {
	c, ok := t.Column(name)
	if !ok && len(t.ID) > 0 && !t.WithoutRowid && (sqltext.Has(rowidNames, name) || t.uses("fts3", "fts4") && sqltext.Same(name, "docid")) {
		return t.ID[0], true
	}
	return c, ok
}

// Lookup finds a column by name.
func Lookup(columns []Column, name string) (Column, bool) {
	for _, c := range columns {
		if sqltext.Same(c.Name, name) {
			return c, true
		}
	}
	return Column{}, false
}

// Holds reports whether columns has one of that name.
func Holds(columns []Column, name string) bool {
	_, ok := Lookup(columns, name)
	return ok
}

// Names lists the columns, each quoted and after prefix.
func Names(prefix string, columns []Column) string {
	return sqltext.Join(columns, ", ", func(_ int, c Column) string { return prefix + sqltext.Name(c.Name) })
}

// Union returns the columns of both lists, once each.
func Union(a, b []Column) []Column { return append(slices.Clone(a), Without(b, a)...) }

// Without returns the columns that are not in remove.
func Without(columns, remove []Column) []Column {
	return slices.DeleteFunc(slices.Clone(columns), func(c Column) bool { return Holds(remove, c.Name) })
}

// Overlap reports whether two lists share a column.
func Overlap(a, b []Column) bool { return len(Without(a, b)) < len(a) }

// A Value gives an SQL expression for column i of a list.
type Value = func(i int, c Column) string

// Of gives the columns of the row with that alias.
func Of(row string) Value {
	return func(_ int, c Column) string { return row + "." + sqltext.Name(c.Name) }
}

// Match compares columns of row with other values. The plus makes SQLite convert
// the value to the column's type, as storing it would, and lets it use the column's index.
func Match(row string, columns []Column, operator string, value Value) string {
	return sqltext.All(sqltext.Each(columns, func(i int, c Column) string {
		return Of(row)(i, c) + " " + operator + " +" + value(i, c) + " COLLATE " + sqltext.Name(c.Collation)
	})...)
}

// Identical is the condition that columns of row hold other values, whatever their collations.
func Identical(row string, columns []Column, value Value) string {
	return sqltext.All(sqltext.Each(columns, func(i int, c Column) string { return Of(row)(i, c) + " IS +" + value(i, c) + " COLLATE BINARY" })...)
}

// Assign writes a SET clause.
func Assign(columns []Column, value Value) string {
	return sqltext.Join(columns, ", ", func(i int, c Column) string { return sqltext.Name(c.Name) + " = " + value(i, c) })
}

// Label is an expression that shows the key of the row called row.
func (t *Table) Label(row string) string { return Label(t.Key(), Of(row)) }

// Label is an expression that shows the values of a key.
func Label(key []Column, value Value) string {
	if len(key) == 1 {
		return "+" + value(0, key[0])
	}
	return sqltext.Join(key, " || ',' || ", func(i int, c Column) string { return "quote(" + value(i, c) + ")" })
}

// RequireID fails if the rows of t cannot be addressed.
func (t *Table) RequireID() error {
	if len(t.ID) == 0 {
		return fmt.Errorf("the rows of %s cannot be told apart, since its columns hide rowid, _rowid_ and oid; rename one of them", t.Name)
	}
	return nil
}

// OrAbort overrides the table's ON CONFLICT clauses, which would replace or skip rows in
// silence. It is "" where it can be, since it overrides those of triggers too.
func (t *Table) OrAbort() string {
	if sqltext.Scan(t.SQL).Mentions("CONFLICT") > 0 {
		return "OR ABORT"
	}
	return ""
}

// Writable returns the columns that are not generated.
func (t *Table) Writable() []Column {
	return slices.DeleteFunc(slices.Clone(t.Columns), Column.Generated)
}

// Whole returns the columns that it takes to put a row back.
func (t *Table) Whole() []Column {
	if t.HiddenRowid() {
		return append(t.Writable(), t.ID...)
	}
	return t.Writable()
}

// HiddenRowid reports whether rows are known by a rowid that is no column, which VACUUM may change.
func (t *Table) HiddenRowid() bool { return len(t.ID) == 1 && t.ID[0].Rowid }

// Key returns the columns that other tables are taken to refer to.
func (t *Table) Key() []Column {
	if len(t.PrimaryKey) > 0 {
		return t.PrimaryKey
	}
	return t.ID
}

// Ref names the table in SQL.
func (t *Table) Ref() string { return sqltext.Main(t.Name) }

// UniqueOn reports whether no two rows can have the same values in columns.
func (t *Table) UniqueOn(columns []Column) bool {
	if len(t.ID) == 1 && Holds(columns, t.ID[0].Name) {
		return true
	}
	return slices.ContainsFunc(t.Indexes, func(index Index) bool {
		return index.Unique && index.Where == "" && !slices.ContainsFunc(index.Terms, func(term Term) bool {
			c, ok := Lookup(columns, term.Column)
			return !ok || !sqltext.Same(c.Collation, term.Collation)
		})
	})
}

package importer

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/canonurl/canonurl/cmd/internal/linkfile"
)

// Column is a column of the target table.
type Column struct {
	Name       string
	Reserved   bool // the importer or the database fills it, never a field
	Textual    bool // whether it can hold an empty string
	HasDefault bool
}

// ColumnError is the error for a field whose column cannot be added. Options.NoNewColumns leaves such fields out.
type ColumnError struct {
	Name string
	Err  error
}

func (e *ColumnError) Error() string { return fmt.Sprintf("adding column %q: %v", e.Name, e.Err) }
func (e *ColumnError) Unwrap() error { return e.Err }

// Value is what a field's value is stored as: an empty cell is no number or date.
func (c *Column) Value(value any) any {
	if !c.Textual && value == "" {
		return nil
	}
	return value
}

// Columns matches fields to a table's columns by name, in any letter case.
type Columns struct {
	// Create adds a column for a field that has none. If it is nil, such fields are left out.
	Create  func(ctx context.Context, name string, example any) (*Column, error)
	Created []string

	byName map[string]*Column
}

// Declare records a column that the table has.
func (c *Columns) Declare(column *Column) {
	if c.byName == nil {
		c.byName = map[string]*Column{}
	}
	c.byName[strings.ToLower(column.Name)] = column
}

// Named returns a column, or nil. "Time Added" finds time_added.
func (c *Columns) Named(name string) *Column {
	name = strings.ToLower(name)
	return cmp.Or(c.byName[name], c.byName[strings.ReplaceAll(name, " ", "_")])
}

// Match returns the column of each field, nil for one that is left out.
func (c *Columns) Match(ctx context.Context, fields []linkfile.Field) ([]*Column, error) {
	matched := make([]*Column, len(fields))
	for i, field := range fields {
		name := c.freeName(field.Name, matched[:i])
		if c.Named(name) == nil && c.Create != nil {
			if len(c.Created) == linkfile.MaxColumns {
				return nil, &ColumnError{name, fmt.Errorf("an import adds at most %d", linkfile.MaxColumns)}
			}
			column, err := c.Create(ctx, name, field.Value)
			if err != nil {
				return nil, &ColumnError{name, err}
			}
			c.Declare(column)
			c.Created = append(c.Created, column.Name)
		}
		matched[i] = c.Named(name)
	}
	return matched, nil
}

// freeName moves a field out of the way of reserved and taken columns.
func (c *Columns) freeName(field string, taken []*Column) string {
	field = strings.TrimSpace(strings.ReplaceAll(field, "\x00", ""))
	if field == "" {
		field = "unnamed"
	}
	if column := c.Named(field); column != nil && column.Reserved {
		field = "source_" + field
	}
	name := field
	for n := 2; c.Named(name) != nil && (c.Named(name).Reserved || slices.Contains(taken, c.Named(name))); n++ {
		name = fmt.Sprintf("%s_%d", field, n)
	}
	return name
}

// LeadingRun returns the first rows, up to limit, that have the same fields.
func LeadingRun(rows []Row, limit int) []Row {
	n := 1
	for n < min(len(rows), limit) && SameFields(rows[0].Fields, rows[n].Fields) {
		n++
	}
	return rows[:n]
}

// SameFields reports whether two records have the same field names, in order.
func SameFields(a, b []linkfile.Field) bool {
	return slices.EqualFunc(a, b, func(a, b linkfile.Field) bool { return a.Name == b.Name })
}

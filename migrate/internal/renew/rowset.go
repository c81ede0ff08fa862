package renew

import (
	"fmt"
	"strings"

	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
)

// newRowSet makes a scratch table of the ids of some rows, with more columns if any are named.
func (w *renewal) newRowSet(purpose string, more ...string) (string, error) {
	ids := w.numbered("id")
	return w.Tx.Scratch(purpose, fmt.Sprintf("(%s, PRIMARY KEY (%s)) WITHOUT ROWID", strings.Join(append([]string{ids}, more...), ", "), ids))
}

// numbered lists a name for each column of the table's id: id0, id1 and so on.
func (w *renewal) numbered(prefix string) string { return numbered(prefix, w.table.ID) }

func numbered[T any](prefix string, items []T) string {
	return sqltext.Join(items, ", ", func(i int, _ T) string { return fmt.Sprint(prefix, i) })
}

// among is the condition that the table's row is in a row set.
func (w *renewal) among(set string) string {
	return fmt.Sprintf("%s IN (SELECT %s FROM %s)", identity("", w.table), w.numbered("id"), set)
}

// identity is the row value that tells a row of t from the others.
func identity(prefix string, t *schema.Table) string {
	if !t.WithoutRowid {
		return schema.Names(prefix, t.ID)
	}
	return collated(prefix, t.ID)
}

func collated(prefix string, columns []schema.Column) string {
	return "(" + sqltext.Join(columns, ", ", func(_ int, c schema.Column) string {
		return prefix + sqltext.Name(c.Name) + " COLLATE " + sqltext.Name(c.Collation)
	}) + ")"
}

// quoted is an expression that lists the values of columns as SQL literals.
func quoted(prefix string, columns []schema.Column) string {
	return sqltext.Join(columns, " || ',' || ", func(_ int, c schema.Column) string { return "quote(" + prefix + sqltext.Name(c.Name) + ")" })
}

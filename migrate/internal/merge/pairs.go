// Package merge folds duplicate rows into their survivors, journals each step, and plays the journal backwards.
package merge

import (
	"fmt"
	"slices"

	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
	"github.com/canonurl/canonurl/migrate/internal/txn"
)

// Pairs is a scratch table that gives the id of each losing row (loser0, loser1, ...)
// and of the row that takes its place (survivor0, ...).
type Pairs struct {
	Name  string
	Table *schema.Table
	Count int64
}

// The two sides of Pairs.
const (
	Loser    = "loser"
	Survivor = "survivor"
)

func newPairs(s *txn.Session, t *schema.Table) Pairs {
	p := Pairs{Table: t}
	requireID(s, t)
	if t.WithoutRowid {
		p.Name = s.Scratch("pairs", fmt.Sprintf("(%s, %s, PRIMARY KEY (%[1]s)) WITHOUT ROWID", p.Side(Loser), p.Side(Survivor)))
	} else {
		p.Name = s.Scratch("pairs", "(loser0 INTEGER PRIMARY KEY, survivor0)")
	}
	return p
}

func requireID(s *txn.Session, t *schema.Table) {
	if len(t.ID) == 0 {
		s.Refuse("the rows of %s cannot be told apart, since its columns hide rowid, _rowid_ and oid; rename one of them", t.Name)
	}
}

// Side lists the id columns of one side, after any alias that side starts with.
func (p Pairs) Side(side string) string { return numbered(side, p.Table.ID) }

// Locate is the condition that the table's row, called row, is on that side of a pair.
func (p Pairs) Locate(row, side string) string {
	return equal(row, p.Table.ID, "=", func(i int, _ schema.Column) string { return fmt.Sprint(side, i) })
}

// Loses is the condition that the table's row, called row, is a loser.
func (p Pairs) Loses(row string) string {
	if !p.Table.WithoutRowid {
		return fmt.Sprintf("(+%s IN (SELECT loser0 FROM %s))", schema.Names(row+".", p.Table.ID), p.Name)
	}
	return fmt.Sprintf("EXISTS (SELECT 1 FROM %s AS pair WHERE %s)", p.Name, sqltext.Join(p.Table.ID, " AND ",
		func(i int, c schema.Column) string {
			return fmt.Sprintf("pair.loser%d = +%s.%s", i, row, sqltext.Name(c.Name))
		}))
}

// Groups counts the survivors.
func (p Pairs) Groups(s *txn.Session) int64 {
	return s.Int("SELECT count(*) FROM (SELECT 1 FROM %s GROUP BY %s)", p.Name, p.Side(Survivor))
}

// A Pair shows a loser, which has a Place, from 1, among the Losers of its survivor.
type Pair struct {
	Place, Losers                                  int64
	SurvivorID, SurvivorValue, LoserID, LoserValue string
}

// List shows a column of the first losers of the first survivors, limit of each, or of all if limit is negative.
func (p Pairs) List(s *txn.Session, column string, limit int) (list []Pair) {
	// The cast keeps the driver from reading a value as a time.
	show := func(row string) string {
		return fmt.Sprintf("coalesce(CAST(%s AS TEXT), 'NULL') AS %sid, CAST(%[2]s.%s AS TEXT) AS %[2]svalue", label(row, p.Table), row, sqltext.Name(column))
	}
	s.Select(&list, `SELECT pair.place, pair.losers, %s, %s FROM (
  SELECT *, row_number() OVER (PARTITION BY %s ORDER BY %s) AS place, count(*) OVER (PARTITION BY %[3]s) AS losers
  FROM %[5]s WHERE (%[3]s) IN (SELECT DISTINCT %[3]s FROM %[5]s LIMIT %[6]d)
) AS pair CROSS JOIN %[7]s AS survivor ON %[8]s CROSS JOIN %[7]s AS loser ON %[9]s
WHERE %[6]d < 0 OR pair.place <= %[6]d ORDER BY %[10]s, pair.place`,
		show(Survivor), show(Loser), p.Side(Survivor), p.Side(Loser), p.Name, limit,
		p.Table.Ref(), p.Locate(Survivor, "pair.survivor"), p.Locate(Loser, "pair.loser"), p.Side("pair.survivor"))
	return list
}

// label is an expression that shows the key of the row called row.
func label(row string, t *schema.Table) string {
	key := t.Key()
	if len(key) == 1 {
		return "+" + row + "." + sqltext.Name(key[0].Name)
	}
	return sqltext.Join(key, " || ',' || ", func(_ int, c schema.Column) string {
		return "quote(" + row + "." + sqltext.Name(c.Name) + ")"
	})
}

func numbered(prefix string, columns []schema.Column) string {
	return sqltext.Join(columns, ", ", func(i int, _ schema.Column) string { return fmt.Sprint(prefix, i) })
}

// equal compares columns of row with other values. The plus makes SQLite convert
// the value to the column's type, as storing it would, and lets it use the column's index.
func equal(row string, columns []schema.Column, operator string, value func(int, schema.Column) string) string {
	return sqltext.Join(columns, " AND ", func(i int, c schema.Column) string {
		return fmt.Sprintf("%s.%s %s +%s COLLATE %s", row, sqltext.Name(c.Name), operator, value(i, c), sqltext.Name(c.Collation))
	})
}

// union returns the columns of both lists, once each.
func union(a, b []schema.Column) []schema.Column {
	return append(slices.Clone(a), without(b, a)...)
}

func without(columns, remove []schema.Column) []schema.Column {
	return slices.DeleteFunc(slices.Clone(columns), func(c schema.Column) bool { return schema.Holds(remove, c.Name) })
}

func overlap(a, b []schema.Column) bool { return len(without(a, b)) < len(a) }

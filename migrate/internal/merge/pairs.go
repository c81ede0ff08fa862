package merge

import (
	"encoding/json"
	"fmt"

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

// NewPairs makes an empty table of pairs.
func NewPairs(tx *txn.Tx, t *schema.Table) (p Pairs, err error) {
	p.Table = t
	if err := t.RequireID(); err != nil {
		return p, err
	}
	definition := "(loser0 INTEGER PRIMARY KEY, survivor0)"
	if t.WithoutRowid {
		definition = fmt.Sprintf("(%s, %s, PRIMARY KEY (%[1]s)) WITHOUT ROWID", p.Side(Loser), p.Side(Survivor))
	}
	p.Name, err = tx.Scratch("pairs", definition)
	return p, err
}

// Side lists the id columns of one side, after any alias that side starts with.
func (p Pairs) Side(side string) string { return numbered(side, p.Table.ID) }

// Locate is the condition that the table's row, called row, is on that side of a pair.
func (p Pairs) Locate(row, side string) string {
	return schema.Match(row, p.Table.ID, "=", func(i int, _ schema.Column) string { return fmt.Sprint(side, i) })
}

// Rows is a FROM clause that gives each pair with its rows, called loser and survivor.
func (p Pairs) Rows() string {
	return sqltext.Fill("{pairs} AS pair CROSS JOIN {table} AS loser ON {loser} LEFT JOIN {table} AS survivor ON {survivor}", sqltext.With{
		"pairs": p.Name, "table": p.Table.Ref(), "loser": p.Locate(Loser, "pair.loser"), "survivor": p.Locate(Survivor, "pair.survivor")})
}

// Loses is the condition that the table's row, called row, is a loser.
func (p Pairs) Loses(row string) string {
	if !p.Table.WithoutRowid {
		return fmt.Sprintf("(+%s IN (SELECT loser0 FROM %s))", schema.Names(row+".", p.Table.ID), p.Name)
	}
	return fmt.Sprintf("EXISTS (SELECT 1 FROM %s AS pair WHERE %s)", p.Name, p.losing(schema.Of(row)))
}

// losing is the condition that the loser of the row called pair has this id.
func (p Pairs) losing(id schema.Value) string {
	return sqltext.Join(p.Table.ID, " AND ", func(i int, c schema.Column) string { return fmt.Sprintf("pair.loser%d = +%s", i, id(i, c)) })
}

// Delete returns the statement that deletes the rows on one side.
func (p Pairs) Delete(side string) string {
	id := sqltext.Join(p.Table.ID, ", ", func(_ int, c schema.Column) string {
		if !p.Table.WithoutRowid {
			return sqltext.Name(c.Name)
		}
		return sqltext.Name(c.Name) + " COLLATE " + sqltext.Name(c.Collation)
	})
	return fmt.Sprintf("DELETE FROM %s WHERE (%s) IN (SELECT %s FROM %s)", p.Table.Ref(), id, p.Side("+"+side), p.Name)
}

// Groups counts the survivors.
func (p Pairs) Groups(tx *txn.Tx) (int64, error) {
	return tx.Int(fmt.Sprintf("SELECT count(*) FROM (SELECT 1 FROM %s GROUP BY %s)", p.Name, p.Side(Survivor)))
}

// A Pair shows a loser, which has a Place, from 1, among the Losers of its survivor.
type Pair struct {
	Place, Losers   int64
	Survivor, Loser Texts
}

// Texts holds the key of a row and then the columns that were asked for. A NULL is "".
type Texts []string

// Scan implements sql.Scanner.
func (t *Texts) Scan(value any) error { return json.Unmarshal(fmt.Appendf(nil, "%s", value), t) }

// List shows columns of the first losers of the first survivors, limit of each, or of all if limit is negative.
func (p Pairs) List(tx *txn.Tx, columns []string, limit int) (list []Pair, err error) {
	show := func(row string) string {
		return "json_array(coalesce(CAST(" + p.Table.Label(row) + " AS TEXT), 'NULL') || ''" + sqltext.Join(columns, "", func(_ int, name string) string {
			return ", " + row + "." + sqltext.Name(name) + " || ''"
		}) + ")"
	}
	err = tx.Select(&list, sqltext.Fill(`SELECT pair.place, pair.losers, {showSurvivor} AS survivor, {showLoser} AS loser FROM (
  SELECT *, row_number() OVER (PARTITION BY {survivor} ORDER BY {loser}) AS place, count(*) OVER (PARTITION BY {survivor}) AS losers
  FROM {pairs} WHERE ({survivor}) IN (SELECT DISTINCT {survivor} FROM {pairs} LIMIT {limit})
) AS pair CROSS JOIN {table} AS survivor ON {findSurvivor} CROSS JOIN {table} AS loser ON {findLoser}
WHERE {limit} < 0 OR pair.place <= {limit} ORDER BY {order}, pair.place`, sqltext.With{
		"showSurvivor": show(Survivor), "showLoser": show(Loser), "survivor": p.Side(Survivor), "loser": p.Side(Loser),
		"pairs": p.Name, "limit": limit, "table": p.Table.Ref(), "order": p.Side("pair.survivor"),
		"findSurvivor": p.Locate(Survivor, "pair.survivor"), "findLoser": p.Locate(Loser, "pair.loser")}))
	return list, err
}

func numbered(prefix string, columns []schema.Column) string {
	return sqltext.Join(columns, ", ", func(i int, _ schema.Column) string { return fmt.Sprint(prefix, i) })
}

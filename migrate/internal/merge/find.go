package merge

import (
	"cmp"
	"fmt"

	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
	"github.com/canonurl/canonurl/migrate/internal/txn"
)

// A Scope says which rows of a table are duplicates, and which of them survives.
type Scope struct {
	Table *schema.Table
	Key   string // an expression over the table's columns
	Per   []string
	Where string
	// The survivor is the first row by OrderBy, then by id; Last reverses the ids.
	OrderBy string
	Last    bool
}

// terms names the values that duplicates share, and gives the condition that none of them is NULL.
func (scope Scope) terms() (selected, names, known string) {
	selected, names, known = scope.Key+" AS _canonurl_key", "_canonurl_key", "_canonurl_key IS NOT NULL"
	for i, name := range scope.Per {
		selected += fmt.Sprintf(", %s AS _canonurl_per%d", sqltext.Name(name), i)
		names += fmt.Sprintf(", _canonurl_per%d", i)
		known += fmt.Sprintf(" AND _canonurl_per%d IS NOT NULL", i)
	}
	return selected, names, known
}

func (scope Scope) rows() string {
	return fmt.Sprintf("FROM %s WHERE (%s)", scope.Table.Ref(), cmp.Or(scope.Where, "1"))
}

// Groups is a query with a row for each set of duplicates. results can aggregate _canonurl_id, which is id.
func (scope Scope) Groups(results, id string) string {
	selected, names, known := scope.terms()
	// The LIMIT keeps SQLite from merging the queries, which would sort the URLs too and compute each key again.
	return fmt.Sprintf("SELECT %s FROM (SELECT %s, %s AS _canonurl_id %s LIMIT -1)\n  WHERE %s GROUP BY %s HAVING count(*) > 1",
		results, selected, id, scope.rows(), known, names)
}

// Find pairs each duplicate with its survivor.
func Find(tx *txn.Tx, scope Scope) (Pairs, error) {
	t := scope.Table
	tx.Stage("finding duplicates in %s", t.Name)
	p, err := NewPairs(tx, t)
	if err != nil {
		return p, err
	}
	winner, direction := "min", ""
	if scope.Last {
		winner, direction = "max", " DESC"
	}
	if !t.WithoutRowid && scope.OrderBy == "" {
		// One plain sort is several times faster than the window below.
		p.Count, err = tx.Write(sqltext.Fill(`INSERT INTO {pairs} SELECT member.value, survivor FROM (
  {groups}
), json_each('[' || members || ']') AS member WHERE member.value <> survivor ORDER BY 1`, sqltext.With{"pairs": p.Name,
			"groups": scope.Groups(winner+"(_canonurl_id) AS survivor, group_concat(_canonurl_id) AS members", schema.Names("", t.ID))}))
		return p, err
	}
	order := sqltext.Join(t.ID, ", ", func(_ int, c schema.Column) string { return sqltext.Name(c.Name) + direction })
	if scope.OrderBy != "" {
		order = scope.OrderBy + ", " + order
	}
	selected, _, known := scope.terms()
	p.Count, err = tx.Write(sqltext.Fill(`INSERT INTO {pairs} SELECT {loser}, {survivor} FROM (
  SELECT {terms}, {ids}, row_number() OVER duplicates AS _canonurl_place {rows}
  WINDOW duplicates AS (PARTITION BY {partition} ORDER BY {order} ROWS UNBOUNDED PRECEDING)
) WHERE _canonurl_place > 1 AND {known}`, sqltext.With{
		"pairs": p.Name, "loser": p.Side(Loser), "survivor": p.Side(Survivor), "terms": selected, "rows": scope.rows(), "order": order, "known": known,
		"partition": scope.Key + sqltext.Join(scope.Per, "", func(_ int, name string) string { return ", " + sqltext.Name(name) }),
		"ids": sqltext.Join(t.ID, ", ", func(i int, c schema.Column) string {
			return fmt.Sprintf("%s AS loser%d, first_value(%[1]s) OVER duplicates AS survivor%[2]d", sqltext.Name(c.Name), i)
		})}))
	return p, err
}

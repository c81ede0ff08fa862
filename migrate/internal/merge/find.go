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

func (scope Scope) rows() string {
	return fmt.Sprintf("FROM %s WHERE (%s)", scope.Table.Ref(), cmp.Or(scope.Where, "1"))
}

// Groups is a query with a row for each set of duplicates. results can aggregate _canonurl_id, which is id.
func (scope Scope) Groups(results, id string) string {
	selected, names, known := scope.Key+" AS _canonurl_key", "_canonurl_key", "_canonurl_key IS NOT NULL"
	for i, name := range scope.Per {
		selected += fmt.Sprintf(", %s AS _canonurl_per%d", sqltext.Name(name), i)
		names += fmt.Sprintf(", _canonurl_per%d", i)
		known += fmt.Sprintf(" AND _canonurl_per%d IS NOT NULL", i)
	}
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
		// Grouping is a little faster than the window below.
		p.Count, err = tx.Write(sqltext.Fill(`INSERT INTO {pairs} SELECT member.value, survivor FROM (
  {groups}
), json_each(members) AS member WHERE member.value <> survivor ORDER BY 1`, sqltext.With{"pairs": p.Name,
			"groups": scope.Groups(winner+"(_canonurl_id) AS survivor, json_group_array(_canonurl_id) AS members", schema.Names("", t.ID))}))
		return p, err
	}
	order := sqltext.Join(t.ID, ", ", func(_ int, c schema.Column) string { return sqltext.Name(c.Name) + direction })
	if scope.OrderBy != "" {
		order = scope.OrderBy + ", " + order
	}
	// The sort is narrow, and computes a key once, as long as nothing but the partition reads it. A row
	// without a key is alone under its rowid, which equals no key; another primary key could.
	key, known := fmt.Sprintf("coalesce(%s, %s)", scope.Key, schema.Names("", t.ID)), ""
	if t.WithoutRowid {
		key, known = scope.Key, " AND "+scope.Key+" IS NOT NULL"
	}
	for _, name := range scope.Per {
		key, known = key+", "+sqltext.Name(name), known+" AND "+sqltext.Name(name)+" IS NOT NULL"
	}
	p.Count, err = tx.Write(sqltext.Fill(`INSERT INTO {pairs} SELECT {loser}, {survivor} FROM (
  SELECT {ids} {rows}{known}
  WINDOW duplicates AS (PARTITION BY {key} ORDER BY {order} ROWS UNBOUNDED PRECEDING)
) WHERE {differ} ORDER BY {loser}`, sqltext.With{
		"pairs": p.Name, "loser": p.Side(Loser), "survivor": p.Side(Survivor), "rows": scope.rows(), "known": known, "key": key, "order": order,
		"ids": sqltext.Join(t.ID, ", ", func(i int, c schema.Column) string {
			return fmt.Sprintf("%s AS loser%d, first_value(%[1]s) OVER duplicates AS survivor%[2]d", sqltext.Name(c.Name), i)
		}),
		"differ": sqltext.Join(t.ID, " OR ", func(i int, _ schema.Column) string { return fmt.Sprintf("+loser%d <> survivor%[1]d COLLATE BINARY", i) })}))
	return p, err
}

package renew

import (
	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
	"github.com/canonurl/canonurl/migrate/internal/txn"
)

// Counts are the rows of a table that lack today's key.
type Counts struct {
	// Stale rows were written with other functions, and Held ones are duplicates.
	Stale, Held int64
}

// CountColumn compares a generated column with today's keys, in one pass.
func CountColumn(tx *txn.Tx, t *schema.Table, c schema.Column) (Counts, error) {
	written, plain := bypassingIndexes(c.Expression.In(t.SQL)), bypassingIndexes(Unheld(c.Expression).In(t.SQL))
	if !storesKey(t, c) && written == plain {
		return Counts{}, nil
	}
	var counts []Counts
	err := tx.Select(&counts, sqltext.Fill(`SELECT coalesce(sum(stale), 0) AS stale, coalesce(sum(keyed AND NOT stale), 0) AS held
		FROM (SELECT {stale} AS stale, ({plain}) IS NOT NULL AS keyed FROM {table} NOT INDEXED WHERE {lacksKey})`,
		sqltext.With{"stale": differs(c, written), "plain": plain, "table": t.Ref(), "lacksKey": differs(c, plain)}))
	if err != nil {
		return Counts{}, err
	}
	return counts[0], nil
}

// CountHeldByIndex counts the rows that an index holds.
func CountHeldByIndex(tx *txn.Tx, t *schema.Table, index schema.Index) (int64, error) {
	condition := sqltext.Scan(index.Where)
	if !isHeldTest(condition) {
		return 0, nil
	}
	return tx.Int("SELECT count(*) FROM " + t.Ref() + " NOT INDEXED WHERE " + condition.Before("=").In(index.Where))
}

// StaleRows is a query for the rows whose stored value in c is not what its expression gives today.
func StaleRows(t *schema.Table, c schema.Column) string {
	return "SELECT 1 FROM " + t.Ref() + " NOT INDEXED WHERE " + differs(c, bypassingIndexes(c.Expression.In(t.SQL)))
}

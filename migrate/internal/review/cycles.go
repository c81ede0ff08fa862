package review

import (
	"slices"

	"github.com/canonurl/canonurl/migrate/internal/harm"
	"github.com/canonurl/canonurl/migrate/internal/merge"
	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
	"github.com/canonurl/canonurl/migrate/internal/txn"
)

// A chain leads from each row of a table to at most one other, as parent_id or a table of redirects does.
type chain struct {
	from []schema.Column // of next.Child, holding the key of the row that leads on
	next schema.Reference
}

func chains(t *schema.Table, refs schema.References) (found []chain) {
	for _, next := range refs.To(t) {
		if len(next.From) > 1 || next.Where != "" {
			continue
		}
		if next.Child == t {
			found = append(found, chain{next.To, next})
			continue
		}
		for _, from := range refs.To(t) {
			if from.Child == next.Child && from.String() != next.String() && schema.Names("", from.To) == schema.Names("", next.To) && from.Child.UniqueOn(from.From) {
				found = append(found, chain{from.From, next})
			}
		}
	}
	return found
}

// KeepingChains runs a merge, and fails if it puts a survivor on a cycle where no row of its group was on one.
func KeepingChains(tx *txn.Tx, pairs merge.Pairs, refs schema.References, work func() error) error {
	all := chains(pairs.Table, refs)
	excused := make([]map[string]bool, len(all))
	for i, c := range all {
		var groups []struct{ Loser, Survivor string }
		if err := tx.Select(&groups, sqltext.Fill("SELECT coalesce(loser.{key} || '', '') AS loser, coalesce(survivor.{key} || '', '') AS survivor FROM {rows}",
			sqltext.With{"key": schema.Names("", c.next.To), "rows": pairs.Rows()})); err != nil {
			return err
		}
		cyclic, err := c.cycles(tx)
		if err != nil {
			return err
		}
		excused[i] = map[string]bool{}
		for _, g := range groups {
			excused[i][g.Survivor] = excused[i][g.Survivor] || cyclic[g.Survivor] || cyclic[g.Loser]
		}
	}
	if err := work(); err != nil {
		return err
	}
	for i, c := range all {
		cyclic, err := c.cycles(tx)
		if err != nil {
			return err
		}
		var fresh []string
		for survivor, ok := range excused[i] {
			if !ok && cyclic[survivor] {
				fresh = append(fresh, survivor)
			}
		}
		if len(fresh) > 0 {
			return harm.Errorf("%s would lead from row %s of %s back to itself, in a new cycle (survivors on one: %d); keep other rows, or change that reference first",
				c.next, slices.Min(fresh), pairs.Table.Name, len(fresh))
		}
	}
	return nil
}

// cycles returns the keys of the rows that lead back to themselves.
func (c chain) cycles(tx *txn.Tx) (map[string]bool, error) {
	var links []struct{ Start, Next string }
	if err := tx.Select(&links, sqltext.Fill("SELECT {from} || '' AS start, {next} || '' AS next FROM {table} WHERE {from} NOTNULL AND {next} NOTNULL",
		sqltext.With{"from": schema.Names("", c.from), "next": schema.Names("", c.next.From), "table": c.next.Child.Ref()})); err != nil {
		return nil, err
	}
	next := make(map[string]string, len(links))
	for _, link := range links {
		next[link.Start] = link.Next
	}
	cyclic, walkOf := map[string]bool{}, map[string]int{}
	for i, link := range links {
		row, leads := link.Start, true
		for leads && walkOf[row] == 0 {
			walkOf[row] = i + 1
			row, leads = next[row]
		}
		// A walk that meets itself has found a cycle.
		for ; leads && walkOf[row] == i+1 && !cyclic[row]; row = next[row] {
			cyclic[row] = true
		}
	}
	return cyclic, nil
}

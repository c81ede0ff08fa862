package migrate

import (
	"errors"
	"fmt"
	"slices"

	"github.com/canonurl/canonurl/migrate/internal/merge"
	"github.com/canonurl/canonurl/migrate/internal/renew"
	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
	"github.com/canonurl/canonurl/migrate/internal/txn"
)

// mergeAllHeld merges the held rows of each key, and updates what keys says of it.
func mergeAllHeld(tx *txn.Tx, keys []RenewedKey, opts RenewOptions) error {
	var tables []string
	for _, k := range keys {
		if len(k.Held) > 0 && !slices.Contains(tables, k.Table) {
			tables = append(tables, k.Table)
		}
	}
	if len(tables) > 1 && len(opts.Refs) > 0 {
		return fmt.Errorf("%s and %s both have duplicates, so it is not clear which the references are to; merge one table at a time", tables[0], tables[1])
	}
	for i := range keys {
		if err := keys[i].merge(tx, opts); err != nil {
			return err
		}
	}
	return nil
}

// merge leaves the rows held if the review has questions.
func (k *RenewedKey) merge(tx *txn.Tx, opts RenewOptions) error {
	// The held rows are found again before each merge. The merge of another key may have removed some,
	// and where this column has several unique indexes, one merge may leave some.
	for len(k.Held) > 0 {
		j, err := openTable(tx, k.Table)
		if err != nil {
			return err
		}
		results, err := j.renewTables(opts.BeforeChange)
		if err != nil {
			return err
		}
		at := slices.IndexFunc(results, func(r renew.Result) bool { return r.Table == k.Table && r.Name == k.Name && r.Index == k.Index })
		if k.Held = nil; at >= 0 {
			k.Held = heldRows(results[at])
		}
		if len(k.Held) == 0 {
			break
		}
		failure, err := tx.Try(func() (bool, error) { return true, j.mergeResult(results[at], opts) })
		if review, ok := errors.AsType[*ReviewError](failure); ok {
			k.Merges = append(k.Merges, review.Report)
			return nil
		}
		if err := errors.Join(failure, err); err != nil {
			return err
		}
		k.Outcome, k.Merges = Renewed, append(k.Merges, j.report)
	}
	return nil
}

// mergeResult merges the rows that a column or an index holds. If the column is a key that Apply could have made,
// the merge goes in that key's journal. Otherwise it is recorded as [Merge] would, with no key.
func (j *job) mergeResult(result renew.Result, opts RenewOptions) error {
	key := Key{Table: result.Table, Column: result.Source}
	own := slices.IndexFunc(j.keys, func(k foundKey) bool {
		return !result.Index && k.KeyColumn == result.Name && k.indexed() && !k.NonUnique
	})
	if own >= 0 {
		key = j.keys[own].Key
	} else {
		// The user's own index says which rows are duplicates, so the review need not ask about any column.
		key.Across = sqltext.Each(j.table.Columns, func(_ int, c schema.Column) string { return c.Name })
	}
	key.Keep, key.Refs, key.NotRefs, key.BeforeChange = opts.Keep, opts.Refs, opts.NotRefs, opts.BeforeChange
	key, err := key.normalize()
	if err != nil {
		return err
	}
	if err := j.choose(key); err != nil {
		return err
	}
	if j.report.KeyColumn = ""; own >= 0 {
		j.report.KeyColumn = key.KeyColumn
		if err := j.complete(); err != nil {
			return err
		}
	}
	scope := j.scope(j.key)
	scope.Key, scope.Per, scope.Where = result.Group, nil, ""
	pairs, err := merge.Find(j.tx, scope)
	if err != nil {
		return err
	}
	if pairs.Count == 0 {
		return fmt.Errorf("the held rows of %s cannot be merged", result.Name)
	}
	j.report.Outcome = Merged
	if own < 0 {
		return j.mergePairs(0, pairs)
	}
	if err := j.mergePairs(j.old.record.ID, pairs); err != nil {
		return err
	}
	return j.saveRefs()
}

// holdingDuplicates runs work, which brings merged rows back. Those that a hand-written unique
// index over keys would refuse are held again, as they were before [Renew] merged them.
func (j *job) holdingDuplicates(work func() error) error {
	indexes := slices.DeleteFunc(renew.Indexes(j.table), func(index schema.Index) bool {
		return !index.Unique || index.SQL == "" || slices.ContainsFunc(j.keys, func(k foundKey) bool { return k.index.Name == index.Name })
	})
	if len(indexes) == 0 {
		return work()
	}
	for _, index := range indexes {
		if err := j.schema.Drop(index.Object); err != nil {
			return err
		}
	}
	if err := work(); err != nil {
		return err
	}
	if err := j.tx.Exec(sqltext.Each(indexes, func(_ int, index schema.Index) string { return renew.HoldingAll(index) })...); err != nil {
		return err
	}
	if err := j.reload(); err != nil {
		return err
	}
	_, err := j.renewTables(j.beforeChange)
	return err
}

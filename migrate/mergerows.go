package migrate

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/canonurl/canonurl/migrate/internal/merge"
	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
	"github.com/canonurl/canonurl/migrate/internal/txn"
)

// A Pair names a row to merge and the row to merge it into, by their primary keys or else their rowids.
type Pair struct{ Loser, Survivor any }

// MergeRows merges rows that the caller knows to be one page, such as a short link and its target, whatever
// their URLs. A survivor may be the loser of another pair. The review, the archive and [Undo] are those of
// [Merge]. key.Keep is not used, and the rows of a pair must both be within key.Per and key.Where.
func MergeRows(ctx context.Context, db DB, key Key, pairs ...Pair) (Report, error) {
	key.Keep = KeepFirst
	return onKey(ctx, db, txn.Write, key, func(j *job) error {
		if err := j.prepareKeys(); err != nil {
			return err
		}
		named, err := j.namedPairs(pairs)
		if err != nil {
			return err
		}
		if err := j.mergePairs(0, named); err != nil {
			return err
		}
		return j.finishMerge()
	})
}

func (j *job) namedPairs(given []Pair) (merge.Pairs, error) {
	pairs, err := merge.NewPairs(j.tx, j.table)
	if err != nil || len(given) == 0 {
		return pairs, err
	}
	if len(j.table.Key()) != 1 {
		return pairs, fmt.Errorf("the primary key of %s has several columns, so a Pair cannot name its rows", j.table.Name)
	}
	var losers []string
	next := map[string]string{}
	for _, p := range given {
		loser, survivor, err := j.locatePair(p)
		if err != nil {
			return pairs, err
		}
		if known, ok := next[loser]; ok && known != survivor {
			return pairs, fmt.Errorf("row %v has two survivors", p.Loser)
		} else if !ok && loser != survivor {
			next[loser], losers = survivor, append(losers, loser)
		}
	}
	var values []string
	for _, loser := range losers {
		var chain []string
		survivor := loser
		for ; next[survivor] != ""; survivor = next[survivor] {
			if chain = append(chain, survivor); len(chain) > len(losers) {
				return pairs, errors.New("the pairs form a circle, in which no row survives")
			}
		}
		for _, row := range chain {
			next[row] = survivor
		}
		values = append(values, "("+loser+", "+survivor+")")
	}
	if len(values) > 0 {
		pairs.Count, err = j.tx.Write("INSERT INTO " + pairs.Name + " VALUES " + strings.Join(values, ", "))
	}
	return pairs, err
}

// locatePair returns the ids of a pair's rows as SQL literals.
func (j *job) locatePair(p Pair) (loser, survivor string, err error) {
	t := j.table
	find := fmt.Sprintf("SELECT quote(%s) FROM %s WHERE %s = ?", schema.Names("", t.ID), t.Ref(), schema.Names("", t.Key()))
	if j.key.Where != "" {
		find += " AND (" + j.key.Where + ")"
	}
	var ids [2]string
	for i, key := range []any{p.Loser, p.Survivor} {
		if ids[i], err = j.tx.Text(find, key); err != nil {
			return "", "", err
		}
		if ids[i] == "" {
			return "", "", fmt.Errorf("%s has no row %v, or it is outside Key.Where", t.Name, key)
		}
	}
	for _, name := range j.key.Per {
		differ, err := j.tx.Exists(sqltext.Fill("SELECT 1 FROM {table} AS a, {table} AS b WHERE a.{key} = ? AND b.{key} = ? AND a.{per} IS NOT b.{per}",
			sqltext.With{"table": t.Ref(), "key": schema.Names("", t.Key()), "per": sqltext.Name(name)}), p.Loser, p.Survivor)
		if err != nil {
			return "", "", err
		}
		if differ {
			return "", "", fmt.Errorf("rows %v and %v differ in %s, which is in Key.Per", p.Loser, p.Survivor, name)
		}
	}
	return ids[0], ids[1], nil
}

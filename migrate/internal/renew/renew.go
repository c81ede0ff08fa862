// Package renew brings the generated columns and indexes that call canonurl's functions up to today's key format.
//
// It never removes a row. A row may be unable to take today's key, because an earlier row has that key, or because
// the key is NULL and the column needs a value. Such a row is held: the column's expression, or the index's
// condition, is rewritten to make an exception for it.
//
// A table is renewed in four steps:
//  1. Find the rows and indexes that differ from today's keys (stale.go).
//  2. Find the rows to hold (held.go), and write the exception for them (exception.go).
//  3. Delete the stale rows and insert them again, so that SQLite computes their keys (rewrite.go).
//  4. Add missing guards (guard.go), and give children their parents' new keys (follow.go).
package renew

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/canonurl/canonurl/migrate/internal/rebuild"
	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
	"github.com/canonurl/canonurl/migrate/internal/txn"
)

// A Result says what became of a generated column, or of an index that computes its keys.
type Result struct {
	Table, Name string
	Index       bool
	// Source is the column that holds the URLs, as far as that can be told.
	Source  string
	Renewed bool
	// Changed counts the rows that got another stored value.
	Changed int64
	// Held lists the duplicates, by survivor, and Keyless counts the rows that are held for want of a key.
	Held    []HeldRow
	Keyless int64
	// Group is an SQL expression to group the table's rows by. Each survivor and its held duplicates form one group.
	Group string
}

// A HeldRow is a duplicate and the row that has its key. An ID is the primary key, or else the rowid.
type HeldRow struct{ ID, URL, SurvivorID, SurvivorURL string }

// A Renewer renews tables in a transaction.
type Renewer struct {
	Tx     *txn.Tx
	Schema *schema.Schema
	// Refs are the references between tables. One that holds a key follows it.
	Refs schema.References
	// BeforeChange is called before each table is written.
	BeforeChange func() error
	// DryRun finds the results, and writes only scratch tables.
	DryRun bool
}

// Tables renews tables, and reloads the schema.
func (r Renewer) Tables(tables []*schema.Table) (results []Result, err error) {
	var followers []follower
	for _, t := range tables {
		more, err := r.followers(t, Columns(t))
		if err != nil {
			return nil, err
		}
		followers = append(followers, more...)
	}
	for _, t := range tables {
		more, err := r.table(t)
		if err != nil {
			return nil, fmt.Errorf("renewing the keys of %s: %w", t.Name, err)
		}
		results = append(results, more...)
	}
	if r.DryRun {
		return results, nil
	}
	return results, r.follow(followers)
}

// A renewal is the work on one table.
type renewal struct {
	Renewer
	table *schema.Table
	keys  []*key
	// unguarded are the keys that need a guard and have none.
	unguarded []*key
	// moving names the scratch table of the rows to delete and insert again.
	moving      string
	movingCount int64
	// reindex is true if moving the rows is not enough: each index for which mayNeedRebuild is true must be rebuilt.
	reindex bool
}

// A key is a generated column, or an index, whose values depend on the key format.
type key struct {
	Result
	column schema.Column
	index  schema.Index
	// written is the column's expression, or the index's condition, as the schema has it.
	written string
	// plain is written without the exception for held rows, and final is plain with the new exception, if there is one.
	plain, final string
	// held names the scratch table of its held rows, if it may have any.
	held string
}

func (r Renewer) table(t *schema.Table) ([]Result, error) {
	w := &renewal{Renewer: r, table: t, keys: keysOf(t)}
	if len(w.keys) == 0 {
		return nil, nil
	}
	if len(t.ID) == 0 {
		return nil, errors.New("its rows cannot be told apart, since its columns hide rowid, _rowid_ and oid; rename one of them")
	}
	w.unguarded = slices.DeleteFunc(slices.Clone(w.keys), func(k *key) bool {
		return k.Index || !NeedsGuard(t, k.column) || len(Guards(r.Schema, t, k.column)) > 0
	})
	r.Tx.Stage("comparing the keys of %s", t.Name)
	for _, step := range []func() error{w.findStaleRows, w.findStaleIndexes, w.findHeldRows, w.markRenewed, w.write} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	var results []Result
	for _, k := range w.keys {
		if !k.Index || k.Renewed || len(k.Held) > 0 || Calls(t, k.index) {
			results = append(results, k.Result)
		}
	}
	return results, nil
}

func keysOf(t *schema.Table) (keys []*key) {
	for _, c := range Columns(t) {
		plain := mendCalls(Unheld(c.Expression).In(t.SQL))
		keys = append(keys, &key{Result: Result{Table: t.Name, Name: c.Name, Source: source(t, Unheld(c.Expression))},
			column: c, written: c.Expression.In(t.SQL), plain: plain, final: plain})
	}
	for _, index := range Indexes(t) {
		if strings.HasPrefix(index.Name, lookupPrefix) {
			continue
		}
		plain := mendCalls(UnheldCondition(index.Where))
		keys = append(keys, &key{Result: Result{Table: t.Name, Name: index.Name, Index: true, Source: source(t, contents(index))},
			index: index, written: index.Where, plain: plain, final: plain})
	}
	return keys
}

// source returns the column that most likely holds the URLs: the first ordinary one in or after the first call of our functions.
func source(t *schema.Table, expression sqltext.Tokens) string {
	for i := range expression {
		if isCall(expression, i) {
			expression = expression[i:]
			break
		}
	}
	for _, c := range inputs(t, expression) {
		if !c.Generated() {
			return c.Name
		}
	}
	return t.Writable()[0].Name
}

func (w *renewal) columnKey(name string) *key {
	for _, k := range w.keys {
		if !k.Index && k.Name == name {
			return k
		}
	}
	return nil
}

// write changes the table, unless all is as it should be.
func (w *renewal) write() error {
	stale := w.reindex || slices.ContainsFunc(w.keys, func(k *key) bool { return k.Renewed })
	for _, k := range w.unguarded {
		k.Renewed = true
	}
	if w.DryRun || !stale && len(w.unguarded) == 0 {
		return nil
	}
	if err := w.BeforeChange(); err != nil {
		return err
	}
	if stale {
		w.Tx.Stage("renewing the keys of %s", w.table.Name)
		if err := rebuild.Preserving(w.Tx, w.Schema, w.table, w.rewrite); err != nil {
			return err
		}
	}
	for _, k := range w.unguarded {
		if err := w.Tx.Exec(CreateGuard(GuardName(w.Schema, w.table, k.Name), w.table, k.Name, k.final)); err != nil {
			return err
		}
	}
	return w.Schema.Reload()
}

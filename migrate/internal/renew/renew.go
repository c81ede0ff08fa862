// Package renew brings the generated columns and indexes that call canonurl's functions up to today's key format.
//
// It never removes a row. One that cannot have today's key, because an earlier row has it or because it is NULL
// where a value is needed, is held: the column's expression, or the index's condition, makes an exception for it.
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
	// Group is an expression over the table's row that is equal for a survivor and its held duplicates, and for no other two rows.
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
	// moving names the scratch table of the rows that are written again, and count counts them.
	moving string
	count  int64
	// reindex is true if the indexes that do not simply follow the rows must be made again.
	reindex bool
}

// A key is a generated column or an index that can hold rows.
type key struct {
	Result
	column schema.Column
	index  schema.Index
	// The column's expression or the index's condition: as it is written, with no row held, and as it will be.
	written, plain, final string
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
	r.Tx.Stage("comparing the keys of %s", t.Name)
	for _, step := range []func() error{w.findStaleRows, w.findStaleIndexes, w.findHeldRows, w.countChanges, w.write} {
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

// source returns the first ordinary column that an expression reads, from its first call of our functions on.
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

// today spells out an expression down to the columns that cannot be stale. A key that holds rows is spelled as it will be.
func (w *renewal) today(expression string) string {
	return substitute(w.table, afresh(expression), func(c schema.Column, written string) string {
		if k := w.columnKey(c.Name); k != nil {
			return "((" + w.today(k.final) + ") COLLATE " + sqltext.Name(c.Collation) + ")"
		}
		return written
	})
}

// findStaleRows reads the table once. It finds the rows that are held too, since those may be released.
func (w *renewal) findStaleRows() (err error) {
	if w.moving, err = w.newRowSet("moving"); err != nil {
		return err
	}
	var conditions []string
	for _, k := range w.keys {
		if k.column.Stored {
			conditions = append(conditions, differs(k.column, w.today(k.plain)))
		}
	}
	if len(conditions) > 0 {
		w.count, err = w.Tx.Write(fmt.Sprintf("INSERT INTO %s SELECT %s FROM %s NOT INDEXED WHERE %s",
			w.moving, schema.Names("", w.table.ID), w.table.Ref(), strings.Join(conditions, " OR ")))
	}
	return err
}

// findStaleIndexes asks SQLite, since only it can compare an index's entries with the rows.
func (w *renewal) findStaleIndexes() error {
	const mostFindings = 100 // integrity_check stops there
	if !slices.ContainsFunc(w.table.Indexes, w.computes) {
		return nil
	}
	if HasOldRules(w.table) {
		w.reindex = true
		return nil
	}
	var findings []string
	if err := w.Tx.Select(&findings, "PRAGMA main.integrity_check("+sqltext.Name(w.table.Name)+")"); err != nil {
		return err
	}
	w.reindex = len(findings) >= mostFindings || slices.ContainsFunc(w.table.Indexes, func(index schema.Index) bool {
		return w.computes(index) && slices.ContainsFunc(findings, func(finding string) bool { return IsAbout(finding, index) })
	})
	return nil
}

// IsAbout reports whether a finding of integrity_check says that an index does not match its table.
func IsAbout(finding string, index schema.Index) bool {
	return strings.HasSuffix(finding, " index "+index.Name)
}

func (w *renewal) computes(index schema.Index) bool { return Computes(w.table, index) }

// remade reports whether an index has to be made again when its entries or held rows change. Any other follows the rows that move.
func (w *renewal) remade(index schema.Index) bool {
	return w.computes(index) || isTest(sqltext.Scan(index.Where)) ||
		w.keyColumnOf(index) == nil && calls(w.table, contents(index), schema.Column.Generated)
}

// keyColumnOf returns the first of the index's terms that is a key.
func (w *renewal) keyColumnOf(index schema.Index) *key {
	for _, term := range index.Terms {
		if k := w.columnKey(term.Column); k != nil {
			return k
		}
	}
	return nil
}

func (w *renewal) countChanges() (err error) {
	for _, k := range w.keys {
		if k.column.Stored && w.count > 0 {
			k.Changed, err = w.Tx.Int(fmt.Sprintf("SELECT count(*) FROM %s NOT INDEXED WHERE %s AND %s",
				w.table.Ref(), w.among(w.moving), differs(k.column, w.today(k.final))))
			if err != nil {
				return err
			}
		}
		k.Renewed = k.Changed > 0 || k.final != k.written
		w.reindex = w.reindex || !k.column.Stored && k.final != k.written
	}
	for _, k := range w.keys {
		if w.reindex && (virtual(k.column) || k.Index && Calls(w.table, k.index)) {
			k.Renewed = true
		}
	}
	return nil
}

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

// write changes the table, unless all is as it should be.
func (w *renewal) write() error {
	guards := w.missingGuards()
	stale := slices.ContainsFunc(w.keys, func(k *key) bool { return k.Renewed })
	for _, k := range guards {
		k.Renewed = true
	}
	if w.DryRun || !stale && len(guards) == 0 {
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
	for _, k := range guards {
		if err := w.Tx.Exec(CreateGuard(GuardName(w.Schema, w.table, k.Name), w.table, k.Name, k.final)); err != nil {
			return err
		}
	}
	return w.Schema.Reload()
}

func (w *renewal) missingGuards() []*key {
	return slices.DeleteFunc(slices.Clone(w.keys), func(k *key) bool {
		return k.Index || !NeedsGuard(w.table, k.column) || len(Guards(w.Schema, w.table, k.column)) > 0
	})
}

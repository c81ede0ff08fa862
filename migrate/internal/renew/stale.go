package renew

import (
	"fmt"
	"slices"
	"strings"

	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
)

// today rewrites an expression so that it gives its value after renewal. Each key column in it, whose
// stored value may be stale, is replaced by that column's final expression.
func (w *renewal) today(expression string) string {
	return substitute(w.table, bypassingIndexes(expression), func(c schema.Column, written string) string {
		if k := w.columnKey(c.Name); k != nil {
			return "((" + w.today(k.final) + ") COLLATE " + sqltext.Name(c.Collation) + ")"
		}
		return written
	})
}

// findStaleRows fills w.moving, in one pass over the table. Rows that are held already count as stale, since they may be released.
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
		w.movingCount, err = w.Tx.Write(fmt.Sprintf("INSERT INTO %s SELECT %s FROM %s NOT INDEXED WHERE %s",
			w.moving, schema.Names("", w.table.ID), w.table.Ref(), strings.Join(conditions, " OR ")))
	}
	return err
}

// findStaleIndexes asks SQLite, since only it can compare an index's entries with the rows.
func (w *renewal) findStaleIndexes() error {
	const mostFindings = 100 // integrity_check stops there
	if !slices.ContainsFunc(w.table.Indexes, w.mayMismatch) {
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
		return w.mayMismatch(index) && slices.ContainsFunc(findings, func(finding string) bool { return IsAbout(finding, index) })
	})
	return nil
}

// IsAbout reports whether a finding of integrity_check says that an index does not match its table.
func IsAbout(finding string, index schema.Index) bool {
	return strings.HasSuffix(finding, " index "+index.Name)
}

// mayMismatch reports whether an index's entries may differ from the rows. They can if the index computes
// its own keys, or if a stale row could be updated because the table lacks a guard.
func (w *renewal) mayMismatch(index schema.Index) bool {
	return Computes(w.table, index) || len(w.unguarded) > 0 && calls(w.table, contents(index), schema.Column.Generated)
}

// mayNeedRebuild reports whether an index may mismatch, or may have to hold rows in its own condition.
// SQLite keeps any other index right by itself, as rows are deleted and inserted.
func (w *renewal) mayNeedRebuild(index schema.Index) bool {
	return w.mayMismatch(index) || isHeldTest(sqltext.Scan(index.Where)) ||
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

// markRenewed counts the rows that change in each key, and settles which keys and indexes must be written.
func (w *renewal) markRenewed() (err error) {
	for _, k := range w.keys {
		if k.column.Stored && w.movingCount > 0 {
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

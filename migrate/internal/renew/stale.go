package renew

import (
	"fmt"
	"slices"
	"strings"

	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
)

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
	if !slices.ContainsFunc(w.table.Indexes, w.doubtful) {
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
		return w.doubtful(index) && slices.ContainsFunc(findings, func(finding string) bool { return IsAbout(finding, index) })
	})
	return nil
}

// IsAbout reports whether a finding of integrity_check says that an index does not match its table.
func IsAbout(finding string, index schema.Index) bool {
	return strings.HasSuffix(finding, " index "+index.Name)
}

// doubtful reports whether an index may not match the rows: it computes its keys, or no guard has kept stale rows from being updated.
func (w *renewal) doubtful(index schema.Index) bool {
	return Computes(w.table, index) || len(w.unguarded) > 0 && calls(w.table, contents(index), schema.Column.Generated)
}

// remade reports whether an index has to be made again when its entries or held rows change. Any other follows the rows that move.
func (w *renewal) remade(index schema.Index) bool {
	return w.doubtful(index) || isTest(sqltext.Scan(index.Where)) ||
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

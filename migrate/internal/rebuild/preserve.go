package rebuild

import (
	"fmt"

	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
	"github.com/canonurl/canonurl/migrate/internal/txn"
)

// bookkeeping lists SQLite's own tables, which forget a table or index that is dropped.
var bookkeeping = []struct{ table, owner, columns, stillExists string }{
	{"sqlite_sequence", "name", "name, seq", "1"},
	{"sqlite_stat1", "tbl", "tbl, idx, stat", indexExists},
	{"sqlite_stat4", "tbl", "tbl, idx, neq, nlt, ndlt, sample", indexExists},
}

// The primary key of a WITHOUT ROWID table goes by the table's name.
const indexExists = "idx IS NULL OR idx IN (SELECT name FROM main.sqlite_master)"

// Preserving runs work, which rebuilds t or its indexes, and keeps the table's AUTOINCREMENT counter and statistics.
func Preserving(tx *txn.Tx, sc *schema.Schema, t *schema.Table, work func() error) error {
	if err := sc.RefuseShadowed(t); err != nil {
		return err
	}
	var restore []string
	for _, kept := range bookkeeping {
		if _, ok := sc.Find(kept.table, "table"); !ok {
			continue
		}
		rows := fmt.Sprintf("FROM main.%s WHERE %s = %s", kept.table, kept.owner, sqltext.String(t.Name))
		saved, err := tx.Scratch("saved", "AS SELECT rowid AS place, * "+rows)
		if err != nil {
			return err
		}
		restore = append(restore, "DELETE "+rows,
			fmt.Sprintf("INSERT INTO main.%s (rowid, %s) SELECT * FROM %s WHERE %s", kept.table, kept.columns, saved, kept.stillExists))
	}
	if err := work(); err != nil {
		return err
	}
	return tx.Exec(restore...)
}

// KeepingUsers runs work, which adds or drops a column of t. It fails if a view or trigger that could be compiled before no longer can.
func KeepingUsers(tx *txn.Tx, sc *schema.Schema, t *schema.Table, work func() error) error {
	var working []schema.Object
	for _, o := range sc.Objects {
		if (o.Type == "view" || o.Type == "trigger") && compiles(tx, o) == nil {
			working = append(working, o)
		}
	}
	if err := work(); err != nil {
		return err
	}
	if err := sc.Reload(); err != nil {
		return err
	}
	refuse := func(o schema.Object, err error) error {
		return fmt.Errorf("changing the columns of %s would break %s %s (%w), so nothing was changed; make it name its columns, without *", t.Name, o.Type, o.Name, err)
	}
	var suspects []schema.Object
	var cause error
	for _, o := range working {
		if _, exists := sc.Find(o.Name, o.Type); !exists && !o.Temp {
			continue
		}
		if err := compiles(tx, o); err != nil && o.Type == "view" {
			return refuse(o, err)
		} else if err != nil {
			suspects, cause = append(suspects, o), err
		}
	}
	// A statement compiles every trigger that it sets off, so each suspect is tried alone.
	if err := tx.Exec(Drops(suspects)...); err != nil {
		return err
	}
	for _, o := range suspects {
		if err := tx.Exec(o.Create()); err != nil {
			return err
		}
		if err := compiles(tx, o); err != nil {
			return refuse(o, err)
		}
	}
	return cause
}

// compiles prepares a statement that uses a view or sets off a trigger.
func compiles(tx *txn.Tx, o schema.Object) error {
	target := sqltext.Name(o.Table)
	if o.Type == "view" {
		return tx.Compiles("SELECT * FROM " + target)
	}
	tokens := sqltext.Scan(o.SQL)
	switch event := tokens.At(tokens.Find("INSERT", "UPDATE", "DELETE")); {
	case event.Is("INSERT"):
		return tx.Compiles("INSERT INTO " + target + " DEFAULT VALUES")
	case event.Is("DELETE"):
		return tx.Compiles("DELETE FROM " + target)
	}
	var columns []string
	if err := tx.Select(&columns, "SELECT name FROM pragma_table_info(?)", o.Table); err != nil {
		return err
	}
	return tx.Compiles("UPDATE " + target + " SET " + sqltext.Join(columns, ", ", func(_ int, name string) string { return sqltext.Name(name) + " = NULL" }))
}

package rebuild

import (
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

// Preserving runs work, which rebuilds t. It keeps the table's AUTOINCREMENT counter and
// statistics, and fails if a view or trigger that could be compiled before no longer can.
func Preserving(s *txn.Session, sc *schema.Schema, t *schema.Table, work func()) {
	s.Fail(sc.RefuseShadowed(t))
	var working []schema.Object
	for _, o := range sc.Objects {
		if (o.Type == "view" || o.Type == "trigger") && compiles(s, o) == nil {
			working = append(working, o)
		}
	}
	saved := map[string]string{}
	for _, kept := range bookkeeping {
		if _, ok := sc.Find(kept.table, "table"); ok {
			saved[kept.table] = s.Scratch("saved", "AS SELECT rowid AS place, * FROM main."+kept.table+" WHERE "+kept.owner+" = "+sqltext.String(t.Name))
		}
	}
	work()
	for _, kept := range bookkeeping {
		if rows := saved[kept.table]; rows != "" {
			s.Exec("DELETE FROM main.%s WHERE %s = %s", kept.table, kept.owner, sqltext.String(t.Name))
			s.Exec("INSERT INTO main.%s (rowid, %s) SELECT * FROM %s WHERE %s", kept.table, kept.columns, rows, kept.stillExists)
		}
	}
	refuseBroken(s, schema.ReadSticky(s), t, working)
}

func refuseBroken(s *txn.Session, sc *schema.Schema, t *schema.Table, working []schema.Object) {
	refuse := func(o schema.Object, err error) {
		s.Refuse("changing the columns of %s would break %s %s (%w), so nothing was changed; make it name its columns, without *", t.Name, o.Type, o.Name, err)
	}
	var triggers []schema.Object
	var cause error
	for _, o := range working {
		if err := compiles(s, o); err != nil && o.Type == "view" {
			refuse(o, err)
		} else if _, exists := sc.Find(o.Name, "trigger"); err != nil && (exists || o.Temp) {
			triggers, cause = append(triggers, o), err
		}
	}
	// A statement compiles every trigger that it sets off, so each suspect is tried alone.
	for _, o := range triggers {
		s.ExecAll(o.Drop())
	}
	for _, o := range triggers {
		s.ExecAll(o.Create())
		if err := compiles(s, o); err != nil {
			refuse(o, err)
		}
	}
	s.Fail(cause)
}

// compiles prepares a statement that uses a view or sets off a trigger.
func compiles(s *txn.Session, o schema.Object) error {
	target := sqltext.Name(o.Table)
	if o.Type == "view" {
		return s.Compiles("SELECT * FROM " + target)
	}
	switch schema.ParseTrigger(o).Event {
	case schema.Insert:
		return s.Compiles("INSERT INTO " + target + " DEFAULT VALUES")
	case schema.Delete:
		return s.Compiles("DELETE FROM " + target)
	}
	if err := s.Compiles("SELECT * FROM " + target); err != nil {
		return err
	}
	var columns []string
	s.Select(&columns, "SELECT name FROM pragma_table_info(%s)", sqltext.String(o.Table))
	return s.Compiles("UPDATE " + target + " SET " + sqltext.Join(columns, ", ", func(_ int, name string) string { return sqltext.Name(name) + " = NULL" }))
}

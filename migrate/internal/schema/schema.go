// Package schema describes the tables, indexes, triggers and foreign keys of a database.
package schema

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/canonurl/canonurl/migrate/internal/sqltext"
	"github.com/canonurl/canonurl/migrate/internal/txn"
)

// OwnPrefix starts the name of every table that package migrate keeps.
const OwnPrefix = "_canonurl_"

// An Object is a row of sqlite_master.
type Object struct {
	Type, Name string
	Table      string `db:"tbl_name"`
	SQL        string
	Temp       bool
}

// Virtual reports whether o is a virtual table.
func (o Object) Virtual() bool { return strings.HasPrefix(o.SQL, "CREATE VIRTUAL") }

// Content returns the table that a full-text index takes its text from, which is "" for a
// contentless one. It reports false for one that stores its text, and for any other object.
func (o Object) Content() (table string, ok bool) { return o.option("content") }

// option returns an option of a full-text table.
func (o Object) option(name string) (value string, ok bool) {
	if o.uses("fts4", "fts5") {
		for _, option := range sqltext.Scan(o.SQL).Inside().Split(",") {
			if option.At(0).Is(name) && option.At(1).Is("=") {
				return option.At(2).Value(), true
			}
		}
	}
	return "", false
}

// StoresVirtually reports whether o is a virtual table whose rows can be read out and put back.
func (o Object) StoresVirtually() bool {
	_, external := o.Content()
	return !external && o.uses("fts3", "fts4", "fts5", "rtree", "rtree_i32")
}

// FullText reports whether o is a full-text table.
func (o Object) FullText() bool { return o.uses("fts3", "fts4", "fts5") }

func (o Object) uses(modules ...string) bool {
	return o.Virtual() && sqltext.Has(modules, sqltext.Scan(o.SQL).After("USING").At(0).Value())
}

// Own reports whether package migrate has made and named o, as it does a key's guard.
func (o Object) Own() bool { return strings.HasPrefix(o.Name, OwnPrefix) }

// Ordinary reports whether o is a table that holds a user's rows.
func (o Object) Ordinary() bool {
	return o.Type == "table" && !o.Temp && !o.Virtual() &&
		!strings.HasPrefix(o.Name, "sqlite_") && !o.Own()
}

// Drop returns the statement that removes o.
func (o Object) Drop() string {
	if o.Temp {
		return fmt.Sprintf("DROP %s temp.%s", strings.ToUpper(o.Type), sqltext.Name(o.Name))
	}
	return fmt.Sprintf("DROP %s %s", strings.ToUpper(o.Type), sqltext.Main(o.Name))
}

// Create returns the statement that makes a trigger or index again, to the letter.
func (o Object) Create() string {
	if o.Temp {
		return "CREATE TEMP" + strings.TrimPrefix(o.SQL, "CREATE")
	}
	return o.SQL
}

// A Schema is the main database and the connection's temporary objects, as they were when read.
type Schema struct {
	Objects []Object

	tx       *txn.Tx
	pragmas  pragmas
	tables   map[string]*Table
	triggers map[Object]Trigger
}

// Read reads the schema.
func Read(tx *txn.Tx) (*Schema, error) {
	version, err := tx.Text("SELECT sqlite_version()")
	if err != nil {
		return nil, err
	}
	if minor, _ := strconv.Atoi(strings.Split(version, ".")[1]); minor < 37 {
		return nil, fmt.Errorf("migrate needs SQLite 3.37 or later, and this program has %s "+
			"(if go.mod selects the retracted github.com/mattn/go-sqlite3 v2.0.3+incompatible, exclude it)", version)
	}
	sc := &Schema{tx: tx, triggers: map[Object]Trigger{}}
	return sc, sc.Reload()
}

// Reload forgets what was read, and reads the schema again.
func (sc *Schema) Reload() (err error) {
	sc.Objects, sc.tables = nil, map[string]*Table{}
	if err := sc.tx.Select(&sc.Objects, `SELECT type, name, tbl_name, coalesce(sql, '') AS sql, temp FROM (
		SELECT *, 0 AS temp, rowid AS age FROM main.sqlite_master
		UNION ALL SELECT *, 1, rowid FROM sqlite_temp_master) ORDER BY temp, age`); err != nil {
		return err
	}
	sc.pragmas, err = readPragmas(sc.tx, sc.Objects)
	return err
}

// Drop removes a trigger or index from the database and from sc, unless it is gone already.
func (sc *Schema) Drop(o Object) error {
	at := slices.Index(sc.Objects, o)
	if at < 0 {
		return nil
	}
	if t := sc.Table(o.Table); t != nil {
		t.Indexes = slices.DeleteFunc(t.Indexes, func(index Index) bool { return index.Object == o })
	}
	sc.Objects = slices.Delete(sc.Objects, at, at+1)
	return sc.tx.Exec(o.Drop())
}

// Shadow reports whether a table is one of those in which a virtual table keeps its data.
func (sc *Schema) Shadow(name string) bool { return sqltext.Has(sc.pragmas.shadows, name) }

// Dependents returns the triggers and written indexes of t, oldest first.
func (sc *Schema) Dependents(t *Table) []Object {
	return slices.DeleteFunc(slices.Clone(sc.Objects), func(o Object) bool {
		return o.Type != "trigger" && o.Type != "index" || o.SQL == "" || !sqltext.Same(o.Table, t.Name)
	})
}

// Find returns the object of the main database that has this name and one of these types.
func (sc *Schema) Find(name string, types ...string) (Object, bool) {
	for _, o := range sc.Objects {
		if !o.Temp && sqltext.Same(o.Name, name) && slices.Contains(types, o.Type) {
			return o, true
		}
	}
	return Object{}, false
}

// FreeName returns name, numbered if an object has it.
func (sc *Schema) FreeName(name string) string {
	free := name
	for n := 2; ; n++ {
		if _, taken := sc.Find(free, "table", "index", "view", "trigger"); !taken {
			return free
		}
		free = fmt.Sprintf("%s_%d", name, n)
	}
}

// Table describes a table that stores its own rows, or returns nil.
func (sc *Schema) Table(name string) *Table {
	if t, ok := sc.tables[sqltext.Fold(name)]; ok {
		return t
	}
	o, ok := sc.Find(name, "table")
	if !ok || o.Virtual() && !o.StoresVirtually() {
		return nil
	}
	t := sc.describe(o)
	sc.tables[sqltext.Fold(name)] = t
	return t
}

// Tables describes every ordinary table.
func (sc *Schema) Tables() []*Table {
	var tables []*Table
	for _, o := range sc.Objects {
		if o.Ordinary() {
			tables = append(tables, sc.Table(o.Name))
		}
	}
	return tables
}

// Stores describes the tables that hold a user's rows, virtual ones too.
func (sc *Schema) Stores() []*Table {
	var tables []*Table
	for _, o := range sc.Objects {
		if o.Ordinary() && !sc.Shadow(o.Name) || !o.Temp && o.StoresVirtually() {
			if t := sc.Table(o.Name); t != nil {
				tables = append(tables, t)
			}
		}
	}
	return tables
}

// RefuseShadowed fails if a temporary object has t's name. Triggers name their
// tables without a database, so they would reach the wrong one.
func (sc *Schema) RefuseShadowed(t *Table) error {
	for _, o := range sc.Objects {
		if o.Temp && (o.Type == "table" || o.Type == "view") && sqltext.Same(o.Name, t.Name) {
			return fmt.Errorf("the temporary %s %s hides the table of that name; drop it first", o.Type, o.Name)
		}
	}
	return nil
}

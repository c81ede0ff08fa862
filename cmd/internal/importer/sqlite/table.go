package sqlite

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/jmoiron/sqlx"

	"github.com/canonurl/canonurl/cmd/internal/importer"
	"github.com/canonurl/canonurl/cmd/internal/linkfile"
	"github.com/canonurl/canonurl/migrate"
	"github.com/canonurl/canonurl/sqlfunc/sqlname"
)

// ErrNoKey is the error for a table that has rows and no key. A key locks out every writer that lacks the functions,
// and may merge rows, so adding one is the owner's decision.
var ErrNoKey = errors.New("the table has rows, but no unique key on its URLs")

// uniqueKeys returns the keys of a table under which a page has one row.
func uniqueKeys(ctx context.Context, db *sqlx.DB, table string) ([]migrate.Installed, error) {
	keys, err := migrate.Keys(ctx, db, table)
	return slices.DeleteFunc(keys, func(k migrate.Installed) bool { return k.NonUnique || k.Kind == migrate.Pattern }), err
}

// ensureKeys creates the table if it is missing, gives it a key if it is empty and has none, and returns its keys.
func ensureKeys(ctx context.Context, db *sqlx.DB, opts importer.Options, addKey AddKey) ([]migrate.Installed, error) {
	var existed, filled bool
	if err := db.GetContext(ctx, &existed, "SELECT EXISTS (SELECT 1 FROM pragma_table_info(?))", opts.Table); err != nil {
		return nil, err
	}
	table := sqlname.Quote(opts.Table)
	if _, err := db.ExecContext(ctx, "CREATE TABLE IF NOT EXISTS "+table+" (id INTEGER PRIMARY KEY, url TEXT NOT NULL)"); err != nil {
		return nil, err
	}
	// Rows are looked for before keys: another import keys the table, then fills it.
	if err := db.GetContext(ctx, &filled, "SELECT EXISTS (SELECT 1 FROM "+table+")"); err != nil {
		return nil, err
	}
	keys, err := uniqueKeys(ctx, db, opts.Table)
	if err != nil || filled || len(keys) > 0 {
		return keys, err
	}
	if err := addKey(migrate.Key{Table: opts.Table, Column: "url", Rules: opts.NewRules()}, !existed); err != nil {
		return nil, err
	}
	return uniqueKeys(ctx, db, opts.Table)
}

// uniqueKey returns the key that decides what is a duplicate.
func uniqueKey(ctx context.Context, db *sqlx.DB, opts importer.Options, addKey AddKey) (migrate.Installed, error) {
	var none migrate.Installed
	keys, err := ensureKeys(ctx, db, opts, addKey)
	if err != nil {
		return none, err
	}
	if i := slices.IndexFunc(keys, func(k migrate.Installed) bool { return strings.EqualFold(k.Column, "url") }); i >= 0 {
		return keys[i], nil
	}
	switch len(keys) {
	case 0:
		return none, ErrNoKey
	case 1:
		return keys[0], nil
	}
	return none, fmt.Errorf("table %q has keys on both %q and %q, so the links could go in either", opts.Table, keys[0].Column, keys[1].Column)
}

// schemaObject is a row of sqlite_master.
type schemaObject struct{ Type, Name, SQL string }

// inspect reads the table's definition, which the write lock now holds still.
func (t *Table) inspect(ctx context.Context, opts importer.Options) error {
	if err := t.declareColumns(ctx); err != nil {
		return err
	}
	var objects []schemaObject
	err := t.tx.SelectContext(ctx, &objects,
		"SELECT type, name, coalesce(sql, '') AS sql FROM sqlite_master WHERE tbl_name = ? COLLATE NOCASE", t.key.Table)
	if err != nil {
		return err
	}
	for _, o := range objects {
		// A word in a comment or a name only costs time.
		text := strings.ToUpper(o.SQL)
		t.overridesConflicts = t.overridesConflicts || o.Type == "table" && strings.Contains(text, "CONFLICT")
		t.mayIgnoreRows = t.mayIgnoreRows || o.Type == "trigger" && strings.Contains(text, "RAISE") && strings.Contains(text, "IGNORE")
	}
	return t.planBulk(ctx, objects, opts.InputSize)
}

func (t *Table) declareColumns(ctx context.Context) error {
	var columns []struct {
		Name, Type           string
		HasDefault, Reserved bool
	}
	err := t.tx.SelectContext(ctx, &columns, `
		SELECT name, upper(type) AS type, dflt_value NOT NULL AS hasdefault,
			hidden > 0 OR name = ?2 COLLATE NOCASE
			OR pk AND NOT EXISTS (SELECT 1 FROM pragma_index_list(?1) WHERE origin = 'pk') AS reserved
		FROM pragma_table_xinfo(?1)`, t.key.Table, t.key.Column)
	if err != nil {
		return err
	}
	for _, alias := range []string{"rowid", "_rowid_", "oid"} {
		t.columns.Declare(&importer.Column{Name: alias, Reserved: true})
	}
	textual := regexp.MustCompile(`^$|^ANY$|CHAR|CLOB|TEXT`)
	for _, c := range columns {
		t.columns.Declare(&importer.Column{Name: c.Name, Reserved: c.Reserved, Textual: textual.MatchString(c.Type), HasDefault: c.HasDefault})
	}
	return t.tx.QueryRowContext(ctx, "SELECT strict, wr FROM pragma_table_list(?)", t.key.Table).Scan(&t.strict, &t.withoutRowid)
}

// takesDefault reports whether a field is an empty cell in place of a number or date that has a default.
func (t *Table) takesDefault(field linkfile.Field) bool {
	if field.Value != "" {
		return false
	}
	column := t.columns.Named(field.Name)
	return column != nil && !column.Reserved && !column.Textual && column.HasDefault
}

func (t *Table) addColumn(ctx context.Context, name string, example any) (*importer.Column, error) {
	declared := ""
	if _, isText := example.(string); isText {
		declared = " TEXT"
	} else if t.strict {
		declared = " ANY"
	}
	_, err := t.tx.ExecContext(ctx, "ALTER TABLE "+t.name+" ADD COLUMN "+sqlname.Quote(name)+declared)
	return &importer.Column{Name: name, Textual: true}, err
}

// onConflict ignores a clash on the key and, unlike OR IGNORE, nothing else.
func onConflict(key migrate.Key) string {
	var columns []string
	for _, name := range slices.Concat(key.Per, []string{key.KeyColumn}) {
		columns = append(columns, sqlname.Quote(name))
	}
	clause := " ON CONFLICT (" + strings.Join(columns, ", ") + ")"
	if key.Where != "" {
		clause += " WHERE " + key.Where + "\n"
	}
	return clause + " DO NOTHING"
}

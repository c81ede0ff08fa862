// Package linkdb reads the links of an SQLite database as if its table were a file.
package linkdb

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/jmoiron/sqlx"

	"github.com/canonurl/canonurl/canon"
	"github.com/canonurl/canonurl/cmd/internal/linkfile"
	"github.com/canonurl/canonurl/migrate"
	"github.com/canonurl/canonurl/sqlfunc/sqlname"
)

// IsDatabase reports whether path is an SQLite file.
func IsDatabase(path string) bool {
	// Opening a named pipe to look at it would take away its writer.
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head := make([]byte, len(linkfile.SQLiteMagic))
	_, err = file.ReadAt(head, 0)
	return err == nil && string(head) == linkfile.SQLiteMagic
}

// Options say which links to read. The zero value suits a browser's file, and any with one table of links.
type Options struct {
	Table       string
	LikelyTable string // the one to read if Table is "" and several have links
	Column      string // "" is url
}

// browserTables hold the history and bookmarks of Chromium, Firefox and Safari.
var browserTables = []string{"urls", "moz_places", "history_items"}

// Table is a table of links.
type Table struct {
	Name, Column string
	db           *sqlx.DB
}

// Find chooses the table to read.
func Find(ctx context.Context, db *sqlx.DB, opts Options) (Table, error) {
	t := Table{Column: cmp.Or(opts.Column, "url"), db: db}
	var tables []string
	err := db.SelectContext(ctx, &tables, `
		SELECT t.name FROM pragma_table_list t, pragma_table_xinfo(t.name) c
		WHERE t.type = 'table' AND t.name NOT GLOB '_canonurl_*' AND c.name = ? COLLATE NOCASE ORDER BY 1`, t.Column)
	if err != nil {
		return t, err
	}
	var isBrowser bool
	err = db.GetContext(ctx, &isBrowser, `
		SELECT EXISTS (SELECT 1 FROM sqlite_master WHERE name IN ('keyword_search_terms', 'moz_historyvisits', 'history_visits'))`)
	if err != nil {
		return t, err
	}
	wanted := []string{cmp.Or(opts.Table, opts.LikelyTable)}
	if opts.Table == "" && isBrowser {
		wanted = browserTables
	}
	switch i := slices.IndexFunc(tables, func(table string) bool {
		return slices.ContainsFunc(wanted, func(name string) bool { return strings.EqualFold(name, table) })
	}); {
	case i >= 0:
		t.Name = tables[i]
	case len(tables) == 1 && opts.Table == "":
		t.Name = tables[0]
	case len(tables) == 0:
		return t, &linkfile.OptionError{Problem: fmt.Sprintf("no table has a column %q", t.Column), Option: "Column"}
	default:
		return t, &linkfile.OptionError{Problem: fmt.Sprintf("choose among the tables that have a column %q", t.Column), Option: "Table", Values: tables}
	}
	return t, nil
}

// Rules returns the rules under which the table has one row for each page, or nil.
func (t Table) Rules(ctx context.Context) (*canon.Rules, error) {
	keys, err := migrate.Keys(ctx, t.db, t.Name)
	if err != nil {
		return nil, err
	}
	for _, key := range keys {
		if !key.NonUnique && key.Kind != migrate.Pattern && strings.EqualFold(key.Column, t.Column) {
			return canon.ParseRules(key.Rules)
		}
	}
	return nil, nil
}

// Read calls emit for each row, numbering them as lines. Generated columns, keys among them, are left out.
func (t Table) Read(ctx context.Context, emit func(linkfile.Record) error) error {
	var names []string
	err := t.db.SelectContext(ctx, &names, "SELECT name FROM pragma_table_info(?) WHERE name <> ? COLLATE NOCASE", t.Name, t.Column)
	if err != nil {
		return err
	}
	// The plus hides the declared type, by which the driver would convert dates and booleans.
	selected := "+" + sqlname.Quote(t.Column)
	for _, name := range names {
		selected += ", +" + sqlname.Quote(name)
	}
	rows, err := t.db.QueryxContext(ctx, "SELECT "+selected+" FROM "+sqlname.Quote(t.Name)+" NOT INDEXED")
	if err != nil {
		return err
	}
	defer rows.Close()

	for line := 1; rows.Next(); line++ {
		values, err := rows.SliceScan()
		if err != nil {
			return err
		}
		r := linkfile.Record{Line: line, URL: asText(values[0])}
		for i, value := range values[1:] {
			if value != nil {
				r.Fields = append(r.Fields, linkfile.Field{Name: names[i], Value: value})
			}
		}
		if err := emit(r); err != nil {
			return err
		}
	}
	return rows.Err()
}

// asText takes a BLOB's bytes as UTF-8. A CAST would read them in the database's encoding.
func asText(value any) string {
	switch v := value.(type) {
	case nil:
		return ""
	case string:
		return v
	case []byte:
		return string(v)
	}
	return fmt.Sprint(value)
}

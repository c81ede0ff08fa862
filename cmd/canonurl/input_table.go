package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/jmoiron/sqlx"
	"github.com/spf13/cobra"

	"github.com/canonurl/canonurl/cmd/internal/linkfile"
	"github.com/canonurl/canonurl/sqlfunc/sqlname"
)

func isDatabase(path string) bool {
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

// sourceTable is the table of links in an input that is an SQLite database.
type sourceTable struct {
	*sqlx.DB
	name, column string
}

func (in *inputFlags) openTable(ctx context.Context, path string) (source sourceTable, err error) {
	source.column = cmp.Or(in.Column, "url")
	if source.DB, err = openDatabase(ctx, path, readWrite); err != nil {
		return source, err
	}
	var tables []string
	err = source.SelectContext(ctx, &tables, `
		SELECT t.name FROM pragma_table_list t, pragma_table_xinfo(t.name) c
		WHERE t.type = 'table' AND t.name NOT GLOB '_canonurl_*' AND c.name = ? COLLATE NOCASE ORDER BY 1`, source.column)
	wanted := cmp.Or(in.table, in.likelyTable)
	switch i := slices.IndexFunc(tables, func(name string) bool { return strings.EqualFold(name, wanted) }); {
	case err != nil:
	case i >= 0:
		source.name = tables[i]
	case len(tables) == 1 && in.table == "":
		source.name = tables[0]
	case len(tables) == 0:
		err = fmt.Errorf("no table has a column %q: name the one to read with --column", source.column)
	default:
		err = fmt.Errorf("choose one of the tables with a column %q with --from-table: %s", source.column, strings.Join(tables, ", "))
	}
	if err != nil {
		_ = source.Close()
	}
	return source, err
}

// readTable reads the rows of an SQLite table, numbering them as lines.
// Generated columns, keys among them, are left out.
func (in *inputFlags) readTable(ctx context.Context, cmd *cobra.Command, path string, emit func(linkfile.Record) error) error {
	source, err := in.openTable(ctx, path)
	if err != nil {
		return err
	}
	defer source.Close()

	var names []string
	err = source.SelectContext(ctx, &names, "SELECT name FROM pragma_table_info(?) WHERE name <> ? COLLATE NOCASE", source.name, source.column)
	if err != nil {
		return err
	}
	selected := "coalesce(CAST(" + sqlname.Quote(source.column) + " AS TEXT), '')"
	for _, name := range names {
		// The plus hides the declared type, by which the driver would convert dates and booleans.
		selected += ", +" + sqlname.Quote(name)
	}
	rows, err := source.QueryxContext(ctx, "SELECT "+selected+" FROM "+sqlname.Quote(source.name)+" NOT INDEXED")
	if err != nil {
		return err
	}
	defer rows.Close()

	bar := newProgress(cmd, path, -1)
	defer bar.Close()
	for line := 1; rows.Next(); line++ {
		values, err := rows.SliceScan()
		if err != nil {
			return err
		}
		r := linkfile.Record{Line: line, URL: values[0].(string)}
		for i, value := range values[1:] {
			if value != nil {
				r.Fields = append(r.Fields, linkfile.Field{Name: names[i], Value: value})
			}
		}
		if err := emit(r); err != nil {
			return err
		}
		_ = bar.Add(1)
	}
	return rows.Err()
}

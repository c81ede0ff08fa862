package schema

import (
	"slices"

	"github.com/canonurl/canonurl/migrate/internal/sqltext"
	"github.com/canonurl/canonurl/migrate/internal/txn"
)

// pragmas holds what SQLite says about every table.
type pragmas struct {
	columns     []columnRow
	indexTerms  []indexRow
	foreignKeys []foreignKeyRow
	shadows     []string
}

type columnRow struct {
	Table, Name, Type, Default string
	PK, Hidden                 int
}

type indexRow struct {
	Table, Index, Origin, Column, Coll string
	Unique                             bool
}

type foreignKeyRow struct {
	Table, Parent, From, To string
	Seq                     int
}

// The values of columnRow.Hidden.
const (
	hiddenColumn  = 1
	virtualColumn = 2
	storedColumn  = 3
)

func readPragmas(tx *txn.Tx, objects []Object) (p pragmas, err error) {
	const tables = "(SELECT name FROM main.sqlite_master WHERE type = 'table' AND rootpage > 0) AS t"
	const columns = `SELECT t.name AS "table", c.name, c.type, coalesce(c.dflt_value, '') AS "default", c.pk, c.hidden
		FROM {tables} CROSS JOIN pragma_table_xinfo(t.name, 'main') AS c`
	if err := tx.Select(&p.columns, sqltext.Fill(columns, sqltext.With{"tables": tables})); err != nil {
		return p, err
	}
	for _, o := range objects {
		if !o.Temp && o.StoresVirtually() {
			// Without its module or tokenizer the table stays undescribed. That only matters to a statement that uses it, which will say so.
			var rows []columnRow
			if tx.Select(&rows, sqltext.Fill(columns, sqltext.With{"tables": "(SELECT ? AS name) AS t"}), o.Name) == nil {
				p.columns = append(p.columns, rows...)
			}
		}
	}
	if err := tx.Select(&p.indexTerms, `SELECT t.name AS "table", l.name AS "index", l.origin, l."unique", coalesce(x.name, '') AS "column", x.coll
		FROM `+tables+` CROSS JOIN pragma_index_list(t.name, 'main') AS l CROSS JOIN pragma_index_xinfo(l.name, 'main') AS x
		WHERE x.key ORDER BY l.name, x.seqno`); err != nil {
		return p, err
	}
	if err := tx.Select(&p.foreignKeys, `SELECT t.name AS "table", f."table" AS parent, f."from", coalesce(f."to", '') AS "to", f.seq
		FROM `+tables+` CROSS JOIN pragma_foreign_key_list(t.name, 'main') AS f`); err != nil {
		return p, err
	}
	if slices.ContainsFunc(objects, Object.Virtual) {
		err = tx.Select(&p.shadows, "SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = 'shadow'")
	}
	return p, err
}

// describe returns nil for a virtual table that this connection cannot open.
func (sc *Schema) describe(o Object) *Table {
	t := &Table{Object: o}
	tokens := sqltext.Scan(o.SQL)
	definitions, options := tokens.Inside().Split(","), tokens.After(")")
	language, _ := o.option("languageid")
	keyOrder := map[string]int{}
	for _, row := range sc.pragmas.columns {
		if row.Table != o.Name || row.Hidden == hiddenColumn && !sqltext.Same(row.Name, language) {
			continue
		}
		c := Column{Name: row.Name, Type: row.Type, Default: defaultValue(row.Default), Stored: row.Hidden == storedColumn, Collation: "BINARY"}
		if options.Find("STRICT") >= 0 && sqltext.Same(c.Type, "ANY") {
			c.Type = "" // only there does ANY convert nothing
		}
		if !o.Virtual() {
			c.Definition = definitions[len(t.Columns)]
		}
		for rest := c.Definition.After("COLLATE"); len(rest) > 0; rest = rest.After("COLLATE") {
			c.Collation = rest[0].Value() // the last one counts
		}
		if row.Hidden >= virtualColumn {
			c.Expression = c.Definition.After("AS").Inside()
		}
		t.Columns = append(t.Columns, c)
		if keyOrder[c.Name] = row.PK; row.PK > 0 {
			t.PrimaryKey = append(t.PrimaryKey, c)
		}
	}
	if len(t.Columns) == 0 {
		return nil
	}
	slices.SortFunc(t.PrimaryKey, func(a, b Column) int { return keyOrder[a.Name] - keyOrder[b.Name] })
	t.WithoutRowid = options.Find("WITHOUT") >= 0
	t.identify(sc.describeIndexes(t))
	return t
}

// defaultValue turns a column's default into an expression: in DEFAULT unread, the word is a string.
func defaultValue(written string) string {
	tokens := sqltext.Scan(written)
	if len(tokens) != 1 || tokens[0].Is("NULL", "TRUE", "FALSE", "CURRENT_TIME", "CURRENT_DATE", "CURRENT_TIMESTAMP") || '0' <= written[0] && written[0] <= '9' {
		return tokens.In(written)
	}
	return sqltext.String(tokens[0].Value())
}

// describeIndexes fills t.Indexes, and returns the terms of the primary key's index if there is one.
func (sc *Schema) describeIndexes(t *Table) (primary []Term) {
	var written []sqltext.Tokens
	for _, row := range sc.pragmas.indexTerms {
		if row.Table != t.Name {
			continue
		}
		if len(t.Indexes) == 0 || t.Indexes[len(t.Indexes)-1].Name != row.Index {
			o, _ := sc.Find(row.Index, "index")
			o.Name = row.Index
			tokens := sqltext.Scan(o.SQL)
			written = tokens.Inside().Split(",")
			t.Indexes = append(t.Indexes, Index{Object: o, Unique: row.Unique, Where: tokens.After("WHERE").In(o.SQL)})
		}
		index := &t.Indexes[len(t.Indexes)-1]
		term := Term{Column: row.Column, SQL: sqltext.Name(row.Column), Collation: row.Coll}
		if row.Column == "" && len(index.Terms) < len(written) {
			expression := written[len(index.Terms)]
			if last := len(expression) - 1; expression[last].Is("ASC", "DESC") {
				expression = expression[:last]
			}
			term.SQL = expression.In(index.SQL)
		}
		if index.Terms = append(index.Terms, term); row.Origin == "pk" {
			primary = index.Terms
		}
	}
	return primary
}

func (t *Table) identify(primary []Term) {
	// PRIMARY KEY (slug COLLATE NOCASE) overrides the column's collation, also for foreign keys.
	for _, term := range primary {
		if at := slices.IndexFunc(t.PrimaryKey, func(c Column) bool { return c.Name == term.Column }); at >= 0 {
			t.PrimaryKey[at].Collation = term.Collation
		}
	}
	if t.WithoutRowid || len(t.PrimaryKey) == 1 && primary == nil {
		t.ID = t.PrimaryKey
	} else if at := slices.IndexFunc(rowidNames, func(name string) bool { return !Holds(t.Columns, name) }); at >= 0 {
		t.ID = []Column{{Name: rowidNames[at], Type: "INTEGER", Collation: "BINARY", Rowid: true}}
	}
}

package migrate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/canonurl/canonurl/migrate/internal/journal"
	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
	"github.com/canonurl/canonurl/migrate/internal/txn"
)

// A job is the work on one key of one table, in one transaction.
type job struct {
	tx      *txn.Tx
	schema  *schema.Schema
	table   *schema.Table
	records []record
	lastID  int64      // of any record
	keys    []foundKey // all of the table's
	version int        // of the connection's functions

	key    Key      // as asked for
	old    foundKey // what the table has of it
	report Report
}

const useTheProgram = "if your program defines it, call package migrate from there"

// The first hint whose cause is in an error goes with it.
var hints = []struct{ cause, hint string }{
	{"no such function: canonical_url", "open the database with sqlfunc.Open, or call sqlfunc.Register on its connections"},
	{"no such module: fts5", "the database uses FTS5, so build with -tags sqlite_fts5"},
	{"no such module", useTheProgram},
	{"no such collation sequence", useTheProgram},
	{"no such function", useTheProgram},
	{"unknown function", useTheProgram},
	{"readonly database", "the file and its folder must be writable"},
	{"database is locked", "another connection is using it; try again when that has finished"},
	{"disk is full", "there must be room for a journal beside the file, and for a copy of the table in SQLITE_TMPDIR or TMPDIR"},
}

// transact is txn.Run, with advice for the errors that SQLite words tersely.
func transact(ctx context.Context, db DB, mode txn.Mode, progress func(string), work func(*txn.Tx) error) error {
	err := txn.Run(ctx, db, mode, progress, work)
	if _, ok := errors.AsType[*ReviewError](err); ok || err == nil {
		return err
	}
	return explain(err)
}

func explain(err error) error {
	for _, h := range hints {
		if strings.Contains(err.Error(), h.cause) {
			return fmt.Errorf("%w: %s", err, h.hint)
		}
	}
	return err
}

// onKey runs work, if key fits the database.
func onKey(ctx context.Context, db DB, mode txn.Mode, key Key, work func(*job) error) (Report, error) {
	key, err := key.normalize()
	if err != nil {
		return Report{}, err
	}
	var j *job
	err = transact(ctx, db, mode, key.Progress, func(tx *txn.Tx) (err error) {
		if j, err = openTable(tx, key.Table); err != nil {
			return err
		}
		if err := j.choose(key); err != nil {
			return err
		}
		return work(j)
	})
	if err != nil {
		return Report{}, err
	}
	if mode == txn.Write && j.report.changed() {
		j.report.SQL = j.tx.Log
	}
	return j.report, nil
}

func openTable(tx *txn.Tx, name string) (*job, error) {
	f, err := readFile(tx)
	if err != nil {
		return nil, err
	}
	switch o, ok := f.schema.Find(name, "table", "view"); {
	case !ok:
		return nil, fmt.Errorf("no such table: %s (the database has: %s)", name,
			sqltext.Join(f.schema.Tables(), ", ", func(_ int, t *schema.Table) string { return t.Name }))
	case o.Type == "view":
		return nil, fmt.Errorf("%s is a view; the key belongs on the table that it reads", o.Name)
	case o.Virtual():
		return nil, fmt.Errorf("%s is a virtual table, which can have no generated column or index", o.Name)
	case !o.Ordinary() || f.schema.Shadow(o.Name):
		return nil, fmt.Errorf("%s is an internal table", o.Name)
	}
	j := &job{tx: tx, schema: f.schema, version: f.version, records: f.records, table: f.schema.Table(name)}
	for _, r := range j.records {
		j.lastID = r.ID
	}
	j.keys = f.keys(j.table)
	return j, nil
}

// choose finds what the table has of key, and gives key's names the schema's spelling.
func (j *job) choose(key Key) error {
	url, err := j.columnNames(key.Column)
	if err != nil {
		return err
	}
	key.Table, key.Column = j.table.Name, url[0]
	for _, names := range []*[]string{&key.Per, &key.Across, &key.Show} {
		if *names, err = j.columnNames(*names...); err != nil {
			return err
		}
	}
	for _, k := range j.keys {
		matches := sqltext.Same(k.KeyColumn, key.KeyColumn)
		if key.KeyColumn == "" {
			matches = sqltext.Same(k.Column, key.Column) && (k.Kind == Pattern) == (key.Kind == Pattern)
		}
		if matches && (!j.old.exists() || sqltext.Same(k.KeyColumn, key.defaultColumn())) {
			j.old = k
		}
	}
	if j.old.exists() {
		key.KeyColumn = j.old.KeyColumn
	} else if key.KeyColumn == "" {
		key.KeyColumn = key.defaultColumn()
	}
	j.key = key
	j.report = Report{Table: key.Table, Column: key.Column, KeyColumn: key.KeyColumn, Outcome: Unchanged}
	if key.Where != "" {
		if err := j.tx.Compiles("SELECT 1 FROM " + j.table.Ref() + " WHERE " + sqltext.Unambiguous(key.Where)); err != nil {
			return fmt.Errorf("the condition %s: %w", key.Where, err)
		}
	}
	if order := j.scope(key).OrderBy; order != "" {
		if err := j.tx.Compiles("SELECT row_number() OVER (ORDER BY " + sqltext.Unambiguous(order) + ") FROM " + j.table.Ref()); err != nil {
			return fmt.Errorf("the keep policy must be first, last or an ORDER BY expression: %w", err)
		}
	}
	return nil
}

// columnNames returns names as the table spells them, once each.
func (j *job) columnNames(names ...string) (spelled []string, err error) {
	for _, name := range names {
		c, ok := j.table.Column(name)
		if !ok {
			return nil, fmt.Errorf("table %s has no column %s (it has: %s)", j.table.Name, name,
				sqltext.Join(j.table.Columns, ", ", func(_ int, c schema.Column) string { return c.Name }))
		}
		if !slices.Contains(spelled, c.Name) {
			spelled = append(spelled, c.Name)
		}
	}
	return spelled, nil
}

func (j *job) urlColumn() schema.Column {
	c, _ := j.table.Column(j.key.Column)
	return c
}

// references returns the foreign keys, and the undeclared references named now or for an
// earlier key. It adds those of this key's record to j.key.Refs.
func (j *job) references() (schema.References, error) {
	refs := (&file{schema: j.schema, records: j.records}).references()
	for _, text := range j.key.Refs {
		ref, err := j.schema.ParseReference(text, j.table)
		if err != nil {
			return nil, err
		}
		refs = refs.With(ref)
	}
	for _, text := range j.old.record.Refs {
		// A recorded reference lapses with its column.
		if _, err := j.schema.ParseReference(text, j.table); err == nil && !sqltext.Has(j.key.Refs, text) {
			j.key.Refs = append(slices.Clip(j.key.Refs), text)
		}
	}
	return refs, nil
}

// keepingReferences runs work, and fails if it breaks a foreign key to the table.
func (j *job) keepingReferences(work func() error) error {
	return j.schema.KeepingReferences(j.schema.Touched(j.table, j.schema.ForeignKeys()), nil, work)
}

// followRename tells the journal of a key the name that its table has today.
func (j *job) followRename(k foundKey) error {
	return journal.FollowRename(j.tx, j.schema, k.record.ID, k.record.Table, j.table.Name)
}

// beforeChange calls Key.BeforeChange, the first time only, unless the table is empty.
func (j *job) beforeChange() error {
	hook := j.key.BeforeChange
	if j.key.BeforeChange = nil; hook == nil {
		return nil
	}
	if hasRows, err := j.tx.Exists("SELECT 1 FROM " + j.table.Ref()); err != nil || !hasRows {
		return err
	}
	return hook()
}

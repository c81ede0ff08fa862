package migrate

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/canonurl/canonurl/migrate/internal/journal"
	"github.com/canonurl/canonurl/migrate/internal/merge"
	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
	"github.com/canonurl/canonurl/migrate/internal/trigger"
	"github.com/canonurl/canonurl/migrate/internal/txn"
)

// A trialCopy describes a copy of a database that has all of its schema, and the rows of some tables.
type trialCopy struct {
	file, encoding string
	schema         *schema.Schema
	tables         []string
}

// rehearse runs work on a copy of the tables that it can touch.
func rehearse(ctx context.Context, db DB, key Key, work func(*job) error) (Report, error) {
	var copied trialCopy
	if _, err := onKey(ctx, db, txn.Survey, key, func(j *job) (err error) {
		var pairs merge.Pairs
		if !j.key.NonUnique {
			if pairs, err = j.findDuplicates(j.key); err != nil {
				return err
			}
		}
		copied, err = j.trialCopy(pairs)
		return err
	}); err != nil {
		return Report{}, err
	}
	return copied.run(ctx, db, key, work)
}

// trialCopy chooses the tables that merging pairs can write or read.
func (j *job) trialCopy(pairs merge.Pairs) (c trialCopy, err error) {
	c.schema, c.tables = j.schema, []string{j.table.Name}
	if c.file, err = j.tx.Text("SELECT file FROM pragma_database_list WHERE name = 'main'"); err != nil {
		return c, err
	}
	if c.encoding, err = j.tx.Text("PRAGMA encoding"); err != nil {
		return c, err
	}
	refs, err := j.references()
	if err != nil {
		return c, err
	}
	texts := slices.Concat([]string{j.key.Where, string(j.key.Keep), recordsTable}, j.key.Refs)
	if pairs.Count > 0 {
		search := j.search(refs)
		suspects, err := search.Suspects(pairs)
		if err != nil {
			return c, err
		}
		for _, suspect := range suspects {
			refs, texts = refs.With(suspect.Reference), append(texts, suspect.Reads())
		}
		c.tables = j.schema.Touched(j.table, refs)
		for _, o := range search.Contentless() {
			c.add(o.Name)
		}
	}
	for _, name := range slices.Clone(c.tables) {
		texts = append(texts, j.readWith(name, refs)...)
	}
	// Copy every table that these texts mention, and follow views and full-text tables to the tables that they read.
	for i := 0; i < len(texts); i++ {
		tokens := sqltext.Scan(texts[i])
		for _, o := range j.schema.Objects {
			if (o.Type == "table" || o.Type == "view") && tokens.Mentions(o.Name) > 0 && c.add(o.Name) && (o.Type == "view" || o.Virtual()) {
				content, _ := o.Content()
				texts = append(texts, o.SQL, sqltext.Name(content))
			}
		}
	}
	return c, nil
}

// readWith returns SQL that names what is read when a table is written: its parents, journal and full-text indexes, and what its triggers read.
func (j *job) readWith(name string, refs schema.References) (texts []string) {
	texts = []string{sqltext.Names(journal.Tables(name))}
	for _, o := range j.schema.Triggers(name) {
		texts = append(texts, o.SQL)
	}
	t := j.schema.Table(name)
	if t == nil {
		return texts
	}
	for _, ref := range refs {
		if ref.Child == t {
			texts = append(texts, sqltext.Name(ref.Parent.Name), ref.Where)
		} else if ref.Parent == t && joinsByKey(ref) {
			texts = append(texts, sqltext.Name(ref.Child.Name))
		}
	}
	if slices.ContainsFunc(t.Indexes, func(index schema.Index) bool { return index.Unique }) || len(t.ID) > 0 && len(refs.Through(t, t.ID[0].Name)) > 0 {
		for _, ref := range j.search(refs).NamedAfter(t) { // its rows can collide
			texts = append(texts, sqltext.Name(ref.Child.Name))
		}
	}
	for _, index := range trigger.Indexes(j.schema, t) {
		texts = append(texts, sqltext.Name(index.Name))
	}
	return texts
}

// add reports whether the table is new to the copy.
func (c *trialCopy) add(table string) bool {
	if sqltext.Has(c.tables, table) {
		return false
	}
	c.tables = append(c.tables, table)
	return true
}

// run makes the copy, and runs work on it.
func (c trialCopy) run(ctx context.Context, db DB, key Key, work func(*job) error) (_ Report, err error) {
	folder, err := os.MkdirTemp("", "canonurl-plan-")
	if err != nil {
		return Report{}, err
	}
	defer func() {
		for _, name := range []string{"tables.db", "whole.db"} {
			_ = os.Remove(filepath.Join(folder, name)) // under Wine, RemoveAll only works on an empty folder
		}
		if removal := os.RemoveAll(folder); removal != nil {
			err = errors.Join(err, removal)
		}
	}()
	open := func(path string) *sql.DB { return sql.OpenDB(fileConnector{db.Driver(), path}) }
	path := filepath.Join(folder, "tables.db")
	filling := open(path)
	if errors.Join(txn.Run(ctx, filling, txn.Autocommit, key.Progress, c.fill), filling.Close()) != nil {
		// The partial copy fails if the database is in memory, encrypted or exclusively locked, or has stale keys, which
		// inserting would compute afresh. Copy the whole file instead.
		path = filepath.Join(folder, "whole.db")
		if err := transact(ctx, db, txn.Autocommit, key.Progress, func(tx *txn.Tx) error {
			tx.Stage("copying the database")
			return tx.Exec("VACUUM main INTO " + sqltext.String(path))
		}); err != nil {
			return Report{}, fmt.Errorf("copying the database to %s: %w", folder, err)
		}
	}
	trial := open(path)
	defer trial.Close()
	key.BeforeChange = nil
	return onKey(ctx, trial, txn.Write, key, work)
}

// fill makes the copy in an empty database.
func (c trialCopy) fill(tx *txn.Tx) error {
	if _, err := os.Stat(c.file); err != nil {
		return err
	}
	tx.Stage("copying %s", c.tables[0])
	if err := tx.Exec("PRAGMA encoding = "+sqltext.String(c.encoding), "PRAGMA main.journal_mode = OFF", "PRAGMA foreign_keys = OFF",
		"PRAGMA ignore_check_constraints = ON", "ATTACH "+sqltext.String(c.file)+" AS source", "BEGIN"); err != nil {
		return err
	}
	if err := c.create(tx, func(o schema.Object) bool { return o.Type == "table" }); err != nil {
		return err
	}
	// Copying a table writes to sqlite_sequence, so that is copied once more at the end.
	sequence, _ := c.schema.Find("sqlite_sequence", "table")
	for _, o := range append(slices.Clip(c.schema.Objects), sequence) {
		if err := c.copyRows(tx, o); err != nil {
			return err
		}
	}
	if err := c.create(tx, func(o schema.Object) bool { return o.Type != "table" }); err != nil {
		return err
	}
	return tx.Exec("COMMIT")
}

// create makes the chosen objects. One that needs a function, collation or module of the user's program only matters if its rows are copied.
func (c trialCopy) create(tx *txn.Tx, chosen func(schema.Object) bool) error {
	for _, o := range c.schema.Objects {
		statement := o.SQL
		if o.Name == "sqlite_stat1" && chosen(o) {
			statement = "ANALYZE main.sqlite_master"
		} else if !chosen(o) || o.Temp || o.SQL == "" || c.schema.Shadow(o.Name) || strings.HasPrefix(o.Name, "sqlite_") {
			continue
		}
		if err := tx.Exec(statement); err != nil && sqltext.Has(c.tables, o.Table) {
			return err
		}
	}
	return nil
}

func (c trialCopy) copyRows(tx *txn.Tx, o schema.Object) error {
	owner := o.Name
	if c.schema.Shadow(o.Name) {
		owner = o.Name[:strings.LastIndex(o.Name, "_")]
	}
	if o.Type != "table" || o.Temp || o.Virtual() || !sqltext.Has(c.tables, owner) && o.Name != "sqlite_sequence" && o.Name != "sqlite_stat1" {
		return nil
	}
	t, source := c.schema.Table(o.Name), "source."+sqltext.Name(o.Name)
	for _, column := range t.Columns {
		if !column.Stored {
			continue
		}
		stale, err := tx.Exists(fmt.Sprintf("SELECT 1 FROM %s WHERE %s IS NOT (%s)", source, sqltext.Name(column.Name), column.Expression.In(t.SQL)))
		if err != nil {
			return err
		}
		if stale {
			return fmt.Errorf("%s.%s is stale", t.Name, column.Name)
		}
	}
	return tx.Exec("DELETE FROM "+t.Ref(), fmt.Sprintf("INSERT OR ABORT INTO %s (%s) SELECT %[2]s FROM %s", t.Ref(), schema.Names("", t.Whole()), source))
}

// fileConnector opens another file with the caller's driver, which has the caller's functions and collations.
type fileConnector struct {
	driver driver.Driver
	path   string
}

func (c fileConnector) Connect(context.Context) (driver.Conn, error) { return c.driver.Open(c.path) }
func (c fileConnector) Driver() driver.Driver                        { return c.driver }

// Package trigger writes to a user's tables with their triggers firing. It keeps counters and indexes right where an
// update trigger is missing, and keeps slow triggers from making the time quadratic.
package trigger

import (
	"fmt"
	"slices"

	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
	"github.com/canonurl/canonurl/migrate/internal/txn"
)

// A Statement inserts, updates or deletes rows of one table.
type Statement struct {
	SQL   string
	Verb  schema.Verb
	Table *schema.Table
	// Columns are those that an update sets.
	Columns []schema.Column
	// Rows is how many it can write at most.
	Rows int64
	// Watches are in place while it runs.
	Watches []Watch
}

// A Watch is a temporary trigger, which fires before any of the user's.
type Watch struct {
	Event    string // such as "BEFORE DELETE"
	Table    *schema.Table
	When, Do string
}

// Ignore is the action of a Watch that leaves a row as it is.
const Ignore = "SELECT RAISE(IGNORE)"

// A Writer runs statements.
type Writer struct {
	tx     *txn.Tx
	schema *schema.Schema
	// inserted hears how many rows triggers have inserted in an ordinary table.
	inserted func(t *schema.Table, rows int64)
	// stale names the full-text indexes whose content has changed without them.
	stale []string
}

// NewWriter returns a Writer that tells inserted of the rows which triggers insert.
func NewWriter(tx *txn.Tx, sc *schema.Schema, inserted func(t *schema.Table, rows int64)) *Writer {
	return &Writer{tx: tx, schema: sc, inserted: inserted}
}

// Write runs a statement, and returns how many rows it wrote itself.
func (w *Writer) Write(st Statement) (rows int64, err error) {
	if err := w.schema.RefuseShadowed(st.Table); err != nil {
		return 0, err
	}
	write := func() (err error) {
		rows, err = w.counting(st)
		return err
	}
	if added := w.missingUpdateTriggers(st); len(added) > 0 {
		err = w.schema.Replacing(st.Table.Name, append(w.schema.Triggers(st.Table.Name), added...), write)
	} else {
		err = write()
	}
	return rows, err
}

// effects returns all that a statement can set off.
func (w *Writer) effects(st Statement) schema.Steps {
	var steps schema.Steps
	for _, trigger := range w.schema.Triggers(st.Table.Name) {
		if trigger.Fires(st.Verb, st.Columns) {
			steps = append(steps, trigger.Steps...)
		}
	}
	return w.schema.Following(steps)
}

// Losing returns the ordinary tables from which a statement's triggers delete rows without writing others.
func (w *Writer) Losing(st Statement) []*schema.Table {
	effects := w.effects(st)
	return slices.DeleteFunc(w.schema.Written(effects, schema.Delete), func(t *schema.Table) bool { return t.Virtual() || effects.Have(schema.Insert, t.Name) })
}

// counting runs a statement with its watches, and counts the rows that triggers insert.
func (w *Writer) counting(st Statement) (rows int64, err error) {
	effects := w.effects(st)
	targets := slices.DeleteFunc(w.schema.Written(effects, schema.Insert), func(t *schema.Table) bool { return t.Virtual() })
	watches, counters := append(w.keepingStamps(st, effects), st.Watches...), make([]string, len(targets))
	for i, target := range targets {
		if counters[i], err = w.tx.Scratch("inserted", "AS SELECT 0 AS n"); err != nil {
			return 0, err
		}
		watches = append(watches, Watch{"AFTER INSERT", target, "1", "UPDATE " + counters[i] + " SET n = n + 1"})
	}
	if err := w.watching(watches, func() error {
		return w.pacing(st, effects, func() (err error) {
			rows, err = w.tx.Write(st.SQL)
			return err
		})
	}); err != nil {
		return 0, err
	}
	for i, target := range targets {
		inserted, err := w.tx.Int("SELECT n FROM " + counters[i])
		if err != nil {
			return 0, err
		}
		if target == st.Table && st.Verb == schema.Insert {
			inserted -= rows
		}
		if inserted > 0 {
			w.inserted(target, inserted)
		}
	}
	for _, index := range Indexes(w.schema, st.Table) {
		if rows > 0 && !effects.Reach(index.Name) && w.reads(index, st) && !slices.Contains(w.stale, index.Name) {
			w.stale = append(w.stale, index.Name)
		}
	}
	return rows, nil
}

// keepingStamps returns watches that keep a trigger from setting updated_at to the time of
// the merge. Nobody has edited the row, and the time of its last edit would be lost.
func (w *Writer) keepingStamps(st Statement, effects schema.Steps) (watches []Watch) {
	for _, t := range w.schema.Written(effects, schema.Update) {
		onUpdate := w.schema.Steps(t.Name, schema.Update)
		stamps := slices.DeleteFunc(t.Writable(), func(c schema.Column) bool {
			return !slices.ContainsFunc(onUpdate.Assignments(t.Name, c.Name), schema.Assignment.Stamps)
		})
		if len(stamps) > 0 && (t != st.Table || !schema.Overlap(stamps, st.Columns)) {
			watches = append(watches, Watch{"BEFORE UPDATE OF " + schema.Names("", stamps), t,
				schema.Identical("new", schema.Without(t.Writable(), stamps), schema.Of("old")), Ignore})
		}
	}
	return watches
}

func (w *Writer) watching(watches []Watch, work func() error) error {
	var drops []string
	for i, watch := range watches {
		name := fmt.Sprint(schema.OwnPrefix, "watch_", i)
		if err := w.tx.Exec(sqltext.Fill("CREATE TEMP TRIGGER {name} {event} ON {table} WHEN {when} BEGIN {do}; END",
			sqltext.With{"name": name, "event": watch.Event, "table": watch.Table.Ref(), "when": watch.When, "do": watch.Do})); err != nil {
			return err
		}
		drops = append(drops, "DROP TRIGGER temp."+name)
	}
	if err := work(); err != nil {
		return err
	}
	return w.tx.Exec(drops...)
}

// Indexes returns the full-text tables whose content is t or a view of it.
func Indexes(sc *schema.Schema, t *schema.Table) []schema.Object {
	return slices.DeleteFunc(slices.Clone(sc.Objects), func(o schema.Object) bool {
		content, _ := o.Content()
		view, _ := sc.Find(content, "view")
		return !sqltext.Same(content, t.Name) && sqltext.Scan(view.SQL).Mentions(t.Name) == 0
	})
}

// reads reports whether a statement changes what a full-text index holds.
func (w *Writer) reads(index schema.Object, st Statement) bool {
	content, _ := index.Content()
	view, _ := w.schema.Find(content, "view")
	tokens := sqltext.Scan(index.SQL + " " + view.SQL)
	return st.Verb != schema.Update || schema.Overlap(st.Columns, st.Table.ID) ||
		slices.ContainsFunc(st.Columns, func(c schema.Column) bool { return tokens.Mentions(c.Name) > 0 })
}

// Reindex rebuilds the full-text indexes that no trigger has kept in step with the statements.
func (w *Writer) Reindex() error {
	for _, name := range w.stale {
		w.tx.Stage("rebuilding %s", name)
		if err := w.tx.Exec(fmt.Sprintf("INSERT INTO %s (%s) VALUES ('rebuild')", sqltext.Main(name), sqltext.Name(name))); err != nil {
			return err
		}
	}
	w.stale = nil
	return nil
}

package merge

import (
	"fmt"
	"slices"

	"github.com/canonurl/canonurl/migrate/internal/harm"
	"github.com/canonurl/canonurl/migrate/internal/journal"
	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
	"github.com/canonurl/canonurl/migrate/internal/trigger"
)

// A deletion is a statement that deletes rows, itself or through triggers, and what it takes to journal their work.
type deletion struct {
	trigger.Statement
	effects schema.Steps
	// after holds statements to run next, and record what then writes the steps.
	after  []string
	record []func() error
}

// remove deletes the losers. Their delete triggers fire, and what those delete or overwrite is journaled too.
func (m *merger) remove(pairs Pairs, archive journal.Step) error {
	t := pairs.Table
	m.tx.Stage("deleting %d rows of %s", pairs.Count, t.Name)
	d := &deletion{effects: m.schema.Effects(t.Name, schema.Delete),
		Statement: trigger.Statement{SQL: pairs.Delete(Loser), Verb: schema.Delete, Table: t, Rows: pairs.Count}}
	if err := m.journal.NoteCounters(archive, t); err != nil {
		return err
	}
	for _, watch := range []func(*deletion, Pairs) error{m.watchEdits, m.watchDeletes, m.watchText, m.protectSurvivors} {
		if err := watch(d, pairs); err != nil {
			return err
		}
	}
	rows, err := m.journal.Writer.Write(d.Statement)
	if err != nil {
		return fmt.Errorf("deleting from %s: %w", t.Name, err)
	}
	if rows < pairs.Count { // a trigger has deleted or kept the others
		kept, err := m.tx.Exists("SELECT 1 FROM " + pairs.Rows())
		if err != nil {
			return err
		}
		if kept {
			return harm.Errorf("a trigger keeps the rows of %s from being deleted", t.Name)
		}
	}
	if err := m.tx.Exec(d.after...); err != nil {
		return err
	}
	if err := m.journal.Record(archive); err != nil {
		return err
	}
	return d.finish()
}

// losing returns the tables from which triggers delete, but for those that the triggers of both
// events write afresh, such as an outbox that keeps one entry for each row.
func (m *merger) losing(d *deletion) []*schema.Table {
	onInsert := m.schema.Effects(d.Table.Name, schema.Insert)
	return slices.DeleteFunc(m.schema.Written(d.effects, schema.Delete), func(t *schema.Table) bool {
		return t != m.Scope.Table && d.effects.Have(schema.Insert, t.Name) && onInsert.Have(schema.Insert, t.Name)
	})
}

// watchDeletes archives the rows that triggers delete from ordinary tables, and stops them at other pages.
func (m *merger) watchDeletes(d *deletion, _ Pairs) error {
	for _, t := range m.losing(d) {
		if t.Virtual() {
			continue
		}
		if err := m.archiveDeletes(d, t, func(rows int64) error {
			if t == m.Scope.Table {
				return harm.Errorf("a trigger would also delete rows of %s that are no duplicates (rows: %d)", t.Name, rows)
			}
			return nil
		}); err != nil {
			return err
		}
	}
	return nil
}

// archiveDeletes archives the rows that triggers delete from t. If there are any, check has a say.
func (m *merger) archiveDeletes(d *deletion, t *schema.Table, check func(rows int64) error) error {
	cleanup, err := m.journal.StartArchive(journal.CleanedUp, t)
	if err != nil {
		return err
	}
	d.Watches = append(d.Watches, trigger.Watch{Event: "AFTER DELETE", Table: t, When: m.stays(t, "old"),
		Do: fmt.Sprintf("INSERT INTO %s (%s, _canonurl_batch) VALUES (%s, %d)",
			sqltext.Name(cleanup.Log), journal.LogNames(t.Whole()), schema.Names("old.", t.Whole()), cleanup.Batch)})
	d.record = append(d.record, func() error {
		rows, err := m.tx.Int("SELECT count(*) FROM " + cleanup.From() + " WHERE " + cleanup.Rows())
		if err == nil && rows > 0 {
			err = check(rows)
		}
		if err != nil {
			return err
		}
		return m.journal.EndCleanup(cleanup, t)
	})
	return nil
}

// write runs an update of rows that stay. What its triggers delete is therefore no loser's, and needs the user's word.
func (m *merger) write(update trigger.Statement) (int64, error) {
	d := &deletion{Statement: update}
	for _, t := range m.journal.Writer.Losing(update) {
		if err := m.archiveDeletes(d, t, func(rows int64) error {
			if t != m.Scope.Table && m.Unrelated(t) {
				return nil
			}
			return &harm.Error{Table: t.Name, Text: fmt.Sprintf("a trigger would delete rows of %s when %s is updated (rows: %d)", t.Name, update.Table.Name, rows)}
		}); err != nil {
			return 0, err
		}
	}
	rows, err := m.journal.Writer.Write(d.Statement)
	if err != nil {
		return 0, err
	}
	return rows, d.finish()
}

func (d *deletion) finish() error {
	for _, record := range d.record {
		if err := record(); err != nil {
			return err
		}
	}
	return nil
}

// watchText archives the rows that virtual tables lose, since they may hold the only copy of a text.
// A mirror loses the losers' rows even if no trigger says so, or they would block the next row to get the id.
func (m *merger) watchText(d *deletion, pairs Pairs) error {
	for _, t := range m.schema.Stores() {
		rows := "1"
		if at := slices.IndexFunc(m.schema.Mirrors(d.Table), func(mirror schema.Reference) bool { return mirror.Child == t }); at >= 0 {
			mirror := m.schema.Mirrors(d.Table)[at]
			rows = fmt.Sprintf("%s IN (SELECT %s FROM %s)", schema.Names("", mirror.From), schema.Names("loser.", mirror.To), pairs.Rows())
		} else if !t.Virtual() || !slices.Contains(m.losing(d), t) || m.refilled(d, t) {
			continue
		}
		// A virtual table can have no trigger, so it is compared with a copy.
		before, err := m.snapshot(t, t.Whole(), rows)
		if err != nil {
			return err
		}
		cleanup, err := m.journal.StartArchive(journal.CleanedUp, t)
		if err != nil {
			return err
		}
		parts := sqltext.With{"table": t.Ref(), "rowid": schema.Names("", t.ID), "before": before,
			"log": sqltext.Main(cleanup.Log), "columns": journal.LogNames(t.Whole()), "batch": cleanup.Batch}
		if rows != "1" {
			d.after = append(d.after, sqltext.Fill("DELETE FROM {table} WHERE {rowid} IN (SELECT _canonurl_rowid FROM {before})", parts))
		}
		d.after = append(d.after, sqltext.Fill(`INSERT INTO {log} ({columns}, _canonurl_batch) SELECT *, {batch} FROM {before} AS log
WHERE NOT EXISTS (SELECT 1 FROM {table} WHERE {rowid} = log._canonurl_rowid)`, parts))
		d.record = append(d.record, func() error { return m.journal.EndCleanup(cleanup, t) })
	}
	return nil
}

// refilled reports whether insert triggers will write a virtual table's rows again, under new rowids, when undo restores their sources.
func (m *merger) refilled(d *deletion, text *schema.Table) bool {
	return !m.schema.Mirrored(text) && slices.ContainsFunc(append(m.losing(d), d.Table), func(source *schema.Table) bool {
		return m.schema.Effects(source.Name, schema.Insert).Have(schema.Insert, text.Name)
	})
}

// watchEdits journals the values that triggers overwrite, but for those that insert triggers will put right.
func (m *merger) watchEdits(d *deletion, _ Pairs) error {
	onDelete, onInsert := m.schema.Steps(d.Table.Name, schema.Delete), m.schema.Effects(d.Table.Name, schema.Insert)
	for _, t := range m.schema.Written(onDelete, schema.Update) {
		columns := slices.DeleteFunc(schema.Without(t.Writable(), t.ID), func(c schema.Column) bool {
			return len(onDelete.Assignments(t.Name, c.Name)) == 0 || len(onInsert.Assignments(t.Name, c.Name)) > 0
		})
		if len(columns) == 0 {
			continue
		}
		if err := t.RequireID(); err != nil {
			return err
		}
		before, err := m.snapshot(t, schema.Union(t.ID, columns), "1")
		if err != nil {
			return err
		}
		d.record = append(d.record, func() error {
			log, rows, err := m.journal.StartMoves(journal.Edited, journal.Moves{Table: t, Columns: columns,
				Old: sqltext.Join(columns, ", ", journal.Old), New: schema.Names("child.", columns),
				Source: fmt.Sprintf("%s AS log CROSS JOIN %s AS child ON %s AND NOT (%s)",
					before, t.Ref(), schema.Match("child", t.ID, "=", journal.Old), schema.Identical("child", columns, journal.Old))})
			if err != nil {
				return err
			}
			return m.journal.EndMoves(log, rows)
		})
	}
	return nil
}

// snapshot copies columns of some rows of t to a scratch table, under the names that they have in a log.
func (m *merger) snapshot(t *schema.Table, columns []schema.Column, where string) (string, error) {
	name, err := m.tx.Scratch("before", "("+journal.LogNames(columns)+")")
	if err != nil {
		return "", err
	}
	return name, m.tx.Exec(fmt.Sprintf("INSERT INTO %s SELECT %s FROM %s WHERE %s", name, schema.Names("", columns), t.Ref(), where))
}

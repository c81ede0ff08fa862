package merge

import (
	"fmt"
	"slices"

	"github.com/canonurl/canonurl/migrate/internal/harm"
	"github.com/canonurl/canonurl/migrate/internal/journal"
	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
	"github.com/canonurl/canonurl/migrate/internal/trigger"
	"github.com/canonurl/canonurl/migrate/internal/txn"
)

// A move is a reference and a scratch table of its parent's values, old0, ... and new0, ....
type move struct {
	ref    schema.Reference
	values string
}

// newValues makes the scratch table of a move. Its old values have the affinity and
// collation of the parent's columns, which are the ones that a foreign key goes by.
func newValues(tx *txn.Tx, parent *schema.Table, to []schema.Column) (string, error) {
	if !parent.WithoutRowid && len(to) == 1 && schema.Holds(parent.ID, to[0].Name) {
		return tx.Scratch("values", "(old0 INTEGER PRIMARY KEY, new0)")
	}
	return tx.Scratch("values", fmt.Sprintf("(%s, %s, PRIMARY KEY (%s)) WITHOUT ROWID",
		sqltext.Join(to, ", ", func(i int, c schema.Column) string {
			return fmt.Sprintf("old%d %s COLLATE %s", i, c.Affinity(), sqltext.Name(c.Collation))
		}), numbered("new", to), numbered("old", to)))
}

// Vanishing returns a scratch table of the values in some columns that only losers have (old0, ...), each with its survivor's (new0, ...).
func (p Pairs) Vanishing(tx *txn.Tx, to []schema.Column) (values string, err error) {
	t := p.Table
	if values, err = newValues(tx, t, to); err != nil {
		return "", err
	}
	if schema.Names("", to) == schema.Names("", t.ID) {
		return values, tx.Exec("INSERT OR IGNORE INTO " + values + " SELECT * FROM " + p.Name)
	}
	// OR IGNORE skips the losers with a NULL here, to which nothing refers.
	statements := []string{fmt.Sprintf("INSERT OR IGNORE INTO %s SELECT %s, %s FROM %s", values, schema.Names("loser.", to), schema.Names("survivor.", to), p.Rows())}
	if !t.UniqueOn(to) {
		statements = append(statements, fmt.Sprintf("DELETE FROM %s WHERE (%s) IN (SELECT %s FROM %s AS parent WHERE NOT %s)",
			values, numbered("old", to), schema.Names("parent.", to), t.Ref(), p.Loses("parent")))
	}
	return values, tx.Exec(statements...)
}

// Children is a FROM and WHERE clause that gives each row, called child, which refers to a row of a table from Vanishing, called move.
func Children(ref schema.Reference, values string) string {
	return fmt.Sprintf("%s AS child CROSS JOIN %s AS move ON %s WHERE %s", ref.Child.Ref(), values,
		sqltext.Join(ref.From, " AND ", func(i int, c schema.Column) string {
			return fmt.Sprintf("move.old%d = +child.%s", i, sqltext.Name(c.Name))
		}), ref.Covers("child"))
}

// children is Children for a move. For a few losers it lets SQLite use the child's index.
func (m *merger) children(mv move) string {
	source, from, to := Children(mv.ref, mv.values), mv.ref.From[0], mv.ref.To[0]
	const few = 100
	if m.Pairs.Count <= few && from.Affinity() == to.Affinity() && sqltext.Same(from.Collation, to.Collation) && !mv.ref.Child.Virtual() {
		source += fmt.Sprintf(" AND child.%s IN (SELECT old0 FROM %s)", sqltext.Name(from.Name), mv.values)
	}
	return source + " AND " + m.stays(mv.ref.Child, "child")
}

// movesToSurvivors returns a move for each reference to the table of pairs.
func (m *merger) movesToSurvivors(pairs Pairs) (moves []move, err error) {
	made := map[string]string{}
	for _, ref := range m.Refs.To(pairs.Table) {
		to := schema.Names("", ref.To)
		if made[to] == "" {
			if made[to], err = pairs.Vanishing(m.tx, ref.To); err != nil {
				return nil, err
			}
		}
		moves = append(moves, move{ref, made[to]})
	}
	return moves, nil
}

// repointAll carries out moves. One can merge or change the very parents that
// a move still to come leads to, so each is applied to those moves as well.
func (m *merger) repointAll(moves []move) error {
	for _, mv := range moves {
		to := mv.ref.To
		for _, later := range slices.Concat(m.pending, m.waiting) {
			if later.ref.Parent != mv.ref.Parent || schema.Names("", later.ref.To) != schema.Names("", to) || later.values == mv.values {
				continue
			}
			if err := m.tx.Exec(sqltext.Fill("UPDATE {later} AS later SET ({new}) = ({newest}) FROM {move} AS move WHERE ({old}) = ({stale})", sqltext.With{
				"later": later.values, "move": mv.values, "new": numbered("new", to), "newest": numbered("move.new", to),
				"old": numbered("move.old", to), "stale": numbered("+later.new", to)})); err != nil {
				return err
			}
		}
	}
	outer := len(m.pending)
	m.pending = append(m.pending, moves...)
	for _, mv := range moves {
		if err := m.repoint(mv); err != nil {
			return err
		}
	}
	m.pending = m.pending[:outer]
	return nil
}

// repoint carries out a move. Children that cannot follow it are folded into the rows in their way.
func (m *merger) repoint(mv move) error {
	child, from := mv.ref.Child, mv.ref.From
	if err := child.RequireID(); err != nil {
		return err
	}
	m.tx.Stage("repointing %s", mv.ref)
	log, rows, err := m.journal.StartMoves(journal.Repointed, journal.Moves{Table: child, Columns: from,
		Source: m.children(mv), Old: schema.Names("child.", from), New: numbered("move.new", from)})
	if err != nil {
		return err
	}
	var blocked Pairs
	if rows > 0 {
		if rows, blocked, err = m.update(mv, log, rows); err != nil {
			return fmt.Errorf("repointing %s: %w", mv.ref, err)
		}
	}
	if err := m.journal.EndMoves(log, rows); err != nil {
		return err
	}
	if rows > 0 {
		m.journal.Change(child).Repointed += rows
		if err := m.follow(mv.ref, log); err != nil {
			return err
		}
	}
	if blocked.Count > 0 {
		return m.fold(blocked)
	}
	return nil
}

// update writes the rows of a table of moves, and takes those that a constraint blocks out of it.
func (m *merger) update(mv move, log journal.Step, rows int64) (moved int64, blocked Pairs, err error) {
	child, from, now := mv.ref.Child, mv.ref.From, journal.New(mv.ref.From)
	if err := m.requireTargets(mv.ref, log); err != nil {
		return 0, blocked, err
	}
	if err := m.bypassLosers(mv, log); err != nil {
		return 0, blocked, err
	}
	statement := trigger.Statement{Verb: schema.Update, Table: child, Columns: from, Rows: rows, SQL: log.Update("OR IGNORE", child, from, journal.Old, now)}
	try := func(write func(trigger.Statement) (int64, error)) (err error) {
		if moved, err = write(statement); err == nil && moved < rows {
			moved, blocked, err = m.takeBlocked(mv, log, statement, moved)
		}
		return err
	}
	if len(m.schema.Triggers(child.Name)) == 0 {
		err = try(m.journal.Writer.Write)
		return moved, blocked, err
	}
	// Triggers sit out a trial: they would fire for blocked rows too, and OR IGNORE would override their OR REPLACE.
	if err := m.schema.Replacing(child.Name, nil, func() error {
		if err := try(func(st trigger.Statement) (int64, error) { return m.tx.Write(st.SQL) }); err != nil {
			return err
		}
		return m.tx.Exec(log.Update("", child, from, now, journal.Old))
	}); err != nil {
		return 0, blocked, err
	}
	statement.SQL = log.Update("", child, from, journal.Old, now)
	written, err := m.write(statement)
	if err == nil && written < moved {
		err = blockedError(child, moved-written)
	}
	return moved, blocked, err
}

// requireTargets fails if a survivor has NULL where its new children need a value.
func (m *merger) requireTargets(ref schema.Reference, log journal.Step) error {
	if schema.Names("", ref.To) == schema.Names("", ref.Parent.ID) && ref.Parent == m.Scope.Table {
		return nil
	}
	lacking, err := m.tx.Exists("SELECT 1 FROM " + log.From() + " WHERE " + log.Rows() + " AND (" +
		sqltext.Join(ref.From, " OR ", func(i int, c schema.Column) string { return journal.New(ref.From)(i, c) + " IS NULL" }) + ")")
	if lacking {
		return harm.Errorf("no surviving row of %s has a value in %s to refer to; fill it in, or keep other rows", ref.Parent.Name, schema.Names("", ref.To))
	}
	return err
}

// bypassLosers keeps a survivor that refers to its own duplicate from referring to itself: it gets what that duplicate refers to.
func (m *merger) bypassLosers(mv move, log journal.Step) error {
	ref, t := mv.ref, mv.ref.Child
	if !m.selfReference(ref) {
		return nil
	}
	return m.tx.Exec(sqltext.Fill(`UPDATE {log} SET {new} = (
  SELECT coalesce((SELECT new0 FROM {values} WHERE old0 = +loser.{from}), loser.{from}) FROM {table} AS loser WHERE {isLoser}
) FROM {table} AS child WHERE {rows} AND {isChild} AND child.{to} = log.{new}`, sqltext.With{
		"log": log.From(), "rows": log.Rows(), "new": journal.NewName(ref.From[0]), "values": mv.values, "table": t.Ref(),
		"from": schema.Names("", ref.From), "to": schema.Names("", ref.To), "isChild": schema.Match("child", t.ID, "=", journal.Old),
		"isLoser": schema.Match("loser", ref.To, "=", func(i int, _ schema.Column) string { return journal.Old(i, ref.From[i]) })}))
}

// selfReference reports whether ref leads from one page to another.
func (m *merger) selfReference(ref schema.Reference) bool {
	return ref.Child == m.Scope.Table && ref.Child == ref.Parent && len(ref.From) == 1 && !schema.Overlap(ref.From, ref.Child.Key())
}

// follow repoints the rows that refer to columns which a move has just changed.
func (m *merger) follow(changed schema.Reference, log journal.Step) error {
	t := changed.Child
	var moves []move
	for _, ref := range m.Refs.To(t) {
		if !schema.Overlap(ref.To, changed.From) {
			continue
		}
		values, err := newValues(m.tx, t, ref.To)
		if err != nil {
			return err
		}
		old := sqltext.Join(ref.To, ", ", func(i int, c schema.Column) string {
			if schema.Holds(changed.From, c.Name) {
				return journal.Old(i, c)
			}
			return schema.Of("parent")(i, c)
		})
		if err := m.tx.Exec(
			sqltext.Fill("INSERT OR IGNORE INTO {values} SELECT {old}, {new} FROM {log} CROSS JOIN {table} AS parent ON {match} WHERE {rows}", sqltext.With{
				"values": values, "old": old, "new": schema.Names("parent.", ref.To), "log": log.From(), "rows": log.Rows(),
				"table": t.Ref(), "match": schema.Match("parent", t.ID, "=", journal.New(changed.From))}),
			// With a composite key, the part that this reference uses may be as it was.
			fmt.Sprintf("DELETE FROM %s WHERE (%s) = (%s)", values, numbered("old", ref.To), numbered("+new", ref.To))); err != nil {
			return err
		}
		moves = append(moves, move{ref, values})
	}
	return m.repointAll(moves)
}

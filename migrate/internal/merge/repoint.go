package merge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
)

// A move is a reference and a scratch table of its parent's values, old0, ... and new0, ....
type move struct {
	ref    schema.Reference
	values string
}

// newValues makes the scratch table of a move. Its old values have the affinity and
// collation of the parent's columns, which are the ones that a foreign key goes by.
func (j *Journal) newValues(parent *schema.Table, to []schema.Column) string {
	if !parent.WithoutRowid && len(to) == 1 && schema.Holds(parent.ID, to[0].Name) {
		return j.s.Scratch("values", "(old0 INTEGER PRIMARY KEY, new0)")
	}
	return j.s.Scratch("values", fmt.Sprintf("(%s, %s, PRIMARY KEY (%s)) WITHOUT ROWID",
		sqltext.Join(to, ", ", func(i int, c schema.Column) string {
			return fmt.Sprintf("old%d %s COLLATE %s", i, c.Affinity(), sqltext.Name(c.Collation))
		}), numbered("new", to), numbered("old", to)))
}

// children joins each child row with the entry of the move that it refers to.
func (mv move) children() string {
	return fmt.Sprintf("%s AS child CROSS JOIN %s AS move ON %s", mv.ref.Child.Ref(), mv.values,
		sqltext.Join(mv.ref.From, " AND ", func(i int, c schema.Column) string {
			return fmt.Sprintf("move.old%d = +child.%s", i, sqltext.Name(c.Name))
		}))
}

// movesToSurvivors returns a move for each reference to the table of pairs.
func (j *Journal) movesToSurvivors(pairs Pairs) []move {
	t := pairs.Table
	var moves []move
	made := map[string]string{}
	for _, ref := range j.refs.To(t) {
		to := schema.Names("", ref.To)
		if made[to] == "" {
			made[to] = j.newValues(t, ref.To)
			if to == schema.Names("", t.ID) {
				j.s.Exec("INSERT OR IGNORE INTO %s SELECT * FROM %s", made[to], pairs.Name)
			} else {
				// OR IGNORE skips the losers with a NULL here, to which nothing refers.
				j.s.Exec("INSERT OR IGNORE INTO %s SELECT %s, %s FROM %s AS pair CROSS JOIN %s AS loser ON %s LEFT JOIN %[5]s AS survivor ON %[7]s",
					made[to], schema.Names("loser.", ref.To), schema.Names("survivor.", ref.To),
					pairs.Name, t.Ref(), pairs.Locate("loser", "pair.loser"), pairs.Locate("survivor", "pair.survivor"))
			}
			if !t.UniqueOn(ref.To) {
				// A child stays where it is if a surviving row has the same value.
				j.s.Exec("DELETE FROM %s WHERE (%s) IN (SELECT %s FROM %s AS parent WHERE NOT %s)",
					made[to], numbered("old", ref.To), schema.Names("parent.", ref.To), t.Ref(), pairs.Loses("parent"))
			}
		}
		moves = append(moves, move{ref, made[to]})
	}
	return moves
}

// Preview counts the rows that refer directly to the losers, and changes nothing.
func (j *Journal) Preview(pairs Pairs) {
	for _, mv := range j.movesToSurvivors(pairs) {
		j.s.Stage("counting %s", mv.ref)
		where := "1"
		if mv.ref.Child == pairs.Table {
			where = "NOT " + pairs.Loses("child")
		}
		if rows := j.s.Int("SELECT count(*) FROM %s WHERE %s", mv.children(), where); rows > 0 {
			j.change(mv.ref.Child).Repointed += rows
		}
	}
}

// identity returns the columns by which undo will know a row of t again.
func identity(t *schema.Table) []schema.Column {
	if len(t.PrimaryKey) == 0 {
		return t.Whole()
	}
	return union(t.ID, t.PrimaryKey)
}

// sample is an expression for the start of the first values of the row of t called child, references aside.
func (j *Journal) sample(t *schema.Table) string {
	columns := slices.DeleteFunc(without(t.Writable(), t.ID), func(c schema.Column) bool { return len(j.refs.Through(t, c.Name)) > 0 })
	if columns = columns[:min(len(columns), 4)]; len(columns) == 0 {
		return "''"
	}
	return "printf('" + strings.Repeat("%.20s,", len(columns)) + "', " + schema.Names("child.", columns) + ")"
}

// logMoves starts a step with a table of moves. source is a FROM clause that gives the rows
// of t, called child, and was and is list the old and the new values of their moved columns.
func (m *merger) logMoves(what action, t *schema.Table, moved []schema.Column, was, is, source string) (st step, rows int64) {
	st = m.newStep(what, t, "")
	st.Log = fmt.Sprint(movesPrefix, st.Batch)
	names, values := logNames("", moved), was
	if rest := without(identity(t), moved); len(rest) > 0 {
		names, values = logNames("", rest)+", "+names, schema.Names("child.", rest)+", "+values
	}
	m.s.Exec("CREATE TABLE %s (_canonurl_entry INTEGER PRIMARY KEY, %s, %s, _canonurl_sample)", sqltext.Main(st.Log), names,
		sqltext.Join(moved, ", ", func(_ int, c schema.Column) string { return sqltext.Name(toPrefix + c.Name) }))
	return st, m.s.Exec("INSERT INTO %s SELECT NULL, %s, %s, %s FROM %s", sqltext.Main(st.Log), values, is, m.sample(t), source)
}

// closeMoves records a step of logMoves, if it moved any rows.
func (m *merger) closeMoves(st step, rows int64) {
	if rows == 0 {
		m.s.Exec("DROP TABLE %s", sqltext.Main(st.Log))
	} else {
		m.record(st)
	}
}

// repointAll carries out moves. One can merge or change the very parents that
// a move still to come leads to, so each is applied to those moves as well.
func (m *merger) repointAll(moves []move) {
	for _, mv := range moves {
		to := mv.ref.To
		for _, later := range slices.Concat(m.pending, m.waiting) {
			if later.ref.Parent == mv.ref.Parent && schema.Names("", later.ref.To) == schema.Names("", to) && later.values != mv.values {
				m.s.Exec("UPDATE %s AS later SET (%s) = (%s) FROM %s AS move WHERE (%s) = (%s)", later.values,
					numbered("new", to), numbered("move.new", to), mv.values, numbered("move.old", to), numbered("+later.new", to))
			}
		}
	}
	outer := len(m.pending)
	m.pending = append(m.pending, moves...)
	for _, mv := range moves {
		m.repoint(mv)
	}
	m.pending = m.pending[:outer]
}

// repoint carries out a move. Children that cannot follow it are folded into the rows in their way.
func (m *merger) repoint(mv move) {
	child, from := mv.ref.Child, mv.ref.From
	requireID(m.s, child)
	m.s.Stage("repointing %s", mv.ref)
	var blocked Pairs
	st, rows := m.logMoves(repointed, child, from, schema.Names("child.", from), numbered("move.new", from), mv.children()+" WHERE "+m.spared(child, "child"))
	if rows > 0 {
		m.s.Doing("repointing "+mv.ref.String(), func() { rows, blocked = m.update(mv, sqltext.Main(st.Log), rows) })
	}
	if m.closeMoves(st, rows); rows > 0 {
		m.change(child).Repointed += rows
		m.follow(mv.ref, sqltext.Main(st.Log))
	}
	if blocked.Count > 0 {
		m.fold(blocked)
	}
}

// update writes the rows of a table of moves, and takes those that a constraint blocks out of it.
func (m *merger) update(mv move, log string, rows int64) (moved int64, blocked Pairs) {
	child, from, after := mv.ref.Child, mv.ref.From, loggedAfter(mv.ref.From)
	if m.s.Int("SELECT 1 FROM %s AS log WHERE %s LIMIT 1", log,
		sqltext.Join(from, " OR ", func(i int, c schema.Column) string { return after(i, c) + " IS NULL" })) == 1 {
		m.s.Refuse("no surviving row of %s has a value in %s to refer to; fill it in, or keep other rows",
			mv.ref.Parent.Name, schema.Names("", mv.ref.To))
	}
	update := func(verb string, was, is func(int, schema.Column) string) int64 {
		return m.s.Exec("%s %s AS child SET %s FROM %s AS log WHERE %s", verb, child.Ref(), assign(from, is), log, equal("child", child.ID, "=", was))
	}
	// Triggers sit out the trial: they would fire for blocked rows too, and OR IGNORE would override their OR REPLACE.
	triggers := slices.DeleteFunc(slices.Clone(m.upkeeping), func(trigger schema.Trigger) bool { return !sqltext.Same(trigger.Table, child.Name) })
	m.swap(triggers, nil)
	if moved = update("UPDATE OR IGNORE", logged, after); moved < rows && m.unloop(mv.ref, log) > 0 {
		moved = update("UPDATE OR IGNORE", logged, after)
	}
	if moved < rows {
		blocked = m.takeBlocked(mv, log, rows-moved)
	}
	if len(triggers) > 0 {
		update("UPDATE", after, logged)
		m.swap(nil, triggers)
		if ignored := moved - update("UPDATE", logged, after); ignored > 0 {
			m.refuseBlocked(child, ignored)
		}
	}
	return moved, blocked
}

// follow repoints the rows that refer to columns which a move has just changed.
func (m *merger) follow(changed schema.Reference, log string) {
	t := changed.Child
	var moves []move
	for _, ref := range m.refs.To(t) {
		if !overlap(ref.To, changed.From) {
			continue
		}
		mv := move{ref, m.newValues(t, ref.To)}
		m.s.Exec("INSERT OR IGNORE INTO %s SELECT %s, %s FROM %s AS log CROSS JOIN %s AS parent ON %s", mv.values,
			sqltext.Join(ref.To, ", ", func(i int, c schema.Column) string {
				if schema.Holds(changed.From, c.Name) {
					return logged(i, c)
				}
				return "parent." + sqltext.Name(c.Name)
			}), schema.Names("parent.", ref.To), log, t.Ref(), equal("parent", t.ID, "=", loggedAfter(changed.From)))
		// With a composite key, the part that this reference uses may be as it was.
		m.s.Exec("DELETE FROM %s WHERE (%s) = (%s)", mv.values, numbered("old", ref.To), numbered("+new", ref.To))
		moves = append(moves, mv)
	}
	m.repointAll(moves)
}

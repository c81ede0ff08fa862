// Package merge folds duplicate rows into their survivors, and writes each step to the journal.
package merge

import (
	"slices"

	"github.com/canonurl/canonurl/migrate/internal/journal"
	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/trigger"
	"github.com/canonurl/canonurl/migrate/internal/txn"
)

// A Plan says what to merge, and how.
type Plan struct {
	Scope Scope
	// Column holds the URLs.
	Column  schema.Column
	Pairs   Pairs
	Refs    schema.References
	Combine []Combination
	// Unrelated reports whether the user has said that the rows of a table do not belong to the survivors.
	Unrelated func(*schema.Table) bool
	// Undeclared returns what may refer to the rows of a child table without a foreign key.
	Undeclared func(child *schema.Table) schema.References
	// WillCopy says that the caller is about to copy the table, and can omit the losers from that copy.
	WillCopy bool
}

// A Result says what a merge left behind.
type Result struct {
	// Again is true if rows of the table itself were repointed, which can make new duplicates.
	Again bool
	// Left is true if the losers are still in the table, for the caller's copy to omit.
	Left   bool
	Values []Values
}

// A merger is one run of Merge.
type merger struct {
	Plan
	Result
	tx      *txn.Tx
	schema  *schema.Schema
	journal *journal.Journal
	// losers holds the rows that are archived, and wait for their children to be repointed.
	losers []Pairs
	// pending holds the moves that are under way, and waiting those that a loser may be in the way of.
	pending, waiting []move
}

// Merge archives the losers, gives their children to the survivors, and deletes them.
func Merge(tx *txn.Tx, sc *schema.Schema, j *journal.Journal, plan Plan) (Result, error) {
	m := &merger{Plan: plan, tx: tx, schema: sc, journal: j}
	t := plan.Scope.Table
	if err := j.Begin(); err != nil {
		return Result{}, err
	}
	before := j.Change(t).Repointed
	work := func() error { return m.fold(plan.Pairs) }
	alone := m.byRowidAlone(t)
	m.Left = alone && plan.WillCopy && len(trigger.Indexes(sc, t)) == 0 && len(plan.Combine) == 0
	var err error
	switch {
	case !alone:
		err = tx.AtRandom(func() error { return sc.KeepingReferences(sc.Touched(t, plan.Refs), nil, work) })
	case slices.ContainsFunc(plan.Refs.To(t), func(ref schema.Reference) bool { return len(ref.Child.Indexes) > 0 }):
		err = tx.AtRandom(work)
	default: // children are read and written in order
		err = work()
	}
	if err != nil {
		return Result{}, err
	}
	m.Again = j.Change(t).Repointed > before
	return m.Result, j.End()
}

// byRowidAlone reports whether no trigger takes part, and all children hold their parent's rowid and are no parents
// themselves. A move then finds them by the very lookup that foreign_key_check would repeat, at the cost of the whole merge.
func (m *merger) byRowidAlone(t *schema.Table) bool {
	if slices.ContainsFunc(m.Refs, m.mayDrift) {
		return false
	}
	for _, ref := range m.Refs.To(t) {
		if t.WithoutRowid || schema.Names("", ref.To) != schema.Names("", t.ID) ||
			len(m.Refs.To(ref.Child)) > 0 || len(m.Refs.Through(ref.Child, ref.From[0].Name)) > 1 {
			return false
		}
	}
	return !slices.ContainsFunc(m.Refs.Family(t), func(member *schema.Table) bool {
		return slices.ContainsFunc(m.schema.Triggers(member.Name), func(trigger schema.Trigger) bool {
			return !trigger.Own() && (member != t || trigger.Event != schema.Update || len(m.Combine) > 0)
		})
	})
}

// mayDrift reports whether a reference may change other than by a move, and so lead nowhere: it is generated, or takes a combined value.
func (m *merger) mayDrift(ref schema.Reference) bool {
	return slices.ContainsFunc(ref.From, schema.Column.Generated) ||
		slices.ContainsFunc(m.Combine, func(c Combination) bool { return c.Table == ref.Child && schema.Holds(ref.From, c.Column.Name) })
}

// fold merges the losers of one table into their survivors.
func (m *merger) fold(pairs Pairs) error {
	t := pairs.Table
	if err := m.refuseUndeclared(pairs); err != nil {
		return err
	}
	m.tx.Stage("archiving %d rows of %s", pairs.Count, t.Name)
	archive, err := m.journal.Archive(t, pairs.Rows(), pairs.Loses)
	if err != nil {
		return err
	}
	m.losers = append(m.losers, pairs)
	moves, err := m.movesToSurvivors(pairs)
	if err != nil {
		return err
	}
	if err := m.repointAll(moves); err != nil {
		return err
	}
	if m.Left && t == m.Scope.Table {
		err = m.journal.Record(archive)
	} else {
		err = m.remove(pairs, archive)
	}
	if err != nil {
		return err
	}
	m.losers = m.losers[:len(m.losers)-1]
	if err := m.combine(pairs, archive); err != nil {
		return err
	}
	if err := m.countValues(pairs, archive); err != nil {
		return err
	}
	freed := slices.DeleteFunc(slices.Clone(m.waiting), func(mv move) bool { return mv.ref.Child != t })
	m.waiting = slices.DeleteFunc(m.waiting, func(mv move) bool { return mv.ref.Child == t })
	return m.repointAll(freed)
}

// stays is the condition that the row of t called row is no loser.
func (m *merger) stays(t *schema.Table, row string) string {
	condition := "1"
	for _, pairs := range m.losers {
		if pairs.Table == t {
			condition += " AND NOT " + pairs.Loses(row)
		}
	}
	return condition
}

package merge

import (
	"fmt"
	"slices"

	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
)

// withUpkeepOnly runs work while the triggers of tables on these events do only their upkeep: they keep
// derived data in step. The rest, such as timestamps, default children and cleanups, is meant for a user's edit.
func (j *Journal) withUpkeepOnly(tables []*schema.Table, events []schema.Verb, work func()) {
	var originals, reduced []schema.Trigger
	for _, t := range tables {
		j.s.Fail(j.schema.RefuseShadowed(t))
		// All of them are made again, since triggers fire in the order of their making.
		for _, trigger := range j.schema.Triggers(t.Name) {
			if slices.Contains(events, trigger.Event) {
				originals = append(originals, trigger)
				reduced = appendReduced(reduced, trigger, func(step schema.Step) (schema.Step, bool) { return j.upkeep(t, trigger.Event, step) })
			}
		}
		reduced = append(reduced, j.standIns(t)...)
	}
	j.upkeeping = reduced
	var steps schema.Steps
	for _, trigger := range reduced {
		steps = append(steps, trigger.Steps...)
	}
	j.swap(originals, reduced)
	drops := j.indexFor(steps)
	work()
	j.s.ExecAll(drops...)
	j.swap(reduced, originals)
}

// indexFor keeps steps that look for a row's children from reading their whole
// table for each row. It returns the statements that drop the indexes again.
func (j *Journal) indexFor(steps schema.Steps) (drops []string) {
	for _, ref := range j.refs {
		searched := slices.ContainsFunc(steps, func(step schema.Step) bool { return step.Mentions(ref.Child.Name) && step.Mentions(ref.From[0].Name) })
		if searched && !ref.Child.Virtual() && !ref.Child.UniqueOn(ref.From) && !slices.ContainsFunc(ref.Child.Indexes, func(index schema.Index) bool {
			return index.Where == "" && schema.Holds(ref.From, index.Terms[0].Column)
		}) {
			j.indexes++
			name := fmt.Sprint("main.", schema.OwnPrefix, "children_", j.indexes)
			j.s.Exec("CREATE INDEX %s ON %s (%s)", name, sqltext.Name(ref.Child.Name), schema.Names("", ref.From))
			drops = append(drops, "DROP INDEX "+name)
		}
	}
	return drops
}

func (j *Journal) swap(out, in []schema.Trigger) {
	for _, trigger := range out {
		j.s.ExecAll(trigger.Drop())
	}
	for _, trigger := range in {
		j.s.ExecAll(trigger.Create())
	}
}

// appendReduced appends trigger with what keep leaves of its steps, if it leaves any.
func appendReduced(triggers []schema.Trigger, trigger schema.Trigger, keep func(schema.Step) (schema.Step, bool)) []schema.Trigger {
	var steps []schema.Step
	for _, step := range trigger.Steps {
		if step, ok := keep(step); ok {
			steps = append(steps, step)
		}
	}
	if len(steps) == 0 {
		return triggers
	}
	return append(triggers, trigger.With(steps))
}

// upkeep returns the part, if any, of a step of t's insert or update trigger that is
// upkeep. Data counts as derived if it is in a virtual table, or if delete triggers maintain it too.
func (j *Journal) upkeep(t *schema.Table, event schema.Verb, step schema.Step) (schema.Step, bool) {
	onDelete := j.schema.Effects(t.Name, schema.Delete)
	target, _ := j.schema.Find(step.Target, "table")
	switch {
	case step.Verb == schema.Select:
		return step, event == schema.Update // a check
	case target.Virtual():
		// Where the merge left a row's entry in place, or archived it, another would be one too many.
		return step, event == schema.Update || step.Verb == schema.Update ||
			onDelete.Reach(step.Target) && !j.mirrors(t).From(step.Target)
	case sqltext.Same(step.Target, t.Name):
		counter, ok := j.counter(t, step)
		return counter, ok && len(j.referencesIn(t, counter)) > 0
	case step.Verb == schema.Delete: // of a tombstone
		return step, event == schema.Insert && step.Mentions("new") && onDelete.Have(schema.Insert, step.Target)
	case step.Verb == schema.Insert: // of a counter's row, which may be there already
		maintained := onDelete.Have(schema.Update, step.Target) || event == schema.Insert && onDelete.Have(schema.Insert, step.Target)
		return step, maintained && slices.ContainsFunc([]string{"IGNORE", "REPLACE", "CONFLICT", "EXISTS"}, step.Mentions)
	case event == schema.Update && onDelete.Have(schema.Delete, step.Target): // of a copy
		return step, true
	}
	return step.Only(func(a schema.Assignment) bool { return len(onDelete.Assignments(step.Target, a.Column)) > 0 })
}

// counter returns the part of a step that sets what both t's insert and its delete triggers count in.
func (j *Journal) counter(t *schema.Table, step schema.Step) (schema.Step, bool) {
	return step.Only(func(a schema.Assignment) bool {
		counts := func(event schema.Verb) bool {
			return slices.ContainsFunc(j.schema.Steps(t.Name, event).Assignments(step.Target, a.Column), schema.Assignment.Counts)
		}
		return counts(schema.Insert) && counts(schema.Delete)
	})
}

// referencesIn returns the columns of t that refer to a parent and that a step mentions.
func (j *Journal) referencesIn(t *schema.Table, step schema.Step) []schema.Column {
	return slices.DeleteFunc(t.Writable(), func(c schema.Column) bool {
		return len(j.refs.Through(t, c.Name)) == 0 || !step.Mentions(c.Name)
	})
}

// followsMoves reports whether an update trigger of t writes to target when a row gets another parent.
func (j *Journal) followsMoves(t *schema.Table, target string) bool {
	return slices.ContainsFunc(j.schema.Triggers(t.Name), func(trigger schema.Trigger) bool {
		return trigger.Event == schema.Update &&
			(trigger.Of == nil || slices.ContainsFunc(trigger.Of, func(name string) bool { return len(j.refs.Through(t, name)) > 0 })) &&
			slices.ContainsFunc(trigger.Steps, func(step schema.Step) bool {
				_, kept := j.upkeep(t, schema.Update, step)
				return kept && sqltext.Same(step.Target, target)
			})
	})
}

// standIns returns the update triggers that a program which never moves a child had no need to write.
func (j *Journal) standIns(t *schema.Table) (standIns []schema.Trigger) {
	onInsert, onDelete := j.schema.Steps(t.Name, schema.Insert), j.schema.Steps(t.Name, schema.Delete)
	for _, target := range j.schema.Objects {
		if target.Type != "table" || !onInsert.Reach(target.Name) || !onDelete.Reach(target.Name) || j.followsMoves(t, target.Name) {
			continue
		}
		// No text is lost from an index that stores none, or whose entries even a delete writes afresh.
		_, external := target.Content()
		whole := external || target.Virtual() && onDelete.Have(schema.Insert, target.Name)
		standIns = append(standIns, j.deleteAndInsert(t, target.Name, whole)...)
	}
	return standIns
}

// deleteAndInsert returns triggers that do to target, when a row of t gets another
// parent, what deleting and inserting the row would: the whole of that, or the counting.
func (j *Journal) deleteAndInsert(t *schema.Table, target string, whole bool) (triggers []schema.Trigger) {
	var columns []schema.Column
	keep := func(step schema.Step) (schema.Step, bool) {
		ok := sqltext.Same(step.Target, target)
		if ok && !whole {
			step, ok = j.counter(t, step)
		}
		if ok {
			columns = union(columns, j.referencesIn(t, step))
		}
		return step, ok
	}
	for _, event := range []schema.Verb{schema.Insert, schema.Delete} { // the last made fires first
		for _, trigger := range j.schema.Triggers(t.Name) {
			if trigger.Event == event {
				triggers = appendReduced(triggers, trigger, keep)
			}
		}
	}
	if len(columns) == 0 {
		return nil
	}
	for i, trigger := range triggers {
		triggers[i] = trigger.OnUpdate(schema.OwnPrefix+trigger.Name+" for "+target, columns)
	}
	return triggers
}

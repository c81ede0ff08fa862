package merge

import (
	"slices"

	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
)

// A write is a verb and the folded name of its table.
type write struct {
	verb  schema.Verb
	table string
}

// writtenOnDelete returns what deleting a row of table can set off.
func (j *Journal) writtenOnDelete(table string) map[write]bool {
	return j.effects(write{schema.Delete, table})
}

// effects returns what a write can set off, through any chain of triggers.
func (j *Journal) effects(first write) map[write]bool {
	writes := map[write]bool{}
	var visit func(write)
	visit = func(cause write) {
		for _, trigger := range j.schema.Triggers(cause.table) {
			for _, step := range trigger.Steps {
				effect := write{step.Verb, sqltext.Fold(step.Target)}
				if trigger.Event == cause.verb && step.Verb != schema.Select && !writes[effect] {
					writes[effect] = true
					visit(effect)
				}
			}
		}
	}
	visit(first)
	return writes
}

// deletedByTriggers returns the ordinary tables that can lose rows when t does.
func (j *Journal) deletedByTriggers(t *schema.Table) []*schema.Table {
	writes := j.writtenOnDelete(t.Name)
	return slices.DeleteFunc(j.schema.Tables(), func(other *schema.Table) bool {
		return !writes[write{schema.Delete, sqltext.Fold(other.Name)}]
	})
}

// upkeep returns the steps of an insert or update trigger that keep derived data in
// step with its table: virtual tables such as FTS indexes, and the counters and
// copies that its delete triggers maintain too. An update's checks stay as well. The
// rest, such as timestamps, default children and cleanups, is meant for a user's edit.
func (j *Journal) upkeep(trigger schema.Trigger) []schema.Step {
	onDelete := j.writtenOnDelete(trigger.Table)
	var steps []schema.Step
	for _, step := range trigger.Steps {
		target, _ := j.schema.Find(step.Target, "table")
		name := sqltext.Fold(step.Target)
		keep := false
		switch {
		case step.Verb == schema.Select:
			keep = trigger.Event == schema.Update
		case target.Virtual():
			keep = true
		case step.Verb != schema.Delete && !sqltext.Same(step.Target, trigger.Table):
			keep = onDelete[write{schema.Update, name}] ||
				trigger.Event == schema.Update && step.Verb == schema.Update && onDelete[write{schema.Delete, name}]
		}
		if keep {
			steps = append(steps, step)
		}
	}
	return steps
}

// upkeepReplaces reports whether an update of t sets off upkeep that relies on REPLACE.
func (j *Journal) upkeepReplaces(t *schema.Table) bool {
	return slices.ContainsFunc(j.schema.Triggers(t.Name), func(trigger schema.Trigger) bool {
		return trigger.Event == schema.Update && slices.ContainsFunc(j.upkeep(trigger), func(step schema.Step) bool {
			return sqltext.Scan(step.SQL).Find("REPLACE") >= 0
		})
	})
}

// withUpkeepOnly runs work while the triggers of tables on these events do only their upkeep.
func (j *Journal) withUpkeepOnly(tables []*schema.Table, events []schema.Verb, work func()) {
	var after, originals []string
	for _, t := range tables {
		j.schema.RefuseShadowed(t)
		// All of them are made again, since triggers fire in the order of their making.
		for _, trigger := range j.schema.Triggers(t.Name) {
			if !slices.Contains(events, trigger.Event) {
				continue
			}
			j.s.ExecAll(trigger.Drop())
			if steps := j.upkeep(trigger); len(steps) > 0 {
				j.s.ExecAll(trigger.CreateWith(steps))
				after = append(after, trigger.Drop())
			}
			originals = append(originals, trigger.Create())
		}
	}
	work()
	j.s.ExecAll(append(after, originals...)...)
}

package trigger

import (
	"fmt"
	"slices"

	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
)

// missingUpdateTriggers returns temporary update triggers for a table that has only insert and delete triggers. A
// program that never changes notes.link_id needs no more to keep links.note_count right, but a merge does change it. The
// new triggers do to counters and indexes what deleting the row and inserting it again would.
func (w *Writer) missingUpdateTriggers(st Statement) (triggers []schema.Trigger) {
	t := st.Table
	onInsert, onDelete := w.schema.Steps(t.Name, schema.Insert), w.schema.Steps(t.Name, schema.Delete)
	if st.Verb != schema.Update || len(onInsert) == 0 {
		return nil
	}
	onUpdate := w.effects(st)
	for _, target := range w.schema.Objects {
		if target.Type != "table" || !onInsert.Reach(target.Name) || !onDelete.Reach(target.Name) {
			continue
		}
		// Replaying the steps whole is safe for a full-text index that stores no text, and for a change log. In other
		// tables it could delete data, so only the counting is replayed.
		_, external := target.Content()
		whole := !onUpdate.Reach(target.Name) && onInsert.Have(schema.Insert, target.Name) && (external || onDelete.Have(schema.Insert, target.Name))
		triggers = append(triggers, w.deleteAndInsert(st, target.Name, func(step schema.Step) (schema.Step, bool) {
			if whole || step.Verb == schema.Insert && len(step.Sets) == 0 && step.Mentions("IGNORE", "EXISTS") {
				return step, true // INSERT OR IGNORE creates a counter's row before it is counted in
			}
			return step.Only(func(a schema.Assignment) bool {
				return w.schema.CountsIn(t, target.Name, a.Column) && len(onUpdate.Assignments(target.Name, a.Column)) == 0
			})
		})...)
	}
	return append(triggers, w.copying(st, onUpdate)...)
}

// deleteAndInsert copies the table's delete and insert triggers as update triggers. The copies have only the steps that
// write to target, as far as keep accepts them.
func (w *Writer) deleteAndInsert(st Statement, target string, keep func(schema.Step) (schema.Step, bool)) (triggers []schema.Trigger) {
	needed := false
	for _, event := range []schema.Verb{schema.Insert, schema.Delete} { // the last made fires first
		for _, trigger := range w.schema.Triggers(st.Table.Name) {
			var steps []schema.Step
			for _, step := range trigger.Steps {
				if kept, ok := keep(step); ok && trigger.Event == event && sqltext.Same(step.Target, target) {
					steps = append(steps, kept)
				}
			}
			if len(steps) > 0 {
				trigger = trigger.With(steps)
				tokens := sqltext.Scan(trigger.SQL)
				needed = needed || slices.ContainsFunc(st.Columns, func(c schema.Column) bool { return tokens.Mentions(c.Name) > 0 })
				triggers = append(triggers, trigger.OnUpdate(schema.OwnPrefix+trigger.Name+" for "+target, trigger.After() || event == schema.Insert, st.Columns))
			}
		}
	}
	if !needed {
		return nil
	}
	return triggers
}

// copying returns triggers that update the copies which insert triggers have put in mirrors.
func (w *Writer) copying(st Statement, onUpdate schema.Steps) (triggers []schema.Trigger) {
	for _, mirror := range w.schema.Mirrors(st.Table) {
		for _, copied := range w.schema.Copies(st.Table) {
			if copied.Child != mirror.Child || !schema.Overlap(copied.To, st.Columns) || onUpdate.Reach(mirror.Child.Name) {
				continue
			}
			name := fmt.Sprint(schema.OwnPrefix, "copy_", len(triggers))
			triggers = append(triggers, schema.ParseTrigger(schema.Object{Type: "trigger", Name: name, Table: st.Table.Name, Temp: st.Table.Temp,
				SQL: sqltext.Fill("CREATE TRIGGER {name} AFTER UPDATE OF {column} ON {table} BEGIN UPDATE {mirror} SET {copy} = new.{column} WHERE {rowid} = old.{id}; END",
					sqltext.With{"name": name, "column": schema.Names("", copied.To), "table": sqltext.Name(st.Table.Name), "mirror": sqltext.Name(mirror.Child.Name),
						"copy": schema.Names("", copied.From), "rowid": schema.Names("", mirror.From), "id": schema.Names("", mirror.To)})}))
		}
	}
	return triggers
}

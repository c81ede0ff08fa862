package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/canonurl/canonurl/migrate/internal/sqltext"
)

// A Verb is what a statement does, or what a trigger fires on.
type Verb string

// The verbs. REPLACE counts as Insert, and whatever writes nothing as Select.
const (
	Insert Verb = "INSERT"
	Update Verb = "UPDATE"
	Delete Verb = "DELETE"
	Select Verb = "SELECT"
)

// A Trigger is a trigger, cut into its statements.
type Trigger struct {
	Object
	Event Verb
	// Of is nil unless the trigger is for some columns only.
	Of    []string
	Steps Steps

	head string // up to BEGIN
}

// Triggers returns the triggers on a table or view, oldest first.
func (sc *Schema) Triggers(table string) []Trigger {
	var triggers []Trigger
	for _, o := range sc.Objects {
		if o.Type == "trigger" && sqltext.Same(o.Table, table) {
			if _, ok := sc.triggers[o]; !ok {
				sc.triggers[o] = ParseTrigger(o)
			}
			triggers = append(triggers, sc.triggers[o])
		}
	}
	return triggers
}

// ParseTrigger cuts up a trigger.
func ParseTrigger(o Object) Trigger {
	tokens := sqltext.Scan(o.SQL)
	event := tokens.Find("INSERT", "UPDATE", "DELETE")
	t := Trigger{Object: o, Event: Verb(strings.ToUpper(tokens.At(event).Text))}
	for _, column := range tokens[event+1:].Before("ON").After("OF").Split(",") {
		t.Of = append(t.Of, column.At(0).Value())
	}
	// BEGIN can also be the name of a table or column, but then no statement follows it.
	for i, token := range tokens {
		if i > event && token.Is("BEGIN") && tokens.At(i+1).Is("INSERT", "REPLACE", "UPDATE", "DELETE", "SELECT", "WITH", "VALUES") {
			t.head = tokens[:i+1].In(o.SQL)
			for _, statement := range tokens[i+1 : len(tokens)-1].Split(";") {
				t.Steps = append(t.Steps, parseStep(statement.In(o.SQL)))
			}
			break
		}
	}
	return t
}

// With returns the trigger with other steps.
func (t Trigger) With(steps []Step) Trigger {
	t.SQL = t.head + sqltext.Join(steps, "", func(_ int, s Step) string { return " " + s.SQL + ";" }) + " END"
	return ParseTrigger(t.Object)
}

// Condition returns the trigger's WHEN clause as a query.
func (t Trigger) Condition() Step {
	head := sqltext.Scan(t.head)
	return parseStep("SELECT " + cmp.Or(head[:max(len(head)-1, 0)].After("WHEN").In(t.head), "1"))
}

// After reports whether the trigger fires once the row has changed.
func (t Trigger) After() bool { return sqltext.Scan(t.SQL).Before(string(t.Event)).Find("AFTER") >= 0 }

// OnUpdate returns a trigger that does the same when one of columns is updated.
func (t Trigger) OnUpdate(name string, after bool, columns []Column) Trigger {
	timing := "BEFORE"
	if after {
		timing = "AFTER"
	}
	t.Name = name
	t.SQL = fmt.Sprintf("CREATE TRIGGER %s %s UPDATE OF %s ON %s", sqltext.Name(name), timing, Names("", columns), sqltext.Scan(t.SQL).After("ON").In(t.SQL))
	return ParseTrigger(t.Object)
}

// Fires reports whether the trigger fires on an event. For an update, columns are those that it sets.
func (t Trigger) Fires(event Verb, columns []Column) bool {
	return t.Event == event && (t.Of == nil || slices.ContainsFunc(t.Of, func(name string) bool { return Holds(columns, name) }))
}

// Replacing runs work while a table has other triggers in place of its own. Triggers
// fire in the reverse order of their making, so all are made again each time.
func (sc *Schema) Replacing(table string, triggers []Trigger, work func() error) error {
	own, objects := sc.Triggers(table), sc.Objects
	swap := func(out, in []Trigger) error {
		return sc.tx.Exec(slices.Concat(
			sqltext.Each(out, func(_ int, t Trigger) string { return t.Drop() }),
			sqltext.Each(in, func(_ int, t Trigger) string { return t.Create() }))...)
	}
	sc.Objects = slices.DeleteFunc(slices.Clone(objects), func(o Object) bool { return o.Type == "trigger" && sqltext.Same(o.Table, table) })
	for _, t := range triggers {
		sc.Objects = append(sc.Objects, t.Object)
	}
	defer func() { sc.Objects = objects }()
	if err := swap(own, triggers); err != nil {
		return err
	}
	if err := work(); err != nil {
		return err
	}
	return swap(triggers, own)
}

// Steps is a list of what triggers do.
type Steps []Step

// Steps returns what the triggers of a table do on an event.
func (sc *Schema) Steps(table string, event Verb) (steps Steps) {
	for _, trigger := range sc.Triggers(table) {
		if trigger.Event == event {
			steps = append(steps, trigger.Steps...)
		}
	}
	return steps
}

// Effects is Steps, with all that those can set off in turn.
func (sc *Schema) Effects(table string, event Verb) Steps {
	return sc.Following(sc.Steps(table, event))
}

// Following adds to steps all that they can set off.
func (sc *Schema) Following(steps Steps) Steps {
	for i := 0; i < len(steps); i++ {
		for _, verb := range []Verb{Insert, Update, Delete} {
			if target := steps[i].Target; steps[i:i+1].Have(verb, target) && !steps[:i].Have(verb, target) {
				steps = append(steps, sc.Steps(target, verb)...)
			}
		}
	}
	return steps
}

// Written returns the tables to which the steps do that.
func (sc *Schema) Written(steps Steps, verb Verb) []*Table {
	if len(steps) == 0 {
		return nil
	}
	return slices.DeleteFunc(sc.Stores(), func(t *Table) bool { return !steps.Have(verb, t.Name) })
}

// Counters returns the columns of t in which both the insert and the delete triggers of a child count its rows.
func (sc *Schema) Counters(t *Table, refs References) []Column {
	return slices.DeleteFunc(t.Writable(), func(c Column) bool {
		return !slices.ContainsFunc(refs.To(t), func(ref Reference) bool { return sc.CountsIn(ref.Child, t.Name, c.Name) })
	})
}

// CountsIn reports whether both the insert and the delete triggers of t count in a column of some table.
func (sc *Schema) CountsIn(t *Table, table, column string) bool {
	counts := func(event Verb) bool {
		return slices.ContainsFunc(sc.Steps(t.Name, event).Assignments(table, column), Assignment.Counts)
	}
	return counts(Insert) && counts(Delete)
}

// Reach reports whether a step writes to a table.
func (steps Steps) Reach(table string) bool {
	return steps.Have(Insert, table) || steps.Have(Update, table) || steps.Have(Delete, table)
}

// Have reports whether a step does that to a table. An upsert both inserts and updates.
func (steps Steps) Have(verb Verb, table string) bool {
	return slices.ContainsFunc(steps, func(s Step) bool {
		return (s.Verb == verb || verb == Update && len(s.Sets) > 0) && sqltext.Same(s.Target, table)
	})
}

// Assignments returns those of the steps to a column.
func (steps Steps) Assignments(table, column string) (found []Assignment) {
	for _, step := range steps {
		for _, a := range step.Sets {
			if sqltext.Same(step.Target, table) && sqltext.Same(a.Column, column) {
				found = append(found, a)
			}
		}
	}
	return found
}

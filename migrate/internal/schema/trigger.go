package schema

import (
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

// OnUpdate returns a trigger that does the same when one of columns is updated.
func (t Trigger) OnUpdate(name string, columns []Column) Trigger {
	tokens, timing := sqltext.Scan(t.SQL), "BEFORE"
	if tokens.Before(string(t.Event)).Find("AFTER") >= 0 {
		timing = "AFTER"
	}
	t.Name = name
	t.SQL = fmt.Sprintf("CREATE TRIGGER %s %s UPDATE OF %s ON %s", sqltext.Name(name), timing, Names("", columns), tokens.After("ON").In(t.SQL))
	return ParseTrigger(t.Object)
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
	steps := sc.Steps(table, event)
	for i := 0; i < len(steps); i++ {
		if step := steps[i]; !steps[:i].Have(step.Verb, step.Target) {
			steps = append(steps, sc.Steps(step.Target, step.Verb)...)
		}
	}
	return steps
}

// Reach reports whether a step writes to a table.
func (steps Steps) Reach(table string) bool {
	return steps.Have(Insert, table) || steps.Have(Update, table) || steps.Have(Delete, table)
}

// Have reports whether a step does that to a table.
func (steps Steps) Have(verb Verb, table string) bool {
	return slices.ContainsFunc(steps, func(s Step) bool { return s.Verb == verb && sqltext.Same(s.Target, table) })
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

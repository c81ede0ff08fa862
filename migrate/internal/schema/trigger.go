package schema

import (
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
	// Always is true unless the trigger is for some columns only.
	Always bool
	Steps  []Step

	head string // up to BEGIN
}

// A Step is one statement of a trigger.
type Step struct {
	Verb   Verb
	Target string // the table written
	SQL    string
}

// Triggers returns the triggers on a table or view, oldest first.
func (sc *Schema) Triggers(table string) []Trigger {
	var triggers []Trigger
	for _, o := range sc.Objects {
		if o.Type == "trigger" && sqltext.Same(o.Table, table) {
			triggers = append(triggers, ParseTrigger(o))
		}
	}
	return triggers
}

// ParseTrigger cuts up a trigger.
func ParseTrigger(o Object) Trigger {
	tokens := sqltext.Scan(o.SQL)
	event := tokens.Find("INSERT", "UPDATE", "DELETE")
	t := Trigger{Object: o, Event: Verb(strings.ToUpper(tokens.At(event).Text)), Always: !tokens.At(event + 1).Is("OF")}
	// BEGIN can also be the name of a table or column, but then no statement follows it.
	for i, token := range tokens {
		if i > event && token.Is("BEGIN") && tokens.At(i+1).Is("INSERT", "REPLACE", "UPDATE", "DELETE", "SELECT", "WITH", "VALUES") {
			t.head = tokens[:i+1].In(o.SQL)
			for _, statement := range tokens[i+1 : len(tokens)-1].Split(";") {
				t.Steps = append(t.Steps, parseStep(statement, o.SQL))
			}
			break
		}
	}
	return t
}

func parseStep(tokens sqltext.Tokens, source string) Step {
	step := Step{Verb: Select, SQL: tokens.In(source)}
	var target sqltext.Tokens
	switch first := tokens.At(0); {
	case first.Is("INSERT", "REPLACE"):
		step.Verb, target = Insert, tokens.After("INTO")
	case first.Is("DELETE"):
		step.Verb, target = Delete, tokens.After("FROM")
	case first.Is("UPDATE") && tokens.At(1).Is("OR"):
		step.Verb, target = Update, tokens[3:]
	case first.Is("UPDATE"):
		step.Verb, target = Update, tokens[1:]
	}
	if target.At(1).Is(".") {
		target = target[2:]
	}
	step.Target = target.At(0).Value()
	return step
}

// CreateWith returns the statement that makes the trigger with only these steps.
func (t Trigger) CreateWith(steps []Step) string {
	t.SQL = t.head + sqltext.Join(steps, "", func(_ int, s Step) string { return " " + s.SQL + ";" }) + " END"
	return t.Create()
}

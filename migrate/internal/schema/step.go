package schema

import (
	"slices"

	"github.com/canonurl/canonurl/migrate/internal/sqltext"
)

// A Step is one statement of a trigger.
type Step struct {
	Verb   Verb
	Target string // the table written
	SQL    string
	// Sets is the SET clause of an update or upsert.
	Sets []Assignment
}

// An Assignment is one term of a SET clause.
type Assignment struct {
	Column string // the first, of a row value
	tokens sqltext.Tokens
}

// Counts reports whether the new value comes from the old one or from a query, as that of a counter does.
func (a Assignment) Counts() bool {
	return a.Accumulates() || a.tokens.Mentions("SELECT") > 0
}

func parseStep(sql string) Step {
	tokens := sqltext.Scan(sql)
	step := Step{Verb: Select, SQL: sql}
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
	for _, term := range tokens.After("SET").Before("FROM", "WHERE", "ON").Split(",") {
		name := term.At(0)
		if name.Is("(") {
			name = term.At(1)
		}
		step.Sets = append(step.Sets, Assignment{name.Value(), term})
	}
	return step
}

// Only returns the step with the assignments that are wanted, and whether there are any.
func (s Step) Only(wanted func(Assignment) bool) (Step, bool) {
	kept := slices.DeleteFunc(slices.Clone(s.Sets), func(a Assignment) bool { return !wanted(a) })
	if len(kept) == 0 || len(kept) == len(s.Sets) {
		return s, len(kept) > 0
	}
	clause := slices.Concat(s.Sets[0].tokens, s.Sets[len(s.Sets)-1].tokens)
	return parseStep(clause.Replace(s.SQL, sqltext.Join(kept, ", ", func(_ int, a Assignment) string { return a.tokens.In(s.SQL) }))), true
}

// Mentions reports whether the step could name one of these columns or keywords.
func (s Step) Mentions(words ...string) bool {
	tokens := sqltext.Scan(s.SQL)
	return slices.ContainsFunc(words, func(word string) bool { return tokens.Mentions(word) > 0 })
}

// Stamps reports whether the new value is the time, and nothing else.
func (a Assignment) Stamps() bool {
	return !a.Counts() && a.tokens.Mentions("new")+a.tokens.Mentions("old") == 0 && slices.ContainsFunc(a.tokens, func(t sqltext.Token) bool {
		return t.Is("CURRENT_TIMESTAMP", "CURRENT_DATE", "CURRENT_TIME", "'now'", `"now"`, "unixepoch", "datetime")
	})
}

// Accumulates reports whether the new value comes from the old one.
func (a Assignment) Accumulates() bool { return a.tokens.Mentions(a.Column) > 1 }

// Mirrors returns the mirrors of t: the virtual tables, mostly full-text ones, to which t's insert triggers add a row
// with the same rowid.
func (sc *Schema) Mirrors(t *Table) References {
	return slices.DeleteFunc(sc.Copies(t), func(ref Reference) bool { return !ref.From[0].Rowid || !t.UniqueOn(ref.To) })
}

// Mirrored reports whether t is the mirror of a table.
func (sc *Schema) Mirrored(t *Table) bool {
	return t.Virtual() && slices.ContainsFunc(sc.Tables(), func(source *Table) bool { return sc.Mirrors(source).From(t.Name) })
}

// Copies returns, as references to t, the columns of virtual tables that t's insert triggers fill with its own.
func (sc *Schema) Copies(t *Table) (copies References) {
	for _, step := range sc.Steps(t.Name, Insert) {
		target := sc.Table(step.Target)
		if step.Verb != Insert || target == nil || !target.Virtual() {
			continue
		}
		tokens := sqltext.Scan(step.SQL)
		names, values := tokens.Before("VALUES", "SELECT").Inside(), tokens.After("VALUES").Inside()
		if values == nil {
			values = tokens.After("SELECT").Before("FROM", "WHERE")
		}
		readsTable := sqltext.Same(tokens.After("FROM").At(0).Value(), t.Name)
		if names == nil {
			names = sqltext.Scan(Names("", target.Columns))
		}
		for i, value := range values.Split(",") {
			from, stored := target.ColumnOrRowid(names.At(2 * i).Value())
			to, known := t.ColumnOrRowid(value.At(len(value) - 1).Value())
			if stored && known && (len(value) == 1 && readsTable || len(value) == 3 && sqltext.Same(value[0].Value(), "new")) {
				copies = copies.With(Reference{Child: target, Parent: t, From: []Column{from}, To: []Column{to}})
			}
		}
	}
	return copies
}

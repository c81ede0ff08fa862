package renew

import (
	"fmt"
	"slices"

	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
)

// CreateGuard returns the trigger that stops an update of a stale row, which would change its key but not the index.
// Its message is for whoever runs the program, so it names the command.
func CreateGuard(name string, t *schema.Table, column, expression string) string {
	return fmt.Sprintf("CREATE TRIGGER %s BEFORE UPDATE ON %s WHEN %s BEGIN SELECT RAISE(ABORT, %s); END",
		sqltext.Name(name), sqltext.Name(t.Name), guardCondition(t, column, expression),
		sqltext.String(t.Name+"."+column+" is stale: run canonurl migrate to renew it"))
}

func guardCondition(t *schema.Table, column, expression string) string {
	today := onOldRow(t, expression)
	if tokens := sqltext.Scan(expression); len(tokens) != len(tokens.Inside())+3 || !tokens.At(1).Is("(") { // more than one call
		today = "(" + today + ")"
	}
	return "OLD." + sqltext.Name(column) + " IS NOT " + today
}

func onOldRow(t *schema.Table, expression string) string {
	return substitute(t, expression, func(_ schema.Column, written string) string { return "OLD." + written })
}

// Guards returns the triggers on t that are written as the documented guard of c, whatever their names and messages.
// One that differs in any other way is the user's own.
func Guards(sc *schema.Schema, t *schema.Table, c schema.Column) (guards []schema.Object) {
	if !c.Generated() {
		return nil
	}
	want := sqltext.Scan(onOldRow(t, Unheld(c.Expression).In(t.SQL)))
	for _, o := range sc.Dependents(t) {
		if condition := guardedBy(o); condition.At(2).Text != "" && sqltext.Same(condition[2].Value(), c.Name) &&
			bare(Unheld(bare(condition[5:]))).Equal(bare(want)) {
			guards = append(guards, o)
		}
	}
	return guards
}

// guardedBy returns the condition of a trigger that has this form, and otherwise nothing:
//
//	BEFORE UPDATE ON table WHEN OLD.column IS NOT ... BEGIN SELECT RAISE(ABORT, 'message'); END
func guardedBy(o schema.Object) sqltext.Tokens {
	if o.Type != "trigger" || o.Temp {
		return nil
	}
	tokens := sqltext.Scan(o.SQL)
	head, rest := tokens.Before("ON"), tokens.After("WHEN")
	condition, body := rest.Before("BEGIN"), rest.After("BEGIN")
	if head.At(len(head)-2).Is("BEFORE") && head.At(len(head)-1).Is("UPDATE") &&
		len(condition) > 5 && spells(condition, "OLD", ".") && spells(condition[3:], "IS", "NOT") &&
		len(body) == 9 && spells(body, "SELECT", "RAISE", "(", "ABORT", ",") {
		return condition
	}
	return nil
}

func spells(tokens sqltext.Tokens, words ...string) bool {
	return slices.EqualFunc(tokens[:len(words)], words, func(t sqltext.Token, word string) bool { return t.Is(word) })
}

// bare takes off the parentheses around a whole expression.
func bare(expression sqltext.Tokens) sqltext.Tokens {
	for expression.At(0).Is("(") && len(expression) == len(expression.Inside())+2 {
		expression = expression.Inside()
	}
	return expression
}

// NeedsGuard reports whether an update of a row that is stale in c would corrupt an index.
func NeedsGuard(t *schema.Table, c schema.Column) bool {
	return storesKey(t, c) && slices.ContainsFunc(t.Indexes, func(index schema.Index) bool { return schema.Holds(inputs(t, contents(index)), c.Name) })
}

// GuardName returns a free name for the guard of a column.
func GuardName(sc *schema.Schema, t *schema.Table, column string) string {
	return sc.FreeName(schema.OwnPrefix + "guard_" + t.Name + "_" + column)
}

package renew

import (
	"slices"
	"strings"

	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
	"github.com/canonurl/canonurl/sqlfunc/sqlname"
)

// Columns returns the generated columns of t whose values can change with the key format.
func Columns(t *schema.Table) []schema.Column {
	return slices.DeleteFunc(slices.Clone(t.Columns), func(c schema.Column) bool { return !calls(t, c.Expression, schema.Column.Generated) })
}

// Indexes returns the indexes of t whose entries can change with the key format.
func Indexes(t *schema.Table) []schema.Index {
	return slices.DeleteFunc(slices.Clone(t.Indexes), func(index schema.Index) bool { return !calls(t, contents(index), schema.Column.Generated) })
}

// Computes reports whether an index holds keys that the rows do not store. SQLite computes such a key
// again to find a row's entry, so a stale row cannot even be deleted.
func Computes(t *schema.Table, index schema.Index) bool { return calls(t, contents(index), virtual) }

// storesKey reports whether c stores a result of our functions. A column that is computed only from other stored columns does not.
func storesKey(t *schema.Table, c schema.Column) bool {
	return c.Stored && calls(t, c.Expression, virtual)
}

// Calls reports whether an index calls one of our functions itself.
func Calls(t *schema.Table, index schema.Index) bool {
	return !strings.HasPrefix(index.Name, lookupPrefix) && calls(t, contents(index), func(schema.Column) bool { return false })
}

// differs is the condition that a row's value in c is not that of an expression.
func differs(c schema.Column, expression string) string {
	return sqltext.Name(c.Name) + " COLLATE BINARY IS NOT (" + expression + ")"
}

// bypassingIndexes puts a unary + before the first argument of each of our functions. That changes no value, but the
// expression then matches no index, so SQLite computes it and does not read a stale entry.
// NOT INDEXED is not enough, since a WITHOUT ROWID table ignores that.
func bypassingIndexes(expression string) string {
	expression = mendCalls(expression)
	tokens := sqltext.Scan(expression)
	for i := range slices.Backward(tokens) {
		if isCall(tokens, i) {
			expression = tokens[i+1:i+2].Replace(expression, "(+")
		}
	}
	return expression
}

func virtual(c schema.Column) bool { return c.Generated() && !c.Stored }

// contents returns an index's terms and condition as one list of expressions.
func contents(index schema.Index) sqltext.Tokens {
	return sqltext.Scan(sqltext.Join(index.Terms, ", ", func(_ int, term schema.Term) string { return term.SQL }) + ", " + index.Where)
}

func isCall(tokens sqltext.Tokens, i int) bool {
	return tokens.At(i+1).Is("(") && sqlname.Indexable(tokens[i].Value())
}

// calls reports whether an expression calls one of our functions. It also looks into each generated column for which follow is true.
func calls(t *schema.Table, expression sqltext.Tokens, follow func(schema.Column) bool) bool {
	for i := range expression {
		if c, ok := columnAt(t, expression, i); isCall(expression, i) || ok && follow(c) && calls(t, c.Expression, follow) {
			return true
		}
	}
	return false
}

// inputs returns the columns that an expression reads, itself or through generated columns.
func inputs(t *schema.Table, expression sqltext.Tokens) (columns []schema.Column) {
	for i := range expression {
		if c, ok := columnAt(t, expression, i); ok {
			for _, input := range append(inputs(t, Unheld(c.Expression)), c) {
				if !schema.Holds(columns, input.Name) {
					columns = append(columns, input)
				}
			}
		}
	}
	return columns
}

// columnAt returns the column that token i of an expression names.
func columnAt(t *schema.Table, expression sqltext.Tokens, i int) (schema.Column, bool) {
	token, next := expression[i], expression.At(i+1)
	startsBlob := token.Is("x") && next.Start == token.End && next.Text[0] == '\''
	if token.Text[0] == '\'' || startsBlob || next.Is("(", ".") || expression.At(i-1).Is("AS", "COLLATE") ||
		token.Is("CASE", "WHEN", "THEN", "ELSE", "END", "AND", "OR", "NOT", "IS", "IN", "NULL", "LIKE", "GLOB", "BETWEEN") {
		return schema.Column{}, false
	}
	return t.Column(token.Value())
}

// substitute returns an expression with each column's name replaced.
func substitute(t *schema.Table, expression string, replace func(c schema.Column, written string) string) string {
	tokens := sqltext.Scan(expression)
	for i, token := range slices.Backward(tokens) {
		if c, ok := columnAt(t, tokens, i); ok {
			first := i
			for tokens.At(first - 1).Is(".") { // an index's condition may name the table
				first -= 2
			}
			expression = tokens[first:i+1].Replace(expression, replace(c, token.Text))
		}
	}
	return expression
}

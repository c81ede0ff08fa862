package renew

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"

	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
	"github.com/canonurl/canonurl/sqlfunc/sqlname"
)

// A generated column or an index can read nothing but its own row, so the set of held rows has to be written
// into its SQL. IN (...) would be compared item by item for every row. The set is therefore a hash table in a
// blob literal, which substr reaches in constant time. It has a fingerprint of each row, and none of its values.
const (
	fingerprintSize = 6
	// labelScheme makes a label a URL, so that it can be hashed. It also marks the SQL as ours.
	labelScheme = "'urn:held:'"
	// longestLabel keeps that URL within canon.MaxLength.
	longestLabel = 100_000
	// standInPrefix starts the text that a held row has in place of its key.
	standInPrefix = "'held:'"
)

// A label is the columns that tell a held row from others. A generated column cannot read the rowid.
type label []schema.Column

func (l label) hash() string {
	return fmt.Sprintf("%s(%s || hex(substr(%s, 1, %d)), 'strict')", sqlname.CanonicalURLHash, labelScheme, quoted("", l), longestLabel)
}

func (l label) fingerprint() string { return fmt.Sprintf("substr(%s, -%d)", l.hash(), fingerprintSize) }

// number is an integer that chooses the row's slot. SQL cannot parse hexadecimal, but hex(hex(x)) has only decimal digits.
func (l label) number() string {
	return fmt.Sprintf("CAST(substr(hex(hex(%s)), 1, 16) AS INTEGER)", l.hash())
}

// A member is a held row's number and fingerprint.
type member struct {
	Number      int64
	Fingerprint []byte
}

// test returns the expression that is 0 for every row but the members.
func (l label) test(members []member) string {
	slots := int64(len(members) + len(members)/8 + 1)
	for !big.NewInt(slots).ProbablyPrime(0) { // the numbers' digits are uneven, and a prime spreads them
		slots++
	}
	slices.SortFunc(members, func(a, b member) int {
		return cmp.Or(cmp.Compare(a.Number%slots, b.Number%slots), slices.Compare(a.Fingerprint, b.Fingerprint))
	})
	// Each member goes in its slot, or in the first free one after it. reach is the longest stretch that a search must read.
	var table []byte
	reach := 0
	for _, m := range members {
		start := int(m.Number%slots) * fingerprintSize
		table = append(table, make([]byte, max(start-len(table), 0))...)
		table = append(table, m.Fingerprint...)
		reach = max(reach, len(table)-start)
	}
	return fmt.Sprintf("instr(substr(x'%x', %s %% %d * %d + 1, %d), %s)", table, l.number(), slots, fingerprintSize, reach, l.fingerprint())
}

// isHeldTest reports whether tokens start with an expression that [label.test] wrote.
func isHeldTest(tokens sqltext.Tokens) bool {
	return tokens.At(0).Is("instr") && slices.ContainsFunc(tokens.Inside(), func(t sqltext.Token) bool { return t.Text == labelScheme })
}

// holdInColumn returns a column's expression that gives the held rows another value.
func holdInColumn(expression, test, value string) string {
	return fmt.Sprintf("CASE WHEN %s THEN %s ELSE %s END", test, value, expression)
}

// Unheld returns a column's expression as it is for the rows that are not held.
func Unheld(expression sqltext.Tokens) sqltext.Tokens {
	if !expression.At(0).Is("CASE") || !expression.At(1).Is("WHEN") {
		return expression
	}
	if test := expression[2:].Before("THEN"); isHeldTest(test) || isFormat1HeldTest(test) && expression.After("THEN").At(0).Is("NULL") {
		return expression[:len(expression)-1].After("ELSE")
	}
	return expression
}

// HeldIn returns the condition that a row may be held in column c. Where it can, it is one that an index on c serves.
func HeldIn(t *schema.Table, c schema.Column) string {
	switch value := c.Expression.After("THEN").At(0); {
	case value.Is("NULL"):
		return sqltext.Name(c.Name) + " IS NULL"
	case value.Text == standInPrefix:
		return sqltext.Name(c.Name) + " BETWEEN 'held:' AND 'held;'"
	}
	return differs(c, Unheld(c.Expression).In(t.SQL))
}

// isFormat1HeldTest recognises how key format 1 held rows: quote("url") || ',' || quote("id") IN ('...', '...').
func isFormat1HeldTest(test sqltext.Tokens) bool {
	values := test.After("IN").Inside()
	return test.At(0).Text == "quote" && len(values) > 0 && values[0].Text[0] == '\'' && test.At(len(test)-len(values)-3).Text == "IN"
}

// holdInIndex returns an index's condition, which may have been "", that leaves the held rows out.
func holdInIndex(condition, test string) string {
	if condition == "" {
		return test + " = 0"
	}
	return test + " = 0 AND (" + condition + ")"
}

// UnheldCondition returns the condition, if any, that an index has apart from its held rows.
func UnheldCondition(condition string) string {
	if tokens := sqltext.Scan(condition); isHeldTest(tokens) {
		return tokens.After("AND").Inside().In(condition)
	}
	return condition
}

// Package migrate merges the duplicate URLs of an SQLite table, and adds, renews, checks and removes a URL key.
//
// A key is a stored generated column, an index on it, and a trigger that guards the two against a change
// in the function. [Apply] adds one, and is meant to be called each time a program starts. [Merge] and
// [MergeRows] add none, so programs without canonurl's functions can go on writing to the table.
//
// A merge archives the losing rows and gives their children to the survivors, and [Undo] reverses that.
// Each is one transaction. Before any change a review looks for what could lose or misplace data, and
// returns its questions as a [*ReviewError]. [Duplicates], [Plan], [Script] and [Check] write nothing.
package migrate

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"slices"

	"github.com/canonurl/canonurl/canon"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
	"github.com/canonurl/canonurl/sqlfunc/sqlname"
)

// DB is a *sql.DB or *sqlx.DB whose connections have the functions of package sqlfunc.
// A call uses one connection, and hands it back with the settings it had.
type DB interface {
	Conn(ctx context.Context) (*sql.Conn, error)
	Driver() driver.Driver
}

// A Key defines a table's URL key, and holds the options of one call. Only Table is required.
//
// Table to Where are the definition. It is recorded in the database, and [Apply] renews a key whose
// definition differs. The fields after them are options, and changing one does not change the key.
type Key struct {
	// The definition.

	Table string
	// Column holds the URLs. "" means url.
	Column string
	// KeyColumn holds the keys. "" means the one that Column has already, or else
	// Column + "_key" (for a Pattern, Column + "_pattern").
	KeyColumn string
	// Rules is a profile name or a JSON object, as for [canon.ParseRules]. "" means default.
	Rules string
	Kind  Kind
	// NonUnique asks for a plain index, which allows duplicates.
	NonUnique bool
	// Per names columns within whose values a key is unique. Rows with a NULL in one never merge.
	Per []string
	// Where is an SQL condition that limits the index, and so any merge, to some rows.
	Where string

	// The options of a merge.

	// Keep chooses the survivor among duplicates. With "", no row is ever removed.
	Keep Keep
	// Combine says how a survivor takes over its losers' values, by "column" or, for
	// child rows that collide, by "table.column". In other columns it keeps its own.
	Combine map[string]Rule
	// Across names columns, such as an owner's, whose values may differ among duplicates.
	Across []string
	// Refs names references to Table that have no foreign key: "table.column", or "table.column=parent_column"
	// for one that does not hold the primary key, or "table.column,column" for a key of several columns.
	// Each can end in WHERE and a condition on that table's rows.
	// The key's record remembers them.
	Refs []string
	// NotRefs names what the review should not take for a reference: "table.column", a whole "table", or "*" for all.
	NotRefs []string

	// Other options.

	// SkipConflicts makes [Undo] leave in the archive the rows that cannot come back, and restore the rest.
	SkipConflicts bool
	// Rescan compares every stored key with today's even though rules and key format match the record.
	Rescan bool
	// MaxGroups limits the groups in a [Report], and the duplicates in each. 0 means 10; a negative number, all.
	MaxGroups int
	// Show names columns whose values a report gives for each row.
	Show []string
	// Against, if not "", limits [Duplicates] to the merges that these other rules would not make.
	Against string
	// Progress, if not nil, is called before each step that may take long.
	Progress func(stage string)
	// BeforeChange, if not nil, is called once before [Apply] or a merge first changes a table that has rows.
	// The write lock is held, so another connection can make a backup that misses nothing. An error stops the call.
	BeforeChange func() error
}

// A Rule says how the values of a group of duplicates become the survivor's.
type Rule string

// The rules. They pass over NULL and empty text; Fill and Concat also pass over the column's default.
const (
	Fill   Rule = "fill"   // the survivor's value or, if it has none, the first loser's
	Concat Rule = "concat" // all different texts, on lines of their own
	Union  Rule = "union"  // all different items of JSON arrays, or of lists with commas
	Sum    Rule = "sum"
	Min    Rule = "min"
	Max    Rule = "max"
)

// SeparatedBy gives Concat or Union another separator.
func (r Rule) SeparatedBy(separator string) Rule { return r + ":" + Rule(separator) }

// Kind says which function computes a key.
type Kind string

// The kinds. "" means Text.
const (
	Text    Kind = "text"    // canonical_url
	Hash    Kind = "hash"    // canonical_url_hash, 16 bytes
	Pattern Kind = "pattern" // url_pattern, never unique
)

var functions = map[Kind]string{Text: sqlname.CanonicalURL, Hash: sqlname.CanonicalURLHash, Pattern: sqlname.URLPattern}

// Keep is KeepFirst, KeepLast, or the terms of an ORDER BY clause, such as "visits DESC",
// whose first row survives. A tie goes to the first row.
type Keep string

// Rows are in the order of their rowids or, in a WITHOUT ROWID table, of their primary keys.
const (
	KeepFirst Keep = "first"
	KeepLast  Keep = "last"
)

const (
	defaultRules     = "default"
	defaultMaxGroups = 10
)

// normalize fills in the defaults, and refuses what is wrong whatever the database holds.
func (k Key) normalize() (Key, error) {
	k.Column, k.Kind, k.MaxGroups = cmp.Or(k.Column, "url"), cmp.Or(k.Kind, Text), cmp.Or(k.MaxGroups, defaultMaxGroups)
	k.NonUnique = k.NonUnique || k.Kind == Pattern
	switch {
	case k.Table == "":
		return k, errors.New("no table is named")
	case functions[k.Kind] == "":
		return k, fmt.Errorf("unknown kind of key %q", k.Kind)
	case k.NonUnique && k.Keep != "":
		return k, errors.New("a key that is not unique merges no rows, so it takes no keep policy")
	}
	rules, err := canon.ParseRules(k.Rules)
	if err != nil {
		return k, err
	}
	k.Rules = rules.String()
	for _, text := range []*string{&k.Where, (*string)(&k.Keep)} {
		trimmed, ok := sqltext.Fragment(*text)
		if !ok {
			return k, fmt.Errorf("%q is not an SQL expression: it has a semicolon, or an unmatched quote or parenthesis", *text)
		}
		*text = trimmed
	}
	return k, nil
}

// call is the function call that gives the key of the row whose columns follow prefix.
func (k Key) call(prefix string) string {
	arguments := prefix + sqltext.Name(k.Column)
	if k.Rules != defaultRules {
		arguments += ", " + sqltext.String(k.Rules)
	}
	return functions[k.Kind] + "(" + arguments + ")"
}

// sameScope reports whether two keys need the same index.
func (k Key) sameScope(other Key) bool {
	return k.NonUnique == other.NonUnique && sqltext.Scan(k.Where).Equal(sqltext.Scan(other.Where)) &&
		len(k.Per) == len(other.Per) && !slices.ContainsFunc(k.Per, func(name string) bool { return !sqltext.Has(other.Per, name) })
}

// sameMeaning reports whether two keys take the same rows for duplicates.
func (k Key) sameMeaning(other Key) bool {
	return sqltext.Same(k.Column, other.Column) && k.Kind == other.Kind && k.Rules == other.Rules && k.sameScope(other)
}

func (k Key) defaultColumn() string {
	if k.Kind == Pattern {
		return k.Column + "_pattern"
	}
	return k.Column + "_key"
}

func (k Key) columnType() string {
	if k.Kind == Hash {
		return "BLOB"
	}
	return "TEXT"
}

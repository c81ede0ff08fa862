// Package importer keys records and loads them into a [Target]. Its subpackages are the targets.
package importer

import (
	"context"
	"fmt"

	"github.com/canonurl/canonurl/canon"
	"github.com/canonurl/canonurl/cmd/internal/linkfile"
)

// Row is a record that has a key.
type Row struct {
	linkfile.Record
	File string
	Key  string
	Hash [16]byte // of the key
}

// Place names the file that a row came from, and the member if that is an archive.
func (r Row) Place() string {
	if r.Member == "" {
		return r.File
	}
	return r.File + ": " + r.Member
}

// Blame adds the place of some rows to an error that one of them caused.
func Blame(rows []Row, err error) error {
	if len(rows) > 1 {
		err = fmt.Errorf("in the %d links from here: %w", len(rows), err)
	}
	return fmt.Errorf("%s: line %d: %w", rows[0].Place(), rows[0].Line, err)
}

// Options say where rows go.
type Options struct {
	Table        string
	Rules        *canon.Rules // nil means the table's own, or the default for a new table
	NoNewColumns bool         // leave out the fields that have no column, in place of adding one
	InputSize    int64        // in bytes, as far as it is known; only speed depends on it
}

// MaxSeen is how many keys a target remembers: as many as fit in 32 MiB.
const MaxSeen = 1_700_000

// FormatError is the error for a table whose keys were made by a release with another key format.
type FormatError struct {
	Table   string
	Version int
}

func (e *FormatError) Error() string {
	return fmt.Sprintf("table %q has keys of format %d, and this release makes format %d", e.Table, e.Version, canon.Version)
}

// RulesError is the error for Options.Rules that are not those of the table.
type RulesError struct{ Problem string }

func (e *RulesError) Error() string { return e.Problem }

// ChooseRules returns the rules that a table was keyed with, unless others were asked for.
func (o Options) ChooseRules(recorded string, version int) (*canon.Rules, error) {
	if version != canon.Version {
		return nil, &FormatError{o.Table, version}
	}
	rules, err := canon.ParseRules(recorded)
	if err != nil {
		return nil, fmt.Errorf("the rules of table %q: %w", o.Table, err)
	}
	if o.Rules != nil && o.Rules.String() != rules.String() {
		return nil, &RulesError{fmt.Sprintf("table %q is keyed with the rules %s, not %s", o.Table, rules, o.Rules)}
	}
	return rules, nil
}

// NewRules is the spec of the rules for a table that has none yet.
func (o Options) NewRules() string {
	if o.Rules == nil {
		return "default"
	}
	return o.Rules.String()
}

// Target is a table that takes each row whose key it does not hold yet.
type Target interface {
	// Rules are the rules that the table is keyed with.
	Rules() *canon.Rules
	// Unfit says why the database cannot hold a record, or is "". It may be called during Add.
	Unfit(linkfile.Record) string
	// Sift removes rows that it knows to repeat earlier ones. It may be called during Add.
	Sift([]Row) []Row
	// Add stores a batch that has been sifted, in order.
	Add(context.Context, []Row) error
	// Finish makes all rows durable.
	Finish(context.Context) (Result, error)
	// Close discards what is not yet durable.
	Close() error
}

// Result is what an import did to its table.
type Result struct {
	NewRows    int64
	NewColumns []string
}

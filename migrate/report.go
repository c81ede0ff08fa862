package migrate

import (
	"fmt"
	"strings"

	"github.com/canonurl/canonurl/migrate/internal/merge"
)

// An Outcome says what became of a key.
type Outcome string

// The outcomes.
const (
	Unchanged Outcome = "unchanged"
	Added     Outcome = "added"
	Renewed   Outcome = "renewed"
	Removed   Outcome = "removed"
	Newer     Outcome = "newer" // a later release keyed the table, so it was left alone
)

// A Report says what a call did or, for a preview, would do.
type Report struct {
	Table     string  `json:"table"`
	Column    string  `json:"column"`
	KeyColumn string  `json:"key_column"`
	Outcome   Outcome `json:"outcome"`
	// Duplicates counts the rows that lose to a survivor, in GroupCount groups.
	Duplicates int64 `json:"duplicates"`
	GroupCount int64 `json:"group_count"`
	// Groups holds the first Key.MaxGroups of the groups, or all of them when rows become Held.
	Groups []Group `json:"groups,omitempty"`
	// Held counts the rows that a new key format alone made duplicates. They stay
	// in the table, with the key NULL, until Apply is given a keep policy.
	Held    int64    `json:"held,omitempty"`
	Changes []Change `json:"changes,omitempty"`
	// Suspects are columns that look like references to Table, but have no foreign
	// key and are not in Key.Refs. A merge leaves them as they are.
	Suspects []string `json:"suspects,omitempty"`
	// SQL holds the statements that make the change, in order.
	SQL []string `json:"sql,omitempty"`
}

func (r Report) changed() bool { return r.Outcome != Unchanged && r.Outcome != Newer }

// A Change counts what happened to the rows of one table: references Repointed to a survivor or back, rows
// Archived in the table that Archive names, and rows Restored from there, Renumbered of them under a new id.
type Change = merge.Change

// A Group is a set of rows with one key.
type Group struct {
	Key      string `json:"key"` // as text, also for a Hash
	Size     int64  `json:"size"`
	Survivor Row    `json:"survivor"`
	Losers   []Row  `json:"losers"`
}

// A Row is a member of a [Group].
type Row struct {
	// ID is the primary key, or else the rowid.
	ID  string `json:"id"`
	URL string `json:"url"`
	// Rules names the rules that turn URL into the key.
	Rules []string `json:"rules,omitempty"`
}

// A DuplicatesError means that a unique key cannot be added without a keep policy.
type DuplicatesError struct {
	Report Report
	// Command is the canonurl command that would merge them.
	Command string
}

func (e *DuplicatesError) Error() string {
	const examples, width = 3, 200
	var text strings.Builder
	r := e.Report
	fmt.Fprintf(&text, "%s.%s has duplicates (rows: %d, groups: %d), so nothing was changed", r.Table, r.Column, r.Duplicates, r.GroupCount)
	for _, g := range r.Groups[:min(len(r.Groups), examples)] {
		fmt.Fprintf(&text, "\n  row %s %.*q repeats row %s %.*q", g.Losers[0].ID, width, g.Losers[0].URL, g.Survivor.ID, width, g.Survivor.URL)
	}
	return text.String() + "\nTo merge them, choose the survivors with --keep (in Go, Key.Keep):\n  " + e.Command
}

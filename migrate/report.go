package migrate

import (
	"fmt"
	"strings"
)

// An Outcome says what became of a key or, where there is none, of the rows.
type Outcome string

// The outcomes.
const (
	Unchanged Outcome = "unchanged"
	Added     Outcome = "added"
	Renewed   Outcome = "renewed"
	Removed   Outcome = "removed"
	Merged    Outcome = "merged"
	Restored  Outcome = "restored"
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
	// in the table, without their key, until Apply is given a keep policy.
	Held    int64    `json:"held,omitempty"`
	Changes []Change `json:"changes,omitempty"`
	// Values lists the columns in which losers hold what their survivors lack. Only the archive keeps that.
	Values []Values `json:"values,omitempty"`
	// Questions are those of a [*ReviewError], or those that kept Apply from merging Held rows.
	Questions []Question `json:"questions,omitempty"`
	// Conflicts are those of a [*ConflictError], or those that Key.SkipConflicts left in the archive.
	Conflicts []Conflict `json:"conflicts,omitempty"`
	// SQL holds the statements that make the change, in order.
	SQL []string `json:"sql,omitempty"`
}

func (r Report) changed() bool { return r.Outcome != Unchanged && r.Outcome != Newer }

// A Change counts what happened to the rows of one table.
type Change struct {
	Table string `json:"table"`
	// Repointed counts references that were moved to a survivor or, by undo, back.
	Repointed int64 `json:"repointed,omitempty"`
	// Archived rows are in the table that Archive names.
	Archived int64  `json:"archived,omitempty"`
	Archive  string `json:"archive,omitempty"`
	// Combined counts values that survivors took from their losers or, by undo, gave back.
	Combined int64 `json:"combined,omitempty"`
	// Inserted counts rows that the database's own triggers inserted.
	Inserted int64 `json:"inserted,omitempty"`
	// Restored rows came back from the archive, Renumbered of them under a new id. LeftOut rows stay in it.
	Restored   int64 `json:"restored,omitempty"`
	Renumbered int64 `json:"renumbered,omitempty"`
	LeftOut    int64 `json:"left_out,omitempty"`
	// Leftover counts, at most, the rows that triggers inserted during the merge and that
	// are still there after undo. In a queue of deletions, they now name live rows.
	Leftover int64 `json:"leftover,omitempty"`
}

// Values counts the losers that hold, in one column, a value that their survivor lacks.
type Values struct {
	Table  string `json:"table"`
	Column string `json:"column"`
	Losers int64  `json:"losers"`
	// Suggested is a rule for Key.Combine, chosen by the column's name and type, or "" if none fits.
	Suggested Rule `json:"suggested,omitempty"`
}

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
	// Shown holds the columns of Key.Show, as text.
	Shown map[string]string `json:"shown,omitempty"`
}

// A DuplicatesError means that there are duplicates, and no keep policy to merge them by.
type DuplicatesError struct {
	// Report says what KeepFirst would do.
	Report Report
}

func (e *DuplicatesError) Error() string {
	const examples, width = 3, 200
	var text strings.Builder
	r := e.Report
	fmt.Fprintf(&text, "%s.%s has duplicates (rows: %d, groups: %d), so nothing was changed", r.Table, r.Column, r.Duplicates, r.GroupCount)
	for _, g := range r.Groups[:min(len(r.Groups), examples)] {
		fmt.Fprintf(&text, "\n  row %s %.*q repeats row %s %.*q", g.Losers[0].ID, width, g.Losers[0].URL, g.Survivor.ID, width, g.Survivor.URL)
	}
	return text.String() + "\nKey.Keep chooses the survivors and merges them; Key.NonUnique keeps every row"
}

package journal

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
)

// An undoer is one run of Undo.
type undoer struct {
	*Journal
	Undoing
	entries    []entry // newest first
	others     []entry // of merges that stay
	logColumns map[string][]string
	// leftOut is a scratch table that lists the rows of conflicts by step and rowid.
	leftOut   string
	conflicts []Conflict
}

// Undoing says what Undo takes back.
type Undoing struct {
	// Keyless includes the table's merges that were made without a key.
	Keyless bool
	// NameOfKey names another key, by its id, for an error.
	NameOfKey func(key int64) string
}

// Pending reports whether there are merges to undo.
func (j *Journal) Pending(how Undoing) (bool, error) {
	steps, err := readSteps(j.tx)
	return slices.ContainsFunc(steps, func(st Step) bool { return j.owns(st, how.Keyless) }), err
}

func (j *Journal) owns(st Step, keyless bool) bool {
	if st.Key == 0 {
		return keyless && sqltext.Same(st.Details.Table, j.table.Name)
	}
	return st.Key == j.key
}

// Undo takes the merges back, newest first. Rows that cannot come back stay in the journal with their children, and are
// recorded from then on as a merge without a key.
func (j *Journal) Undo(how Undoing) ([]Conflict, error) {
	return j.undo(how, func(st Step) bool { return j.owns(st, how.Keyless) })
}

// Rehearse tests whether the merge that has just ended can be undone. It leaves the merge in place.
func (j *Journal) Rehearse(how Undoing) (failure, err error) {
	trial := Open(j.tx, j.schema, Subject{Key: j.key, Table: j.table, Column: j.column, Refs: j.refs})
	return j.tx.Try(func() (bool, error) {
		conflicts, err := trial.undo(how, func(st Step) bool { return st.Merge == j.merge })
		if err == nil && len(conflicts) > 0 {
			err = fmt.Errorf("row %s of %s: %s", conflicts[0].ID, conflicts[0].Table, conflicts[0].Reason)
		}
		return false, err
	})
}

func (j *Journal) undo(how Undoing, chosen func(Step) bool) (_ []Conflict, err error) {
	u := &undoer{Journal: j, Undoing: how, logColumns: map[string][]string{}}
	if u.leftOut, err = j.tx.Scratch("left_out", "(step INT, entry INT, PRIMARY KEY (step, entry)) WITHOUT ROWID"); err != nil {
		return nil, err
	}
	if err := u.readEntries(chosen); err != nil {
		return nil, err
	}
	drops, err := u.indexBatches()
	if err != nil {
		return nil, err
	}
	// Leaving a row out can orphan others. So an attempt that finds a conflict is rolled back, and the next one leaves
	// that row out from the start.
	for done := false; !done; {
		known := len(u.conflicts)
		j.Changes = nil
		failure, err := j.tx.Try(func() (bool, error) {
			err := u.attempt()
			done = len(u.conflicts) == known
			return done, err
		})
		if err != nil {
			return nil, err
		}
		if done && failure != nil {
			return nil, failure
		}
		if err := u.name(u.conflicts[known:]); err != nil {
			return nil, err
		}
		if err := u.leaveOut(u.conflicts[known:]); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(u.conflicts, func(c Conflict) bool { return c.Reason == "" }), u.finish(drops)
}

// indexBatches indexes the logs by batch, so that undoing many small merges does not scan them once for each. It returns
// the statements that drop the indexes.
func (u *undoer) indexBatches() (drops []string, err error) {
	steps := map[string]int{}
	for _, e := range u.entries {
		if steps[e.Log]++; steps[e.Log] == 10 && sqltext.Has(e.names, batchColumn) {
			index := sqltext.Main(e.Log + "_batch")
			if err := u.tx.Exec("CREATE INDEX " + index + " ON " + sqltext.Name(e.Log) + " (_canonurl_batch)"); err != nil {
				return nil, err
			}
			drops = append(drops, "DROP INDEX "+index)
		}
	}
	return drops, nil
}

func (u *undoer) readEntries(chosen func(Step) bool) error {
	steps, err := readSteps(u.tx)
	if err != nil {
		return err
	}
	for _, st := range steps {
		e, err := u.locate(st)
		if err != nil {
			return err
		}
		if !chosen(st) {
			u.others = append(u.others, e)
			continue
		}
		if err := e.resolve(); err != nil {
			return err
		}
		if at := slices.IndexFunc(u.others, func(later entry) bool { return later.table == e.table && later.Action != Inserted }); at >= 0 && e.Action != Inserted {
			if later := u.others[at]; later.Key == 0 {
				return fmt.Errorf("rows of %s were merged again for %s; undo that merge first", st.Table, later.Details.Table)
			}
			return fmt.Errorf("rows of %s were merged again for %s; undo that key first", st.Table, u.NameOfKey(u.others[at].Key))
		}
		u.entries = append(u.entries, e)
	}
	u.addNamedReferences()
	return nil
}

// addNamedReferences adds the references that the user named for the merges, unless their columns have been dropped.
func (u *undoer) addNamedReferences() {
	var texts []string
	for _, e := range u.entries {
		texts = append(texts, e.Details.Refs...)
	}
	slices.Sort(texts)
	for _, text := range slices.Compact(texts) {
		if ref, err := u.schema.ParseReference(text, u.table); err == nil {
			u.refs = u.refs.With(ref)
			u.named = append(u.named, text)
		}
	}
}

func (u *undoer) attempt() error {
	orphans := map[string]int64{}
	for _, e := range u.entries {
		if e.table != nil {
			orphans[e.table.Name] += e.Orphans
		}
	}
	return u.schema.KeepingReferences(u.schema.Touched(u.table, u.refs), orphans, func() error {
		for rest := u.entries; len(rest) > 0; {
			end := 1
			for end < len(rest) && rest[end].Merge == rest[0].Merge {
				end++
			}
			if err := u.undoMerge(rest[:end], rest[end:]); err != nil {
				return err
			}
			rest = rest[end:]
		}
		return nil
	})
}

// undoMerge undoes the entries of one merge.
func (u *undoer) undoMerge(entries, earlier []entry) error {
	entries = slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return e.Action == Inserted })
	if err := u.renumberAll(entries, earlier); err != nil {
		return err
	}
	entries = textLast(entries)
	var restored []entry
	for i, e := range entries {
		u.tx.Stage("restoring %s", e.Table)
		if err := u.undoEntry(e, entries); err != nil {
			return fmt.Errorf("restoring rows of %s from %s: %w", e.Table, e.Log, err)
		}
		if e.Action == Archived {
			restored = append(restored, e)
		}
		// Archived values are right only at the point in the merge where they were archived. So reset them when every
		// later step has been undone, and before any earlier one is.
		for len(restored) > 0 && (i+1 == len(entries) || entries[i+1].Batch < restored[len(restored)-1].Batch) {
			if err := u.resetValues(restored[len(restored)-1], entries); err != nil {
				return err
			}
			restored = restored[:len(restored)-1]
		}
	}
	for _, e := range entries {
		if err := u.findOrphans(e); err != nil {
			return err
		}
	}
	return nil
}

// textLast reorders entries so that a virtual table is restored after the rows that it describes. Otherwise the insert
// triggers of those rows would add their text a second time.
func textLast(entries []entry) (ordered []entry) {
	var text []entry
	for _, e := range entries {
		if e.Action == CleanedUp && e.table.Virtual() {
			text = append(text, e)
			continue
		}
		if ordered = append(ordered, e); e.Action == Archived {
			ordered, text = append(ordered, text...), nil
		}
	}
	return append(ordered, text...)
}

func (u *undoer) undoEntry(e entry, entries []entry) error {
	if e.whole() {
		if err := u.findAbandoned(e, entries); err != nil {
			return err
		}
		return u.restore(e, entries)
	}
	if len(e.moved) == 0 { // the column has been dropped
		return nil
	}
	if err := u.settleCombined(e, entries); err != nil {
		return err
	}
	return u.moveBack(e)
}

// finish takes what was undone out of the journal.
func (u *undoer) finish(drops []string) error {
	var done []Step
	var logs []string
	for _, e := range u.entries {
		left, err := u.finishEntry(e)
		if err != nil {
			return err
		}
		if !left {
			done = append(done, e.Step)
		}
		if e.Log != "" && !sqltext.Has(logs, e.Log) {
			logs = append(logs, e.Log)
		}
	}
	if err := deleteSteps(u.tx, done, false); err != nil {
		return err
	}
	if err := u.tx.Exec(drops...); err != nil {
		return err
	}
	for _, log := range logs {
		if err := dropIfUnused(u.tx, log); err != nil {
			return err
		}
	}
	if err := deleteSteps(u.tx, nil, len(done) == len(u.entries) && len(u.others) == 0); err != nil {
		return err
	}
	return u.Writer.Reindex()
}

// finishEntry reports whether rows of an entry are left in its log.
func (u *undoer) finishEntry(e entry) (left bool, err error) {
	if e.Action == Inserted {
		return false, u.countLeftover(e)
	}
	if err := u.tx.Exec("DELETE FROM " + e.From() + " WHERE " + e.rows); err != nil {
		return false, err
	}
	rows, err := u.tx.Int("SELECT count(*) FROM "+u.leftOut+" WHERE step = ?", e.ID)
	if err != nil || rows == 0 {
		return false, err
	}
	if e.whole() {
		change := u.Change(e.table)
		change.LeftOut, change.Archive = change.LeftOut+rows, e.Log
	}
	details, err := json.Marshal(Details{Table: u.table.Name, Column: u.urlColumn(e).Name, Per: e.Details.Per, Refs: u.named})
	if err != nil {
		return false, err
	}
	if err := u.addColumns(stepsTable, "details"); err != nil {
		return false, err
	}
	return true, u.tx.Exec(fmt.Sprintf("UPDATE main._canonurl_steps SET key_id = 0, details = %s WHERE id = %d", sqltext.String(string(details)), e.ID))
}

// countLeftover counts the rows that triggers inserted during a merge. The journal has only their number, so it is
// capped at the rows that the table had before this undo.
func (u *undoer) countLeftover(e entry) error {
	if e.table == nil {
		return nil
	}
	rows, err := u.tx.Int("SELECT count(*) FROM " + e.table.Ref())
	if rows > 0 {
		change := u.Change(e.table)
		change.Leftover = max(min(change.Leftover+e.Details.Rows, rows-change.Inserted), 0)
	}
	return err
}

// urlColumn returns the column by which a step's merge found duplicates.
func (u *undoer) urlColumn(e entry) schema.Column {
	if c, ok := u.table.Column(e.Details.Column); ok {
		return c
	}
	return u.column
}

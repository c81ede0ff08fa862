package migrate

import (
	"context"
	"fmt"
	"strings"

	"github.com/canonurl/canonurl/migrate/internal/journal"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
	"github.com/canonurl/canonurl/migrate/internal/txn"
)

// Undo removes a key, if the table has one, and takes back its merges and those of [Merge] and [MergeRows]:
// archived rows return with their children, and survivors lose the values that they took over.
// The key is found by Table, Column, KeyColumn and Kind.
//
// What was written since stays: a row whose id has been used again comes back under a new one.
// Rows that cannot come back are a [*ConflictError], unless key.SkipConflicts is set.
func Undo(ctx context.Context, db DB, key Key) (Report, error) {
	return onKey(ctx, db, txn.Write, key, (*job).undo)
}

// Remove takes a key off, and leaves merged rows in the archive. The record stays too, for a later [Undo] or [Lookup].
func Remove(ctx context.Context, db DB, key Key) (Report, error) {
	return onKey(ctx, db, txn.Write, key, func(j *job) error {
		if err := j.remove(); err != nil || !j.old.recorded() {
			return err
		}
		return j.recordRemoval()
	})
}

// Forget erases the archive of a table's merges or, if table is "", of all merges, and returns how many
// archived rows went. The merges can no longer be undone. Keys stay.
//
// It then rewrites the file with VACUUM, keeping rowids, so that no trace of the rows is left in it.
func Forget(ctx context.Context, db DB, table string) (erased int64, err error) {
	err = transact(ctx, db, txn.Write, nil, func(tx *txn.Tx) error {
		f, err := readFile(tx)
		if err != nil {
			return err
		}
		var keys []int64
		for _, r := range f.records {
			if sqltext.Same(r.home(f.schema), table) {
				keys = append(keys, r.ID)
			}
		}
		if erased, err = journal.Forget(tx, f.schema, table, keys); err == nil && erased == 0 && table != "" {
			_, err = openTable(tx, table) // it may be mistyped
		}
		return err
	})
	if err != nil {
		return 0, err
	}
	if err := transact(ctx, db, txn.Autocommit, nil, journal.Scrub); err != nil {
		return erased, fmt.Errorf("the archive is erased, but traces of its rows may stay in the file until forget runs to its end: %w", err)
	}
	return erased, nil
}

// A Conflict is an archived or repointed row that [Undo] cannot bring back.
type Conflict struct {
	Table string `json:"table"`
	// ID is the primary key, or else the rowid. URL is "" for a row of another table than the key's.
	ID     string `json:"id"`
	URL    string `json:"url,omitempty"`
	Reason string `json:"reason"`
}

func (c Conflict) String() string {
	return strings.TrimSpace(fmt.Sprintf("%s row %s %.200s", c.Table, c.ID, c.URL)) + ": " + c.Reason
}

// A ConflictError means that some merged rows cannot come back, so nothing was changed.
type ConflictError struct{ Conflicts []Conflict }

func (e *ConflictError) Error() string {
	const examples = 10
	return fmt.Sprintf("merged rows cannot come back (rows: %d), so nothing was changed%s\nKey.SkipConflicts restores the rest", len(e.Conflicts),
		sqltext.Join(e.Conflicts[:min(len(e.Conflicts), examples)], "", func(_ int, c Conflict) string { return "\n  " + c.String() }))
}

func (j *job) undo() error {
	if j.old.exists() {
		if err := j.remove(); err != nil {
			return err
		}
		if err := j.schema.Reload(); err != nil {
			return err
		}
		j.table = j.schema.Table(j.table.Name)
	} else {
		if err := j.prepareKeys(); err != nil {
			return err
		}
		j.report.Outcome = Restored
	}
	refs, err := j.references()
	if err != nil {
		return err
	}
	log := journal.Open(j.tx, j.schema, journal.Subject{Key: j.old.record.ID, Table: j.table, Column: j.urlColumn(), Refs: refs, Named: j.key.Refs})
	pending, err := log.Pending(j.undoing())
	switch {
	case err != nil:
		return err
	case pending:
		err = j.holdingDuplicates(func() error { return j.restore(log) })
	case !j.old.exists():
		err = fmt.Errorf("%s.%s has no key to remove, and no merge to undo", j.key.Table, j.key.Column)
	}
	if err != nil || !j.old.recorded() {
		return err
	}
	return deleteRecord(j.tx, j.old.record.ID)
}

func (j *job) restore(log *journal.Journal) error {
	conflicts, err := log.Undo(j.undoing())
	if err != nil {
		return fmt.Errorf("the merged rows cannot come back, so nothing was changed: %w", err)
	}
	for _, c := range conflicts {
		j.report.Conflicts = append(j.report.Conflicts, Conflict{c.Table, c.ID, c.URL, c.Reason})
	}
	if len(conflicts) > 0 && !j.key.SkipConflicts {
		return &ConflictError{j.report.Conflicts}
	}
	j.report.addMerge(log.Changes, nil)
	return nil
}

func (j *job) undoing() journal.Undoing {
	return journal.Undoing{
		Keyless: j.key.Kind != Pattern,
		NameOfKey: func(id int64) string {
			for _, r := range j.records {
				if r.ID == id {
					return r.home(j.schema) + "." + r.Column
				}
			}
			return "another key"
		},
	}
}

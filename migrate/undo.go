package migrate

import (
	"context"

	"github.com/canonurl/canonurl/migrate/internal/merge"
	"github.com/canonurl/canonurl/migrate/internal/txn"
)

// Undo removes a key, brings back the rows that its merges archived, and gives them their children again.
// What was written since stays: a row whose id has been used again comes back under a new one. Where
// a row cannot come back, Undo changes nothing and says why. The key is found by Table, Column, KeyColumn and Kind.
func Undo(ctx context.Context, db DB, key Key) (Report, error) {
	return onKey(ctx, db, txn.Write, key, func(j *job) {
		if j.s.Fail(j.remove()); !j.old.recorded() || !j.s.OK() {
			return
		}
		if j.s.Fail(j.schema.Reload()); merge.Pending(j.s, j.schema, j.old.record.ID) {
			j.table = j.schema.Table(j.table.Name)
			journal := merge.Open(j.s, j.schema, j.references(), j.old.record.ID)
			j.s.Doing("the merged rows cannot come back, so nothing was changed (--key-only removes only the key)",
				func() { journal.Restore(j.scope(j.key), j.nameOfKey) })
			j.report.Changes = journal.Changes
		}
		if j.s.OK() {
			j.s.Fail(deleteRecord(j.tx, j.old.record.ID))
		}
	})
}

// Remove takes a key off, and leaves merged rows in the archive. The record stays too, for a later [Undo] or [Lookup].
func Remove(ctx context.Context, db DB, key Key) (Report, error) {
	return onKey(ctx, db, txn.Write, key, func(j *job) {
		if j.s.Fail(j.remove()); j.old.recorded() {
			j.s.ExecAll(saveRecord(j.old.record.ID, j.old.Key, "", "")...)
		}
	})
}

func (j *job) nameOfKey(id int64) string {
	for _, r := range j.records {
		if r.ID == id {
			return r.home(j.schema) + "." + r.Column
		}
	}
	return "another key"
}

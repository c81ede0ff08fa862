package migrate

import (
	"context"
	"slices"

	"github.com/canonurl/canonurl/migrate/internal/merge"
	"github.com/canonurl/canonurl/migrate/internal/rebuild"
	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
	"github.com/canonurl/canonurl/migrate/internal/txn"
)

// Undo removes a key, brings back the rows that its merges archived, and gives them their children again.
// What was written since stays: a row whose id has been used again comes back under a new one. Where
// a row cannot come back, Undo changes nothing and says why. The key is found by Table, Column, KeyColumn and Kind.
func Undo(ctx context.Context, db DB, key Key) (Report, error) {
	return onKey(ctx, db, txn.Write, key, func(j *job) {
		if j.remove(); !j.old.recorded() || !j.s.OK() {
			return
		}
		if j.s.Fail(j.schema.Reload()); merge.Pending(j.s, j.schema, j.old.record.ID) {
			j.table = j.schema.Table(j.table.Name)
			journal := merge.Open(j.s, j.schema, j.references(), j.old.record.ID)
			j.s.Doing("the merged rows cannot come back, so nothing was changed (--key-only removes only the key)",
				func() { journal.Restore(j.scope(j.key), j.nameOfKey) })
			j.report.Changes = journal.Changes
		}
		deleteRecord(j.s, j.old.record.ID)
	})
}

// Remove takes a key off, and leaves merged rows in the archive. The record stays too, for a later [Undo] or [Lookup].
func Remove(ctx context.Context, db DB, key Key) (Report, error) {
	return onKey(ctx, db, txn.Write, key, func(j *job) {
		if j.remove(); j.old.recorded() {
			j.s.ExecAll(saveRecord(j.old.record.ID, j.old.Key, "", "", 0)...)
		}
	})
}

func (j *job) remove() {
	switch j.report.Outcome = Removed; {
	case !j.old.exists():
		j.s.Refuse("%s.%s has no key to remove", j.key.Table, j.key.Column)
	case j.newer():
		j.s.Refuse("table %s was keyed by a newer release of canonurl; use that one", j.key.Table)
	case j.old.present:
		j.refuseUsers()
		j.rewrite(func(r *rewriting) { r.Definition = rebuild.WithoutColumn(r.Definition, j.old.KeyColumn) })
	default:
		j.takeOff(j.old)
	}
}

// refuseUsers names what reads the key's column. Compiling does not find them all,
// since SQLite takes a quoted name that is no column for a string.
func (j *job) refuseUsers() {
	t, column := j.table, j.old.KeyColumn
	refuse := func(kind, name string) {
		j.s.Refuse("%s %s uses %s.%s; change or drop it first", kind, name, t.Name, column)
	}
	for _, ref := range j.schema.ForeignKeys().To(t) {
		if schema.Holds(ref.To, column) {
			refuse("the foreign key", ref.String())
		}
	}
	if sqltext.Scan(rebuild.WithoutColumn(t.SQL, column)).Inside().Mentions(column) > 0 {
		refuse("a constraint or generated column of", t.Name)
	}
	for _, o := range j.schema.Objects {
		own := o.Name == j.old.index.Name || slices.ContainsFunc(j.old.guards, func(guard schema.Trigger) bool { return guard.Object == o })
		if tokens := sqltext.Scan(o.SQL); !own && o.Type != "table" && tokens.Mentions(column) > 0 && tokens.Mentions(t.Name) > 0 &&
			!slices.ContainsFunc(j.schema.Tables(), func(other *schema.Table) bool {
				return other != t && tokens.Mentions(other.Name) > 0 && schema.Holds(other.Columns, column)
			}) {
			refuse(o.Type, o.Name)
		}
	}
}

func (j *job) nameOfKey(id int64) string {
	for _, r := range j.records {
		if r.ID == id {
			return r.home(j.schema) + "." + r.Column
		}
	}
	return "another key"
}

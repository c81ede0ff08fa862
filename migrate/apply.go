package migrate

import (
	"context"

	"github.com/canonurl/canonurl/migrate/internal/merge"
	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/txn"
)

// Apply gives a table its key, or renews the key where its settings or the key format differ from the
// record, or where another tool has dropped a part of it. If all is as asked it only reads the schema,
// and takes no write lock. If it fails, nothing has changed.
//
// Duplicates are merged as key.Keep says. Without a keep policy they are a [*DuplicatesError], unless a
// new key format alone has made them: then Apply succeeds, and the report counts them as Held.
func Apply(ctx context.Context, db DB, key Key) (Report, error) {
	if report, needed, err := glance(ctx, db, key); !needed {
		return report, err
	}
	return onKey(ctx, db, txn.Write, key, (*job).apply)
}

// glance reports whether Apply has work to do, and if it has none, why.
func glance(ctx context.Context, db DB, key Key) (report Report, needed bool, err error) {
	report, err = onKey(ctx, db, txn.Glance, key, func(j *job) { needed = j.needsWork() })
	return report, needed && err == nil, err
}

func (j *job) needsWork() bool {
	old := j.old
	if j.newer() {
		j.report.Outcome = Newer
		return false
	}
	if !old.indexed() || len(old.guards) == 0 || old.record.Version != j.version || !old.sameMeaning(j.key) ||
		old.record.Held > 0 && j.key.Keep != "" || j.key.Rescan && j.stale(old) {
		return true
	}
	j.report.Held = old.record.Held
	return false
}

func (j *job) stale(k foundKey) bool {
	j.s.Stage("comparing the keys in %s.%s", k.Table, k.KeyColumn)
	return j.s.Int("SELECT 1 %s LIMIT 1", staleRows(j.table, k.column)) == 1
}

func (j *job) apply() {
	// Another process may have done the work while this one waited for the lock.
	if !j.needsWork() {
		return
	}
	refs := j.references()
	own := j.newInstallation(j.key, j.old)
	if j.report.Outcome = Added; j.old.present {
		j.report.Outcome = Renewed
	}
	journal := merge.Open(j.s, j.schema, refs, own.id)
	j.rewrite(func(r *rewriting) {
		switch {
		case j.key.NonUnique:
		case j.key.Keep != "":
			j.merge(journal, r)
		case j.old.indexed() && j.old.sameMeaning(j.key):
			own.hold(j)
		default:
			j.refuseDuplicates(refs)
		}
		r.keys = append(r.keys, own)
	})
	journal.ReindexText()
	if j.report.Changes = journal.Changes; len(journal.Changes) > 0 {
		j.listSuspects(refs)
	}
}

func (j *job) refuseDuplicates(refs schema.References) {
	if pairs := j.findDuplicates(j.key); pairs.Count > 0 {
		j.describe(j.key, pairs)
		j.preview(refs, pairs)
		j.report.Outcome = Unchanged
		j.s.Fail(&DuplicatesError{j.report, j.key.merging().command(j.file, j.old.Key)})
	}
}

func (j *job) merge(journal *merge.Journal, r *rewriting) {
	for again := true; again; {
		pairs := j.findDuplicates(j.key)
		if pairs.Count == 0 {
			return
		}
		j.describe(j.key, pairs)
		// The search for another key's duplicates must not meet the losers.
		result := journal.Merge(j.scope(j.key), pairs, len(r.others) == 0)
		if again = result.Again; result.Left {
			r.Omit = pairs.Loses("old")
		}
	}
}

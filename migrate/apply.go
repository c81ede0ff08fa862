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
	report, err = onKey(ctx, db, txn.Glance, key, func(j *job) {
		var err error
		needed, err = j.needsWork()
		j.s.Fail(err)
	})
	return report, needed && err == nil, err
}

func (j *job) apply() {
	// Another process may have done the work while this one waited for the lock.
	needed, err := j.needsWork()
	if j.s.Fail(err); !needed {
		return
	}
	j.s.Fail(j.complete())
	if j.s.OK() {
		j.s.Fail(j.renew())
	}
	inPlace := j.old.indexed() && j.old.sameMeaning(j.key)
	if !j.s.OK() || inPlace && (j.key.Keep == "" || j.report.Held == 0) {
		return
	}
	refs := j.references()
	in, err := j.newInstallation(j.key, j.old)
	if j.s.Fail(err); err != nil {
		return
	}
	if j.report.Outcome = Added; j.old.present {
		j.report.Outcome = Renewed
	}
	journal, omit := merge.Open(j.s, j.schema, refs, in.id), ""
	switch {
	case j.key.NonUnique:
	case j.key.Keep != "":
		omit = j.merge(journal)
	default:
		j.refuseDuplicates(refs)
	}
	if j.report.Changes = journal.Changes; len(journal.Changes) > 0 {
		j.listSuspects(refs)
	}
	if j.s.OK() {
		j.s.Fail(j.install(in, omit))
	}
	journal.ReindexText()
}

func (j *job) refuseDuplicates(refs schema.References) {
	if pairs := j.findDuplicates(j.key); pairs.Count > 0 {
		j.describe(j.key, pairs)
		j.preview(refs, pairs)
		j.report.Outcome = Unchanged
		j.s.Fail(&DuplicatesError{j.report, j.key.merging().command(j.file, j.old.Key)})
	}
}

func (j *job) merge(journal *merge.Journal) (omit string) {
	for again := true; again; {
		pairs := j.findDuplicates(j.key)
		if pairs.Count == 0 {
			break
		}
		j.describe(j.key, pairs)
		result := journal.Merge(j.scope(j.key), pairs, true)
		if again = result.Again; result.Left {
			omit = pairs.Loses("old")
		}
	}
	return omit
}

package migrate

import (
	"context"
	"errors"

	"github.com/canonurl/canonurl/migrate/internal/txn"
)

// Apply gives a table its key, or renews the key where its definition or the key format differ from the
// record, or where another tool has dropped a part of it. If all is as asked it only reads the schema
// and any held rows, and takes no write lock. If it fails, nothing has changed.
//
// Duplicates are merged as key.Keep says. Without a keep policy they are a [*DuplicatesError], and what the
// review cannot settle is a [*ReviewError]. Neither stops a program whose key is installed already: duplicates
// that a new key format alone has made stay in the table, and the report has them as Held, with any Questions.
func Apply(ctx context.Context, db DB, key Key) (Report, error) {
	return orHold(ctx, db, key, func(key Key) (Report, error) { return onKey(ctx, db, txn.Write, key, (*job).apply) })
}

// Plan returns the report, with its SQL, or the error that [Apply] would return, and only reads db. What a
// merge does depends on the rows, so Plan runs Apply on a copy, in [os.TempDir], of the tables that it touches.
func Plan(ctx context.Context, db DB, key Key) (Report, error) {
	return orHold(ctx, db, key, func(key Key) (Report, error) { return rehearse(ctx, db, key, (*job).apply) })
}

// orHold calls apply if there is work to do. If the review stops the merge of held rows, it calls it again without one.
func orHold(ctx context.Context, db DB, key Key, apply func(Key) (Report, error)) (Report, error) {
	var needed, installed bool
	report, err := onKey(ctx, db, txn.Glance, key, func(j *job) (err error) {
		installed = (j.old.indexed() || j.returnsHolding()) && j.old.sameMeaning(j.key)
		needed, err = j.needsWork()
		return err
	})
	if err != nil || !needed {
		return report, err
	}
	report, err = apply(key)
	if review, ok := errors.AsType[*ReviewError](err); ok && installed && key.Keep != "" {
		key.Keep = ""
		if report, err = orHold(ctx, db, key, apply); err == nil {
			report.Questions = review.Report.Questions
		}
	}
	return report, err
}

func (j *job) apply() error {
	// Another process may have done the work while this one waited for the lock.
	if needed, err := j.needsWork(); err != nil || !needed {
		return err
	}
	if len(j.scopeQuestions()) == 0 {
		if err := j.complete(); err != nil {
			return err
		}
	}
	if err := j.renew(); err != nil {
		return err
	}
	if j.old.indexed() && j.old.sameMeaning(j.key) {
		return j.mergeHeld()
	}
	in, err := j.newInstallation(j.key, j.old)
	if err != nil {
		return err
	}
	omit := ""
	if j.key.NonUnique {
		_, err = j.references()
	} else {
		omit, err = j.mergeDuplicates(in.id, true)
	}
	if err != nil {
		return err
	}
	if j.report.Outcome = Added; j.old.present {
		j.report.Outcome = Renewed
	}
	if err := j.beforeChange(); err != nil {
		return err
	}
	in.Refs = j.key.Refs
	return j.install(in, omit)
}

// mergeHeld merges the duplicates that renewal has held, if there is a keep policy, and leaves the key on.
func (j *job) mergeHeld() error {
	if j.key.Keep == "" || j.report.Held == 0 {
		return nil
	}
	if _, err := j.mergeDuplicates(j.old.record.ID, false); err != nil {
		return err
	}
	j.report.Outcome = Renewed
	if err := j.saveRefs(); err != nil {
		return err
	}
	if err := j.reload(); err != nil {
		return err
	}
	return j.renew()
}

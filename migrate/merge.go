package migrate

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/canonurl/canonurl/migrate/internal/harm"
	"github.com/canonurl/canonurl/migrate/internal/journal"
	"github.com/canonurl/canonurl/migrate/internal/merge"
	"github.com/canonurl/canonurl/migrate/internal/review"
	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
	"github.com/canonurl/canonurl/migrate/internal/txn"
)

// Merge merges a table's duplicates as [Apply] does, but adds no key. It leaves only plain tables behind, so
// a program that lacks canonurl's functions can go on writing. Nothing keeps new duplicates out.
func Merge(ctx context.Context, db DB, key Key) (Report, error) {
	return onKey(ctx, db, txn.Write, key, (*job).merge)
}

func (j *job) merge() error {
	if j.key.NonUnique {
		return errors.New("rows that share a pattern, or a key that is not unique, are not merged")
	}
	if err := j.prepareKeys(); err != nil {
		return err
	}
	if _, err := j.mergeDuplicates(0, false); err != nil {
		return err
	}
	return j.finishMerge()
}

// prepareKeys renews the table's stale keys, whose guards would stop a merge's updates.
func (j *job) prepareKeys() error {
	if j.newer() {
		return fmt.Errorf("table %s was keyed by a newer release of canonurl; use that one", j.key.Table)
	}
	return j.renewIf(func(k foundKey) bool { return k.present && (k.record.Version != j.version || j.key.Rescan) })
}

// renewIf renews the table's keys if needed reports true for one. It does not change j.report.
func (j *job) renewIf(needed func(foundKey) bool) error {
	if !slices.ContainsFunc(j.keys, needed) && !j.hasUnknownKeys() {
		return nil
	}
	report := j.report
	defer func() { j.report = report }()
	if err := j.reload(); err != nil {
		return err
	}
	return j.renew()
}

// finishMerge renews keys with held rows. Those are duplicates that an upgrade left without a key, and the merge may
// have removed the rows that had it.
func (j *job) finishMerge() error {
	if j.report.Duplicates == 0 {
		return nil
	}
	j.report.Outcome = Merged
	return j.renewIf(func(k foundKey) bool { return k.record.Held > 0 })
}

// mergeDuplicates reviews and merges the duplicates, in the journal of the key whose record has that id. If the caller
// is about to copy the table, it may leave the losers there, and return the condition that the row called old is one.
func (j *job) mergeDuplicates(keyID int64, willCopy bool) (omit string, err error) {
	return j.mergeFound(keyID, willCopy, func() (merge.Pairs, error) { return j.findDuplicates(j.key) })
}

// mergePairs reviews and merges rows of the caller's choice, in the journal of a key or, with 0, of none.
func (j *job) mergePairs(keyID int64, pairs merge.Pairs) error {
	_, err := j.mergeFound(keyID, false, func() (found merge.Pairs, _ error) {
		found, pairs.Count = pairs, 0
		return found, nil
	})
	return err
}

// mergeFound merges the pairs that find returns, and repeats while that makes new duplicates. With open questions or no
// keep policy it still runs the merge, to find all further questions, and then returns an error so that the transaction
// is rolled back.
func (j *job) mergeFound(keyID int64, willCopy bool, find func() (merge.Pairs, error)) (omit string, err error) {
	j.report.Questions = j.scopeQuestions()
	plan, err := j.newPlan()
	if err != nil {
		return "", err
	}
	var log *journal.Journal
	for again := true; again; {
		if plan.Pairs, err = find(); err != nil {
			return "", err
		}
		if plan.Pairs.Count == 0 {
			break
		}
		if err := j.describe(j.key, plan.Pairs); err != nil {
			return "", err
		}
		if err := j.reviewCrossings(plan.Pairs); err != nil {
			return "", err
		}
		if plan.Refs, err = j.reviewReferences(plan.Refs, plan.Pairs); err != nil {
			return "", err
		}
		trial := len(j.report.Questions) > 0 || j.key.Keep == ""
		if !trial {
			if err := j.beforeChange(); err != nil {
				return "", err
			}
		}
		if log == nil {
			log = journal.Open(j.tx, j.schema, journal.Subject{Key: keyID, Table: j.table, Column: plan.Column, Per: j.key.Per, Refs: plan.Refs, Named: j.key.Refs})
		}
		plan.WillCopy, plan.Undeclared = willCopy, j.search(plan.Refs).NamedAfter
		result, err := j.mergeOnce(log, plan)
		if harmed, ok := errors.AsType[*harm.Error](err); ok {
			j.askAbout(harmed)
		} else if err != nil && !trial {
			return "", err
		}
		if err != nil {
			j.report.Changes, j.report.Values = nil, nil
			break
		}
		if again = result.Again; result.Left {
			omit = plan.Pairs.Loses("old")
		}
		j.report.addMerge(log.Changes, result.Values)
	}
	report := j.report
	report.Outcome = Unchanged
	switch {
	case len(report.Questions) > 0:
		return "", &ReviewError{report}
	case report.Duplicates > 0 && j.key.Keep == "":
		return "", &DuplicatesError{report}
	}
	return omit, nil
}

// newPlan reads the options of a merge.
func (j *job) newPlan() (plan merge.Plan, err error) {
	plan = merge.Plan{Scope: j.scope(j.key), Column: j.urlColumn(), Unrelated: func(t *schema.Table) bool { return sqltext.Has(j.key.NotRefs, t.Name) }}
	if plan.Refs, err = j.references(); err != nil {
		return plan, err
	}
	for _, name := range slices.Sorted(maps.Keys(j.key.Combine)) {
		c, err := j.combination(name, j.key.Combine[name], plan.Refs)
		if err != nil {
			return plan, fmt.Errorf("combining %s: %w", name, err)
		}
		plan.Combine = append(plan.Combine, c)
	}
	return plan, j.checkNotRefs()
}

func (j *job) combination(name string, rule Rule, refs schema.References) (c merge.Combination, err error) {
	if c.Rule, c.Separator, err = merge.ParseRule(string(rule)); err != nil {
		return c, err
	}
	for _, t := range append([]*schema.Table{j.table}, j.schema.Stores()...) {
		for _, column := range t.Writable() {
			if !sqltext.Same(name, t.Name+"."+column.Name) && (t != j.table || !sqltext.Same(name, column.Name)) {
				continue
			}
			c.Table, c.Column = t, column
			if schema.Holds(t.Key(), column.Name) || t == j.table && (column.Name == j.key.Column || sqltext.Has(j.key.Per, column.Name)) ||
				slices.ContainsFunc(refs.To(t), func(ref schema.Reference) bool { return schema.Holds(ref.To, column.Name) }) ||
				slices.ContainsFunc(refs.Through(t, column.Name), func(ref schema.Reference) bool { return ref.Parent == j.table }) {
				return c, errors.New("the column identifies rows, or refers to the merged ones")
			}
			return c, nil
		}
	}
	return c, fmt.Errorf("no such column to write in %s; give one of another table as table.column", j.table.Name)
}

// mergeOnce runs a merge, and checks its outcome.
func (j *job) mergeOnce(log *journal.Journal, plan merge.Plan) (result merge.Result, err error) {
	doubtful, err := j.mayResistUndo(plan.Refs)
	if err != nil {
		return result, err
	}
	plan.WillCopy = plan.WillCopy && !doubtful
	if err := review.KeepingChains(j.tx, plan.Pairs, plan.Refs, func() (err error) {
		result, err = merge.Merge(j.tx, j.schema, log, plan)
		return err
	}); err != nil || !doubtful {
		return result, err
	}
	j.tx.Stage("trying to undo the merge")
	var failure error
	err = j.tx.AtRandom(func() (err error) {
		failure, err = log.Rehearse(j.undoing())
		return err
	})
	if failure != nil {
		return result, harm.Errorf("the merge could not be undone: %v", explain(failure))
	}
	return result, err
}

// mayResistUndo reports whether triggers, CHECK constraints or a missing function could keep rows from
// coming back, so that this has to be tried. It fails if the connection lacks a collation that it would take.
func (j *job) mayResistUndo(refs schema.References) (doubtful bool, err error) {
	for _, name := range j.schema.Touched(j.table, refs) {
		t := j.schema.Table(name)
		if t == nil || t.Virtual() {
			continue
		}
		for _, c := range t.Columns {
			if c.Collation == "BINARY" {
				continue
			}
			if err := j.tx.Compiles("SELECT '' < '' COLLATE " + sqltext.Name(c.Collation)); err != nil {
				return false, fmt.Errorf("rows of %s could not be restored, so they are not merged: %w", t.Name, err)
			}
		}
		doubtful = doubtful || j.tx.Compiles("INSERT INTO "+t.Ref()+" DEFAULT VALUES") != nil || sqltext.Scan(t.SQL).Mentions("CHECK") > 0 ||
			slices.ContainsFunc(j.schema.Triggers(name), func(trigger schema.Trigger) bool { return !trigger.Own() })
	}
	return doubtful, nil
}

// addMerge sets the report's changes to the totals so far, and adds one round's values to it.
func (r *Report) addMerge(changes []journal.Change, values []merge.Values) {
	r.Changes = nil
	for _, c := range changes {
		if c != (journal.Change{Table: c.Table}) {
			r.Changes = append(r.Changes, Change(c))
		}
	}
	for _, v := range values {
		if at := slices.IndexFunc(r.Values, func(known Values) bool { return known.Table == v.Table && known.Column == v.Column }); at >= 0 {
			r.Values[at].Losers += v.Losers
		} else {
			r.Values = append(r.Values, Values{v.Table, v.Column, v.Losers, Rule(v.Suggested)})
		}
	}
}

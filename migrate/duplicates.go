package migrate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/canonurl/canonurl/canon"
	"github.com/canonurl/canonurl/migrate/internal/merge"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
	"github.com/canonurl/canonurl/migrate/internal/txn"
)

// Duplicates reports the rows that share a key, and what merging them would change. It only reads db: the
// merge is tried on a copy of the tables that it touches. Without a keep policy the first row of a group survives.
//
// It returns the error that [Merge] would, such as a [*ReviewError], and the groups even then.
func Duplicates(ctx context.Context, db DB, key Key) (Report, error) {
	var copied trialCopy
	report, err := onKey(ctx, db, txn.Survey, key, func(j *job) (err error) {
		pairs, err := j.findDuplicates(j.key)
		if err == nil && key.Against != "" {
			pairs, err = j.beyond(pairs, key.Against)
		}
		if err != nil {
			return err
		}
		if err := j.describe(j.key, pairs); err != nil {
			return err
		}
		j.report.Questions = j.scopeQuestions()
		if pairs.Count > 0 && key.Against == "" && !j.key.NonUnique {
			copied, err = j.trialCopy(pairs)
		}
		return err
	})
	if err != nil {
		return Report{}, err
	}
	if copied.tables != nil {
		key.Keep = cmp.Or(key.Keep, KeepFirst)
		trial, err := copied.run(ctx, db, key, (*job).merge)
		if review, ok := errors.AsType[*ReviewError](err); ok {
			trial = review.Report
		} else if err != nil {
			return report, err
		}
		report = trial
		report.Outcome, report.SQL = Unchanged, nil
	}
	if len(report.Questions) > 0 {
		return report, &ReviewError{Report: report}
	}
	return report, nil
}

// beyond takes out of pairs the rows that other rules make losers too.
func (j *job) beyond(pairs merge.Pairs, otherRules string) (merge.Pairs, error) {
	rules, err := canon.ParseRules(otherRules)
	if err != nil {
		return pairs, err
	}
	other := j.key
	other.Rules = rules.String()
	known, err := j.findDuplicates(other)
	if err != nil {
		return pairs, err
	}
	rows, err := j.tx.Write(fmt.Sprintf("DELETE FROM %s WHERE (%s) IN (SELECT %[2]s FROM %s)", pairs.Name, pairs.Side(merge.Loser), known.Name))
	pairs.Count -= rows
	return pairs, err
}

func (j *job) scope(k Key) merge.Scope {
	// The plus keeps SQLite from reading keys from an expression index, which may be stale.
	scope := merge.Scope{Table: j.table, Key: k.call("+"), Per: k.Per, Where: k.Where}
	switch Keep(sqltext.Fold(string(k.Keep))) {
	case KeepFirst:
	case KeepLast:
		scope.Last = true
	default:
		scope.OrderBy = string(k.Keep)
	}
	return scope
}

func (j *job) findDuplicates(k Key) (merge.Pairs, error) { return merge.Find(j.tx, j.scope(k)) }

// describe adds pairs to the report's counts and groups.
func (j *job) describe(k Key, pairs merge.Pairs) error {
	rules, err := canon.ParseRules(k.Rules)
	if err != nil || pairs.Count == 0 {
		return err
	}
	groups, err := pairs.Groups(j.tx)
	if err != nil {
		return err
	}
	j.report.Duplicates += pairs.Count
	j.report.GroupCount += groups
	list, err := pairs.List(j.tx, append([]string{k.Column}, k.Show...), k.MaxGroups)
	if err != nil {
		return err
	}
	row := func(texts merge.Texts) Row {
		row := explainRow(rules, texts[0], texts[1])
		if len(k.Show) > 0 {
			row.Shown = map[string]string{}
		}
		for i, name := range k.Show {
			row.Shown[name] = texts[2+i]
		}
		return row
	}
	for _, pair := range list {
		if pair.Place == 1 {
			group := Group{Size: pair.Losers + 1, Survivor: row(pair.Survivor)}
			if group.Key = rules.Explain(group.Survivor.URL).Key; k.Kind == Pattern {
				group.Key = rules.Pattern(group.Survivor.URL)
			}
			j.report.Groups = append(j.report.Groups, group)
		}
		group := &j.report.Groups[len(j.report.Groups)-1]
		group.Losers = append(group.Losers, row(pair.Loser))
	}
	return nil
}

func explainRow(rules *canon.Rules, id, url string) Row {
	row := Row{ID: id, URL: url}
	for _, step := range rules.Explain(url).Steps {
		if !slices.Contains(row.Rules, step.Rule) {
			row.Rules = append(row.Rules, step.Rule)
		}
	}
	return row
}

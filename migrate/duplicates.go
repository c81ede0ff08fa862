package migrate

import (
	"context"
	"slices"

	"github.com/canonurl/canonurl/canon"
	"github.com/canonurl/canonurl/migrate/internal/merge"
	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
	"github.com/canonurl/canonurl/migrate/internal/txn"
)

// Duplicates reports the rows that share a key, and counts as Repointed the rows that refer directly to
// the losers. It only reads. Without a keep policy it takes the first row of a group for the survivor.
func Duplicates(ctx context.Context, db DB, key Key) (Report, error) {
	return onKey(ctx, db, txn.Survey, key, func(j *job) {
		refs := j.references()
		if pairs := j.findDuplicates(j.key); pairs.Count > 0 {
			j.describe(j.key, pairs)
			j.preview(refs, pairs)
		}
	})
}

func (j *job) preview(refs schema.References, pairs merge.Pairs) {
	journal := merge.Open(j.s, j.schema, refs, j.old.record.ID)
	journal.Preview(pairs)
	j.report.Changes = journal.Changes
	j.listSuspects(refs)
}

func (j *job) listSuspects(refs schema.References) {
	for _, suspect := range j.schema.Suspects(j.table, refs) {
		j.report.Suspects = append(j.report.Suspects, suspect.String())
	}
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

func (j *job) findDuplicates(k Key) merge.Pairs { return merge.Find(j.s, j.scope(k)) }

// describe adds pairs to the report's counts and groups.
func (j *job) describe(k Key, pairs merge.Pairs) {
	rules, err := canon.ParseRules(k.Rules)
	if j.s.Fail(err); err != nil {
		return
	}
	explain := func(id, url string) Row { return explainRow(rules, id, url) }
	j.report.Duplicates += pairs.Count
	j.report.GroupCount += pairs.Groups(j.s)
	for _, pair := range pairs.List(j.s, k.Column, k.MaxGroups) {
		if pair.Place == 1 {
			group := Group{Size: pair.Losers + 1, Survivor: explain(pair.SurvivorID, pair.SurvivorValue)}
			if group.Key = rules.Explain(pair.SurvivorValue).Key; k.Kind == Pattern {
				group.Key = rules.Pattern(pair.SurvivorValue)
			}
			j.report.Groups = append(j.report.Groups, group)
		}
		group := &j.report.Groups[len(j.report.Groups)-1]
		group.Losers = append(group.Losers, explain(pair.LoserID, pair.LoserValue))
	}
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

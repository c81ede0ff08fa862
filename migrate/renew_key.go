package migrate

import (
	"slices"

	"github.com/canonurl/canonurl/canon"
	"github.com/canonurl/canonurl/migrate/internal/renew"
	"github.com/canonurl/canonurl/migrate/internal/schema"
)

// needsWork reports whether Apply may have something to write. Unless j.key asks for a rescan, it reads no row.
func (j *job) needsWork() (bool, error) {
	old := j.old
	if j.newer() {
		j.report.Outcome = Newer
		return false, nil
	}
	if !old.indexed() || len(old.guards) == 0 || old.record.Version != j.version || !old.sameMeaning(j.key) ||
		old.record.Held > 0 && j.key.Keep != "" {
		return true, nil
	}
	j.report.Held = old.record.Held
	switch {
	case !j.key.Rescan:
		return false, nil
	case old.record.Held > 0 || !old.column.Stored: // only renewal can tell whether a row can be released, or an index is stale
		return true, nil
	}
	j.tx.Stage("comparing the keys in %s.%s", old.Table, old.KeyColumn)
	return j.tx.Exists(renew.StaleRows(j.table, old.column))
}

// renew brings all keys of the table up to today's format, since writing a row computes them all. It removes no row.
func (j *job) renew() error {
	f := &file{tx: j.tx, schema: j.schema, records: j.records, version: j.version}
	refs, tables := f.references(), []*schema.Table{j.table}
	// Tables that are joined by their keys must have one format.
	if slices.ContainsFunc(refs, func(ref schema.Reference) bool {
		return joinsByKey(ref) && (ref.Parent.Name == j.table.Name || ref.Child.Name == j.table.Name)
	}) {
		tables = j.schema.Tables()
	}
	keys, err := f.renew(renew.Renewer{Tx: j.tx, Schema: j.schema, Refs: refs, BeforeChange: j.beforeChange}, tables)
	if err != nil || len(keys) == 0 {
		return err
	}
	if err := j.reload(); err != nil {
		return err
	}
	for _, k := range keys {
		if k.Index || k.Table != j.table.Name || k.Name != j.old.KeyColumn {
			continue
		}
		if j.report.Held = int64(len(k.Held)); k.Outcome == Renewed {
			j.report.Outcome = Renewed
		}
		if j.key.Keep == "" && j.old.sameMeaning(j.key) {
			return j.describeHeld(k.Held)
		}
	}
	return nil
}

func joinsByKey(ref schema.Reference) bool {
	hasKey := func(t *schema.Table, columns []schema.Column) bool {
		return slices.ContainsFunc(renew.Columns(t), func(c schema.Column) bool { return schema.Holds(columns, c.Name) })
	}
	return hasKey(ref.Parent, ref.To) || hasKey(ref.Child, ref.From)
}

// reload reads the table and its keys again.
func (j *job) reload() (err error) {
	if err := j.schema.Reload(); err != nil {
		return err
	}
	if j.records, err = readRecords(j.tx, j.schema); err != nil {
		return err
	}
	j.table = j.schema.Table(j.table.Name)
	j.keys = findKeys(j.schema, j.table, j.records)
	if at := slices.IndexFunc(j.keys, func(k foundKey) bool { return k.KeyColumn == j.old.KeyColumn }); at >= 0 {
		j.old = j.keys[at]
	}
	return nil
}

// describeHeld puts every held row in the report.
func (j *job) describeHeld(held []HeldRow) error {
	rules, err := canon.ParseRules(j.key.Rules)
	if err != nil {
		return err
	}
	r := &j.report
	r.Groups = nil
	for i, row := range held {
		if i == 0 || row.SurvivorID != held[i-1].SurvivorID {
			r.Groups = append(r.Groups, Group{Key: rules.Explain(row.SurvivorURL).Key, Size: 1, Survivor: explainRow(rules, row.SurvivorID, row.SurvivorURL)})
		}
		group := &r.Groups[len(r.Groups)-1]
		group.Size++
		group.Losers = append(group.Losers, explainRow(rules, row.ID, row.URL))
	}
	r.Duplicates, r.GroupCount = int64(len(held)), int64(len(r.Groups))
	return nil
}

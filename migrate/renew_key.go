package migrate

import (
	"cmp"
	"slices"

	"github.com/canonurl/canonurl/canon"
	"github.com/canonurl/canonurl/migrate/internal/renew"
	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
)

// needsWork reports whether Apply may have something to write. Unless j.key asks for a rescan, it reads only the held rows.
func (j *job) needsWork() (bool, error) {
	old := j.old
	if j.newer() {
		j.report.Outcome = Newer
		return false, nil
	}
	if !old.indexed() || old.lacksGuard() || old.record.Version != j.version || !old.sameMeaning(j.key) ||
		old.record.Held > 0 && j.key.Keep != "" {
		return true, nil
	}
	j.report.Held = old.record.Held
	switch {
	case !j.key.Rescan && old.record.Held > 0:
		repeating, err := j.countRepeating()
		return repeating != old.record.Held, err
	case !j.key.Rescan:
		return false, nil
	case old.record.Held > 0 || !old.column.Stored: // only renewal can tell whether a row can be released, or an index is stale
		return true, nil
	}
	j.tx.Stage("comparing the keys in %s.%s", old.Table, old.KeyColumn)
	return j.tx.Exists(renew.StaleRows(j.table, old.column))
}

// countRepeating counts the held rows whose key another row still has. The others should get their key back.
func (j *job) countRepeating() (int64, error) {
	k := j.old
	return j.tx.Int(sqltext.Fill(`SELECT count(*)
FROM (SELECT {today} AS {key}{per} FROM {table} WHERE {held} AND ({where})) AS _canonurl_held
WHERE EXISTS (SELECT 1 FROM {table} WHERE {same} AND ({where}))`, sqltext.With{
		"table": j.table.Ref(), "key": sqltext.Name(k.KeyColumn), "today": k.call(""),
		"held": renew.HeldIn(j.table, k.column), "where": cmp.Or(k.Where, "1") + "\n",
		"per": sqltext.Join(k.Per, "", func(_ int, name string) string { return ", " + sqltext.Name(name) }),
		"same": sqltext.Join(append([]string{k.KeyColumn}, k.Per...), " AND ", func(_ int, name string) string {
			return sqltext.Name(name) + " = _canonurl_held." + sqltext.Name(name)
		}),
	}))
}

// renew brings all keys of the table up to today's format, since writing a row computes them all. It removes no row.
func (j *job) renew() error {
	results, err := j.renewTables(j.beforeChange)
	if err != nil {
		return err
	}
	for _, r := range results {
		if r.Index || r.Table != j.table.Name || r.Name != j.old.KeyColumn {
			continue
		}
		if j.report.Held = int64(len(r.Held)); r.Renewed && j.report.Outcome != Added {
			j.report.Outcome = Renewed
		}
		if j.key.Keep == "" && j.old.sameMeaning(j.key) {
			return j.describeHeld(r.Held)
		}
	}
	return nil
}

// renewTables renews j's table. If a reference joins it to another by a key, it renews all tables, since both sides must have one format.
func (j *job) renewTables(beforeChange func() error) ([]renew.Result, error) {
	f := &file{tx: j.tx, schema: j.schema, records: j.records, version: j.version}
	refs, tables := f.references(), []*schema.Table{j.table}
	if slices.ContainsFunc(refs, func(ref schema.Reference) bool {
		return (ref.Parent.Name == j.table.Name || ref.Child.Name == j.table.Name) && joinsByKey(ref)
	}) {
		tables = j.schema.Tables()
	}
	results, err := f.renew(renew.Renewer{Refs: refs, BeforeChange: beforeChange}, tables)
	if err != nil || len(results) == 0 {
		return nil, err
	}
	return results, j.reload()
}

// hasUnknownKeys reports whether the table has a column or index that calls the functions and is no plain key.
// No record says which format those have.
func (j *job) hasUnknownKeys() bool {
	return slices.ContainsFunc(j.table.Indexes, func(index schema.Index) bool { return renew.Calls(j.table, index) }) ||
		slices.ContainsFunc(renew.Columns(j.table), func(c schema.Column) bool {
			return !slices.ContainsFunc(j.keys, func(k foundKey) bool { return k.KeyColumn == c.Name })
		})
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
func (j *job) describeHeld(held []renew.HeldRow) error {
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

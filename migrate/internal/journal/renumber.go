package journal

import (
	"fmt"
	"slices"

	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
)

// renumberAll gives new ids to the archived rows of a merge whose ids have been used again.
func (u *undoer) renumberAll(entries, earlier []entry) error {
	for _, e := range entries {
		if err := u.findStrays(e, entries); err != nil {
			return err
		}
	}
	for _, e := range entries {
		for _, id := range u.ownIDs(e) {
			if err := u.renumber(e, id, entries, earlier); err != nil {
				return err
			}
		}
	}
	return nil
}

// ownIDs returns the integer ids of an archive's rows. An id that is itself a reference changes with its parent instead.
func (u *undoer) ownIDs(e entry) (ids []schema.Column) {
	t := e.table
	if t.HiddenRowid() && !u.schema.Mirrored(t) {
		ids = t.ID
	}
	if key := t.PrimaryKey; len(key) == 1 && key[0].Affinity() == "INT" {
		ids = schema.Union(ids, key)
	}
	return slices.DeleteFunc(slices.Clone(ids), func(id schema.Column) bool {
		return !e.whole() || !schema.Holds(e.columns, id.Name) || len(u.refs.Through(t, id.Name)) > 0
	})
}

// taken is the condition that another row has the id of the archived row called log.
func taken(t *schema.Table, id schema.Column) string {
	return "EXISTS (SELECT 1 FROM " + t.Ref() + " AS other WHERE " + schema.Match("other", []schema.Column{id}, "=", Old) + ")"
}

// renumber changes ids in every log that holds or refers to them. It includes
// rows that are left out, so that their children never pass to another row.
func (u *undoer) renumber(e entry, id schema.Column, entries, earlier []entry) error {
	t := e.table
	parts := sqltext.With{"id": Old(0, id), "log": e.From(), "all": e.all(), "rows": e.rows, "taken": taken(t, id)}
	if needed, err := u.tx.Exists(sqltext.Fill("SELECT 1 FROM {log} WHERE {all} AND {taken}", parts)); err != nil || !needed {
		return err
	}
	logs := slices.Concat(entries, earlier, slices.DeleteFunc(slices.Clone(u.others), func(other entry) bool { return other.ID > e.ID }))
	restored, err := u.tx.Int(sqltext.Fill("SELECT count(*) FROM {log} WHERE {rows} AND {taken}", parts))
	if err != nil {
		return err
	}
	if restored > 0 && (!id.Rowid || len(t.PrimaryKey) == 0) {
		u.Change(t).Renumbered += restored
	}
	if parts["highest"], err = u.highest(t, id, logs); err != nil {
		return err
	}
	numbers, err := u.tx.Scratch("numbers", "(old INTEGER PRIMARY KEY, new)")
	if err != nil {
		return err
	}
	parts["numbers"] = numbers
	if err := u.tx.Exec(sqltext.Fill("INSERT INTO {numbers} SELECT {id}, {highest} + row_number() OVER (ORDER BY {id}) FROM {log} WHERE {all} AND {taken}", parts)); err != nil {
		return err
	}
	return u.tx.Exec(u.replace(schema.Reference{Child: t}, id, numbers, logs, map[string]bool{})...)
}

// highest returns the largest id that t has, has archived or, with AUTOINCREMENT, has ever had.
func (u *undoer) highest(t *schema.Table, id schema.Column, logs []entry) (int64, error) {
	const largest = "SELECT max(%s) AS id FROM %s WHERE typeof(%[1]s) = 'integer'"
	query := fmt.Sprintf(largest, sqltext.Name(id.Name), t.Ref())
	var seen []string
	for _, e := range logs {
		if e.table == t && sqltext.Has(e.names, logName(id)) && !sqltext.Has(seen, e.Log) {
			seen = append(seen, e.Log)
			query += " UNION ALL " + fmt.Sprintf(largest, sqltext.Name(logName(id)), sqltext.Main(e.Log))
		}
	}
	if _, ok := u.schema.Find("sqlite_sequence", "table"); ok {
		query += " UNION ALL SELECT seq FROM main.sqlite_sequence WHERE name = " + sqltext.String(t.Name)
	}
	return u.tx.Int("SELECT max(id) FROM (" + query + ")")
}

// replace returns the statements that write the new ids into the logs: into a column of via.Child, and into every column
// that refers to that one.
func (u *undoer) replace(via schema.Reference, c schema.Column, numbers string, logs []entry, done map[string]bool) (statements []string) {
	t := via.Child
	place := fmt.Sprint(t.Ref(), sqltext.Name(c.Name), via.Where)
	if done[place] {
		return nil
	}
	done[place] = true
	for _, e := range logs {
		if e.table != t {
			continue
		}
		names, where := []string{logName(c), toPrefix + c.Name}, e.all()
		if key := t.Key(); len(key) == 1 && key[0].Name == c.Name {
			names = append(names, "_canonurl_survivor")
		}
		if via.Where != "" && e.whole() {
			where += fmt.Sprintf(" AND %s IN (SELECT %s FROM %s AS %s WHERE %s)", e.id(), rowidOf(e.names), sqltext.Main(e.Log), sqltext.Name(t.Name), via.Where)
		}
		for _, name := range names {
			if sqltext.Has(e.names, name) {
				statements = append(statements, sqltext.Fill("UPDATE {log} SET {column} = number.new FROM {numbers} AS number WHERE number.old = +log.{column} AND {where}",
					sqltext.With{"log": e.From(), "column": sqltext.Name(name), "numbers": numbers, "where": where}))
			}
		}
	}
	for _, ref := range append(u.refs.To(t), u.schema.Mirrors(t)...) {
		for i, to := range ref.To {
			if sqltext.Same(to.Name, c.Name) {
				statements = append(statements, u.replace(ref, ref.From[i], numbers, logs, done)...)
			}
		}
	}
	return statements
}

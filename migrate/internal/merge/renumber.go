package merge

import (
	"fmt"

	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
)

// renumber gives new ids to the archived rows whose ids have been used again, in
// every log that holds or refers to them.
func (j *Journal) renumber(e entry, logs []entry) {
	t := e.table
	var ids []schema.Column
	if t.HiddenRowid() && !j.mirrored(t) {
		ids = t.ID
	}
	if key := t.PrimaryKey; len(key) == 1 && key[0].Affinity() == "INT" {
		ids = union(ids, key)
	}
	for _, id := range ids {
		// An id that is itself a reference changes with its parent, not by itself.
		if !schema.Holds(e.columns, id.Name) || len(j.refs.Through(t, id.Name)) > 0 {
			continue
		}
		numbers := j.s.Scratch("numbers", "(old INTEGER PRIMARY KEY, new)")
		rows := j.s.Exec("INSERT INTO %s SELECT %s, %d + row_number() OVER (ORDER BY %[2]s) FROM %[4]s AS log CROSS JOIN %[5]s AS taken ON %[6]s WHERE %[7]s",
			numbers, logged(0, id), j.highest(t, id, logs), sqltext.Main(e.Log), t.Ref(), equal("taken", []schema.Column{id}, "=", logged), e.rows())
		if rows == 0 {
			continue
		}
		if !id.Rowid || len(t.PrimaryKey) == 0 {
			j.change(t).Renumbered += rows
		}
		j.replace(t, id, numbers, logs, map[string]bool{})
	}
}

// highest returns the largest id that t has, has archived or, with AUTOINCREMENT, has ever had.
func (j *Journal) highest(t *schema.Table, id schema.Column, logs []entry) int64 {
	const query = "SELECT max(%s) FROM %s WHERE typeof(%[1]s) = 'integer'"
	highest := j.s.Int(query, sqltext.Name(id.Name), t.Ref())
	for _, e := range logs {
		if e.table == t && sqltext.Has(j.logColumns(e.Log), logName(id)) {
			highest = max(highest, j.s.Int(query, sqltext.Name(logName(id)), sqltext.Main(e.Log)))
		}
	}
	if _, ok := j.schema.Find("sqlite_sequence", "table"); ok {
		highest = max(highest, j.s.Int("SELECT seq FROM main.sqlite_sequence WHERE name = %s", sqltext.String(t.Name)))
	}
	return highest
}

// replace applies new numbers to a column in the logs, and to every column that refers to it.
func (j *Journal) replace(t *schema.Table, c schema.Column, numbers string, logs []entry, done map[string]bool) {
	place := fmt.Sprint(t.Ref(), sqltext.Name(c.Name))
	if done[place] {
		return
	}
	done[place] = true
	for _, e := range logs {
		if e.table != t {
			continue
		}
		names := j.logColumns(e.Log)
		for _, name := range []string{logName(c), toPrefix + c.Name} {
			if sqltext.Has(names, name) {
				j.s.Exec("UPDATE %s AS log SET %s = number.new FROM %s AS number WHERE number.old = +log.%[2]s AND %[4]s",
					sqltext.Main(e.Log), sqltext.Name(name), numbers, e.rows())
			}
		}
	}
	for _, ref := range append(j.refs.To(t), j.mirrors(t)...) {
		for i, to := range ref.To {
			if sqltext.Same(to.Name, c.Name) {
				j.replace(ref.Child, ref.From[i], numbers, logs, done)
			}
		}
	}
}

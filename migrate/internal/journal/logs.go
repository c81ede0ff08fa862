package journal

import (
	"fmt"
	"slices"
	"strings"

	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
)

// logName is the name of c in a log table.
func logName(c schema.Column) string {
	if c.Rowid {
		return rowidColumn
	}
	return c.Name
}

// LogNames lists columns under the names that they have in a log.
func LogNames(columns []schema.Column) string {
	return sqltext.Join(columns, ", ", func(_ int, c schema.Column) string { return sqltext.Name(logName(c)) })
}

// Old gives the value that a column had, in the log row called log.
func Old(_ int, c schema.Column) string { return "log." + sqltext.Name(logName(c)) }

// NewName is the name under which a log has the value that a column was given.
func NewName(c schema.Column) string { return sqltext.Name(toPrefix + c.Name) }

// New is Old for a table of moves, once the columns in moved have their new values.
func New(moved []schema.Column) schema.Value {
	return func(i int, c schema.Column) string {
		if schema.Holds(moved, c.Name) {
			return "log." + NewName(c)
		}
		return Old(i, c)
	}
}

// rowidOf returns a name for the rowid of a log with these columns.
func rowidOf(columns []string) string {
	names := slices.DeleteFunc([]string{"rowid", "_rowid_", "oid"}, func(name string) bool { return sqltext.Has(columns, name) })
	return append(names, "rowid")[0]
}

// startLog notes which rows of its log a step will write: those after the last that is there.
func (j *Journal) startLog(st Step) (Step, error) {
	columns, err := columnNames(j.tx, st.Log)
	if err != nil {
		return st, err
	}
	last, err := j.tx.Int("SELECT max(" + rowidOf(columns) + ") FROM " + sqltext.Main(st.Log))
	st.rows = fmt.Sprintf("log.%s > %d AND log._canonurl_batch = %d", rowidOf(columns), last, st.Batch)
	return st, err
}

// StartArchive starts a step that keeps whole rows of t, and makes sure that its archive has all of t's columns.
func (j *Journal) StartArchive(action Action, t *schema.Table) (Step, error) {
	st := j.newStep(action, t.Name, archivePrefix+t.Name)
	existing, err := columnNames(j.tx, st.Log)
	if err != nil {
		return st, err
	}
	log := sqltext.Main(st.Log)
	var statements []string
	for _, c := range t.Whole() {
		if name := sqltext.Name(logName(c)); !sqltext.Has(existing, logName(c)) {
			statements = append(statements, "ALTER TABLE "+log+" ADD COLUMN "+name)
			if c.Default != "" {
				statements = append(statements, "UPDATE "+log+" SET "+name+" = ("+c.Default+")")
			}
		}
	}
	if len(existing) == 0 {
		statements = []string{"CREATE TABLE " + log + " (" + LogNames(t.Whole()) + ", _canonurl_batch, _canonurl_survivor)"}
	}
	if err := j.tx.Exec(statements...); err != nil {
		return st, err
	}
	return j.startLog(st)
}

// Archive copies losers to the archive. source is a FROM clause that gives each, called loser, and its survivor.
func (j *Journal) Archive(t *schema.Table, source string, loses func(row string) string) (Step, error) {
	st, err := j.StartArchive(Archived, t)
	if err != nil {
		return st, err
	}
	names, values := "_canonurl_survivor", t.Label("survivor")
	if t == j.table {
		if err := j.addColumns(st.Log, survivorURL, survivorMark); err != nil {
			return st, err
		}
		names += ", " + survivorURL + ", " + survivorMark
		values += ", survivor." + sqltext.Name(j.column.Name) + ", " + j.mark("survivor", loses("other"))
	}
	rows, err := j.tx.Write(sqltext.Fill(`INSERT INTO {log} ({columns}, _canonurl_batch, {names})
SELECT {loser}, {batch}, {values} FROM {source}`, sqltext.With{"log": sqltext.Main(st.Log), "columns": LogNames(t.Whole()),
		"names": names, "loser": schema.Names("loser.", t.Whole()), "batch": st.Batch, "values": values, "source": source}))
	if err != nil {
		return st, err
	}
	return j.countArchived(st, t, rows)
}

// EndCleanup records a step of StartArchive, if any rows went into it.
func (j *Journal) EndCleanup(st Step, t *schema.Table) error {
	rows, err := j.tx.Int("SELECT count(*) FROM " + st.From() + " WHERE " + st.rows)
	if err != nil {
		return err
	}
	if rows == 0 {
		return dropIfUnused(j.tx, st.Log)
	}
	if st, err = j.countArchived(st, t, rows); err != nil {
		return err
	}
	return j.Record(st)
}

// countArchived adds to the counts, and notes how many references of the archived rows lead nowhere.
func (j *Journal) countArchived(st Step, t *schema.Table, rows int64) (Step, error) {
	change := j.Change(t)
	change.Archived, change.Archive = change.Archived+rows, st.Log
	for _, ref := range j.checkable(t) {
		orphans, err := j.tx.Int("SELECT count(*) FROM " + st.From() + " WHERE " + st.rows + " AND " + orphaned(ref, Old))
		if err != nil {
			return st, err
		}
		st.Orphans += orphans
	}
	return st, nil
}

// checkable returns the references of t that can be checked for orphans from the columns in a log.
func (j *Journal) checkable(t *schema.Table) schema.References {
	return slices.DeleteFunc(slices.Clone(j.refs), func(ref schema.Reference) bool {
		return ref.Child != t || ref.Where != "" || !ref.Parent.UniqueOn(ref.To) || slices.ContainsFunc(ref.From, schema.Column.Generated)
	})
}

// orphaned is the condition that a child's values lead to no parent.
func orphaned(ref schema.Reference, child schema.Value) string {
	return sqltext.Fill("{known} AND NOT EXISTS (SELECT 1 FROM {parent} AS parent WHERE {match})", sqltext.With{
		"known":  sqltext.Join(ref.From, " AND ", func(i int, c schema.Column) string { return child(i, c) + " IS NOT NULL" }),
		"parent": ref.Parent.Ref(),
		"match":  schema.Match("parent", ref.To, "=", func(i int, _ schema.Column) string { return child(i, ref.From[i]) })})
}

// NoteCounters stores, beside each archived row, the values of its counters now that its children have moved away. Undo
// restores these values, and triggers then count only the children that really come back.
func (j *Journal) NoteCounters(st Step, t *schema.Table) error {
	counters := j.schema.Counters(t, j.refs)
	if len(counters) == 0 {
		return nil
	}
	if err := j.addColumns(st.Log, sqltext.Each(counters, func(_ int, c schema.Column) string { return toPrefix + c.Name })...); err != nil {
		return err
	}
	return j.tx.Exec(sqltext.Fill("UPDATE {log} SET ({new}) = ({now}) FROM {table} AS loser WHERE {rows} AND {match}", sqltext.With{
		"log": st.From(), "new": sqltext.Join(counters, ", ", func(_ int, c schema.Column) string { return NewName(c) }),
		"now": schema.Names("loser.", counters), "table": t.Ref(), "rows": st.rows, "match": schema.Match("loser", t.ID, "=", Old)}))
}

// identity returns the columns by which undo will know a row of t again.
func identity(t *schema.Table) []schema.Column {
	if len(t.PrimaryKey) == 0 {
		return t.Whole()
	}
	return schema.Union(t.ID, t.PrimaryKey)
}

// sample returns an expression for a short fingerprint of the row of t called child: the first 20 characters of its
// first four columns that are neither ids nor references.
func (j *Journal) sample(t *schema.Table) string {
	columns := slices.DeleteFunc(schema.Without(t.Writable(), t.ID), func(c schema.Column) bool { return len(j.refs.Through(t, c.Name)) > 0 })
	if columns = columns[:min(len(columns), 4)]; len(columns) == 0 {
		return "''"
	}
	return "printf('" + strings.Repeat("%.20s,", len(columns)) + "', " + schema.Names("child.", columns) + ")"
}

// Moves are changes to some columns of a table.
type Moves struct {
	Table   *schema.Table
	Columns []schema.Column
	// Source is a FROM clause that gives each row, called child. Old and New list its values in Columns.
	Source, Old, New string
}

// StartMoves starts a step with a table of moves, and returns how many it has. It changes no row.
func (j *Journal) StartMoves(action Action, m Moves) (st Step, rows int64, err error) {
	st = j.newStep(action, m.Table.Name, "")
	names, values := LogNames(m.Columns), m.Old
	if rest := schema.Without(identity(m.Table), m.Columns); len(rest) > 0 {
		names, values = LogNames(rest)+", "+names, schema.Names("child.", rest)+", "+values
	}
	definition := fmt.Sprintf("(_canonurl_entry INTEGER PRIMARY KEY, %s, %s, _canonurl_sample, _canonurl_batch)",
		names, sqltext.Join(m.Columns, ", ", func(_ int, c schema.Column) string { return NewName(c) }))
	// A crawler merges again and again, so merges without a key share their tables.
	if j.key == 0 {
		if st.Log, err = j.tx.Text(`SELECT name FROM main.sqlite_master WHERE sql = 'CREATE TABLE "' || name || '" ' || ?
			AND name IN (SELECT log_table FROM main._canonurl_steps WHERE key_id = 0 AND table_name = ?)`, definition, st.Table); err != nil {
			return st, 0, err
		}
	}
	if st.Log == "" {
		st.Log = fmt.Sprint(movesPrefix, st.Batch)
		if err := j.tx.Exec("CREATE TABLE " + sqltext.Main(st.Log) + " " + definition); err != nil {
			return st, 0, err
		}
	}
	if st, err = j.startLog(st); err != nil {
		return st, 0, err
	}
	rows, err = j.tx.Write(sqltext.Fill("INSERT INTO {log} SELECT NULL, {old}, {new}, {sample}, {batch} FROM {source}", sqltext.With{
		"log": sqltext.Main(st.Log), "old": values, "new": m.New, "sample": j.sample(m.Table), "batch": st.Batch, "source": m.Source}))
	return st, rows, err
}

// EndMoves records a step of StartMoves, if it moved any rows.
func (j *Journal) EndMoves(st Step, rows int64) error {
	if rows == 0 {
		return dropIfUnused(j.tx, st.Log)
	}
	return j.Record(st)
}

// Update returns the statement that changes the rows in a table of moves from the values was to the values is.
func (st Step) Update(or string, t *schema.Table, moved []schema.Column, was, is schema.Value) string {
	return sqltext.Fill("UPDATE {or} {table} AS child SET {assign} FROM {log} WHERE {rows} AND {match}", sqltext.With{
		"or": or, "table": t.Ref(), "assign": schema.Assign(moved, is), "log": st.From(), "rows": st.rows, "match": schema.Match("child", t.ID, "=", was)})
}

package journal

import (
	"fmt"
	"slices"

	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
	"github.com/canonurl/canonurl/migrate/internal/trigger"
)

// A Conflict is a row that undo cannot bring or move back.
type Conflict struct {
	Table, ID, URL string
	// Reason is "" for a child that stays with the survivor only because its old parent cannot come back.
	Reason      string
	Step, Entry int64
}

// find notes as conflicts the rows of an entry that meet a condition, and leaves them out. reason is SQL.
func (u *undoer) find(e entry, where, reason string) error {
	found, err := u.list(e, where, reason)
	if err != nil {
		return err
	}
	u.conflicts = append(u.conflicts, found...)
	return u.leaveOut(found)
}

func (u *undoer) list(e entry, where, reason string) (found []Conflict, err error) {
	err = u.tx.Select(&found, sqltext.Fill("SELECT {reason} AS reason, {step} AS step, {entry} AS entry FROM {log} WHERE {rows} AND {where}",
		sqltext.With{"reason": reason, "step": e.ID, "entry": e.id(), "log": e.From(), "rows": e.rows, "where": where}))
	return found, err
}

// name fills in the table, id and URL of conflicts. It runs between attempts, while rows have the ids that the user knows.
func (u *undoer) name(conflicts []Conflict) error {
	for i, c := range conflicts {
		if c.Reason == "" {
			continue
		}
		e := u.entries[slices.IndexFunc(u.entries, func(e entry) bool { return e.ID == c.Step })]
		label, url := "'?'", "''"
		if key := e.table.Key(); len(schema.Without(key, e.columns)) == 0 {
			label = schema.Label(key, Old)
		}
		if column := u.urlColumn(e); e.table == u.table && schema.Holds(e.columns, column.Name) {
			url = Old(0, column)
		}
		var named []struct{ ID, URL string }
		if err := u.tx.Select(&named, sqltext.Fill("SELECT coalesce(({label}) || '', 'NULL') AS id, coalesce({url} || '', '') AS url FROM {log} WHERE {entry} = ?",
			sqltext.With{"label": label, "url": url, "log": e.From(), "entry": e.id()}), c.Entry); err != nil {
			return err
		}
		conflicts[i].Table, conflicts[i].ID, conflicts[i].URL = e.table.Name, named[0].ID, named[0].URL
	}
	return nil
}

func (u *undoer) leaveOut(conflicts []Conflict) error {
	for some := range slices.Chunk(conflicts, 10_000) {
		if err := u.tx.Exec("INSERT OR IGNORE INTO " + u.leftOut + " VALUES " +
			sqltext.Join(some, ", ", func(_ int, c Conflict) string { return fmt.Sprintf("(%d, %d)", c.Step, c.Entry) })); err != nil {
			return err
		}
	}
	return nil
}

// A write is the statement that undoes an entry.
type write struct {
	trigger.Statement
	// sql gives its text for a conflict clause and a condition on the row called log.
	sql func(or, where string) string
	// due and done are the conditions that this row has to be written, and that it has been.
	due, done string
}

// write runs w. If constraints or triggers reject some rows, it leaves those out and runs the rest.
func (u *undoer) write(e entry, w write) (rows int64, err error) {
	run := func() (complete bool, err error) {
		if w.Rows, err = u.tx.Int("SELECT count(*) FROM " + e.From() + " WHERE " + e.rows + " AND " + w.due); err != nil || w.Rows == 0 {
			return true, err
		}
		w.SQL = w.sql(w.Table.OrAbort(), e.rows)
		rows, err = u.Writer.Write(w.Statement)
		return rows >= w.Rows, err
	}
	complete := false
	failure, err := u.tx.Try(func() (_ bool, err error) {
		complete, err = run()
		return complete, err
	})
	if err != nil || failure == nil && complete {
		return rows, err
	}
	rejected, err := u.findRejected(e, w, failure == nil)
	if err != nil {
		return 0, err
	}
	if len(rejected) == 0 && failure != nil {
		return 0, failure
	}
	u.conflicts = append(u.conflicts, rejected...)
	if err := u.leaveOut(rejected); err != nil {
		return 0, err
	}
	_, err = run()
	return rows, err
}

// findRejected runs w and rolls it back, to list the rows that it fails to write. With byTrigger it looks for rows that
// triggers skip; without, for rows that break a constraint.
func (u *undoer) findRejected(e entry, w write, byTrigger bool) (rejected []Conflict, err error) {
	reason := "'a trigger skips it'"
	if !byTrigger {
		reason = "coalesce(" + u.obstacles(e) + "'it would break a constraint', '')"
	}
	failure, err := u.tx.Try(func() (bool, error) {
		// If a row looks written before the statement has run, another row has its key.
		before, err := u.tx.Scratch("blocked", "AS SELECT "+e.id()+" AS entry FROM "+e.From()+" WHERE "+e.rows+" AND "+w.due+" AND "+w.done)
		if err != nil {
			return false, err
		}
		if byTrigger {
			err = u.tx.Exec(w.sql("", e.rows))
		} else {
			err = u.schema.Replacing(w.Table.Name, nil, func() error { return u.tx.Exec(w.sql("OR IGNORE", e.rows)) })
		}
		if err != nil {
			return false, err
		}
		rejected, err = u.list(e, "("+e.id()+" IN "+before+" OR NOT "+w.done+")", reason)
		return false, err
	})
	if failure != nil {
		return nil, failure
	}
	return rejected, err
}

// obstacles returns one subquery for each unique index, each followed by a comma. Each gives a message that names the
// row in the way of the row called log, or NULL.
func (u *undoer) obstacles(e entry) (queries string) {
	t := e.table
	for _, index := range t.Indexes {
		var columns []schema.Column
		for _, term := range index.Terms {
			if c, ok := schema.Lookup(e.columns, term.Column); ok {
				c.Collation = term.Collation
				columns = append(columns, c)
			}
		}
		if index.Unique && len(columns) == len(index.Terms) {
			names := sqltext.Join(columns, ", ", func(_ int, c schema.Column) string { return t.Name + "." + c.Name })
			queries += sqltext.Fill("(SELECT 'row ' || {label} || {text} FROM {table} AS other WHERE {match}), ", sqltext.With{"label": "(" + t.Label("other") + ")",
				"text": sqltext.String(" is in its way (UNIQUE constraint failed: " + names + ")"), "table": t.Ref(), "match": schema.Match("other", columns, "=", Old)})
		}
	}
	return queries
}

// findOrphans finds the rows that have come back, or moved back, to a parent that is gone or left out.
func (u *undoer) findOrphans(e entry) error {
	refs := u.checkable(e.table)
	if !e.whole() {
		refs = slices.DeleteFunc(slices.Clone(u.refs), func(ref schema.Reference) bool {
			return ref.Child != e.table || !schema.Overlap(ref.From, e.moved) || ref.Where != "" && ref.Parent != u.table
		})
	}
	var found []Conflict
	for _, ref := range refs {
		if len(schema.Without(ref.From, e.columns)) > 0 {
			continue
		}
		where, reason := orphaned(ref, Old), "''"
		if e.whole() {
			reason = sqltext.String("the row of " + ref.Parent.Name + " that it refers to is gone")
		} else if !ref.Parent.UniqueOn(ref.To) { // there may be no index
			where = fmt.Sprintf("(%s IN (SELECT %s FROM %s)) IS NOT 1", Old(0, ref.From[0]), schema.Names("", ref.To[:1]), ref.Parent.Ref())
		}
		orphans, err := u.list(e, where, reason)
		if err != nil {
			return err
		}
		found = append(found, orphans...)
	}
	if int64(len(found)) <= e.Orphans {
		return nil
	}
	u.conflicts = append(u.conflicts, found...)
	return u.leaveOut(found)
}

// findStrays finds rows that triggers deleted or cleared in a table with no known reference, and that hold the id of a
// loser which is left out or gets a new id. If they came back, they would seem to belong to whichever page has that id
// now.
func (u *undoer) findStrays(e entry, entries []entry) error {
	t, columns := e.table, e.table.Writable()
	if e.Action == Edited {
		columns = e.moved
	} else if t.Virtual() {
		columns = t.Whole()
	}
	key := u.table.Key()
	if e.Action != CleanedUp && e.Action != Edited || t == u.table || len(key) > 1 || u.refs.To(u.table).From(t.Name) {
		return nil
	}
	for _, losers := range entries {
		if losers.Action != Archived || losers.table != u.table || !schema.Holds(losers.columns, key[0].Name) {
			continue
		}
		unsure := "NOT (" + losers.rows + ")"
		if !u.schema.Mirrored(t) { // a mirror follows its row to the new id
			unsure += " OR " + taken(u.table, key[0])
		}
		ids := fmt.Sprintf("(SELECT %s FROM %s WHERE %s AND (%s))", Old(0, key[0]), losers.From(), losers.all(), unsure)
		holdsNone := []string{"1"}
		for _, c := range columns {
			if schema.Holds(e.columns, c.Name) {
				holdsNone = append(holdsNone, "("+Old(0, c)+" IN "+ids+") IS NOT 1")
			}
		}
		if err := u.find(e, "NOT ("+sqltext.All(holdsNone...)+")",
			sqltext.String("it may refer to a row of "+u.table.Name+" that does not come back under its old id")); err != nil {
			return err
		}
	}
	return nil
}

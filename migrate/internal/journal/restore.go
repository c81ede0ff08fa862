package journal

import (
	"fmt"
	"slices"

	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
	"github.com/canonurl/canonurl/migrate/internal/trigger"
)

// restore inserts the rows of an archive.
func (u *undoer) restore(e entry, entries []entry) error {
	t := e.table
	if u.schema.Mirrored(t) { // restoring the pages has made their insert trigger fill these rowids
		if err := u.tx.Exec(sqltext.Fill("DELETE FROM {table} WHERE {rowid} IN (SELECT log._canonurl_rowid FROM {log} WHERE {rows})",
			sqltext.With{"table": t.Ref(), "rowid": schema.Names("", t.ID), "log": e.From(), "rows": e.rows})); err != nil {
			return err
		}
	}
	watches, err := u.restrainInsertTriggers(e, entries)
	if err != nil {
		return err
	}
	counters := u.schema.Counters(t, u.refs)
	values := sqltext.Join(e.columns, ", ", func(i int, c schema.Column) string {
		if schema.Holds(e.moved, c.Name) && schema.Holds(counters, c.Name) {
			return "coalesce(log." + NewName(c) + ", " + Old(i, c) + ")"
		}
		return Old(i, c)
	})
	known := slices.DeleteFunc(slices.Clone(e.columns), func(c schema.Column) bool {
		return !schema.Holds(t.ID, c.Name) && !schema.Holds(t.PrimaryKey, c.Name)
	})
	if len(known) == 0 {
		known = e.columns
	}
	rows, err := u.write(e, write{
		Statement: trigger.Statement{Verb: schema.Insert, Table: t, Watches: watches},
		sql: func(or, where string) string {
			return sqltext.Fill("INSERT {or} INTO {table} ({columns}) SELECT {values} FROM {log} WHERE {where}", sqltext.With{
				"or": or, "table": t.Ref(), "columns": schema.Names("", e.columns), "values": values, "log": e.From(), "where": where})
		},
		due:  "1",
		done: "EXISTS (SELECT 1 FROM " + t.Ref() + " AS child WHERE " + schema.Match("child", known, "IS", Old) + ")",
	})
	if rows > 0 {
		u.Change(t).Restored += rows
	}
	return err
}

// restrainInsertTriggers returns watches that keep insert triggers from treating restored rows as new ones. They may not
// add default children, rewrite the rows, or delete other rows. They may still write to a table that delete triggers
// insert into as well, since that is a change log.
func (u *undoer) restrainInsertTriggers(e entry, entries []entry) (watches []trigger.Watch, err error) {
	t := e.table
	onInsert, onDelete := u.schema.Effects(t.Name, schema.Insert), u.schema.Effects(t.Name, schema.Delete)
	for _, target := range u.schema.Written(onInsert, schema.Insert) {
		restored := u.refs.To(t).From(target.Name) || slices.ContainsFunc(entries, func(other entry) bool { return other.table == target && other.whole() })
		if restored && target != t && !target.Virtual() && !onDelete.Have(schema.Insert, target.Name) && !onDelete.Have(schema.Update, target.Name) {
			watches = append(watches, trigger.Watch{Event: "BEFORE INSERT", Table: target, When: "1", Do: trigger.Ignore})
		}
	}
	for _, target := range u.schema.Written(onInsert, schema.Delete) {
		if !target.Virtual() && !onDelete.Have(schema.Insert, target.Name) {
			watches = append(watches, trigger.Watch{Event: "BEFORE DELETE", Table: target, When: "1", Do: trigger.Ignore})
		}
	}
	if !onInsert.Have(schema.Update, t.Name) || len(schema.Without(t.ID, e.columns)) > 0 {
		return watches, nil
	}
	archived, err := u.archivedRow(e)
	return append(watches, trigger.Watch{Event: "BEFORE UPDATE", Table: t, When: "EXISTS (SELECT 1 " + archived + ")", Do: trigger.Ignore}), err
}

// archivedRow returns a FROM and WHERE clause for use in a trigger. It finds the archived copy of the row called old.
func (u *undoer) archivedRow(e entry) (string, error) {
	t := e.table
	name, err := u.tx.Scratch("archived", "("+LogNames(e.columns)+")")
	if err != nil {
		return "", err
	}
	match := sqltext.Join(t.ID, " AND ", func(i int, c schema.Column) string { return Old(i, c) + " = +" + schema.Of("old")(i, c) })
	return "FROM " + name + " AS log WHERE " + match, u.tx.Exec(
		fmt.Sprintf("INSERT INTO %s SELECT %s FROM %s WHERE %s", name, LogNames(e.columns), e.From(), e.rows),
		fmt.Sprintf("CREATE INDEX temp.%s_id ON %[1]s (%s)", name, LogNames(t.ID)))
}

// resetValues gives restored rows their archived values again, since triggers may have overwritten them when the
// children came back. Counters keep the value that the triggers have counted.
func (u *undoer) resetValues(e entry, entries []entry) error {
	t := e.table
	written := slices.ContainsFunc(entries, func(other entry) bool {
		return u.schema.Effects(other.Table, schema.Insert).Have(schema.Update, t.Name) ||
			u.schema.Effects(other.Table, schema.Update).Have(schema.Update, t.Name)
	})
	columns := slices.DeleteFunc(schema.Without(e.columns, t.ID), func(c schema.Column) bool { return len(u.refs.Through(t, c.Name)) > 0 })
	if !written || len(columns) == 0 || len(schema.Without(t.ID, e.columns)) > 0 {
		return nil
	}
	counted := u.schema.Counters(t, u.refs)
	value := func(i int, c schema.Column) string {
		if !schema.Holds(counted, c.Name) {
			return Old(i, c)
		}
		if schema.Holds(e.moved, c.Name) {
			return fmt.Sprintf("iif(log.%s IS NULL, %s, %s)", NewName(c), u.recount(e, entries, c), schema.Of("child")(i, c))
		}
		return u.recount(e, entries, c)
	}
	archived, err := u.archivedRow(e)
	if err != nil {
		return err
	}
	overwritten := sqltext.Fill("{log} WHERE {rows} AND {match} AND NOT ({same})", sqltext.With{
		"log": e.From(), "rows": e.rows, "match": schema.Match("child", t.ID, "=", Old), "same": schema.Identical("child", columns, value)})
	rows, err := u.tx.Int("SELECT count(*) FROM " + t.Ref() + " AS child, " + overwritten)
	if err != nil || rows == 0 {
		return err
	}
	_, err = u.Writer.Write(trigger.Statement{Verb: schema.Update, Table: t, Columns: columns, Rows: rows,
		SQL: "UPDATE " + t.OrAbort() + " " + t.Ref() + " AS child SET " + schema.Assign(columns, value) + " FROM " + overwritten,
		// This keeps a timestamp trigger from overwriting a value once more.
		Watches: []trigger.Watch{{Event: "BEFORE UPDATE", Table: t, Do: trigger.Ignore,
			When: "EXISTS (SELECT 1 " + archived + " AND NOT (" + schema.Identical("new", schema.Without(columns, counted), Old) + "))"}}})
	return err
}

// recount returns an expression for a counter of the restored row called child, for archives that the first release
// wrote. Those hold the count from before the merge, which is too high if a child has been deleted since. In that case
// the expression gives the number of children that triggers have counted back in.
func (u *undoer) recount(e entry, entries []entry, c schema.Column) string {
	parts := sqltext.With{"archived": Old(0, c), "now": schema.Of("child")(0, c), "missing": "0"}
	returned := "iif({now} IS {archived}, 0, {now})" // where triggers count afresh
	for _, moves := range entries {
		for _, ref := range u.refs.To(e.table) {
			if moves.Action != Repointed || ref.Child != moves.table || len(ref.From) > 1 || !schema.Overlap(ref.From, moves.moved) ||
				!u.schema.CountsIn(ref.Child, e.table.Name, c.Name) {
				continue
			}
			parts["missing"] = sqltext.Fill(`{others} OR child.{to} IN (SELECT parent FROM (
  SELECT {old} AS parent, 1 AS due FROM {log} WHERE {all} UNION ALL SELECT {from}, -1 FROM {children}) GROUP BY parent HAVING sum(due) > 0)`, sqltext.With{
				"others": parts["missing"], "to": schema.Names("", ref.To), "old": Old(0, ref.From[0]), "log": moves.From(), "all": moves.all(),
				"from": schema.Names("", ref.From), "children": ref.Child.Ref()})
			if slices.ContainsFunc(u.schema.Steps(ref.Child.Name, schema.Insert).Assignments(e.table.Name, c.Name), schema.Assignment.Accumulates) {
				returned = "{now} - {archived}"
			}
		}
	}
	parts["returned"] = sqltext.Fill(returned, parts)
	return sqltext.Fill("iif(typeof({archived}) IN ('integer', 'real') AND ({missing}), {returned}, {archived})", parts)
}

package renew

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
)

// findHeldRows sets each key's final expression. A row that a column holds gets another value, so it joins w.moving.
func (w *renewal) findHeldRows() error {
	for _, k := range w.keys {
		find := w.findKeyless
		if k.Index {
			find = w.findDuplicates
		}
		if err := find(k); err != nil {
			return err
		}
	}
	for _, k := range w.keys {
		if k.held == "" {
			continue
		}
		if err := w.hold(k); err != nil {
			return err
		}
		if err := w.listHeld(k); err != nil {
			return err
		}
		if !k.Index {
			added, err := w.Tx.Write(fmt.Sprintf("INSERT OR IGNORE INTO %s SELECT %s FROM %s", w.moving, w.numbered("id"), k.held))
			if err != nil {
				return err
			}
			w.movingCount += added
		}
	}
	return nil
}

// addHeld makes k hold the rows of a query, which returns each row's id and then its survivor's.
func (w *renewal) addHeld(k *key, query string) (err error) {
	if k.held == "" {
		if k.held, err = w.newRowSet("held", w.numbered("survivor")); err != nil {
			return err
		}
	}
	return w.Tx.Exec("INSERT OR IGNORE INTO " + k.held + " " + query)
}

// holder returns the key that holds the duplicates of a unique index. That is a column if possible, since
// then the index stays as it is, and so does every lookup and ON CONFLICT clause that relies on it.
func (w *renewal) holder(index *key) *key {
	return cmp.Or(w.keyColumnOf(index.index), index)
}

// findDuplicates finds the later rows of each group that a unique index would not take.
func (w *renewal) findDuplicates(k *key) error {
	holder, mayRebuild := w.holder(k), w.mayNeedRebuild(k.index)
	holdsRows := holder.written != holder.plain || k.written != k.plain
	keysChange := w.movingCount > 0 || mayRebuild && (w.reindex || holdsRows)
	if !k.index.Unique || !keysChange {
		return nil
	}
	terms := func(format func(i int, term schema.Term) string) string {
		return sqltext.Join(k.index.Terms, ", ", format)
	}
	collate := func(sql string, term schema.Term) string {
		return "(" + sql + ") COLLATE " + sqltext.Name(term.Collation)
	}
	parts := sqltext.With{
		"table":      w.table.Ref(),
		"ids":        w.numbered("id"),
		"survivors":  w.numbered("survivor"),
		"condition":  "1",
		"candidates": "1",
		"row":        sqltext.Join(w.table.ID, ", ", func(i int, c schema.Column) string { return fmt.Sprint(sqltext.Name(c.Name), " AS id", i) }),
		"first": sqltext.Join(w.table.ID, ", ", func(i int, _ schema.Column) string {
			return fmt.Sprintf("first_value(id%d) OVER same AS survivor%[1]d", i)
		}),
		"today": terms(func(i int, term schema.Term) string { return fmt.Sprint(w.today(term.SQL), " AS term", i) }),
		"terms": terms(func(i int, term schema.Term) string { return collate(fmt.Sprint("term", i), term) }),
		"known": sqltext.All(sqltext.Each(k.index.Terms, func(i int, _ schema.Term) string { return fmt.Sprintf("term%d IS NOT NULL", i) })...),
	}
	if k.plain != "" {
		parts["condition"] = w.today(k.plain)
	}
	if !mayRebuild {
		// The index is sound, so only the stale rows need comparing, with the rows that it has under their new keys.
		parts["identity"], parts["id"], parts["moving"], parts["isMoving"] = identity("", w.table), schema.Names("", w.table.ID), w.moving, w.among(w.moving)
		parts["stored"] = terms(func(_ int, term schema.Term) string { return collate(term.SQL, term) })
		parts["indexed"] = cmp.Or(k.plain, "1")
		parts["candidates"] = sqltext.Fill(`{identity} IN (SELECT * FROM {moving} UNION ALL
      SELECT {id} FROM {table} WHERE ({indexed}) AND ({stored}) IN (SELECT {today} FROM {table} NOT INDEXED WHERE {isMoving}))`, parts)
	}
	// The LIMIT keeps SQLite from merging the queries, which would compute each key several times.
	return w.addHeld(holder, sqltext.Fill(`SELECT {ids}, {survivors} FROM (
  SELECT {ids}, {first}, row_number() OVER same AS place FROM (
    SELECT {row}, {today} FROM {table} NOT INDEXED WHERE ({condition}) AND {candidates} LIMIT -1
  ) WHERE {known} WINDOW same AS (PARTITION BY {terms} ORDER BY {ids} ROWS UNBOUNDED PRECEDING)
) WHERE place > 1`, parts))
}

// findKeyless finds the rows whose key would become NULL, in a column that needs a value.
func (w *renewal) findKeyless(k *key) error {
	if k.column.Stored && w.movingCount == 0 {
		return nil
	}
	if needed, err := w.needsValue(k.column); err != nil || !needed {
		return err
	}
	condition := "(" + w.today(k.plain) + ") IS NULL"
	if k.column.Stored {
		condition = fmt.Sprintf("%s AND %s IS NOT NULL AND %s", w.among(w.moving), sqltext.Name(k.Name), condition)
	}
	nulls := sqltext.Join(w.table.ID, ", ", func(int, schema.Column) string { return "NULL" })
	return w.addHeld(k, fmt.Sprintf("SELECT %s, %s FROM %s NOT INDEXED WHERE %s", schema.Names("", w.table.ID), nulls, w.table.Ref(), condition))
}

// needsValue reports whether a NULL in c would break a constraint, or cut a row off from its children.
func (w *renewal) needsValue(c schema.Column) (bool, error) {
	for i, token := range c.Definition {
		if token.Depth == c.Definition[0].Depth && token.Is("NOT") && c.Definition.At(i+1).Is("NULL") {
			return true, nil
		}
	}
	if len(w.referencesTo(w.table, []schema.Column{c})) > 0 {
		return true, nil
	}
	tokens := sqltext.Scan(w.table.SQL)
	for i, token := range tokens {
		if !token.Is("CHECK") || tokens[i:].Inside().Mentions(c.Name) == 0 {
			continue
		}
		withNull := substitute(w.table, tokens[i:].Inside().In(w.table.SQL), func(other schema.Column, written string) string {
			if other.Name == c.Name {
				return "NULL"
			}
			return written
		})
		if fails, err := w.Tx.Exists("SELECT 1 FROM " + w.table.Ref() + " WHERE NOT (" + w.today(withNull) + ")"); err != nil || fails {
			return fails, err
		}
	}
	return false, nil
}

// labelOf returns the columns by which k knows its held rows: the primary key and, since an id can be used again,
// the columns that k is computed from. With no primary key, the other columns of k's unique indexes help.
func (w *renewal) labelOf(k *key) label {
	columns := slices.Clone(w.table.PrimaryKey)
	for _, other := range w.keys {
		switch {
		case other == k && !k.Index:
			columns = append(columns, inputs(w.table, sqltext.Scan(k.plain))...)
		case other == k || other.index.Unique && w.holder(other) == k && len(w.table.PrimaryKey) == 0:
			columns = append(columns, inputs(w.table, contents(schema.Index{Terms: other.index.Terms}))...)
		}
	}
	var l label
	for _, c := range columns {
		if !c.Generated() && !schema.Holds(l, c.Name) {
			l = append(l, c)
		}
	}
	return l
}

// hold writes the exception for k's held rows, if it has any.
func (w *renewal) hold(k *key) error {
	l := w.labelOf(k)
	var members []member
	err := w.Tx.Select(&members, fmt.Sprintf("SELECT %s AS number, %s AS fingerprint FROM %s NOT INDEXED WHERE %s",
		l.number(), l.fingerprint(), w.table.Ref(), w.among(k.held)))
	if err != nil || len(members) == 0 {
		return err
	}
	if k.Index {
		k.final = holdInIndex(k.plain, l.test(members))
		return nil
	}
	value, err := w.heldValue(k, l)
	k.final = holdInColumn(k.plain, l.test(members), value)
	return err
}

// heldValue returns the expression for what a column has in its held rows: NULL, or a stand-in that differs from row to row.
func (w *renewal) heldValue(k *key, l label) (string, error) {
	switch needed, err := w.needsStandIn(k, l); {
	case err != nil:
		return "", err
	case !needed:
		return "NULL", nil
	case sqltext.Same(k.column.Type, "BLOB"):
		return l.hash(), nil
	}
	return standInPrefix + " || lower(hex(" + l.hash() + "))", nil
}

func (w *renewal) needsStandIn(k *key, l label) (bool, error) {
	t := w.table
	if needed, err := w.needsValue(k.column); err != nil || needed {
		return needed, err
	}
	if slices.ContainsFunc(t.Columns, func(c schema.Column) bool { return schema.Holds(inputs(t, c.Expression), k.Name) }) {
		return true, nil // another column is computed from this one
	}
	// Unless SQLite numbers the rows, a program that inserts a held row again gives it the same label, so the
	// new row is held too. Two NULLs would not clash. Two stand-ins do, and ON CONFLICT on the key then works.
	if len(t.PrimaryKey) > 0 {
		return t.WithoutRowid || !schema.Overlap(t.ID, t.PrimaryKey), nil
	}
	// Rows that share a label already would clash with each other.
	shared, err := w.Tx.Exists(sqltext.Fill(`SELECT 1 FROM {table} NOT INDEXED
		WHERE {rowid} IN (SELECT id0 FROM {held} UNION SELECT survivor0 FROM {held}) GROUP BY {label} HAVING count(*) > 1`,
		sqltext.With{"table": t.Ref(), "rowid": identity("", t), "held": k.held, "label": l.hash()}))
	return !shared, err
}

// listHeld fills in what k's result says about held rows.
func (w *renewal) listHeld(k *key) (err error) {
	show := func(row, as string) string {
		id := "CAST(" + schema.Names(row+".", w.table.Key()) + " AS TEXT)"
		if len(w.table.Key()) > 1 {
			id = quoted(row+".", w.table.Key())
		}
		return fmt.Sprintf("coalesce(%s, 'NULL') AS %sid, coalesce(CAST(%s.%s AS TEXT), '') AS %[2]surl", id, as, row, sqltext.Name(k.Source))
	}
	err = w.Tx.Select(&k.Held, sqltext.Fill(`SELECT {loser}, {survivor} FROM {held} AS pair
		CROSS JOIN {table} AS loser ON {loserID} = ({ids}) CROSS JOIN {table} AS survivor ON {survivorID} = ({survivors})
		ORDER BY {survivors}, {ids}`, sqltext.With{
		"loser": show("loser", ""), "survivor": show("survivor", "survivor"), "held": k.held, "table": w.table.Ref(),
		"loserID": identity("loser.", w.table), "survivorID": identity("survivor.", w.table),
		"ids": w.numbered("pair.id"), "survivors": w.numbered("pair.survivor"),
	}))
	if err != nil {
		return err
	}
	k.Group = w.groupOf(k)
	k.Keyless, err = w.Tx.Int("SELECT count(*) FROM " + k.held + " WHERE survivor0 IS NULL")
	return err
}

func (w *renewal) groupOf(k *key) string {
	row := sqltext.Name(w.table.Name) + "."
	survivor := make([]schema.Column, len(w.table.ID))
	for i := range survivor {
		survivor[i].Name = fmt.Sprint("survivor", i)
	}
	return fmt.Sprintf("coalesce((SELECT %s FROM %s WHERE (%s) = (%s) AND survivor0 IS NOT NULL), %s)",
		quoted("", survivor), k.held, w.numbered("id"), schema.Names("+"+row, w.table.ID), quoted(row, w.table.ID))
}

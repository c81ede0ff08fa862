package merge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/canonurl/canonurl/migrate/internal/journal"
	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
	"github.com/canonurl/canonurl/migrate/internal/trigger"
)

// The ways to combine the values of a group.
const (
	Fill   = "fill"
	Concat = "concat"
	Union  = "union"
	Sum    = "sum"
	Min    = "min"
	Max    = "max"
)

// A Combination says how a survivor takes over its losers' values in one column.
type Combination struct {
	Table     *schema.Table
	Column    schema.Column
	Rule      string
	Separator string // for Concat and Union
}

// ParseRule reads a rule, which for Concat and Union can be followed by a colon and a separator.
func ParseRule(text string) (rule, separator string, err error) {
	rule, separator, given := strings.Cut(text, ":")
	switch {
	case rule == Concat && !given:
		return rule, "\n", nil
	case rule == Union && !given:
		return rule, ",", nil
	case rule == Concat, rule == Union && separator != "", !given && slices.Contains([]string{Fill, Sum, Min, Max}, rule):
		return rule, separator, nil
	}
	return "", "", fmt.Errorf("%q is none of fill, concat, concat:SEPARATOR, union, union:SEPARATOR, sum, min and max", text)
}

// blank is the condition that a value of c is as good as none: NULL, empty, or the column's constant default.
func blank(c schema.Column, value string) string {
	condition := fmt.Sprintf("%s IS NULL OR %[1]s IS ''", value)
	if tokens := sqltext.Scan(c.Default); len(tokens) > 0 && tokens.Find("(") < 0 && !strings.HasPrefix(strings.ToUpper(c.Default), "CURRENT_") {
		condition += fmt.Sprintf(" OR %s IS +(%s) COLLATE BINARY", value, c.Default)
	}
	return "(" + condition + ")"
}

// archived is a FROM and WHERE clause that gives each archived loser, called log, with its pair and its survivor.
func archived(pairs Pairs, archive journal.Step) string {
	return sqltext.Fill("{log} CROSS JOIN {pairs} AS pair ON {isPair} CROSS JOIN {table} AS survivor ON {isSurvivor} WHERE {rows}", sqltext.With{
		"log": archive.From(), "rows": archive.Rows(), "pairs": pairs.Name, "table": pairs.Table.Ref(),
		"isPair": pairs.losing(journal.Old), "isSurvivor": pairs.Locate(Survivor, "pair.survivor")})
}

// combine gives the survivors the values of their losers, which are deleted by now and so cannot be in the way of a unique value.
func (m *merger) combine(pairs Pairs, archive journal.Step) error {
	for _, c := range m.Combine {
		// Triggers have counted the children over already.
		if c.Table != pairs.Table || schema.Holds(m.schema.Counters(c.Table, m.Refs), c.Column.Name) {
			continue
		}
		if err := m.combineColumn(pairs, archive, c); err != nil {
			return fmt.Errorf("combining %s.%s: %w", c.Table.Name, c.Column.Name, err)
		}
	}
	return nil
}

func (m *merger) combineColumn(pairs Pairs, archive journal.Step, c Combination) error {
	t, columns := c.Table, []schema.Column{c.Column}
	m.tx.Stage("combining %s.%s", t.Name, c.Column.Name)
	// The members of each group, the survivor first.
	members, err := m.tx.Scratch("members", "(place INTEGER PRIMARY KEY, "+pairs.Side(Survivor)+", value)")
	if err != nil {
		return err
	}
	parts := sqltext.With{"members": members, "group": pairs.Side(Survivor), "pairGroup": pairs.Side("pair.survivor"), "pairs": pairs.Name,
		"column": sqltext.Name(c.Column.Name), "table": t.Ref(), "isSurvivor": pairs.Locate(Survivor, "pair.survivor"), "archived": archived(pairs, archive)}
	if err := m.tx.Exec(
		sqltext.Fill(`INSERT INTO {members} SELECT NULL, {pairGroup}, survivor.{column}
FROM (SELECT DISTINCT {group} FROM {pairs}) AS pair CROSS JOIN {table} AS survivor ON {isSurvivor}`, parts),
		sqltext.Fill("INSERT INTO {members} SELECT NULL, {pairGroup}, log.{column} FROM {archived}", parts),
		sqltext.Fill("CREATE INDEX temp.{members}_group ON {members} ({group})", parts)); err != nil {
		return err
	}
	if err := m.requireCombinable(c, members); err != nil {
		return err
	}
	parts["value"] = c.expression(fmt.Sprintf("%s WHERE (%s) = (%s)", members, pairs.Side(Survivor), pairs.Side("pair.survivor")))
	results, err := m.tx.Scratch("combined", sqltext.Fill("AS SELECT *, ({value}) AS value FROM (SELECT DISTINCT {group} FROM {members}) AS pair", parts))
	if err != nil {
		return err
	}
	action := journal.Combined
	if c.Rule == Sum {
		action = journal.Summed
	}
	log, rows, err := m.journal.StartMoves(action, journal.Moves{Table: t, Columns: columns, Old: schema.Names("child.", columns), New: "pair.value",
		Source: fmt.Sprintf("%s AS pair CROSS JOIN %s AS child ON %s WHERE pair.value IS NOT NULL AND NOT (%s)", results, t.Ref(),
			pairs.Locate("child", "pair.survivor"), schema.Identical("child", columns, func(int, schema.Column) string { return "pair.value" }))})
	if err != nil {
		return err
	}
	if rows > 0 {
		if rows, err = m.write(trigger.Statement{Verb: schema.Update, Table: t, Columns: columns, Rows: rows,
			SQL: log.Update(t.OrAbort(), t, columns, journal.Old, journal.New(columns))}); err != nil {
			return err
		}
		m.journal.Change(t).Combined += rows
	}
	return m.journal.EndMoves(log, rows)
}

// requireCombinable refuses values that a rule would mangle.
func (m *merger) requireCombinable(c Combination, members string) error {
	unfit := map[string]string{
		Sum:    "value <> '' AND typeof(value) IN ('text', 'blob') AND CAST(value AS NUMERIC) || '' IS NOT value",
		Concat: "typeof(value) = 'blob' OR " + isJSON("object") + " OR " + isJSON("array"),
		Union:  "typeof(value) = 'blob' OR " + isJSON("object"),
	}
	example, err := m.tx.Text("SELECT substr(quote(value), 1, 40) FROM " + members + " WHERE " + cmp.Or(unfit[c.Rule], "0"))
	if example != "" {
		return fmt.Errorf("%s does not work for a value such as %s", c.Rule, example)
	}
	return err
}

func isJSON(kind string) string {
	return "(CASE WHEN typeof(value) = 'text' AND json_valid(value) THEN json_type(value) END IS '" + kind + "')"
}

// expression is a query for the combined value of a group, or NULL to leave the survivor's.
// group is a table and a WHERE clause that give its members' place and value.
func (c Combination) expression(group string) string {
	parts := sqltext.With{"group": group, "rule": c.Rule, "blank": blank(c.Column, "value"), "separator": sqltext.String(c.Separator), "isArray": isJSON("array")}
	switch c.Rule {
	case Fill:
		return sqltext.Fill("SELECT value FROM {group} AND NOT {blank} ORDER BY place LIMIT 1", parts)
	case Concat:
		return sqltext.Fill(`SELECT group_concat(value, {separator}) FROM (
  SELECT value FROM {group} AND NOT {blank} GROUP BY value ORDER BY min(place))`, parts)
	case Union:
		// Lists keep their style: JSON, a space after each separator, or a separator at each end as in ",go,sql,".
		return sqltext.Fill(`WITH RECURSIVE member AS (SELECT place, value, {isArray} AS is_array FROM {group} AND value <> ''),
split(place, turn, item, rest) AS (
  SELECT place, 0, '', value || {separator} FROM member WHERE NOT is_array
  UNION ALL SELECT place, turn + 1, trim(substr(rest, 1, instr(rest, {separator}) - 1)), substr(rest, instr(rest, {separator}) + length({separator}))
  FROM split WHERE instr(rest, {separator})),
item AS (
  SELECT place, turn, item, json_quote(item) AS json FROM split WHERE item <> ''
  UNION ALL SELECT place, element.key, element.value, CASE WHEN element.type IN ('true', 'false') THEN element.type
    WHEN element.type IN ('array', 'object') THEN element.value ELSE json_quote(element.atom) END
  FROM member, json_each(iif(is_array, member.value, '[]')) AS element),
once AS (SELECT item, json, min(place) AS first_place FROM item GROUP BY json ORDER BY min((place << 24) + turn)),
style AS (SELECT max(is_array) AS is_json, {separator} || iif({separator} <> ' ' AND max(instr(value, {separator} || ' ')), ' ', '') AS between_items,
  iif(min(instr(value, {separator}) = 1 AND substr(value, -length({separator})) = {separator}), {separator}, '') AS around FROM member)
SELECT iif(is_json, '[' || (SELECT group_concat(json, ',') FROM once) || ']', around || (SELECT group_concat(item, between_items) FROM once) || around)
FROM style WHERE (SELECT max(first_place) FROM once) > (SELECT min(place) FROM {group})`, parts)
	}
	return sqltext.Fill("SELECT {rule}(value) FROM {group} AND value <> ''", parts)
}

package trigger

import (
	"fmt"
	"slices"
	"strings"

	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
)

// A rowStep is a step of a trigger on the table source, which is nil for a view.
type rowStep struct {
	schema.Step
	tokens sqltext.Tokens
	source *schema.Table
}

// rowValueAt reports whether token i starts old.COLUMN or new.COLUMN.
func (s rowStep) rowValueAt(i int) bool {
	return s.tokens.At(i).Is("old", "new") && s.tokens.At(i+1).Is(".")
}

// replacing returns the step with other text for each old.COLUMN and new.COLUMN.
func (s rowStep) replacing(text func(value string, c schema.Column) string) string {
	sql := s.SQL
	for i := len(s.tokens) - 3; i >= 0; i-- {
		if s.rowValueAt(i) {
			var c schema.Column
			if s.source != nil {
				c, _ = s.source.ColumnOrRowid(s.tokens[i+2].Value())
				c.Rowid = !s.source.WithoutRowid && schema.Holds(s.source.ID, c.Name)
			}
			sql = s.tokens[i:i+3].Replace(sql, text(s.tokens[i:i+3].In(s.SQL), c))
		}
	}
	return sql
}

// searched returns the columns of t that the step compares with a value of its row.
func (s rowStep) searched(t *schema.Table) (columns []schema.Column) {
	for i := range s.tokens {
		if !s.rowValueAt(i) {
			continue
		}
		var other sqltext.Token
		if s.tokens.At(i-1).Is("=", "IS") {
			other = s.tokens.At(i - 2)
		} else if s.tokens.At(i+3).Is("=", "IS") && s.tokens.At(i+5).Is(".") {
			other = s.tokens.At(i + 6)
		} else if s.tokens.At(i+3).Is("=", "IS") {
			other = s.tokens.At(i + 4)
		}
		if c, ok := t.ColumnOrRowid(other.Value()); ok {
			columns = schema.Union(columns, []schema.Column{c})
		}
	}
	return columns
}

func (s rowStep) aggregates() bool {
	return s.Mentions("SELECT") && s.Mentions("count", "sum", "total", "avg", "min", "max", "group_concat", "json_group_array")
}

// putOff defers a slow step that gives the same result however often it runs. The trigger then only adds its row's
// values to a queue. It returns the SQL that makes the queue, adds to it, and runs the step for all of it.
func (s rowStep) putOff(queue string, slow cost) (create []string, enqueue string, run []string, ok bool) {
	repeatable := s.Verb == schema.Delete || s.Verb == schema.Update && !slices.ContainsFunc(s.Sets, schema.Assignment.Accumulates) ||
		s.Verb == schema.Insert && s.Mentions("REPLACE")
	if slow.table == nil || !repeatable {
		return nil, "", nil, false
	}
	values, columns, names := []string{"1"}, []string{"_canonurl_0"}, []string{"_canonurl_0"}
	queued := s.replacing(func(value string, c schema.Column) string {
		if !slices.Contains(values, value) {
			name := fmt.Sprint("_canonurl_", len(values))
			values, columns, names = append(values, value), append(columns, name+" "+c.Affinity()), append(names, name)
		}
		return "new." + names[slices.Index(values, value)]
	})
	create = []string{fmt.Sprintf("CREATE TABLE main.%s (%s)", queue, strings.Join(columns, ", "))}
	enqueue = fmt.Sprintf("INSERT INTO %s VALUES (%s)", queue, strings.Join(values, ", "))
	tokens := sqltext.Scan(queued)
	head, where := tokens.Before("WHERE"), tokens.After("WHERE")
	switch {
	case s.aggregates() && !slow.unindexed, len(values) == 1:
		// A recount runs once for each group, and a sweep that reads no value of its row once in all.
		run = []string{
			fmt.Sprintf("CREATE TRIGGER main.%s_run AFTER UPDATE ON %[1]s BEGIN %s; END", queue, queued),
			fmt.Sprintf("UPDATE main.%s SET _canonurl_0 = 2 WHERE rowid IN (SELECT max(rowid) FROM main.%[1]s GROUP BY %s)", queue, strings.Join(names, ", "))}
	case slow.unindexed && len(slow.columns) > 0 && sqltext.Same(s.Target, slow.table.Name) && s.Verb != schema.Insert &&
		len(where) > 0 && head.Mentions("new") == 0 && where.Mentions("SELECT") == 0:
		// The table is read once, and each of its rows is looked up in the queue.
		for _, name := range names[1:] {
			run = append(run, fmt.Sprintf("CREATE INDEX main.%s%s ON %[1]s (%[2]s)", queue, name))
		}
		run = append(run, fmt.Sprintf("%s WHERE EXISTS (SELECT 1 FROM main.%s AS new WHERE %s)", head.In(queued), queue, where.In(queued)))
	default:
		return nil, "", nil, false
	}
	return create, enqueue, run, true
}

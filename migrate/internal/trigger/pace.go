package trigger

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/canonurl/canonurl/migrate/internal/harm"
	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
)

// A trigger runs once for each row, so a step that reads a whole table makes a statement's time
// quadratic. While that comes to fewer row visits than this, the trigger is left as it is.
const (
	visitsToSpeedUp = 1_000_000
	visitsToRefuse  = 20_000_000
)

// pacing runs work so that a statement's time stays linear in its rows. A trigger step that would scan a table gets a
// temporary index, or is put off and run once for all rows. If neither works, pacing returns an error.
func (w *Writer) pacing(st Statement, effects schema.Steps, work func() error) error {
	var cleanup []string
	for _, o := range w.schema.Objects {
		if o.Type != "trigger" || len(effects) == 0 {
			continue
		}
		triggers := w.schema.Triggers(o.Table)
		at := slices.IndexFunc(triggers, func(t schema.Trigger) bool { return t.Object == o })
		trigger := triggers[at]
		if !effects.Have(trigger.Event, o.Table) && (!sqltext.Same(o.Table, st.Table.Name) || !trigger.Fires(st.Verb, st.Columns)) {
			continue
		}
		for i, step := range append(slices.Clip(trigger.Steps), trigger.Condition()) {
			s := rowStep{Step: step, tokens: sqltext.Scan(step.SQL), source: w.schema.Table(o.Table)}
			slow, drops, err := w.speedUp(s, st.Rows)
			if err != nil {
				return err
			}
			cleanup = append(cleanup, drops...)
			queue := fmt.Sprint(schema.OwnPrefix, "queue_", len(w.tx.Log))
			if create, enqueue, run, ok := s.putOff(queue, slow); ok && (s.Verb == schema.Delete || !trigger.Steps.Have(schema.Delete, slow.table.Name)) {
				steps := slices.Clone(trigger.Steps)
				steps[i].SQL = enqueue
				triggers[at] = trigger.With(steps)
				if err := w.tx.Exec(create...); err != nil {
					return err
				}
				// The steps after this one are looked at with the changed trigger in place.
				if err := w.schema.Replacing(o.Table, triggers, func() error { return w.pacing(st, effects, work) }); err != nil {
					return err
				}
				return w.tx.Exec(slices.Concat(run, []string{"DROP TABLE main." + queue}, cleanup)...)
			}
			if slow.visits > visitsToRefuse && slow.unindexed {
				return harm.Errorf("the trigger %s reads all of %s for each of %d rows, which would take too long; %s",
					strings.TrimPrefix(trigger.Name, schema.OwnPrefix), slow.table.Name, st.Rows, slow.remedy())
			}
		}
	}
	if err := work(); err != nil {
		return err
	}
	return w.tx.Exec(cleanup...)
}

// A cost is the table that makes a step slow, and the row visits that it can come to.
type cost struct {
	table     *schema.Table
	visits    int64
	columns   []schema.Column // by which the step searches it
	unindexed bool
}

func (c cost) remedy() string {
	switch {
	case c.table.Virtual():
		return "a virtual table has no index but its rowid, so make the trigger search by that"
	case len(c.columns) == 0:
		return fmt.Sprintf("add an index that serves its search: CREATE INDEX %s ON %s (...)", sqltext.Name(c.table.Name+"_search"), sqltext.Name(c.table.Name))
	}
	return fmt.Sprintf("add the index CREATE INDEX %s ON %s (%s), and let the trigger use it: if the column is not declared INTEGER, write +old.id for old.id",
		sqltext.Name(c.table.Name+"_"+c.columns[0].Name), sqltext.Name(c.table.Name), schema.Names("", c.columns))
}

// speedUp makes the indexes that a step lacks, and returns the cost that is left and the statements that drop them again.
func (w *Writer) speedUp(s rowStep, rows int64) (worst cost, drops []string, err error) {
	if rows < 100 || s.Verb == schema.Insert && !s.Mentions("FROM") {
		return worst, nil, nil
	}
	for _, t := range w.schema.Stores() {
		if s.tokens.Mentions(t.Name) == 0 || s.Verb == schema.Insert && s.tokens.Mentions(t.Name) == 1 && sqltext.Same(s.Target, t.Name) {
			continue
		}
		size, err := w.tx.Int("SELECT count(*) FROM " + t.Ref())
		if err != nil {
			return worst, nil, err
		}
		c := cost{table: t, visits: size * rows, columns: s.searched(t)}
		if c.visits < visitsToSpeedUp {
			continue
		}
		if c.unindexed = w.scans(s, c); c.unindexed && !t.Virtual() {
			for _, column := range schema.Without(c.columns, t.ID) {
				name := fmt.Sprint("main.", schema.OwnPrefix, "search_", len(w.tx.Log))
				if err := w.tx.Exec(fmt.Sprintf("CREATE INDEX %s ON %s (%s)", name, sqltext.Name(t.Name), sqltext.Name(column.Name))); err != nil {
					return worst, nil, err
				}
				drops = append(drops, "DROP INDEX "+name)
			}
			c.unindexed = w.scans(s, c)
		}
		if c.unindexed || s.aggregates() && !worst.unindexed {
			worst = c
		}
	}
	return worst, drops, nil
}

var (
	fullTextScan = regexp.MustCompile(`VIRTUAL TABLE INDEX 0:$`)
	raiseCall    = regexp.MustCompile(`(?is)\bRAISE\s*\((?:'[^']*'|"[^"]*"|[^)])*\)`)
)

// scans asks SQLite's planner whether a step reads a table without the help of its row's values.
func (w *Writer) scans(s rowStep, c cost) bool {
	// Only the rowid has an affinity in a trigger, and that can rule out an index on an untyped or TEXT column.
	statement := raiseCall.ReplaceAllString(s.replacing(func(_ string, c schema.Column) string {
		if c.Rowid {
			return "CAST(abs(0) AS INTEGER)"
		}
		return "abs(0)"
	}), "NULL")
	var plan []struct {
		ID, Parent, Notused int
		Detail              string
	}
	if w.tx.Select(&plan, "EXPLAIN QUERY PLAN "+statement) != nil {
		return false // the statement itself will report it
	}
	names := []string{c.table.Name}
	for i, token := range s.tokens {
		if sqltext.Same(token.Value(), c.table.Name) { // an alias may follow
			names = append(names, s.tokens.At(i+1).Value(), s.tokens.At(i+2).Value())
		}
	}
	for _, line := range plan {
		verb, rest, _ := strings.Cut(line.Detail, " ")
		if !slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(sqltext.Fold(rest)+" ", sqltext.Fold(name)+" ") }) {
			continue
		}
		if c.table.Virtual() {
			if fullTextScan.MatchString(rest) {
				return true
			}
			continue
		}
		byRow := len(c.columns) == 0 || strings.Contains(rest, "rowid=") ||
			slices.ContainsFunc(c.columns, func(column schema.Column) bool { return strings.Contains(rest, column.Name+"=") })
		if verb == "SCAN" || verb == "SEARCH" && (!byRow || strings.Contains(rest, "AUTOMATIC")) {
			return true
		}
	}
	return false
}

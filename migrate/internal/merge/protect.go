package merge

import (
	"fmt"
	"slices"

	"github.com/canonurl/canonurl/migrate/internal/harm"
	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
	"github.com/canonurl/canonurl/migrate/internal/trigger"
)

// protectSurvivors deals with a trigger such as DELETE FROM content WHERE url = old.url, which takes a survivor's
// data along with an exact duplicate. It finds that data by trying what deleting the survivors would delete.
// The rows stay if they are known to belong to the table, and else stop the merge.
func (m *merger) protectSurvivors(d *deletion, pairs Pairs) error {
	if d.Table != m.Scope.Table {
		return nil
	}
	for _, t := range m.losing(d) {
		belongs := m.Refs.To(d.Table).From(t.Name) || t.Virtual() && m.refilled(d, t)
		if t == d.Table || len(t.ID) == 0 || m.schema.Mirrored(t) || !belongs && m.Unrelated(t) {
			continue
		}
		shared, err := m.sharedRows(d, pairs, t)
		if err != nil {
			return err
		}
		if len(shared) == 0 {
			continue
		}
		if !belongs {
			return m.survivorHarmed(t, len(shared))
		}
		if err := m.keep(d, t, shared); err != nil {
			return err
		}
	}
	return nil
}

// rowLabel is an expression that tells the row of t called row from others.
func rowLabel(t *schema.Table, row string) string {
	return sqltext.Join(t.ID, " || ',' || ", func(i int, c schema.Column) string { return "quote(" + schema.Of(row)(i, c) + ")" })
}

// sharedRows returns the labels of the rows of t that go with the losers, and would go with the survivors.
func (m *merger) sharedRows(d *deletion, pairs Pairs, t *schema.Table) ([]string, error) {
	withLosers, err := m.deletedBy(d, pairs.Delete(Loser), t)
	if err != nil || len(withLosers) == 0 {
		return nil, err
	}
	withSurvivors, err := m.deletedBy(d, pairs.Delete(Survivor), t)
	slices.Sort(withSurvivors)
	return slices.DeleteFunc(withLosers, func(label string) bool {
		_, found := slices.BinarySearch(withSurvivors, label)
		return !found
	}), err
}

// deletedBy tries a statement, and returns the labels of the rows that t loses. A statement that a trigger aborts deletes none.
func (m *merger) deletedBy(d *deletion, statement string, t *schema.Table) (labels []string, err error) {
	trial := d.Statement
	trial.SQL = statement
	trial.Watches = slices.DeleteFunc(slices.Clone(d.Watches), func(w trigger.Watch) bool { return w.Do != trigger.Ignore })
	all := "SELECT " + rowLabel(t, "child") + " AS label FROM " + t.Ref() + " AS child"
	_, err = m.tx.Try(func() (bool, error) {
		before, err := m.tx.Scratch("before", "AS "+all)
		if err != nil {
			return false, err
		}
		if _, err := trigger.NewWriter(m.tx, m.schema, func(*schema.Table, int64) {}).Write(trial); err != nil {
			return false, err
		}
		return false, m.tx.Select(&labels, "SELECT label FROM "+before+" EXCEPT "+all)
	})
	return labels, err
}

func (m *merger) survivorHarmed(t *schema.Table, rows int) error {
	harmed := &harm.Error{Table: t.Name, Text: fmt.Sprintf("a trigger would delete rows of %s that also belong to surviving rows (rows: %d)", t.Name, rows)}
	for _, c := range t.Writable() {
		holdsURL, err := m.tx.Exists(fmt.Sprintf("SELECT 1 FROM %s WHERE %s COLLATE BINARY IN (SELECT survivor.%s FROM %s)",
			t.Ref(), sqltext.Name(c.Name), sqltext.Name(m.Column.Name), m.Pairs.Rows()))
		if err != nil {
			return err
		}
		if holdsURL {
			harmed.Ref = schema.Reference{Child: t, Parent: m.Scope.Table, From: []schema.Column{c}, To: []schema.Column{m.Column}}.Text()
			break
		}
	}
	return harmed
}

// keep makes the rows of t with these labels outlast a deletion.
func (m *merger) keep(d *deletion, t *schema.Table, labels []string) error {
	kept, err := m.tx.Scratch("kept", "(label PRIMARY KEY) WITHOUT ROWID")
	if err != nil {
		return err
	}
	if err := m.tx.Exec("INSERT INTO " + kept + " VALUES " + sqltext.Join(labels, ", ", func(_ int, label string) string { return "(" + sqltext.String(label) + ")" })); err != nil {
		return err
	}
	if !t.Virtual() {
		d.Watches = append(d.Watches, trigger.Watch{Event: "BEFORE DELETE", Table: t, When: rowLabel(t, "old") + " IN " + kept, Do: trigger.Ignore})
		return nil
	}
	rows, err := m.snapshot(t, t.Whole(), rowLabel(t, t.Ref())+" IN "+kept)
	d.after = slices.Insert(d.after, 0, fmt.Sprintf("INSERT INTO %s (%s) SELECT * FROM %s", t.Ref(), schema.Names("", t.Whole()), rows))
	return err
}

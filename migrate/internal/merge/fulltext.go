package merge

import (
	"fmt"
	"slices"

	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
)

// ReindexText rebuilds the full-text tables whose content is a changed table or a view of it, and that no trigger keeps in step with it.
func (j *Journal) ReindexText() {
	for _, change := range j.Changes {
		onDelete := j.schema.Effects(change.Table, schema.Delete)
		for _, o := range j.schema.Objects {
			content, _ := o.Content()
			source, _ := j.schema.Find(content, "view")
			if (sqltext.Same(content, change.Table) || sqltext.Scan(source.SQL).Mentions(change.Table) > 0) && !onDelete.Reach(o.Name) {
				j.s.Stage("rebuilding %s", o.Name)
				j.s.Exec("INSERT INTO %s (%s) VALUES ('rebuild')", sqltext.Main(o.Name), sqltext.Name(o.Name))
			}
		}
	}
}

// mirrors returns the virtual tables in which t's insert triggers make a row with the same rowid.
func (j *Journal) mirrors(t *schema.Table) schema.References {
	return slices.DeleteFunc(j.schema.Copies(t), func(ref schema.Reference) bool { return !ref.From[0].Rowid || !t.UniqueOn(ref.To) })
}

// addCopiedReferences takes a foreign key that an insert trigger copies into a
// virtual table for a reference too, unless an update trigger keeps the copy in step.
func (j *Journal) addCopiedReferences() {
	for _, ref := range slices.Clone(j.refs) {
		for _, copied := range j.schema.Copies(ref.Child) {
			// With a second source, the column may hold ids of other things.
			shared := slices.ContainsFunc(j.schema.Tables(), func(other *schema.Table) bool {
				return other != ref.Child && j.schema.Steps(other.Name, schema.Insert).Have(schema.Insert, copied.Child.Name)
			})
			if len(ref.From) == 1 && overlap(ref.From, copied.To) && !shared && !j.followsMoves(ref.Child, copied.Child.Name) {
				j.refs = j.refs.With(schema.Reference{Child: copied.Child, Parent: ref.Parent, From: copied.From, To: ref.To})
			}
		}
	}
}

// watchText archives the rows that virtual tables lose with the losers, since they may hold the only copy
// of a text. A mirror loses them even if no trigger says so, or they would block the next row to get the id.
func (m *merger) watchText(pairs Pairs) (cleanups []step) {
	t := pairs.Table
	var mirrors schema.References
	var onInsert schema.Steps
	for _, source := range append(m.deletedByTriggers(t), t) {
		mirrors, onInsert = append(mirrors, m.mirrors(source)...), append(onInsert, m.schema.Effects(source.Name, schema.Insert)...)
	}
	for _, mirror := range m.mirrors(t) {
		ids := m.s.Scratch("mirrored", fmt.Sprintf("AS SELECT %s FROM %s AS loser WHERE %s", schema.Names("loser.", mirror.To), t.Ref(), pairs.Loses("loser")))
		m.afterDelete = append(m.afterDelete, fmt.Sprintf("DELETE FROM %s WHERE %s IN %s", mirror.Child.Ref(), schema.Names("", mirror.From), ids))
	}
	onDelete := m.schema.Effects(t.Name, schema.Delete)
	for _, o := range m.schema.Objects {
		if !o.StoresVirtually() || !mirrors.From(o.Name) && (!onDelete.Have(schema.Delete, o.Name) || onInsert.Have(schema.Insert, o.Name)) {
			continue
		}
		// A virtual table can have no trigger, so it is compared with a copy.
		text := m.schema.Table(o.Name)
		cleanup := m.newStep(cleanedUp, text, m.openArchive(text))
		cleanups = append(cleanups, cleanup)
		m.afterDelete = append(m.afterDelete, fmt.Sprintf("INSERT INTO %s (%s, _canonurl_batch) SELECT *, %d FROM %s WHERE %s NOT IN (SELECT %s FROM %s)",
			sqltext.Main(cleanup.Log), logNames("", text.Whole()), cleanup.Batch, m.snapshot(text, text.Whole()), rowidColumn, schema.Names("", text.ID), text.Ref()))
	}
	return cleanups
}

// mirrored reports whether t is the mirror of a table.
func (j *Journal) mirrored(t *schema.Table) bool {
	return t.Virtual() && slices.ContainsFunc(j.schema.Tables(), func(source *schema.Table) bool { return j.mirrors(source).From(t.Name) })
}

// refuseStrayText keeps archived text from coming back under an id that now means another row.
func (j *Journal) refuseStrayText(e entry) {
	if e.table.Virtual() && !j.refs.From(e.Table) && !j.mirrored(e.table) &&
		slices.ContainsFunc(j.Changes, func(c Change) bool { return c.Renumbered > 0 }) &&
		j.s.Int("SELECT 1 FROM %s AS log WHERE %s", sqltext.Main(e.Log), e.rows()) == 1 {
		j.s.Refuse("ids have been used again, and the text of %s cannot follow its rows to new ones; move it out of %s first", e.Table, e.Log)
	}
}

package merge

import (
	"fmt"
	"slices"

	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
)

// ReindexText rebuilds the full-text tables whose content is a changed table, and that no trigger keeps in step with it.
func (j *Journal) ReindexText() {
	for _, change := range j.Changes {
		writes := j.writtenOnDelete(change.Table)
		for _, o := range j.schema.Objects {
			name := sqltext.Fold(o.Name)
			if _, external, content := o.FullText(); external && sqltext.Same(content, change.Table) &&
				!writes[write{schema.Insert, name}] && !writes[write{schema.Delete, name}] {
				j.s.Stage("rebuilding %s", o.Name)
				j.s.Exec("INSERT INTO %s (%s) VALUES ('rebuild')", sqltext.Main(o.Name), sqltext.Name(o.Name))
			}
		}
	}
}

// watchText archives the text that t's delete triggers take from a full-text table which its insert triggers
// do not fill, since that may be the only copy. A virtual table can have no trigger, so it is compared with a copy.
func (m *merger) watchText(t *schema.Table) (cleanups []step) {
	onDelete, onInsert := m.writtenOnDelete(t.Name), m.effects(write{schema.Insert, t.Name})
	for _, o := range m.schema.Objects {
		name := sqltext.Fold(o.Name)
		if !o.Virtual() || !onDelete[write{schema.Delete, name}] || onInsert[write{schema.Insert, name}] {
			continue
		}
		if text := m.schema.Table(o.Name); text != nil {
			cleanup := m.newStep(cleanedUp, text, m.openArchive(text))
			cleanups = append(cleanups, cleanup)
			columns, id := schema.Names("", text.Whole()), schema.Names("", text.ID)
			before := m.s.Scratch("text", "("+columns+")")
			m.s.Exec("INSERT INTO %s SELECT %s FROM %s", before, columns, text.Ref())
			m.afterDelete = append(m.afterDelete, fmt.Sprintf("INSERT INTO %s (%s, _canonurl_batch) SELECT *, %d FROM %s WHERE %s NOT IN (SELECT %[5]s FROM %s)",
				sqltext.Main(cleanup.Log), logNames("", text.Whole()), cleanup.Batch, before, id, text.Ref()))
		}
	}
	return cleanups
}

// refuseStrayText keeps archived text from coming back under an id that now means another row.
func (j *Journal) refuseStrayText(e entry) {
	if e.table.Virtual() && slices.ContainsFunc(j.Changes, func(c Change) bool { return c.Renumbered > 0 }) &&
		j.s.Int("SELECT 1 FROM %s AS log WHERE %s", sqltext.Main(e.Log), e.rows()) == 1 {
		j.s.Refuse("ids have been used again, and the text of %s cannot follow its rows to new ones; move it out of %s first", e.Table, e.Log)
	}
}

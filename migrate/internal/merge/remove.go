package merge

import (
	"fmt"

	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
)

// remove deletes the losers. Their delete triggers fire, and what those delete in turn is archived too.
func (m *merger) remove(pairs Pairs, st step) {
	t := pairs.Table
	m.s.Stage("deleting %d rows of %s", pairs.Count, t.Name)
	var watches []string
	watch := func(event string, on *schema.Table, when, body string) {
		name := fmt.Sprint(schema.OwnPrefix, "watch_", len(watches))
		watches = append(watches, name)
		m.s.Exec("CREATE TEMP TRIGGER %s BEFORE %s ON %s WHEN %s BEGIN %s; END", name, event, on.Ref(), when, body)
	}
	var cleanups []step
	for _, victim := range m.deletedByTriggers(t) {
		spared := m.spared(victim, "old")
		if victim == m.scope.Table {
			watch("DELETE", victim, spared, abort("a trigger would also delete rows of %s that are no duplicates", victim.Name))
		} else if suspect, ok := m.suspectIn(victim); ok && t == m.scope.Table {
			watch("DELETE", victim, spared, abort("a trigger would delete rows of %s; to give them to the survivor, name the reference (--ref %s)", victim.Name, suspect))
		} else {
			cleanup := m.newStep(cleanedUp, victim, m.openArchive(victim))
			cleanups = append(cleanups, cleanup)
			watch("DELETE", victim, spared, fmt.Sprintf("INSERT INTO %s (%s, _canonurl_batch) VALUES (%s, %d)",
				sqltext.Name(cleanup.Log), logNames("", victim.Whole()), schema.Names("old.", victim.Whole()), cleanup.Batch))
		}
	}
	for _, suspect := range m.suspects.To(t) {
		if m.writtenOnDelete(t.Name)[write{schema.Update, sqltext.Fold(suspect.Child.Name)}] {
			watch("UPDATE OF "+schema.Names("", suspect.From), suspect.Child, m.spared(suspect.Child, "old"),
				abort("a trigger would change %s; to give those rows to the survivor, name the reference (--ref %[1]s)", suspect))
		}
	}

	m.s.Doing("deleting from "+t.Name, func() {
		losers := fmt.Sprintf("FROM %s WHERE (%s) IN (SELECT %s FROM %s)", t.Ref(),
			sqltext.Join(t.ID, ", ", func(_ int, c schema.Column) string {
				if !t.WithoutRowid {
					return sqltext.Name(c.Name)
				}
				return sqltext.Name(c.Name) + " COLLATE " + sqltext.Name(c.Collation)
			}), pairs.Side("+loser"), pairs.Name)
		if m.s.Exec("DELETE %s", losers) < pairs.Count && m.s.Int("SELECT 1 %s LIMIT 1", losers) == 1 {
			m.s.Refuse("a trigger keeps the rows from being deleted")
		}
	})
	for _, name := range watches {
		m.s.Exec("DROP TRIGGER temp.%s", name)
	}

	m.record(st)
	for _, cleanup := range cleanups {
		if rows := m.s.Int("SELECT count(*) FROM %s WHERE _canonurl_batch = %d", sqltext.Main(cleanup.Log), cleanup.Batch); rows > 0 {
			victim := m.schema.Table(cleanup.Table)
			cleanup.Orphans = m.archivedOrphans(victim, cleanup)
			m.record(cleanup)
			m.countArchived(victim, cleanup, rows)
		}
		m.dropIfUnused(cleanup.Log)
	}
}

func (m *merger) suspectIn(t *schema.Table) (schema.Reference, bool) {
	for _, suspect := range m.suspects {
		if suspect.Child == t {
			return suspect, true
		}
	}
	return schema.Reference{}, false
}

func abort(format string, args ...any) string {
	return "SELECT RAISE(ABORT, " + sqltext.String(fmt.Sprintf(format, args...)) + ")"
}

package merge

import (
	"fmt"
	"slices"

	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
)

// remove deletes the losers. Their delete triggers fire, and what those delete in turn is archived too.
func (m *merger) remove(pairs Pairs, st step) {
	t := pairs.Table
	m.s.Stage("deleting %d rows of %s", pairs.Count, t.Name)
	cleanups := append(m.watchTriggers(t), m.watchText(pairs)...)
	logEdits := m.watchEdits(t)
	m.afterDelete = append(m.afterDelete, m.indexFor(m.schema.Steps(t.Name, schema.Delete))...)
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
	m.s.ExecAll(m.afterDelete...)
	m.afterDelete = nil

	m.record(st)
	logEdits()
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

// watchTriggers archives the rows that t's delete triggers delete, in the steps that it
// returns, and stops those triggers at other pages and at what may be children.
func (m *merger) watchTriggers(t *schema.Table) (cleanups []step) {
	watch := func(event string, on *schema.Table, body string) {
		name := fmt.Sprint(schema.OwnPrefix, "watch_", len(m.afterDelete))
		m.s.Exec("CREATE TEMP TRIGGER %s BEFORE %s ON %s WHEN %s BEGIN %s; END", name, event, on.Ref(), m.spared(on, "old"), body)
		m.afterDelete = append(m.afterDelete, "DROP TRIGGER temp."+name)
	}
	for _, victim := range m.deletedByTriggers(t) {
		if victim == m.scope.Table {
			watch("DELETE", victim, abort("a trigger would also delete rows of %s that are no duplicates", victim.Name))
		} else if suspect, ok := m.suspectIn(victim); ok && t == m.scope.Table {
			watch("DELETE", victim, abort("a trigger would delete rows of %s; to give them to the survivor, name the reference (--ref %s)", victim.Name, suspect))
		} else {
			cleanup := m.newStep(cleanedUp, victim, m.openArchive(victim))
			cleanups = append(cleanups, cleanup)
			watch("DELETE", victim, fmt.Sprintf("INSERT INTO %s (%s, _canonurl_batch) VALUES (%s, %d)",
				sqltext.Name(cleanup.Log), logNames("", victim.Whole()), schema.Names("old.", victim.Whole()), cleanup.Batch))
		}
	}
	for _, suspect := range m.suspects.To(t) {
		if m.schema.Effects(t.Name, schema.Delete).Have(schema.Update, suspect.Child.Name) {
			watch("UPDATE OF "+schema.Names("", suspect.From), suspect.Child,
				abort("a trigger would change %s; to give those rows to the survivor, name the reference (--ref %[1]s)", suspect))
		}
	}
	return cleanups
}

// watchEdits returns a function that journals the values which t's delete triggers
// have overwritten by then, but for those that the upkeep of its insert triggers puts right.
func (m *merger) watchEdits(t *schema.Table) (logEdits func()) {
	onDelete := m.schema.Steps(t.Name, schema.Delete)
	var upkeep schema.Steps
	for _, step := range m.schema.Steps(t.Name, schema.Insert) {
		if step, ok := m.upkeep(t, schema.Insert, step); ok {
			upkeep = append(upkeep, step)
		}
	}
	var loggers []func()
	for _, victim := range m.schema.Tables() {
		columns := slices.DeleteFunc(without(victim.Writable(), victim.ID), func(c schema.Column) bool {
			return len(onDelete.Assignments(victim.Name, c.Name)) == 0 || len(upkeep.Assignments(victim.Name, c.Name)) > 0
		})
		if len(columns) == 0 {
			continue
		}
		requireID(m.s, victim)
		before := m.snapshot(victim, union(victim.ID, columns))
		loggers = append(loggers, func() {
			st, rows := m.logMoves(edited, victim, columns, logNames("log.", columns), schema.Names("child.", columns),
				fmt.Sprintf("%s AS log CROSS JOIN %s AS child ON %s AND NOT (%s)",
					before, victim.Ref(), equal("child", victim.ID, "=", logged), equal("child", columns, "IS", logged)))
			m.closeMoves(st, rows)
		})
	}
	return func() {
		for _, log := range loggers {
			log()
		}
	}
}

// snapshot copies columns of t to a scratch table, under the names that they have in a log.
func (m *merger) snapshot(t *schema.Table, columns []schema.Column) string {
	name := m.s.Scratch("before", "("+logNames("", columns)+")")
	m.s.Exec("INSERT INTO %s SELECT %s FROM %s", name, schema.Names("", columns), t.Ref())
	return name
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

// deletedByTriggers returns the ordinary tables that can lose rows when t does.
func (j *Journal) deletedByTriggers(t *schema.Table) []*schema.Table {
	onDelete := j.schema.Effects(t.Name, schema.Delete)
	return slices.DeleteFunc(j.schema.Tables(), func(other *schema.Table) bool { return !onDelete.Have(schema.Delete, other.Name) })
}

package merge

import (
	"slices"

	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
)

// A merger is one run of Merge.
type merger struct {
	*Journal
	scope    Scope
	suspects schema.References
	id       int64
	batch    int64
	leave    bool // the losers of scope.Table are not deleted
	// doomed holds the rows that are archived and wait for their children to be repointed.
	doomed []Pairs
	// afterDelete holds the statements that wind up one deletion.
	afterDelete []string
	// pending holds the moves that are under way, and waiting those that a doomed row may be in the way of.
	pending, waiting []move
}

// A Result says what is left to do after a merge.
type Result struct {
	// Again is true if rows of the table itself were repointed, which can make new duplicates.
	Again bool
	// Left is true if the losers are still in the table.
	Left bool
}

// Merge archives the losers, gives their children to the survivors, and deletes them. If the caller is
// about to copy the table, and nothing can tell the difference, it leaves the losers for that copy to omit.
func (j *Journal) Merge(scope Scope, pairs Pairs, willCopy bool) Result {
	t := scope.Table
	j.s.ExecAll(createSteps)
	m := &merger{Journal: j, scope: scope, suspects: j.schema.Suspects(t, j.refs)}
	m.id = j.s.Int("SELECT max(merge) FROM main._canonurl_steps") + 1
	m.batch = j.lastBatch()
	family := j.family(t)
	before := j.change(t).Repointed
	work := func() { j.withUpkeepOnly(family, []schema.Verb{schema.Update}, func() { m.fold(pairs) }) }
	if j.plain(family) {
		m.leave = willCopy && len(j.schema.Steps(t.Name, schema.Delete)) == 0 && len(j.mirrors(t)) == 0
		work()
	} else {
		KeepingReferences(j.s, j.schema, work)
	}
	return Result{Again: j.change(t).Repointed > before, Left: m.leave}
}

// family returns t and its descendants.
func (j *Journal) family(t *schema.Table) []*schema.Table {
	family := []*schema.Table{t}
	for i := 0; i < len(family); i++ {
		for _, ref := range j.refs.To(family[i]) {
			if !slices.Contains(family, ref.Child) {
				family = append(family, ref.Child)
			}
		}
	}
	return family
}

// plain reports whether a merge in these tables cannot leave an orphan, so that a
// search for orphans, which takes as long as the merge, can be left out.
func (j *Journal) plain(family []*schema.Table) bool {
	for i, t := range family {
		if len(j.deletedByTriggers(t)) > 0 {
			return false
		}
		for _, ref := range j.refs.To(t) {
			converts := ref.From[0].Affinity() != "BLOB" && ref.From[0].Affinity() != ref.To[0].Affinity()
			if len(ref.From) > 1 || slices.Contains(family[:i+1], ref.Child) || ref.To[0].Generated() ||
				converts || len(j.refs.Through(ref.Child, ref.From[0].Name)) > 1 {
				return false
			}
		}
	}
	return true
}

func (m *merger) newStep(what action, t *schema.Table, log string) step {
	m.batch++
	return step{Merge: m.id, Batch: m.batch, Action: what, Table: t.Name, Log: log}
}

func (m *merger) fold(pairs Pairs) {
	t := pairs.Table
	m.s.Stage("archiving %d rows of %s", pairs.Count, t.Name)
	st := m.newStep(archived, t, m.openArchive(t))
	survivor, join := "pair.survivor0", ""
	if key := t.Key(); len(key) > 1 || key[0].Name != t.ID[0].Name {
		survivor, join = label(Survivor, t), " LEFT JOIN "+t.Ref()+" AS survivor ON "+pairs.Locate(Survivor, "pair.survivor")
	}
	m.s.Exec("INSERT INTO %s (%s, _canonurl_batch, _canonurl_survivor)\nSELECT %s, %d, %s FROM %s AS pair CROSS JOIN %s AS loser ON %s%s",
		sqltext.Main(st.Log), logNames("", t.Whole()), schema.Names("loser.", t.Whole()), st.Batch, survivor,
		pairs.Name, t.Ref(), pairs.Locate(Loser, "pair.loser"), join)
	m.countArchived(t, st, pairs.Count)
	st.Orphans = m.archivedOrphans(t, st)

	m.doomed = append(m.doomed, pairs)
	m.repointAll(m.movesToSurvivors(pairs))
	if m.leave && t == m.scope.Table {
		m.record(st)
	} else {
		m.remove(pairs, st)
	}
	m.doomed = m.doomed[:len(m.doomed)-1]

	freed := slices.DeleteFunc(slices.Clone(m.waiting), func(mv move) bool { return mv.ref.Child != t })
	m.waiting = slices.DeleteFunc(m.waiting, func(mv move) bool { return mv.ref.Child == t })
	m.repointAll(freed)
}

func (m *merger) countArchived(t *schema.Table, st step, rows int64) {
	change := m.change(t)
	change.Archived += rows
	change.Archive = st.Log
}

// spared is the condition that the row of t called row is not about to be deleted.
func (m *merger) spared(t *schema.Table, row string) string {
	condition := "1"
	for _, pairs := range m.doomed {
		if pairs.Table == t {
			condition += " AND NOT " + pairs.Loses(row)
		}
	}
	return condition
}

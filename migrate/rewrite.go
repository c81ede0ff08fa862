package migrate

import (
	"slices"

	"github.com/canonurl/canonurl/migrate/internal/merge"
	"github.com/canonurl/canonurl/migrate/internal/rebuild"
	"github.com/canonurl/canonurl/migrate/internal/schema"
)

// A rewriting is a change of a table, and the keys to install with it.
type rewriting struct {
	rebuild.Change
	keys []installation
	// others are the table's other keys that are out of date. Writing a row computes all its keys, so they are renewed too.
	others []foundKey
}

// rewrite takes the index and guards of j.old off, calls prepare, and writes every row again as that has said.
func (j *job) rewrite(prepare func(*rewriting)) {
	r := &rewriting{Change: rebuild.Change{Table: j.table, Definition: j.table.SQL}}
	r.others = slices.DeleteFunc(slices.Clone(j.keys), func(k foundKey) bool {
		return !k.indexed() || k.KeyColumn == j.old.KeyColumn ||
			k.record.Held == 0 && (!k.recorded() || k.record.Version == j.version) && !j.stale(k)
	})
	work := func() {
		rebuild.Preserving(j.s, j.schema, j.table, func() {
			for _, k := range append(r.others, j.old) {
				j.takeOff(k)
			}
			// A row cannot be deleted from a stale index.
			doubtful := slices.DeleteFunc(slices.Clone(j.table.Indexes), func(index schema.Index) bool {
				return index.SQL == "" || !holdsKeys(j.table, index)
			})
			for _, index := range doubtful {
				j.s.Fail(j.schema.Drop(index.Object))
			}
			prepare(r)
			j.install(r)
			for _, index := range doubtful {
				j.s.ExecAll(index.Create())
			}
		})
	}
	if slices.ContainsFunc(j.schema.ForeignKeys().To(j.table), func(ref schema.Reference) bool {
		return slices.ContainsFunc(ref.To, schema.Column.Generated)
	}) {
		merge.KeepingReferences(j.s, j.schema, work)
	} else {
		work()
	}
}

func (j *job) takeOff(k foundKey) {
	merge.FollowRename(j.s, j.schema, k.record.ID, k.record.Table, j.table.Name)
	for _, guard := range k.guards {
		j.s.Fail(j.schema.Drop(guard.Object))
	}
	if k.index.SQL != "" {
		j.s.Fail(j.schema.Drop(k.index.Object))
	}
}

func (j *job) install(r *rewriting) {
	for _, k := range r.others {
		other := j.newInstallation(k.Key, k)
		if !k.NonUnique {
			other.hold(j)
		}
		r.keys = append(r.keys, other)
	}
	for _, in := range r.keys {
		if in.old.present {
			r.Definition = in.redefine(r.Definition)
		} else {
			r.NewColumn = in.definition()
		}
	}
	r.Dependents = j.schema.Dependents(j.table)
	j.s.Stage("rewriting %s", j.table.Name)
	j.s.Doing("rewriting "+j.table.Name, func() { j.s.ExecAll(r.Statements()...) })
	for _, in := range r.keys {
		if !in.old.indexed() || in.old.index.SQL != "" {
			j.s.Stage("indexing %s.%s", in.Table, in.KeyColumn)
			j.s.Doing("indexing "+in.Table, func() { j.s.ExecAll(in.createIndex()) })
		}
		j.s.ExecAll(in.guardAndRecord()...)
	}
}

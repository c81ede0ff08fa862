package renew

import (
	"fmt"
	"slices"

	"github.com/canonurl/canonurl/migrate/internal/rebuild"
	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
)

// A follower is a reference to a key column. When a parent's key changes, its children must get the new one.
type follower struct {
	schema.Reference
	// before names the scratch table of the parents' ids and of the values that they had.
	before string
}

func (r Renewer) referencesTo(t *schema.Table, columns []schema.Column) schema.References {
	return slices.DeleteFunc(slices.Clone(r.Refs), func(ref schema.Reference) bool {
		return ref.Parent.Name != t.Name || !slices.ContainsFunc(ref.To, func(to schema.Column) bool { return schema.Holds(columns, to.Name) })
	})
}

// followers finds the references to some columns of t, and saves the values that those columns have before renewal.
// It skips a reference from a generated column, which is renewed with its own table.
func (r Renewer) followers(t *schema.Table, columns []schema.Column) (followers []follower, err error) {
	for _, ref := range r.referencesTo(t, columns) {
		if slices.ContainsFunc(ref.From, schema.Column.Generated) {
			continue
		}
		source := t.Ref()
		// The values that a virtual column had are only in its index.
		if at := slices.IndexFunc(t.Indexes, func(index schema.Index) bool {
			return index.Where == "" && len(index.Terms) == len(ref.To) &&
				!slices.ContainsFunc(index.Terms, func(term schema.Term) bool { return !schema.Holds(ref.To, term.Column) })
		}); at >= 0 {
			source += " INDEXED BY " + sqltext.Name(t.Indexes[at].Name)
		}
		f := follower{Reference: ref}
		if f.before, err = r.Tx.Scratch("before", "("+numbered("id", t.ID)+", "+numbered("old", ref.To)+")"); err != nil {
			return nil, err
		}
		if err := r.Tx.Exec(fmt.Sprintf("INSERT INTO %s SELECT %s, %s FROM %s", f.before, schema.Names("", t.ID), schema.Names("", ref.To), source)); err != nil {
			return nil, err
		}
		followers = append(followers, f)
	}
	return followers, nil
}

// follow gives children the values that their parents have now.
func (r Renewer) follow(followers []follower) error {
	for _, f := range followers {
		changes, count, err := r.changesOf(f)
		if err == nil && count > 0 {
			err = r.move(f.Reference, changes, map[string]bool{})
		}
		if err != nil {
			return fmt.Errorf("renewing the keys in %s: %w", f.Reference, err)
		}
	}
	return nil
}

// changesOf makes a scratch table of the old and new values of the parents that have changed.
func (r Renewer) changesOf(f follower) (changes string, count int64, err error) {
	old := sqltext.Join(f.To, ", ", func(i int, c schema.Column) string {
		return fmt.Sprintf("old%d %s COLLATE %s", i, c.Affinity(), sqltext.Name(c.Collation))
	})
	if changes, err = r.Tx.Scratch("changes", fmt.Sprintf("(%s, %s, UNIQUE (%s))", old, numbered("new", f.To), numbered("old", f.To))); err != nil {
		return "", 0, err
	}
	count, err = r.Tx.Write(sqltext.Fill(`INSERT OR IGNORE INTO {changes} SELECT {old}, {new}
FROM {before} AS earlier CROSS JOIN {parent} AS parent ON {identity} = ({ids}) WHERE ({old}) IS NOT ({new})`, sqltext.With{
		"changes": changes, "before": f.before, "parent": f.Parent.Ref(), "identity": identity("parent.", f.Parent),
		"ids": numbered("earlier.id", f.Parent.ID), "old": numbered("earlier.old", f.To), "new": schema.Names("parent.", f.To),
	}))
	if err != nil || !slices.ContainsFunc(f.Child.Indexes, func(index schema.Index) bool {
		return index.Unique && slices.ContainsFunc(index.Terms, func(term schema.Term) bool { return schema.Holds(f.From, term.Column) })
	}) {
		return changes, count, err
	}
	// The child column is unique, and an orphan may have a parent's new key already. It gets a prefix, which frees that key.
	aside := sqltext.Join(f.To, ", ", func(i int, _ schema.Column) string {
		return fmt.Sprintf("iif(new%d IS old%[1]d, new%[1]d, iif(typeof(new%[1]d) = 'blob', CAST('held:' || new%[1]d AS BLOB), 'held:' || new%[1]d))", i)
	})
	return changes, count, r.Tx.Exec(fmt.Sprintf("INSERT OR IGNORE INTO %s SELECT %s, %s FROM %[1]s", changes, numbered("new", f.To), aside))
}

// move gives the children of ref their new values, and then does the same for their own children.
// It deletes them all before it inserts any, since one may need a unique value that another still has.
func (r Renewer) move(ref schema.Reference, changes string, done map[string]bool) error {
	if done[ref.String()] {
		return nil
	}
	done[ref.String()] = true
	old := numbered("old", ref.From)
	from := slices.Clone(ref.From)
	for i := range from {
		from[i].Collation = ref.To[i].Collation
	}
	rows := rebuild.Rows{Table: ref.Child, Where: fmt.Sprintf("%s IN (SELECT %s FROM %s)", collated("", from), old, changes), Set: map[string]string{}}
	for i, c := range from {
		rows.Set[c.Name] = fmt.Sprintf("(SELECT new%d FROM %s WHERE (%s) = (%s))", i, changes, old, schema.Names("+old.", from))
	}
	triggers := rebuild.Triggers(r.Schema, ref.Child)
	if err := r.Tx.Exec(slices.Concat(rebuild.Drops(triggers), rows.Around(), rebuild.Creates(triggers), r.reindexText(ref.Child, from))...); err != nil {
		return err
	}
	for _, next := range r.referencesTo(ref.Child, from) {
		if schema.Names("", next.To) != schema.Names("", from) {
			return fmt.Errorf("%s refers to some of these columns and to others, so it cannot follow them; drop that foreign key first", next)
		}
		if err := r.move(next, changes, done); err != nil {
			return err
		}
	}
	return nil
}

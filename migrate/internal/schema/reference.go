package schema

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/canonurl/canonurl/migrate/internal/sqltext"
)

// A Reference is a foreign key, declared or not.
type Reference struct {
	Child, Parent *Table
	From, To      []Column
}

// String gives the child's side, as table.column.
func (r Reference) String() string {
	return r.Child.Name + "." + sqltext.Join(r.From, ",", func(_ int, c Column) string { return c.Name })
}

// References lists the foreign keys of a database.
type References []Reference

// To returns the references whose parent is t.
func (refs References) To(t *Table) References {
	return slices.DeleteFunc(slices.Clone(refs), func(r Reference) bool { return r.Parent != t })
}

// From reports whether a table is the child of one of the references.
func (refs References) From(table string) bool {
	return slices.ContainsFunc(refs, func(r Reference) bool { return sqltext.Same(r.Child.Name, table) })
}

// Through returns the references that a column of t takes part in as the child.
func (refs References) Through(t *Table, column string) References {
	return slices.DeleteFunc(slices.Clone(refs), func(r Reference) bool { return r.Child != t || !Holds(r.From, column) })
}

// With adds a reference unless it is there already.
func (refs References) With(ref Reference) References {
	if slices.ContainsFunc(refs.To(ref.Parent), func(r Reference) bool {
		return r.String() == ref.String() && Names("", r.To) == Names("", ref.To)
	}) {
		return refs
	}
	return append(refs, ref)
}

// ForeignKeys returns the declared references whose parent table and columns exist.
func (sc *Schema) ForeignKeys() References {
	var refs References
	var ref Reference
	rows := sc.pragmas.foreignKeys
	for i, row := range rows {
		if ref.Child, ref.Parent = sc.Table(row.Table), sc.Table(row.Parent); ref.Parent == nil {
			continue
		}
		from, _ := ref.Child.Column(row.From)
		ref.From = append(ref.From, from)
		if row.To == "" {
			ref.To = ref.Parent.PrimaryKey
		} else if to, ok := ref.Parent.Column(row.To); ok {
			ref.To = append(ref.To, to)
		}
		if i+1 == len(rows) || rows[i+1].Seq == 0 {
			if len(ref.To) == len(ref.From) {
				refs = refs.With(ref)
			}
			ref = Reference{}
		}
	}
	return refs
}

// ParseReference reads "table.column", which refers to the key of parent, or "table.column=parent_column".
// Names are matched against the schema whole, so they need no quotes whatever they hold.
func (sc *Schema) ParseReference(text string, parent *Table) (Reference, error) {
	for _, o := range sc.Objects {
		if !strings.HasPrefix(sqltext.Fold(text), sqltext.Fold(o.Name)+".") || !o.Ordinary() && !o.StoresVirtually() {
			continue
		}
		child := sc.Table(o.Name)
		if child == nil {
			continue
		}
		for _, from := range slices.Concat(child.Columns, child.ID) {
			ref := Reference{child, parent, []Column{from}, parent.Key()}
			rest, ok := strings.CutPrefix(sqltext.Fold(text), sqltext.Fold(ref.String()))
			if name, named := strings.CutPrefix(rest, "="); ok && named {
				to, found := parent.Column(name)
				if !found {
					return ref, fmt.Errorf("reference %s: table %s has no column %s", text, parent.Name, name)
				}
				ref.To = []Column{to}
			} else if !ok || rest != "" {
				continue
			}
			if len(ref.To) != 1 {
				return ref, fmt.Errorf("reference %s: the key of %s is not one column; write %s=COLUMN", text, parent.Name, text)
			}
			if child == parent && sqltext.Same(from.Name, ref.To[0].Name) {
				return ref, fmt.Errorf("reference %s: a column cannot refer to itself; name the child's column", text)
			}
			return ref, nil
		}
	}
	return Reference{}, fmt.Errorf("reference %s: no such column in a table that stores its rows; write it as table.column", text)
}

var notLetters = regexp.MustCompile(`[^\pL\pN]+`)

// Suspects returns the columns that are named like references to t and take part in none of known.
func (sc *Schema) Suspects(t *Table, known References) References {
	if len(t.Key()) != 1 {
		return nil
	}
	plain := func(name string) string { return notLetters.ReplaceAllString(strings.ToLower(name), "") }
	// Both "links" and, for moz_places or app_bookmark, the last word alone.
	words := notLetters.Split(t.Name, -1)
	var stems []string
	for _, noun := range []string{plain(t.Name), plain(words[len(words)-1])} {
		stems = append(stems, noun, strings.TrimSuffix(noun, "s"), strings.TrimSuffix(noun, "es"))
		if stem, ok := strings.CutSuffix(noun, "ies"); ok {
			stems = append(stems, stem+"y")
		}
	}
	key := plain(t.Key()[0].Name)
	var suspects References
	for _, child := range sc.Tables() {
		for _, c := range child.Writable() {
			if len(known.Through(child, c.Name)) > 0 || child == t && Holds(t.Key(), c.Name) {
				continue
			}
			name := plain(c.Name)
			if child == t && name == "parentid" || slices.ContainsFunc(stems, func(stem string) bool {
				return stem != "" && (strings.HasSuffix(name, stem+"id") || name == stem+key || name == "fk"+stem || name == stem+"fk" ||
					name == stem && c.Affinity() == "INT")
			}) {
				suspects = append(suspects, Reference{child, t, []Column{c}, t.Key()})
			}
		}
	}
	return suspects
}

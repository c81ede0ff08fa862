package schema

import (
	"errors"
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
	// Where, if not "", limits the reference to the rows of Child that meet this condition.
	Where string
}

// String gives the child's side, as table.column.
func (r Reference) String() string {
	return r.Child.Name + "." + sqltext.Join(r.From, ",", func(_ int, c Column) string { return c.Name })
}

// Text writes a reference as ParseReference reads it.
func (r Reference) Text() string {
	text := r.String()
	if Names("", r.To) != Names("", r.Parent.Key()) {
		text += "=" + r.To[0].Name
	}
	if r.Where != "" {
		text += " WHERE " + r.Where
	}
	return text
}

// Covers is the condition that the reference applies to the row of Child called row.
func (r Reference) Covers(row string) string {
	if r.Where == "" {
		return "1"
	}
	return sqltext.Fill("({id}) IN (SELECT {ids} FROM {child} WHERE {where})", sqltext.With{
		"id": Names("+"+row+".", r.Child.ID), "ids": Names("", r.Child.ID), "child": r.Child.Ref(), "where": r.Where})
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
		return r.String() == ref.String() && Names("", r.To) == Names("", ref.To) && r.Where == ref.Where
	}) {
		return refs
	}
	return append(slices.Clip(refs), ref)
}

// Family returns t and its descendants.
func (refs References) Family(t *Table) []*Table {
	family := []*Table{t}
	for i := 0; i < len(family); i++ {
		for _, ref := range refs.To(family[i]) {
			if !slices.Contains(family, ref.Child) {
				family = append(family, ref.Child)
			}
		}
	}
	return family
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

// MissingParent returns the name of the table that a column refers to, if the database has no such table.
func (sc *Schema) MissingParent(t *Table, column string) string {
	for _, row := range sc.pragmas.foreignKeys {
		if sqltext.Same(row.Table, t.Name) && sqltext.Same(row.From, column) && sc.Table(row.Parent) == nil {
			return row.Parent
		}
	}
	return ""
}

var referenceCondition = regexp.MustCompile(`(?is)^(.*?)\s+WHERE\b(.*)$`)

// ParseReference reads "table.column", which refers to the key of parent, or "table.column=parent_column".
// For a key of several columns it reads "table.column,column". Each can be followed by WHERE and a condition.
func (sc *Schema) ParseReference(text string, parent *Table) (Reference, error) {
	ref, err := sc.parseColumns(text, parent)
	if parts := referenceCondition.FindStringSubmatch(text); err != nil && parts != nil {
		if ref, err = sc.parseColumns(parts[1], parent); err == nil {
			ref.Where, err = sc.parseCondition(parts[2], ref.Child)
		}
	}
	if err != nil {
		return Reference{}, fmt.Errorf("reference %s: %w", text, err)
	}
	return ref, nil
}

func (sc *Schema) parseCondition(text string, t *Table) (string, error) {
	where, ok := sqltext.Fragment(text)
	if !ok || where == "" {
		return "", errors.New("what follows WHERE is not an SQL expression")
	}
	return where, sc.tx.Compiles("SELECT 1 FROM " + t.Ref() + " WHERE (" + sqltext.Unambiguous(where) + ")")
}

// parseColumns matches names against the schema whole, so they need no quotes whatever they hold.
func (sc *Schema) parseColumns(text string, parent *Table) (Reference, error) {
	for _, child := range sc.Stores() {
		if from := child.listedIn(text); len(from) > 1 && len(from) == len(parent.Key()) {
			return Reference{Child: child, Parent: parent, From: from, To: parent.Key()}, nil
		}
		for _, from := range slices.Concat(child.Columns, child.ID) {
			ref := Reference{Child: child, Parent: parent, From: []Column{from}, To: parent.Key()}
			rest, ok := strings.CutPrefix(sqltext.Fold(text), sqltext.Fold(ref.String()))
			if name, named := strings.CutPrefix(rest, "="); ok && named {
				to, found := parent.ColumnOrRowid(name)
				if !found {
					return ref, fmt.Errorf("table %s has no column %s", parent.Name, name)
				}
				ref.To = []Column{to}
			} else if !ok || rest != "" {
				continue
			}
			if len(ref.To) != 1 {
				return ref, fmt.Errorf("the key of %s has %d columns; list as many, with commas between, or write %s=COLUMN", parent.Name, len(ref.To), text)
			}
			if child == parent && sqltext.Same(from.Name, ref.To[0].Name) {
				return ref, errors.New("a column cannot refer to itself; name the child's column")
			}
			return ref, nil
		}
	}
	return Reference{}, errors.New("no such column in a table that stores its rows; write it as table.column")
}

// listedIn returns the columns of t that "table.column,column" names, or nil if text is anything else.
func (t *Table) listedIn(text string) (columns []Column) {
	list, ok := strings.CutPrefix(sqltext.Fold(text), sqltext.Fold(t.Name)+".")
	if !ok {
		return nil
	}
	for name := range strings.SplitSeq(list, ",") {
		c, ok := t.Column(strings.TrimSpace(name))
		if !ok {
			return nil
		}
		columns = append(columns, c)
	}
	return columns
}

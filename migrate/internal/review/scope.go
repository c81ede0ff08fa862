// Package review finds what must stop a merge: what the schema and the rows leave open to two readings, and cycles.
package review

import (
	"fmt"
	"slices"
	"strings"

	"github.com/canonurl/canonurl/migrate/internal/renew"
	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
)

// A Boundary is a reason to think that rows with one URL are not all the same thing.
type Boundary struct {
	Text string
	// Columns are the columns in question. Where is a condition for the rows that
	// may merge, or "" if rows may merge when they agree in the first column.
	Columns []string
	Where   string
}

const (
	ownerWords = "user owner account tenant username organization organisation org workspace team customer member"
	// In a column such as profile_id, these words name an owner too.
	ownerIDWords = "person profile subscriber guild chat library"
	idWords      = "id fk key ref uuid guid uid pk"
	deletedWords = "deleted removed trashed discarded"
)

// Boundaries reads from the schema alone what may divide the rows of t. keys are its key columns.
func Boundaries(sc *schema.Schema, t *schema.Table, url string, keys []string) (found []Boundary) {
	add := func(b Boundary) {
		if !slices.ContainsFunc(found, func(other Boundary) bool { return other.Columns[0] == b.Columns[0] }) {
			found = append(found, b)
		}
	}
	isURL := func(c schema.Column) bool { return sqltext.Same(c.Name, url) || sqltext.Has(keys, c.Name) }
	for _, index := range t.Indexes {
		terms := mentioned(t, sqltext.Join(index.Terms, ", ", func(_ int, term schema.Term) string { return term.SQL }))
		holdsURL := slices.ContainsFunc(terms, func(c schema.Column) bool { return sqltext.Same(c.Name, url) || isHashOf(c, url) })
		if !index.Unique || !holdsURL || len(t.ID) == 1 && !t.WithoutRowid && schema.Overlap(terms, t.ID) {
			continue
		}
		for _, c := range terms {
			if !isURL(c) && !isHashOf(c, url) {
				add(Boundary{Columns: []string{c.Name}, Where: notDeleted(c), Text: fmt.Sprintf("%s.%s is unique only together with %s", t.Name, url, c.Name)})
			}
		}
		index.Where = renew.UnheldCondition(index.Where)
		if columns := slices.DeleteFunc(mentioned(t, index.Where), isURL); len(columns) > 0 {
			add(Boundary{Columns: sqltext.Each(columns, func(_ int, c schema.Column) string { return c.Name }), Where: index.Where,
				Text: fmt.Sprintf("%s.%s is unique only where %s", t.Name, url, index.Where)})
		}
	}
	for _, b := range owners(sc, t) {
		add(b)
	}
	for _, c := range t.Columns {
		if where := notDeleted(c); where != "" {
			add(Boundary{Columns: []string{c.Name}, Where: where, Text: fmt.Sprintf("%s.%s seems to mark deleted rows", t.Name, c.Name)})
		}
	}
	return found
}

// isHashOf reports whether a column is named like url_hash.
func isHashOf(c schema.Column, url string) bool {
	words := schema.WordsOf(c.Name)
	return words.Any("hash hashed digest md sha") && words.Any(schema.WordsOf(url).Last())
}

func mentioned(t *schema.Table, sql string) []schema.Column {
	tokens := sqltext.Scan(sql)
	return slices.DeleteFunc(slices.Clone(t.Columns), func(c schema.Column) bool { return tokens.Mentions(c.Name) == 0 })
}

// notDeleted returns the condition that a soft-delete column is not set, or "" for any other column.
func notDeleted(c schema.Column) string {
	words := schema.WordsOf(c.Name)
	marks := words.Any(deletedWords+" deletion trash tombstone") || words.Any("delete del") && words.Any("at on date time flag is soft")
	if !marks || words.Any("by reason count auto after") {
		return ""
	}
	name := plainName(c.Name)
	switch {
	case words.Any("at on date time") && (c.Default == "" || sqltext.Same(c.Default, "NULL")):
		return name + " IS NULL"
	case sqltext.Has([]string{"'f'", "'false'", "''", "'N'", "'no'"}, c.Default):
		return name + " = " + c.Default
	case c.Default != "" && !sqltext.Same(c.Default, "NULL"), c.Affinity() == "INT":
		return "NOT coalesce(" + name + ", 0)"
	}
	return "lower(coalesce(" + name + ", 0)) IN " + falseValues
}

// falseValues are the ways in which programs store false, as lower-case text.
const falseValues = "('0', '', 'f', 'false', 'n', 'no')"

// owners finds the columns that say whose a row is. Failing those, it finds the references to tables that have an owner.
func owners(sc *schema.Schema, t *schema.Table) (found []Boundary) {
	keys := sc.ForeignKeys()
	for _, c := range ownerColumns(sc, keys, t) {
		found = append(found, Boundary{Columns: []string{c.Name}, Text: fmt.Sprintf("%s.%s seems to say whose row it is", t.Name, c.Name)})
	}
	if len(found) > 0 {
		return found
	}
	for _, c := range t.Columns {
		if parent := parentOf(sc, keys, t, c); parent != nil && parent != t {
			if owner := ownerThrough(sc, keys, parent, []*schema.Table{t}); owner != "" {
				text := fmt.Sprintf("%s.%s leads to %s, which seems to say whose row it is", t.Name, c.Name, owner)
				if t.UniqueOn([]schema.Column{c}) {
					text += fmt.Sprintf("; no two rows share %s, so to merge any, choose one owner's rows with a condition and merge across it", c.Name)
				}
				found = append(found, Boundary{Columns: []string{c.Name}, Text: text})
			}
		}
	}
	return found
}

func ownerColumns(sc *schema.Schema, keys schema.References, t *schema.Table) []schema.Column {
	return slices.DeleteFunc(slices.Clone(t.Columns), func(c schema.Column) bool { return !namesOwner(sc, keys, t, c) })
}

func namesOwner(sc *schema.Schema, keys schema.References, t *schema.Table, c schema.Column) bool {
	words := schema.WordsOf(c.Name)
	credential := sqltext.Same(c.Name, "username") && schema.Holds(t.Columns, "password") // as in a table of feeds
	lastEditor := words.Any("modified updated edited reviewed approved last " + deletedWords)
	if credential || lastEditor || countsOrFlags(c) || !t.WithoutRowid && schema.Holds(t.ID, c.Name) {
		return false
	}
	if parent := parentOf(sc, keys, t, c); parent != nil && parent != t && holdsOwners(parent) {
		return true
	}
	name := noun(words, idWords+" name email")
	return name.EndsIn(ownerWords) || namedLikeID(c) && name.EndsIn(ownerIDWords) || words.String() == "uid" && (c.Affinity() == "INT" || c.Type == "") ||
		sqltext.Has([]string{"createdby", "addedby", "savedby", "submittedby", "creator", "sub", "zuser", "zowner", "zaccount"}, name.String()) // OpenID calls a user sub, and Core Data puts Z before each name
}

func holdsOwners(t *schema.Table) bool {
	words := schema.WordsOf(t.Name)
	return words.EndsIn(ownerWords+" person people profile login") || strings.HasSuffix(words.Last(), "user") ||
		slices.ContainsFunc(t.Columns, func(c schema.Column) bool { return schema.WordsOf(c.Name).Any("password") }) &&
			slices.ContainsFunc(t.Columns, func(c schema.Column) bool { return schema.WordsOf(c.Name).Any("email login") })
}

// ownerThrough names an owner's column of t or of its ancestors, as table.column.
func ownerThrough(sc *schema.Schema, keys schema.References, t *schema.Table, seen []*schema.Table) string {
	if slices.Contains(seen, t) || len(seen) > 3 {
		return ""
	}
	if owners := ownerColumns(sc, keys, t); len(owners) > 0 {
		return t.Name + "." + owners[0].Name
	}
	for _, c := range t.Columns {
		if parent := parentOf(sc, keys, t, c); parent != nil {
			if owner := ownerThrough(sc, keys, parent, append(slices.Clip(seen), t)); owner != "" {
				return owner
			}
		}
	}
	return ""
}

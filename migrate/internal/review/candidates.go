package review

import (
	"slices"
	"strings"

	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
	"github.com/canonurl/canonurl/migrate/internal/txn"
)

// A hint is what the name, index or neighbours of a column say about whether it refers to the searched table.
type hint int

const (
	otherHint  hint = iota // it is for something else, as rating and user_id are
	noHint                 // nothing either way
	weakHint               // it is an id of something, as tag_id is
	strongHint             // it is named like a page or a role that one plays, as item_id and target are
	namedHint              // it is named after the table, or is half of a polymorphic pair
)

// A Candidate is a column without a foreign key that may refer to a table.
type Candidate struct {
	schema.Reference
	hint hint
	// In a polymorphic pair, kind is an expression for the name of the table that a row refers to.
	// ofKind is a condition on that name, with %s in the place of a test such as = 'link'.
	kind, ofKind string
}

// Reads returns SQL that names the other tables which examining the candidate reads.
func (c Candidate) Reads() string { return c.kind }

// A Search looks for the undeclared references to a table.
type Search struct {
	Tx     *txn.Tx
	Schema *schema.Schema
	Table  *schema.Table
	URL    schema.Column
	Known  schema.References
	// Denied reports whether the user has said that a column is no reference.
	Denied func(table, column string) bool
}

const (
	// linkWords are what programs call a saved page, and roleWords what they call a row that another points to.
	linkWords = "link url page bookmark item entry article post place doc document resource story lid bid"
	roleWords = "parent target src dst dest destination from to of canonical redirect duplicate via " +
		"object subject entity record favorite favourite next prev previous"
	measureWords = "count n num number total sum size length width height position pos order sort rank index idx seq level depth priority " +
		"score rating weight type kind status state flag mode version revision code year month day hour minute second sec ms date time at " +
		"duration age offset port value amount price cent byte quantity qty is has enabled"
)

// candidates returns, from the schema alone, the ways in which a table may refer to the searched one. The surest come first.
func (s Search) candidates(child *schema.Table) (found []Candidate) {
	if s.keptByTriggers(child) {
		return nil
	}
	if from := s.compositeKeyIn(child); from != nil {
		found = append(found, Candidate{hint: namedHint, Reference: schema.Reference{Child: child, Parent: s.Table, From: from, To: s.Table.Key()}})
	}
	// Computing a generated column may take a function that the connection lacks, so only one named like link_id is read.
	generated := slices.DeleteFunc(slices.Clone(child.Columns), func(c schema.Column) bool { return !c.Generated() || !s.namedAfterColumn(c, schema.Column{Name: "id"}) })
	for _, c := range append(child.Whole(), generated...) {
		declared := slices.ContainsFunc(s.Known.Through(child, c.Name), func(ref schema.Reference) bool { return ref.Where == "" || ref.Parent == s.Table })
		identifiesRow := child == s.Table && (schema.Holds(child.Key(), c.Name) || c.Name == s.URL.Name) ||
			c.Rowid && (!child.FullText() || s.filledByTriggers(child))
		if !declared && !identifiesRow && !s.Denied(child.Name, c.Name) {
			found = append(found, s.candidatesIn(child, c)...)
		}
	}
	slices.SortStableFunc(found, func(a, b Candidate) int { return int(b.hint - a.hint) })
	return found
}

// compositeKeyIn returns the columns of child that are named like a key of several columns, as (feed, guid) or (link_feed, link_guid) are.
func (s Search) compositeKeyIn(child *schema.Table) (from []schema.Column) {
	if len(s.Table.Key()) < 2 || s.Known.To(s.Table).From(child.Name) {
		return nil
	}
	for _, to := range s.Table.Key() {
		at := slices.IndexFunc(child.Columns, func(c schema.Column) bool { return s.namedAfterColumn(c, to) })
		if at < 0 && !sqltext.Same(to.Name, "id") {
			at = slices.IndexFunc(child.Columns, func(c schema.Column) bool { return sqltext.Same(c.Name, to.Name) })
		}
		if at < 0 || s.Denied(child.Name, child.Columns[at].Name) {
			return nil
		}
		from = append(from, child.Columns[at])
	}
	if child == s.Table && len(schema.Without(from, child.Key())) == 0 {
		return nil
	}
	return from
}

// namedAfterColumn reports whether c is named after the searched table and its column to, as link_guid is after links.guid.
func (s Search) namedAfterColumn(c, to schema.Column) bool {
	words, ending := schema.WordsOf(c.Name), schema.WordsOf(to.Name)
	stem := len(words) - len(ending)
	return stem > 0 && len(ending) > 0 && words[stem:].String() == ending.String() && tableNamed(s.Schema, words[:stem], s.Table) == s.Table
}

// keptByTriggers reports whether triggers look after a table's references: it is a log that
// gets an entry for each delete, or a full-text index that triggers delete from or update.
func (s Search) keptByTriggers(child *schema.Table) bool {
	return child != s.Table && slices.ContainsFunc(s.Known.Family(s.Table), func(source *schema.Table) bool {
		onDelete := s.Schema.Effects(source.Name, schema.Delete)
		if !child.Virtual() {
			return source != child && onDelete.Have(schema.Insert, child.Name)
		}
		return s.Schema.Mirrors(source).From(child.Name) || source == s.Table && onDelete.Reach(child.Name) ||
			source != s.Table && s.Schema.Effects(source.Name, schema.Update).Reach(child.Name)
	})
}

func (s Search) filledByTriggers(child *schema.Table) bool {
	return slices.ContainsFunc(s.Schema.Tables(), func(t *schema.Table) bool {
		return s.Schema.Steps(t.Name, schema.Insert).Have(schema.Insert, child.Name)
	})
}

// candidatesIn returns the ways in which one column may refer to the table: by its key, its URL or another unique column.
func (s Search) candidatesIn(child *schema.Table, c schema.Column) (found []Candidate) {
	t := s.Table
	candidate := func(to schema.Column, hint hint) Candidate {
		return Candidate{hint: hint, Reference: schema.Reference{Child: child, Parent: t, From: []schema.Column{c}, To: []schema.Column{to}}}
	}
	holdsText := c.Affinity() != "INT"
	if holdsText {
		found = append(found, candidate(s.URL, noHint))
	}
	for _, to := range t.Writable() {
		if len(t.Key()) == 1 && schema.Holds(t.Key(), to.Name) || to.Name == s.URL.Name || child == t && to.Name == c.Name {
			continue
		}
		unique, words := t.UniqueOn([]schema.Column{to}), schema.WordsOf(to.Name)
		switch {
		case child != t && !schema.Holds(t.Key(), to.Name) && (unique || words.EndsIn(idWords+" slug")) && s.namedAfterColumn(c, to):
			found = append(found, candidate(to, namedHint))
		case holdsText && to.Affinity() != "INT" && (unique || words.String() == "uuid"):
			found = append(found, candidate(to, otherHint))
		}
	}
	// A table with a text key still has rowids, which full-text tables and integer columns can hold.
	if t.HiddenRowid() && slices.ContainsFunc(t.PrimaryKey, func(key schema.Column) bool { return key.Affinity() == "TEXT" }) {
		if c.Rowid || s.namedAfterColumn(c, t.ID[0]) {
			found = append(found, candidate(t.ID[0], strongHint))
		} else if !holdsText && namedLikeID(c) && s.namesTable(child, c) {
			found = append(found, candidate(t.ID[0], weakHint))
		}
	}
	if len(t.Key()) != 1 || t.Key()[0].Name == s.URL.Name {
		return found
	}
	byKey := candidate(t.Key()[0], namedHint)
	if !s.namesTable(child, c) {
		if byKey.kind, byKey.ofKind = s.kindBeside(child, c); byKey.kind == "" {
			byKey.hint = s.hintOf(child, c)
		}
	}
	if byKey.hint == otherHint && (!holdsText || t.Key()[0].Affinity() == "INT") {
		return found
	}
	return append(found, byKey)
}

// namesTable reports whether the schema all but says that a column holds the searched table's key.
func (s Search) namesTable(child *schema.Table, c schema.Column) bool {
	t, words := s.Table, schema.WordsOf(c.Name)
	name := noun(words, idWords)
	// The table's key may be a foreign key itself: then each of its rows is one half of a row of child.
	otherHalf := slices.ContainsFunc(s.Known.Through(t, t.Key()[0].Name), func(ref schema.Reference) bool {
		return ref.Parent == child && len(ref.To) == 1 && ref.To[0].Name == c.Name
	})
	// Rebuilding a table under another name leaves foreign keys such as REFERENCES links_old.
	formerName := schema.WordsOf(s.Schema.MissingParent(child, c.Name)).Any(schema.WordsOf(t.Name).Last())
	named := tableNamed(s.Schema, name, t) == t && (child != t || len(words) > 1 || namedLikeID(c)) || child == t && name.String() == "parent"
	return otherHalf || formerName || named && !countsOrFlags(c)
}

// countsOrFlags reports whether a column is named like num_links, items_per_page or has_link.
func countsOrFlags(c schema.Column) bool {
	words := schema.WordsOf(c.Name)
	return len(words) > 1 && !words.EndsIn(idWords) &&
		(words[:1].Any("is has num n nb count total max min") || words.Any("per") || plural(c))
}

// hintOf judges a column that is not named after the searched table.
func (s Search) hintOf(child *schema.Table, c schema.Column) hint {
	words := schema.WordsOf(c.Name)
	name, own, isID := noun(words, idWords), child == s.Table, namedLikeID(c)
	indexed := slices.ContainsFunc(child.Indexes, func(index schema.Index) bool { return len(index.Terms) == 1 && index.Terms[0].Column == c.Name })
	switch {
	case c.Rowid, words.String() == "fk", words.String() == "ref", words.String() == "id" && s.extends(child):
		return strongHint
	case words.String() == "id", tableNamed(s.Schema, name, s.Table) != nil, name.EndsIn(ownerWords), words.EndsIn(measureWords),
		countsOrFlags(c), plural(c) && !isID:
		return otherHint
	case !own && len(name.Last()) > 3 && strings.HasSuffix(schema.WordsOf(child.Name).Last(), name.Last()): // as from_visit in historyvisits
		return otherHint
	case !own && name.String() == "parent" && !child.HiddenRowid(): // more probably a row of its own table
		return weakHint
	case name.EndsIn("page") && len(name) > 1 && !isID: // current_page is rather a number
		return weakHint
	case name.EndsIn(linkWords + " " + roleWords), isID && name.EndsIn("source original"):
		return strongHint
	case own && s.Table.Key()[0].Affinity() == "INT":
		return otherHint
	case isID, indexed && !s.Known.From(child.Name): // a table that declares foreign keys has its other indexes for sorting
		return weakHint
	}
	return noHint
}

// plural reports whether the name of a column ends in a plural, as clicks and num_links do.
func plural(c schema.Column) bool {
	return strings.HasSuffix(strings.ToLower(c.Name), schema.WordsOf(c.Name).Last()+"s")
}

// extends reports whether a table seems to share the ids of the searched one, as link_content(id, html) does those of links.
func (s Search) extends(child *schema.Table) bool {
	words, parent := schema.WordsOf(child.Name), schema.WordsOf(s.Table.Name)
	return len(words) > len(parent) && slices.Equal(words[:len(parent)], parent) && len(s.Known.To(child)) == 0 &&
		!s.Known.To(s.Table).From(child.Name) && sqltext.Scan(child.SQL).Mentions("AUTOINCREMENT") == 0 &&
		!slices.ContainsFunc(child.Columns, func(c schema.Column) bool {
			return tableNamed(s.Schema, noun(schema.WordsOf(c.Name), idWords), s.Table) == s.Table
		})
}

// kindBeside finds the other half of a polymorphic pair: object_type for object_id, or Django's content_type_id.
func (s Search) kindBeside(child *schema.Table, id schema.Column) (kind, ofKind string) {
	const kindWords = "type kind table model class"
	idName := schema.WordsOf(id.Name)
	name := noun(idName, idWords)
	if len(name) == 0 && len(idName) > 1 { // ref_id
		name = idName[:1]
	}
	if !namedLikeID(id) || len(name) == 0 || name.EndsIn(kindWords) {
		return "", ""
	}
	for _, c := range child.Columns {
		words := noun(schema.WordsOf(c.Name), "id name")
		if !words.EndsIn(kindWords) {
			continue
		}
		stem, column := words[:len(words)-1].String(), plainName(c.Name)
		generic := name.Any("object obj target entity record subject item row ref owner parent resource model foreign related")
		if stem != name.String() && (!generic || stem != "" && stem != "content") {
			continue
		}
		if types := parentOf(s.Schema, s.Known, child, c); types != nil && len(types.Key()) == 1 {
			if at := slices.IndexFunc(types.Columns, func(c schema.Column) bool { return sqltext.Has([]string{"model", "name"}, c.Name) }); at >= 0 {
				parts := sqltext.With{"column": column, "types": plainName(types.Name), "id": plainName(types.Key()[0].Name), "label": plainName(types.Columns[at].Name)}
				return sqltext.Fill("(SELECT {label} FROM {types} WHERE {id} = child.{column})", parts),
					sqltext.Fill("{column} IN (SELECT {id} FROM {types} WHERE {label} ", parts) + "%s)"
			}
		}
		return "child." + column, column + " %s"
	}
	return "", ""
}

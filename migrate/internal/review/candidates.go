package review

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
	"github.com/canonurl/canonurl/migrate/internal/txn"
)

// Evidence says why a column may be a reference.
type Evidence int

// The kinds of evidence.
const (
	ByName  Evidence = iota // it is named after the table
	ByType                  // a column beside it names the table of each row's id
	ByValue                 // its values look like the table's
)

type hint int

const (
	noHint     hint = iota
	weakHint        // it is an id of something
	strongHint      // it is named like a page, or like a role that one plays
)

// A Candidate is a column without a foreign key that may refer to a table.
type Candidate struct {
	schema.Reference
	Evidence Evidence
	// kind is an expression for the name of the table that a row of a ByType candidate refers to, and
	// ofKind a condition for the rows where it is one of the values that take the place of %s.
	kind, ofKind string
	// hint says how much the name or the index of a ByValue candidate suggests a reference.
	hint hint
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
	// The search by value reads this many rows at each end of a table, so that it does not cost by the size of the file.
	sampleRows = 2000

	urlWords = "url uri href link address permalink"
	// linkWords are what programs call a saved page, and roleWords what they call a row that another points to.
	linkWords = "link url page bookmark item entry article post place doc document resource story"
	roleWords = "parent target src dst dest destination from to of canonical redirect duplicate via " +
		"object subject entity record favorite favourite next prev previous"
	measureWords = "count n num number total sum size length width height position pos order sort rank index idx seq level depth priority " +
		"score rating weight type kind status state flag mode version revision code year month day hour date time at duration " +
		"age offset port value amount price quantity is has enabled"
)

// findCandidates returns the columns worth reading in full. It reads only samples.
func (s Search) findCandidates() (found []Candidate, err error) {
	for _, child := range s.Schema.Stores() {
		if s.keptByTriggers(child) {
			continue
		}
		columns := slices.DeleteFunc(child.Whole(), func(c schema.Column) bool {
			return s.Denied(child.Name, c.Name) || c.Rowid && (!child.FullText() || s.filledByTriggers(child)) ||
				child == s.Table && (schema.Holds(child.Key(), c.Name) || c.Name == s.URL.Name) ||
				slices.ContainsFunc(s.Known.Through(child, c.Name), func(ref schema.Reference) bool { return ref.Where == "" || ref.Parent == s.Table })
		})
		samples, err := s.sample(child, columns)
		if err != nil {
			return nil, err
		}
		for i, c := range columns {
			found = append(found, s.candidates(child, c, samples[i])...)
		}
	}
	return found, nil
}

// keptByTriggers reports whether triggers look after a table's references: it is a log to
// which deletes add, or a full-text index that they empty or update.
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

// A sample counts the values in a column that are whole numbers, that look like URLs, and that are keys of the table.
type sample struct{ Numbers, URLs, Keys int }

func (s Search) sample(t *schema.Table, columns []schema.Column) (samples []sample, err error) {
	for some := range slices.Chunk(columns, 100) { // a function takes only so many arguments
		end := func(direction string) string {
			order := ""
			if len(t.ID) > 0 {
				order = "ORDER BY " + sqltext.Name(t.ID[0].Name) + " " + direction
			}
			return fmt.Sprintf("SELECT * FROM (SELECT %s FROM %s %s LIMIT %d)", sqltext.Join(some, ", ", func(i int, c schema.Column) string {
				return fmt.Sprintf("CASE typeof(%s) WHEN 'integer' THEN +%[1]s WHEN 'text' THEN substr(%[1]s, 1, 100) END COLLATE BINARY AS c%d", sqltext.Name(c.Name), i)
			}), t.Ref(), order, sampleRows)
		}
		text, err := s.Tx.Text("SELECT json_array(" + sqltext.Join(some, ", ", func(i int, _ schema.Column) string {
			isKey := "0"
			if key := s.Table.Key(); len(key) == 1 && key[0].Affinity() != "INT" {
				isKey = fmt.Sprintf("EXISTS (SELECT 1 FROM %s AS parent WHERE parent.%s = +sample.c%d)", s.Table.Ref(), schema.Names("", key), i)
			}
			return sqltext.Fill(`json_object('numbers', count(*) FILTER (WHERE {value} = CAST({value} AS INTEGER) || '' OR typeof({value}) = 'integer'),
  'urls', count(*) FILTER (WHERE {value} GLOB '*?://*' AND {value} NOT GLOB '* *://*'), 'keys', count(*) FILTER (WHERE {isKey}))`,
				sqltext.With{"value": fmt.Sprint("c", i), "isKey": isKey})
		}) + ") FROM (" + end("ASC") + " UNION ALL " + end("DESC") + ") AS sample")
		if err != nil {
			return nil, err
		}
		var more []sample
		if err := json.Unmarshal([]byte(text), &more); err != nil {
			return nil, err
		}
		samples = append(samples, more...)
	}
	return samples, nil
}

// candidates returns the ways in which one column may refer to the table.
func (s Search) candidates(child *schema.Table, c schema.Column, values sample) (found []Candidate) {
	t, words := s.Table, schema.WordsOf(c.Name)
	add := func(to schema.Column, evidence Evidence) *Candidate {
		found = append(found, Candidate{Evidence: evidence, Reference: schema.Reference{Child: child, Parent: t, From: []schema.Column{c}, To: []schema.Column{to}}})
		return &found[len(found)-1]
	}
	// Such as link_url, link_guid or link_slug.
	for _, to := range t.Columns {
		if ending := schema.WordsOf(to.Name); !schema.Holds(t.Key(), to.Name) && to.Name != s.URL.Name && child != t && len(words) > len(ending) && len(ending) > 0 &&
			words[len(words)-len(ending):].String() == ending.String() && tableNamed(s.Schema, words[:len(words)-len(ending)], t) == t &&
			(t.UniqueOn([]schema.Column{to}) || ending.EndsIn(idWords+" slug")) {
			add(to, ByName)
		}
	}
	if !schema.Holds(t.Key(), s.URL.Name) && (values.URLs > 0 || words.Any(urlWords) && values.Numbers == 0 && c.Affinity() != "INT") {
		add(s.URL, ByValue).hint = strongHint
	}
	if len(t.Key()) != 1 {
		return found
	}
	key, name := t.Key()[0], noun(words, idWords)
	named := tableNamed(s.Schema, name, t)
	kind, ofKind := s.kindBeside(child, name)
	switch {
	case countsOrFlags(c):
	case named == t && (child != t || len(name) < len(words) || len(words) > 1) || child == t && name.String() == "parent":
		add(key, ByName)
	case kind != "" && namedLikeID(c):
		candidate := add(key, ByType)
		candidate.kind, candidate.ofKind = kind, ofKind
	case key.Affinity() != "INT":
		if values.Keys > 0 && (named == nil || values.URLs > 0) {
			add(key, ByValue).hint = strongHint
		}
	case named == nil:
		if hint, possible := s.hintOf(child, c); possible && values.Numbers+int(hint) > 0 {
			add(key, ByValue).hint = hint
		}
	}
	return found
}

// countsOrFlags reports whether a column is named like num_links, items_per_page or has_link.
func countsOrFlags(c schema.Column) bool {
	words := schema.WordsOf(c.Name)
	return len(words) > 1 && !words.EndsIn(idWords) &&
		(words[:1].Any("is has num n nb count total max min") || words.Any("per") || strings.HasSuffix(strings.ToLower(c.Name), words.Last()+"s"))
}

// hintOf judges a column that is named after no table. It reports false if the column is for something else.
func (s Search) hintOf(child *schema.Table, c schema.Column) (_ hint, possible bool) {
	words := schema.WordsOf(c.Name)
	name, own := noun(words, idWords), child == s.Table
	isID := namedLikeID(c)
	switch {
	case c.Rowid, words.String() == "fk", words.String() == "ref":
		return strongHint, true
	case words.String() == "id":
		return strongHint, s.extends(child)
	case name.EndsIn(ownerWords), words.EndsIn(measureWords):
		return noHint, false
	case !own && len(name.Last()) > 3 && strings.HasSuffix(schema.WordsOf(child.Name).Last(), name.Last()): // as from_visit in historyvisits
		return noHint, false
	case !own && name.String() == "parent" && !child.HiddenRowid(): // more probably a row of its own table
		return weakHint, true
	case name.EndsIn("page") && len(name) > 1 && !isID: // current_page is rather a number
		return weakHint, true
	case name.EndsIn(linkWords + " " + roleWords), isID && name.EndsIn("source original"):
		return strongHint, true
	case own:
		return noHint, false
	case isID, slices.ContainsFunc(child.Indexes, func(index schema.Index) bool { return len(index.Terms) == 1 && index.Terms[0].Column == c.Name }):
		return weakHint, true
	}
	return noHint, true
}

// extends reports whether a table is named like more columns for the searched one, such as link_content, and numbers no rows of its own.
func (s Search) extends(child *schema.Table) bool {
	words, parent := schema.WordsOf(child.Name), schema.WordsOf(s.Table.Name)
	return len(words) > len(parent) && slices.Equal(words[:len(parent)], parent) && len(s.Known.To(child)) == 0 &&
		!s.Known.To(s.Table).From(child.Name) && sqltext.Scan(child.SQL).Mentions("AUTOINCREMENT") == 0 &&
		!slices.ContainsFunc(child.Columns, func(c schema.Column) bool {
			return tableNamed(s.Schema, noun(schema.WordsOf(c.Name), idWords), s.Table) == s.Table
		})
}

// kindBeside finds the other half of a polymorphic pair: object_type for object_id, or Django's content_type_id.
func (s Search) kindBeside(child *schema.Table, name schema.Words) (kind, ofKind string) {
	const kindWords = "type kind table model class"
	for _, c := range child.Columns {
		words := noun(schema.WordsOf(c.Name), "id name")
		if !words.EndsIn(kindWords) || name.EndsIn(kindWords) || len(name) == 0 {
			continue
		}
		stem, column := words[:len(words)-1].String(), plainName(c.Name)
		generic := name.Any("object obj target entity record subject item row ref owner parent resource model")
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

package review

import (
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/canonurl/canonurl/migrate/internal/merge"
	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
)

// A Suspect is a candidate that holds a loser's id or URL.
type Suspect struct {
	Candidate
	Rows int64
	// Likely says that it is more probably a reference than not.
	Likely bool
	// Unwritable, if not "", says what the column is that a merge cannot rewrite, such as "a list".
	Unwritable string
}

// An inquiry is a Search for the references to the losers of one merge.
type inquiry struct {
	Search
	pairs merge.Pairs
	// urlRange is a scratch table of one row, with the lowest and the highest of the losers' URLs.
	urlRange string
	// lost maps columns of the table to the scratch table of their values that only losers have.
	lost map[string]string
}

// Suspects reads every row of the columns that may refer to the table, and returns those that refer to losers.
func (s Search) Suspects(pairs merge.Pairs) (found []Suspect, err error) {
	q := inquiry{Search: s, pairs: pairs, lost: map[string]string{}}
	if q.urlRange, err = s.Tx.Scratch("range", "(low, high)"); err != nil {
		return nil, err
	}
	url := "loser." + sqltext.Name(s.URL.Name) + " COLLATE " + sqltext.Name(s.URL.Collation)
	if err := s.Tx.Exec(fmt.Sprintf("INSERT INTO %s SELECT min(%s), max(%[2]s) FROM %s", q.urlRange, url, pairs.Rows())); err != nil {
		return nil, err
	}
	for _, child := range s.Schema.Stores() {
		suspects, err := q.suspectsIn(child)
		if err != nil {
			return nil, fmt.Errorf("looking for references in %s: %w", child.Name, err)
		}
		found = append(found, suspects...)
	}
	return found, nil
}

func (q inquiry) suspectsIn(child *schema.Table) (found []Suspect, err error) {
	candidates := q.candidates(child)
	if len(candidates) == 0 {
		return nil, nil
	}
	q.Tx.Stage("looking for references in %s", child.Name)
	promising, err := q.sift(candidates)
	if err != nil {
		return nil, err
	}
	for _, c := range promising {
		if slices.ContainsFunc(found, func(surer Suspect) bool { return schema.Overlap(surer.From, c.From) }) {
			continue
		}
		suspect, err := q.examine(c)
		if err != nil {
			return nil, err
		}
		if suspect.Rows > 0 {
			found = append(found, suspect)
		}
	}
	return q.weigh(found, candidates), nil
}

func (q inquiry) lostValues(to []schema.Column) (table string, err error) {
	name := schema.Names("", to)
	if q.lost[name] == "" {
		q.lost[name], err = q.pairs.Vanishing(q.Tx, to)
	}
	return q.lost[name], err
}

func (q inquiry) byURL(c Candidate) bool { return len(c.To) == 1 && c.To[0].Name == q.URL.Name }

// sift drops the candidates of one table that hold no value of a loser. It reads the table once for all of them.
func (q inquiry) sift(candidates []Candidate) (kept []Candidate, err error) {
	kept = slices.DeleteFunc(slices.Clone(candidates), func(c Candidate) bool { return c.hint != namedHint })
	for some := range slices.Chunk(candidates[len(kept):], 100) { // a function takes only so many arguments
		tests := make([]string, len(some))
		for i, c := range some {
			if tests[i], err = q.mayHoldLoser(c); err != nil {
				return nil, err
			}
		}
		text, err := q.Tx.Text(sqltext.Fill("SELECT json_array({counts}) FROM {child} AS child WHERE {any}", sqltext.With{
			"child": some[0].Child.Ref(), "any": strings.Join(tests, " OR "),
			"counts": sqltext.Join(tests, ", ", func(_ int, test string) string { return "count(*) FILTER (WHERE " + test + ")" })}))
		if err != nil {
			return nil, err
		}
		var counts []int64
		if err := json.Unmarshal([]byte(text), &counts); err != nil {
			return nil, err
		}
		for i, c := range some {
			if counts[i] > 0 {
				kept = append(kept, c)
			}
		}
	}
	return kept, nil
}

// mayHoldLoser is sift's condition on one column. For URLs it compares with the losers' lowest and highest,
// which rules out most other text and spares the making of a table of the losers' URLs.
func (q inquiry) mayHoldLoser(c Candidate) (string, error) {
	value := schema.Names("+child.", c.From) + " COLLATE " + sqltext.Name(c.To[0].Collation)
	if q.byURL(c) {
		return fmt.Sprintf("%s BETWEEN (SELECT low FROM %s) AND (SELECT high FROM %[2]s)", value, q.urlRange), nil
	}
	lost, err := q.lostValues(c.To)
	return value + " IN (SELECT old0 FROM " + lost + ")", err
}

// weigh discounts the suspects of a table that has a surer reference: its other numbers and URLs probably mean something else.
func (q inquiry) weigh(suspects []Suspect, candidates []Candidate) (kept []Suspect) {
	strongID := func(c Candidate) bool { return c.hint == strongHint && !c.From[0].Rowid && namedLikeID(c.From[0]) }
	for _, suspect := range suspects {
		words := schema.WordsOf(suspect.From[0].Name)
		outranked := suspect.hint != namedHint && suspect.Child != q.Table && (q.Known.To(q.Table).From(suspect.Child.Name) ||
			slices.ContainsFunc(candidates, func(c Candidate) bool { return c.hint == namedHint }) ||
			suspect.hint < strongHint && !q.byURL(suspect.Candidate) && slices.ContainsFunc(suspects, func(other Suspect) bool { return other.hint == strongHint }))
		ownParent := outranked && suspect.hint == weakHint && words.Any("parent")                     // a note's parent is a note
		ownRowid := suspect.From[0].Rowid && (outranked || slices.ContainsFunc(candidates, strongID)) // as beside docid in a full-text table
		if ownParent || ownRowid {
			continue
		}
		secondEnd := words.Any(roleWords) && (suspect.hint == strongHint || q.byURL(suspect.Candidate)) // as target_id beside link_id
		if outranked && !secondEnd || suspect.hint != namedHint && words.Any("referrer referer") {
			suspect.Likely = false
		}
		kept = append(kept, suspect)
	}
	return kept
}

// examine counts the rows of a candidate that refer to losers, or none if they match only by chance.
func (q inquiry) examine(c Candidate) (suspect Suspect, err error) {
	lost, err := q.lostValues(c.To)
	if err != nil {
		return suspect, err
	}
	suspect = Suspect{Candidate: c, Likely: true}
	if slices.ContainsFunc(c.From, schema.Column.Generated) {
		suspect.Unwritable = "a generated column"
	}
	holders := merge.Children(c.Reference, lost)
	if c.Child == q.Table {
		holders += " AND NOT " + q.pairs.Loses("child")
		if q.byURL(c) { // a row may keep another spelling of its own URL
			holders += " AND child." + sqltext.Name(q.URL.Name) + " IS NOT move.new0"
		}
	}
	if c.kind != "" {
		return q.examinePair(suspect, holders)
	}
	if c.hint == namedHint && len(c.From) == 1 && plural(c.From[0]) {
		if suspect.Rows, err = q.countLists(c, lost); err != nil || suspect.Rows > 0 {
			suspect.Unwritable = "a list"
			return suspect, err
		}
	}
	if suspect.Rows, err = q.Tx.Int("SELECT count(*) FROM " + holders); err != nil || suspect.Rows == 0 || c.hint == namedHint || q.byURL(c) {
		return suspect, err
	}
	// No other column holds a UUID or the like by chance, as it may a number, a date or a word.
	random, err := q.Tx.Exists("SELECT 1 FROM " + holders + ` AND length(move.old0) >= 8 AND (typeof(move.old0) = 'blob' OR
  move.old0 GLOB '*[a-zA-Z]*' AND move.old0 NOT GLOB '*[ :]*' AND (move.old0 GLOB '*[0-9]*' OR length(move.old0) >= 16))`)
	if err != nil || random {
		return suspect, err
	}
	fits := false
	if c.hint != otherHint {
		fits, suspect.Likely, err = q.fitsKeys(c)
	}
	if !fits {
		suspect.Rows = 0
	}
	return suspect, err
}

// countLists counts the rows in which a column such as link_ids holds a list with a loser's id, as [2,3] or 2,3.
func (q inquiry) countLists(c Candidate, lost string) (int64, error) {
	return q.Tx.Int(sqltext.Fill(`SELECT count(*) FROM {child} AS child WHERE {list} GLOB '*[[,]*' AND EXISTS (
  SELECT 1 FROM json_each('[' || replace(json_quote({list} || ''), ',', '","') || ']') AS item
  WHERE trim(item.value, '[]" ') IN (SELECT old0 FROM {lost}))`, sqltext.With{
		"child": c.Child.Ref(), "list": schema.Names("child.", c.From), "lost": lost}))
}

// examinePair counts the rows of a polymorphic pair whose kind is the table, or at least is no other table.
func (s Search) examinePair(suspect Suspect, holders string) (Suspect, error) {
	var kinds []struct {
		Literal string
		Holders int64
	}
	if err := s.Tx.Select(&kinds, "SELECT quote("+suspect.kind+") AS literal, count(*) AS holders FROM "+holders+" GROUP BY 1"); err != nil {
		return suspect, err
	}
	var ours, unknown []string
	var unknownRows int64
	for _, kind := range kinds {
		switch tableNamed(s.Schema, schema.WordsOf(kind.Literal), s.Table) {
		case s.Table:
			ours, suspect.Rows = append(ours, kind.Literal), suspect.Rows+kind.Holders
		case nil:
			unknown, unknownRows = append(unknown, kind.Literal), unknownRows+kind.Holders
		}
	}
	if len(ours) == 0 && len(unknown) > 0 {
		// If other rows call the table by its name, these kinds mean something else.
		var all []string
		if err := s.Tx.Select(&all, "SELECT DISTINCT quote("+suspect.kind+") FROM "+suspect.Child.Ref()+" AS child LIMIT 1000"); err != nil {
			return suspect, err
		}
		if slices.ContainsFunc(all, func(kind string) bool { return tableNamed(s.Schema, schema.WordsOf(kind), s.Table) == s.Table }) {
			return Suspect{}, nil
		}
		ours, suspect.Rows = unknown, unknownRows
		if suspect.Likely = false; slices.ContainsFunc(unknown, isLinkKind) {
			ours, suspect.Likely = slices.DeleteFunc(unknown, func(kind string) bool { return !isLinkKind(kind) }), true
		}
	}
	test := "IN (" + strings.Join(ours, ", ") + ")"
	if len(ours) == 1 {
		test = "= " + ours[0]
	}
	suspect.Where = strings.Replace(suspect.ofKind, "%s", test, 1)
	return suspect, nil
}

func isLinkKind(kind string) bool { return schema.WordsOf(kind).EndsIn("link url bookmark") }

// fitsKeys reports whether a column's values may be the table's keys, and whether that is likely. Any small integer is
// some row's id, so without a hint the values must be many and spread over the ids, or the ids too sparse to hit by chance.
func (s Search) fitsKeys(c Candidate) (fits, likely bool, err error) {
	var counts []struct{ Total, Known, Different, Words, Mean, Rows, Top float64 }
	err = s.Tx.Select(&counts, sqltext.Fill(`SELECT total(child.uses) AS total, total(child.uses) FILTER (WHERE {key} NOTNULL) AS known,
  count({key}) AS different, count(*) FILTER (WHERE {key} GLOB '*[^0-9]*') AS words, coalesce(avg({key}), 0) AS mean,
  (SELECT count(*) FROM {table}) AS rows, (SELECT coalesce(CAST(max({key}) AS REAL), 0) FROM {table} AS parent) AS top
FROM (SELECT {column} AS value, count(*) AS uses FROM {child} WHERE {column} NOT IN (0, -1, '') GROUP BY 1) AS child
LEFT JOIN {table} AS parent ON {key} = +child.value`, sqltext.With{
		"key": schema.Names("parent.", c.To), "table": s.Table.Ref(), "column": schema.Names("", c.From) + " COLLATE BINARY", "child": c.Child.Ref()}))
	if err != nil {
		return false, false, err
	}
	n := counts[0]
	// Counts crowd at the low end. Many low ids still make a reference, unless the table has declared its references.
	spread := n.Different >= 8 && n.Mean >= n.Top/4 || n.Different > 500 && !s.Known.From(c.Child.Name)
	sparse := n.Mean > 100 && math.Pow(n.Rows/n.Top, n.Different) < 0.01
	// A reference without a foreign key often has orphans, so not all values need be keys.
	half := n.Known >= 0.5*n.Total
	noChance := n.Known >= 0.9*n.Total && (spread || sparse) || half && n.Words > 0
	return noChance || c.hint == strongHint || c.hint == weakHint && half, noChance || c.hint == strongHint && half, nil
}

// StaleText returns the contentless full-text tables that hold losers' rowids, and that no trigger would take them out of.
func (s Search) StaleText(pairs merge.Pairs) (tables []string, err error) {
	for _, o := range s.Contentless() {
		sizes, ok := s.Schema.Find(o.Name+"_docsize", "table")
		stale := !ok // without that table its rowids cannot be listed
		if ok {
			if stale, err = s.Tx.Exists(fmt.Sprintf("SELECT 1 FROM %s WHERE rowid IN (SELECT loser0 FROM %s)", sqltext.Main(sizes.Name), pairs.Name)); err != nil {
				return nil, err
			}
		}
		if stale {
			tables = append(tables, o.Name)
		}
	}
	return tables, nil
}

// Contentless returns the full-text tables that store no text, and that neither the table's delete triggers nor another table's triggers write.
func (s Search) Contentless() []schema.Object {
	return slices.DeleteFunc(slices.Clone(s.Schema.Objects), func(o schema.Object) bool {
		content, external := o.Content()
		return !external || content != "" || s.Table.WithoutRowid || s.Denied(o.Name, "rowid") || s.Schema.Effects(s.Table.Name, schema.Delete).Reach(o.Name) ||
			slices.ContainsFunc(s.Schema.Tables(), func(t *schema.Table) bool { return t != s.Table && s.Schema.Steps(t.Name, schema.Insert).Reach(o.Name) })
	})
}

var bareName = regexp.MustCompile(`^([a-z]+(_[a-z0-9]+)+|id|type|kind|model|name|status|state|active|deleted|removed|trashed)$`)

// plainName quotes a name only if it could be a keyword or has other characters, since users will read it.
func plainName(name string) string {
	if bareName.MatchString(name) {
		return name
	}
	return sqltext.Name(name)
}

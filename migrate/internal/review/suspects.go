package review

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/canonurl/canonurl/migrate/internal/merge"
	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
)

// A Suspect is a candidate that holds what only losers have.
type Suspect struct {
	Candidate
	Rows int64
	// Likely says that it is more probably a reference than not.
	Likely bool
}

// Suspects reads the candidates in full.
func (s Search) Suspects(pairs merge.Pairs) (found []Suspect, err error) {
	candidates, err := s.findCandidates()
	if err != nil {
		return nil, err
	}
	vanishing := map[string]string{}
	for _, c := range candidates {
		s.Tx.Stage("looking for references in %s", c.Reference)
		to := c.To[0].Name
		if vanishing[to] == "" {
			if vanishing[to], err = pairs.Vanishing(s.Tx, c.To); err != nil {
				return nil, err
			}
		}
		suspect, err := s.examine(c, pairs, vanishing[to])
		if err != nil {
			return nil, err
		}
		if suspect.Rows > 0 {
			found = append(found, suspect)
		}
	}
	return s.weigh(found, candidates), nil
}

// weigh allows for the surer references of a suspect's table, beside which other numbers and URLs probably mean something else.
func (s Search) weigh(suspects []Suspect, candidates []Candidate) (kept []Suspect) {
	for _, suspect := range suspects {
		words := schema.WordsOf(suspect.From[0].Name)
		surer := suspect.Evidence == ByValue && suspect.Child != s.Table && (s.Known.To(s.Table).From(suspect.Child.Name) ||
			slices.ContainsFunc(candidates, func(other Candidate) bool {
				return other.Child == suspect.Child && (other.Evidence != ByValue || other.hint == strongHint && suspect.hint != strongHint)
			}))
		byColumn := slices.ContainsFunc(candidates, func(other Candidate) bool {
			return other.Child == suspect.Child && !other.From[0].Rowid && other.To[0].Name != s.URL.Name && other.hint == strongHint && namedLikeID(other.From[0])
		})
		// A parent is then a row of that table, and a full-text table numbers its own rows.
		if surer && suspect.hint == weakHint && words.Any("parent") || suspect.From[0].Rowid && (surer || byColumn) {
			continue
		}
		secondEnd := suspect.hint == strongHint && words.Any(roleWords) // as target_id beside link_id
		suspect.Likely = suspect.Likely && (!surer || secondEnd) && (suspect.Evidence != ByValue || !words.Any("referrer referer"))
		kept = append(kept, suspect)
	}
	return kept
}

func (s Search) examine(c Candidate, pairs merge.Pairs, vanishing string) (suspect Suspect, err error) {
	suspect = Suspect{Candidate: c, Likely: true}
	holders := merge.Children(c.Reference, vanishing)
	if c.Child == s.Table {
		holders += " AND NOT " + pairs.Loses("child")
		if c.To[0].Name == s.URL.Name { // a row may keep another spelling of its own URL
			holders += " AND child." + sqltext.Name(s.URL.Name) + " IS NOT move.new0"
		}
	}
	if c.Evidence == ByType {
		return s.examinePair(suspect, holders)
	}
	if c.Evidence == ByValue && c.To[0].Name != s.URL.Name {
		var fits bool
		if fits, suspect.Likely, err = s.fitsKeys(c); err != nil || !fits {
			return suspect, err
		}
	}
	suspect.Rows, err = s.Tx.Int("SELECT count(*) FROM " + holders)
	return suspect, err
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
		// They are of other kinds for sure if some row names the table.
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

// fitsKeys reports whether a column's values may be the table's keys, and whether that is likely. Any small
// integer is some row's id, so without a hint they must be many and spread over the ids, or the ids sparse.
func (s Search) fitsKeys(c Candidate) (fits, likely bool, err error) {
	var counts []struct{ Total, Known, Different, Largest, Rows, Top float64 }
	err = s.Tx.Select(&counts, sqltext.Fill(`SELECT count(*) AS total, count(parent.{key}) AS known, count(DISTINCT parent.{key}) AS different,
  coalesce(CAST(max(parent.{key}) AS REAL), 0) AS largest, (SELECT count(*) FROM {table}) AS rows, (SELECT coalesce(CAST(max({key}) AS REAL), 0) FROM {table}) AS top
FROM (SELECT {column} COLLATE BINARY AS value FROM {child} WHERE {column} COLLATE BINARY NOT IN (0, -1, '') LIMIT 5000) AS child
LEFT JOIN {table} AS parent ON parent.{key} = +child.value`, sqltext.With{
		"key": schema.Names("", c.To), "table": s.Table.Ref(), "column": schema.Names("", c.From), "child": c.Child.Ref()}))
	if err != nil {
		return false, false, err
	}
	n := counts[0]
	spread := n.Different >= 8 && (n.Largest >= n.Top/2 || n.Different > 500)
	sparse := n.Largest > 100 && math.Pow(n.Rows/n.Top, n.Different) < 0.01
	noChance := n.Known >= 0.9*n.Total && (spread || sparse)
	// A reference without a foreign key often has orphans.
	return noChance || c.hint != noHint && n.Known >= 0.5*n.Total, noChance || c.hint == strongHint, nil
}

// StaleText returns the contentless full-text tables that hold losers' rowids, and that no trigger would take them out of.
func (s Search) StaleText(pairs merge.Pairs) (tables []string, err error) {
	for _, o := range s.Contentless() {
		sizes, ok := s.Schema.Find(o.Name+"_docsize", "table")
		stale := !ok // then there is no telling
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

var bareName = regexp.MustCompile(`^([a-z]+(_[a-z0-9]+)+|id|type|kind|model|name)$`)

// plainName quotes a name only if it could be a keyword or has other characters, since users will read it.
func plainName(name string) string {
	if bareName.MatchString(name) {
		return name
	}
	return sqltext.Name(name)
}

package merge

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/canonurl/canonurl/migrate/internal/journal"
	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
)

// Values counts the losers that hold, in one column, a value that their survivor lacks.
type Values struct {
	Table, Column string
	Losers        int64
	// Suggested is a rule that would keep them, or "".
	Suggested string
}

// counts reports whether a column is named like a count, of which even equal values add up.
func counts(c schema.Column) bool {
	words := schema.WordsOf(c.Name)
	return c.Affinity() != "TEXT" && (words.Any("count num total") || len(words) == 1 && words.Any("n visit hit click view vote"))
}

// countValues counts what only the archive holds now.
func (m *merger) countValues(pairs Pairs, archive journal.Step) error {
	t := pairs.Table
	columns := slices.DeleteFunc(schema.Without(t.Writable(), slices.Concat(t.Key(), m.schema.Counters(t, m.Refs))), func(c schema.Column) bool {
		return t == m.Scope.Table && c.Name == m.Column.Name || m.rule(t, c) != "" && m.rule(t, c) != Fill ||
			slices.ContainsFunc(m.Refs.Through(t, c.Name), func(ref schema.Reference) bool { return slices.Contains(m.Refs.Family(m.Scope.Table), ref.Parent) })
	})
	lacks := func(c schema.Column) string {
		lacks := schema.Of(Survivor)(0, c) + " IS NOT +" + journal.Old(0, c) + " COLLATE BINARY"
		if counts(c) {
			return "(" + lacks + " OR typeof(" + journal.Old(0, c) + ") = 'integer') AND " + journal.Old(0, c) + " NOT IN (0, '')"
		}
		return lacks + " AND NOT " + blank(c, journal.Old(0, c))
	}
	for some := range slices.Chunk(columns, 100) { // a function takes only so many arguments
		text, err := m.tx.Text("SELECT json_array(" + sqltext.Join(some, ", ", func(_ int, c schema.Column) string {
			return "count(*) FILTER (WHERE " + lacks(c) + ")"
		}) + ") FROM " + archived(pairs, archive))
		if err != nil {
			return err
		}
		var losers []int64
		if err := json.Unmarshal([]byte(text), &losers); err != nil {
			return err
		}
		for i, c := range some {
			if losers[i] == 0 {
				continue
			}
			example, err := m.tx.Text(fmt.Sprintf("SELECT substr(quote(%s), 1, 200) FROM %s AND %s LIMIT 1", journal.Old(0, c), archived(pairs, archive), lacks(c)))
			if err != nil {
				return err
			}
			m.Values = append(m.Values, Values{t.Name, c.Name, losers[i], m.suggest(t, c, example)})
		}
	}
	return nil
}

func (m *merger) rule(t *schema.Table, c schema.Column) string {
	if at := slices.IndexFunc(m.Combine, func(given Combination) bool { return given.Table == t && given.Column.Name == c.Name }); at >= 0 {
		return m.Combine[at].Rule
	}
	return ""
}

// suggest picks a rule by the name of a column, and by one of its values as an SQL literal.
func (m *merger) suggest(t *schema.Table, c schema.Column, example string) string {
	words, text := schema.WordsOf(c.Name), strings.HasPrefix(example, "'")
	list := words.Any("tag label keyword category")
	switch {
	case m.rule(t, c) != "" || t.UniqueOn([]schema.Column{c}) || words.Any("hash guid uuid checksum"):
		return ""
	case len(m.Refs.Through(t, c.Name)) > 0 || words.EndsIn("id") || strings.HasPrefix(example, "X'") || strings.HasPrefix(example, "'{"):
		return Fill
	case text && list && !strings.Contains(example, ",") && strings.Contains(example, " "):
		return Union + ": "
	case text && (list || strings.HasPrefix(example, "'[")):
		return Union
	case text && words.Any("note desc description comment memo annotation remark"):
		return Concat
	case !text && counts(c):
		return Sum
	case words.Any("created added first inserted published unread hidden deleted"):
		return Min
	case !text || words.Any("at date time last updated modified"):
		return Max
	}
	return Fill
}

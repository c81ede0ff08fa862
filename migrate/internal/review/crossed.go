package review

import (
	"fmt"

	"github.com/canonurl/canonurl/migrate/internal/merge"
	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
	"github.com/canonurl/canonurl/migrate/internal/txn"
)

// Crossed returns the boundaries that only the rows show. Columns such as status and project_id are
// too common to ask about in every table, so they count only if a merge would go across them.
func Crossed(tx *txn.Tx, sc *schema.Schema, pairs merge.Pairs) (found []Boundary, err error) {
	t, keys := pairs.Table, sc.ForeignKeys()
	for _, c := range t.Writable() {
		words, b := schema.WordsOf(c.Name), Boundary{Columns: []string{c.Name}}
		name := noun(words, idWords)
		// An author_id that leads to a table of authors is the page's writer, not a user.
		owner := namedLikeID(c) && (name.EndsIn("project company client") || name.String() == "author" && parentOf(sc, keys, t, c) == nil)
		var crosses string
		switch {
		case owner || words.String() == "email":
			b.Text = fmt.Sprintf("%s.%s differs between duplicates, and may say whose row it is", t.Name, c.Name)
			crosses = fmt.Sprintf("survivor.%s <> loser.%[1]s COLLATE BINARY", sqltext.Name(c.Name))
		case live(c, "") != "":
			b.Text = fmt.Sprintf("%s.%s marks a survivor as deleted or inactive, but not its duplicate", t.Name, c.Name)
			b.Where, crosses = live(c, ""), fmt.Sprintf("%s AND NOT (%s)", live(c, "loser."), live(c, "survivor."))
		default:
			continue
		}
		crossed, err := tx.Exists("SELECT 1 FROM " + pairs.Rows() + " WHERE " + crosses)
		if err != nil {
			return nil, err
		}
		if crossed {
			found = append(found, b)
		}
	}
	return found, nil
}

// live returns the condition that a status or an active flag lets its row be seen, or "" for any other column.
func live(c schema.Column, prefix string) string {
	words, name := schema.WordsOf(c.Name), prefix+plainName(c.Name)
	switch {
	case words.EndsIn("status state"):
		return "lower(coalesce(" + name + ", '')) NOT IN ('deleted', 'removed', 'trash', 'trashed')"
	case words.String() == "active", words.String() == "isactive":
		return "lower(coalesce(" + name + ", 1)) NOT IN " + falseValues
	}
	return ""
}

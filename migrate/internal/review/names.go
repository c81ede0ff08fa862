package review

import (
	"slices"
	"strings"

	"github.com/canonurl/canonurl/migrate/internal/schema"
)

// parentOf returns the table that a column refers to by a foreign key or, if it is named like an id, by its name.
func parentOf(sc *schema.Schema, keys schema.References, t *schema.Table, c schema.Column) *schema.Table {
	if refs := keys.Through(t, c.Name); len(refs) > 0 {
		return refs[0].Parent
	}
	if namedLikeID(c) {
		return tableNamed(sc, noun(schema.WordsOf(c.Name), idWords), nil)
	}
	return nil
}

func namedLikeID(c schema.Column) bool {
	words := schema.WordsOf(c.Name)
	return noun(words, idWords).String() != words.String()
}

// noun returns a name without the words in a list at its ends: fk_link_id and linkid are both link.
func noun(words schema.Words, list string) schema.Words {
	for len(words) > 0 && words.EndsIn(list) {
		words = words[:len(words)-1]
	}
	for len(words) > 0 && words[:1].Any("id fk") {
		words = words[1:]
	}
	if stem, ok := strings.CutSuffix(words.Last(), "id"); ok && len(stem) > 2 {
		return append(slices.Clip(words[:len(words)-1]), stem)
	}
	return words
}

// tableNamed returns the table whose name ends most like name. A tie goes to preferred.
func tableNamed(sc *schema.Schema, name schema.Words, preferred *schema.Table) (best *schema.Table) {
	longest := 0
	for _, t := range sc.Tables() {
		words := schema.WordsOf(t.Name)
		for i := range words {
			for k := range name {
				ending := words[i:].String()
				// A whole name, such as tags for tag_id, beats a part, such as link_tags.
				score := 2 * len(ending)
				if i == 0 {
					score++
				}
				if ending == name[k:].String() && (score > longest || score == longest && t == preferred) {
					best, longest = t, score
				}
			}
		}
	}
	return best
}

// NamedAfter returns the columns without a foreign key that are named like references to a child of the searched table.
func (s Search) NamedAfter(child *schema.Table) (refs schema.References) {
	if child == s.Table || len(child.PrimaryKey) != 1 {
		return nil
	}
	for _, t := range s.Schema.Stores() {
		for _, c := range t.Writable() {
			if (t != child || !schema.Holds(t.Key(), c.Name)) && len(s.Known.Through(t, c.Name)) == 0 && !s.Denied(t.Name, c.Name) &&
				schema.WordsOf(c.Name).Any(schema.WordsOf(child.Name).Last()) && parentOf(s.Schema, nil, t, c) == child && !s.keptByTriggers(t) {
				refs = append(refs, schema.Reference{Child: t, Parent: child, From: []schema.Column{c}, To: child.PrimaryKey})
			}
		}
	}
	return refs
}

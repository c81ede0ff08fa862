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

package migrate_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/canonurl/canonurl/canon"
	"github.com/canonurl/canonurl/migrate"
)

var seeds = flag.Uint64("seeds", 150, "how many generated databases to migrate")

// survivors works out, without the package, the number of the row that each link ends in.
func survivors(db database, key migrate.Key) map[string]string {
	order := map[migrate.Keep]string{"first": "n", "last": "n DESC", "owner DESC": "owner DESC, n"}[key.Keep]
	winners, survivor := map[string]string{}, map[string]string{}
	for _, row := range db.rows("SELECT n, url, owner, n % 7 > 0 FROM links ORDER BY " + order) {
		fields := strings.Split(row, "|")
		n, owner := fields[0], fields[2]
		page, err := canon.URL(fields[1])
		if key.Per != nil {
			page += " " + owner
		}
		if err != nil || key.Per != nil && owner == "<nil>" || key.Where != "" && fields[3] == "0" {
			page = n
		}
		if winners[page] == "" {
			winners[page] = n
		}
		survivor[n] = winners[page]
	}
	return survivor
}

func TestGeneratedDatabases(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			tables, script := generate(random)
			key := migrate.Key{Table: "links", Across: []string{"owner"}, NotRefs: []string{"*"}, Keep: pick[migrate.Keep](random, "first", "last", "owner DESC"),
				Kind: pick(random, migrate.Text, migrate.Hash), Per: pick(random, nil, nil, []string{"owner"}), Where: pick(random, "", "", "n % 7 > 0")}
			db := newDatabase(t, script)
			before, survivor := db.dump(), survivors(db, key)
			content, orphans := contentOf(db, tables), orphansOf(db, tables)

			_, err := migrate.Apply(t.Context(), db, key)
			if err != nil && strings.Contains(err.Error(), "in a new cycle") {
				db.expectDump(before)
				return
			}
			db.expectSound(err)
			equal(t, contentOf(db, tables), content)
			for _, orphan := range orphansOf(db, tables) {
				if !slices.Contains(orphans, orphan) {
					t.Errorf("new orphan: %s", orphan)
				}
			}
			live := db.rows("SELECT n FROM links")
			for n, winner := range survivor {
				equal(t, slices.Contains(live, n), n == winner)
			}
			expectRightParents(db, tables, survivor)
			expectDerived(db, tables)

			db.undo(key)
			expectDerived(db, tables)
			db.expectDump(before)
		})
	}
}

// contentOf lists the live and archived rows, without their references.
func contentOf(db database, tables []*generatedTable) (rows []string) {
	for _, g := range tables {
		for _, name := range db.rows(fmt.Sprintf("SELECT name FROM sqlite_master WHERE name IN ('%s', '_canonurl_archive_%[1]s')", g.name)) {
			rows = append(rows, db.rows(fmt.Sprintf("SELECT '%s', %s, n, url, owner, quote(payload) FROM %s", g.name, g.shape.key, name))...)
		}
	}
	slices.Sort(rows)
	return rows
}

func (g *generatedTable) join(i int) string {
	return fmt.Sprintf("%s AS child LEFT JOIN %s AS parent ON %s", g.name, g.parents[i].name, g.refers(i))
}

func orphansOf(db database, tables []*generatedTable) (rows []string) {
	for _, g := range tables {
		for i := range g.parents {
			rows = append(rows, db.rows(fmt.Sprintf("SELECT '%s', %d, child.n FROM %s WHERE parent.n IS NULL", g.name, i, g.join(i)))...)
		}
	}
	equal(db.t, len(db.rows("PRAGMA foreign_key_check")), len(rows))
	return rows
}

// expectRightParents checks that a child of a link has that link's survivor, and any other child its own parent if that is live.
func expectRightParents(db database, tables []*generatedTable, survivor map[string]string) {
	for _, g := range tables {
		for i, parent := range g.parents {
			live := db.rows("SELECT n FROM " + parent.name)
			for _, row := range db.rows(fmt.Sprintf("SELECT child.n, child.n%d, parent.n FROM %s", i, g.join(i))) {
				fields := strings.Split(row, "|")
				own, was, is := fields[0], fields[1], fields[2]
				if g == parent && g.name == "links" && was != own && survivor[was] == own {
					continue // it referred to its own duplicate, and has taken over that one's reference
				}
				if parent.name == "links" {
					equal(db.t, is, survivor[was])
				} else if slices.Contains(live, was) {
					equal(db.t, is, was)
				}
			}
		}
	}
}

func expectDerived(db database, tables []*generatedTable) {
	for _, parent := range tables {
		count := "0"
		for _, g := range tables {
			for i := range g.parents {
				if g.counted && g.parents[i] == parent {
					count += " + " + g.countFor(i)
				}
			}
		}
		db.expect(fmt.Sprintf("SELECT n FROM %s AS parent WHERE children <> %s", parent.name, count), "")
		if parent.searched && parent.shape.values[0] == "%d" {
			equal(db.t, db.rows("SELECT docid, url FROM "+parent.name+"_text ORDER BY 1"), db.rows("SELECT id, url FROM "+parent.name+" ORDER BY 1"))
		}
	}
}

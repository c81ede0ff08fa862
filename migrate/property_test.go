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

// A shape is a way to give a table an identity. Its values are written with %d for a row's number.
type shape struct {
	columns, key, options string
	types, values         []string // of the columns that children refer to
}

var shapes = []shape{
	{"id INTEGER PRIMARY KEY", "id", "", []string{"INTEGER"}, []string{"%d"}},
	{"id INTEGER PRIMARY KEY AUTOINCREMENT", "id", "", []string{"TEXT"}, []string{"%d"}},
	{"id INTEGER PRIMARY KEY", "id", "STRICT", []string{"ANY"}, []string{"%d"}},
	{"id TEXT COLLATE NOCASE PRIMARY KEY", "id", "", []string{"TEXT"}, []string{"'k%02d'"}},
	{"id INT PRIMARY KEY", "id", "WITHOUT ROWID", []string{"INT"}, []string{"%d"}},
	{"rowid TEXT UNIQUE", "rowid", "", []string{"TEXT"}, []string{"'r%d'"}},
	{`"a b" INT, "order" TEXT`, `"a b", "order"`, "WITHOUT ROWID", []string{"INT", "TEXT"}, []string{"%d / 3", "'o%02d'"}},
}

// A generatedTable has rows numbered from 1 in its column n. Each reference is to a table
// whose rows' numbers are also in the column nN, which the merge knows nothing about.
type generatedTable struct {
	name    string
	shape   shape
	rows    int
	parents []*generatedTable
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func (g *generatedTable) refColumns(i int) string {
	return strings.Join([]string{fmt.Sprint("p", i), fmt.Sprint("q", i)}[:len(g.parents[i].shape.types)], ", ")
}

func (g *generatedTable) create(random *rand.Rand) string {
	columns, constraints := []string{g.shape.columns, "n INT", "url TEXT", "owner INT", "payload ANY"}, []string{}
	if strings.Contains(g.shape.key, ",") {
		constraints = append(constraints, "PRIMARY KEY ("+g.shape.key+")")
	}
	for i, parent := range g.parents {
		for k, name := range strings.Split(g.refColumns(i), ", ") {
			columns = append(columns, name+" "+parent.shape.types[k])
		}
		columns = append(columns, fmt.Sprintf("n%d INT", i))
		constraints = append(constraints, fmt.Sprintf("FOREIGN KEY (%s) REFERENCES %s (%s) ON DELETE %s", g.refColumns(i),
			pick(random, parent.name, strings.ToUpper(parent.name)), parent.shape.key, pick(random, "CASCADE", "SET NULL", "RESTRICT", "NO ACTION")))
		if g.name != "links" && random.IntN(2) == 0 {
			constraints = append(constraints, fmt.Sprintf("UNIQUE (%s, owner) %s", g.refColumns(i), pick(random, "", "ON CONFLICT IGNORE")))
		}
	}
	return fmt.Sprintf("CREATE TABLE %s (%s) %s;", g.name, strings.Join(append(columns, constraints...), ", "), g.shape.options) + pick(random, "", "",
		fmt.Sprintf("CREATE INDEX %s_url ON %[1]s (url DESC);", g.name),
		fmt.Sprintf("CREATE TRIGGER %s_stamp AFTER UPDATE ON %[1]s BEGIN UPDATE %[1]s SET payload = 'edited' WHERE n = new.n; END;", g.name))
}

func (s shape) of(n int) string {
	return strings.ReplaceAll(strings.ReplaceAll(strings.Join(s.values, ", "), "%02d", fmt.Sprintf("%02d", n)), "%d", fmt.Sprint(n))
}

// fill leaves out the rows that break a unique constraint, so that their children are orphans from the start.
func (g *generatedTable) fill(random *rand.Rand) (script string) {
	for n := 1; n <= g.rows; n++ {
		url := fmt.Sprintf("'https://example.com/%d%s'", random.IntN(5), pick(random, "", "/", "#top", "?utm_source=x"))
		values := fmt.Sprintf("%s, %d, %s, %s, %s", g.shape.of(n), n, pick(random, url, url, url, url, "NULL", "'no url'"),
			pick(random, "1", "1", "2", "NULL"), pick(random, "NULL", "1", "1.5", "'x'", "x'00'"))
		for _, parent := range g.parents {
			target := 1 + random.IntN(parent.rows)
			values += fmt.Sprintf(", %s, %d", parent.shape.of(target), target)
		}
		script += fmt.Sprintf("INSERT OR IGNORE INTO %s VALUES (%s);", g.name, values)
	}
	return script
}

func generate(random *rand.Rand) (tables []*generatedTable, script string) {
	for i := range 1 + random.IntN(5) {
		tables = append(tables, &generatedTable{name: fmt.Sprint("t", i), shape: pick(random, shapes...), rows: 5 + random.IntN(25)})
	}
	tables[0].name = "links"
	for i, g := range tables {
		if i > 0 {
			g.parents = append(g.parents, tables[random.IntN(i)])
		}
		if random.IntN(3) == 0 { // perhaps itself, or a cycle
			g.parents = append(g.parents, pick(random, tables...))
		}
		script += g.create(random) + g.fill(random)
	}
	return tables, "PRAGMA foreign_keys = OFF; BEGIN;" + script + "COMMIT; PRAGMA foreign_keys = ON;"
}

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
			key := migrate.Key{Table: "links", Keep: pick[migrate.Keep](random, "first", "last", "owner DESC"),
				Kind: pick(random, migrate.Text, migrate.Hash), Per: pick(random, nil, nil, []string{"owner"}), Where: pick(random, "", "", "n % 7 > 0")}
			db := newDatabase(t, script)
			before, survivor := db.dump(), survivors(db, key)
			content, orphans := contentOf(db, tables), orphansOf(db, tables)

			db.apply(key)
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

			db.undo(key)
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
	parent := g.parents[i]
	return fmt.Sprintf("%s AS child LEFT JOIN %s AS parent ON (%s) = (%s)", g.name, parent.name,
		"parent."+strings.ReplaceAll(parent.shape.key, ", ", ", parent."), "child."+strings.ReplaceAll(g.refColumns(i), ", ", ", child."))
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
			for _, row := range db.rows(fmt.Sprintf("SELECT child.n%d, parent.n FROM %s", i, g.join(i))) {
				if was, is, _ := strings.Cut(row, "|"); parent.name == "links" {
					equal(db.t, is, survivor[was])
				} else if slices.Contains(live, was) {
					equal(db.t, is, was)
				}
			}
		}
	}
}

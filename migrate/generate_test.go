package migrate_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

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
	// Triggers on insert and delete keep the count of its rows in its parents' column children, or their text in a full-text table.
	counted, searched bool
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func (g *generatedTable) refColumns(i int) string {
	return strings.Join([]string{fmt.Sprint("p", i), fmt.Sprint("q", i)}[:len(g.parents[i].shape.types)], ", ")
}

func (g *generatedTable) create(random *rand.Rand) string {
	columns, constraints := []string{g.shape.columns, "n INT", "url TEXT", "owner INT", "payload ANY", "children INT"}, []string{}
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
		fmt.Sprintf("CREATE TRIGGER %s_stamp AFTER UPDATE ON %[1]s BEGIN UPDATE %[1]s SET payload = CURRENT_TIMESTAMP WHERE n = new.n; END;", g.name))
}

func (s shape) of(n int) string {
	return strings.ReplaceAll(strings.ReplaceAll(strings.Join(s.values, ", "), "%02d", fmt.Sprintf("%02d", n)), "%d", fmt.Sprint(n))
}

// fill leaves out the rows that break a unique constraint, so that their children are orphans from the start.
func (g *generatedTable) fill(random *rand.Rand) (script string) {
	for n := 1; n <= g.rows; n++ {
		url := fmt.Sprintf("'https://example.com/%d%s'", random.IntN(5), pick(random, "", "/", "#top", "?utm_source=x"))
		values := fmt.Sprintf("%s, %d, %s, %s, %s, 0", g.shape.of(n), n, pick(random, url, url, url, url, "NULL", "'no url'"),
			pick(random, "1", "1", "2", "NULL"), pick(random, "NULL", "1", "1.5", "'x'", "x'00'"))
		for _, parent := range g.parents {
			target := 1 + random.IntN(parent.rows)
			values += fmt.Sprintf(", %s, %d", parent.shape.of(target), target)
		}
		script += fmt.Sprintf("INSERT OR IGNORE INTO %s VALUES (%s);", g.name, values)
	}
	return script
}

// derive fills the counters and the full-text table, and adds their triggers.
func (g *generatedTable) derive(random *rand.Rand) (script string) {
	trigger := func(name, event, body string) {
		script += fmt.Sprintf("CREATE TRIGGER %s_%s_%s %s %[3]s ON %[1]s BEGIN %[5]s; END;", g.name, name, event, pick(random, "BEFORE", "AFTER"), body)
	}
	for i, parent := range g.parents {
		if g.counted {
			count := func(change, row string) string {
				return fmt.Sprintf("UPDATE %s SET children = children %s WHERE (%s) = (%s)", parent.name, change, parent.shape.key, qualify(row, g.refColumns(i)))
			}
			script += fmt.Sprintf("UPDATE %s AS parent SET children = children + %s;", parent.name, g.countFor(i))
			trigger(fmt.Sprint("count", i), "INSERT", count("+ 1", "new"))
			trigger(fmt.Sprint("count", i), "DELETE", count("- 1", "old"))
		}
	}
	if g.searched && g.shape.values[0] == "%d" {
		script += fmt.Sprintf("CREATE VIRTUAL TABLE %s_text USING fts4(url); INSERT INTO %[1]s_text (docid, url) SELECT id, url FROM %[1]s;", g.name)
		trigger("text", "INSERT", fmt.Sprintf("INSERT INTO %s_text (docid, url) VALUES (new.id, new.url)", g.name))
		if random.IntN(2) == 0 {
			trigger("text", "DELETE", fmt.Sprintf("DELETE FROM %s_text WHERE docid = old.id", g.name))
		}
	}
	return script
}

func qualify(row, columns string) string {
	return row + "." + strings.ReplaceAll(columns, ", ", ", "+row+".")
}

// refers is the condition that the row called child has the one called parent in its reference i.
func (g *generatedTable) refers(i int) string {
	return fmt.Sprintf("(%s) = (%s)", qualify("parent", g.parents[i].shape.key), qualify("child", g.refColumns(i)))
}

func (g *generatedTable) countFor(i int) string {
	return fmt.Sprintf("(SELECT count(*) FROM %s AS child WHERE %s)", g.name, g.refers(i))
}

func generate(random *rand.Rand) (tables []*generatedTable, script string) {
	for i := range 1 + random.IntN(5) {
		tables = append(tables, &generatedTable{name: fmt.Sprint("t", i), shape: pick(random, shapes...), rows: 5 + random.IntN(25),
			counted: random.IntN(3) == 0, searched: random.IntN(4) == 0})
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
	for _, g := range tables {
		script += g.derive(random)
	}
	return tables, "PRAGMA foreign_keys = OFF; BEGIN;" + script + "COMMIT; PRAGMA foreign_keys = ON;"
}

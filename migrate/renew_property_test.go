package migrate_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/canonurl/canonurl/migrate"
)

// handWrittenKey returns a table with a unique key in one of the ways that people write one, and the scope of that key.
func handWrittenKey(random *rand.Rand) (script, per, where string) {
	identity := pick(random, [2]string{"id INTEGER PRIMARY KEY AUTOINCREMENT"}, [2]string{"id INT"}, [2]string{"id TEXT COLLATE NOCASE PRIMARY KEY", "WITHOUT ROWID"})
	per, where = pick(random, "", ", owner"), pick(random, "1", "NOT hidden")
	column, term := "", "canonical_url(url)"
	if random.IntN(4) > 0 {
		column = fmt.Sprintf(`, "the key" TEXT AS (%s) %s %s`, pick(random, term, "trim(CANONICAL_URL(x || url))"),
			pick(random, "STORED", "STORED", "VIRTUAL"), pick(random, "", "NOT NULL", `CHECK ("the key" IS NOT NULL)`))
		term = pick(random, `"the key"`, `"the key"`, `"the key" COLLATE NOCASE DESC`, `lower("the key")`)
	}
	index := fmt.Sprintf("CREATE UNIQUE INDEX mine ON links (%s%s)%s", term, per, strings.TrimSuffix(" WHERE "+where, " WHERE 1"))
	if term == `"the key"` && where == "1" && random.IntN(2) == 0 {
		column, index = column+fmt.Sprintf(", UNIQUE (%s%s) ON CONFLICT REPLACE", term, per), ""
	}
	return fmt.Sprintf(`CREATE TABLE links (%s, n INT, x DEFAULT '', url TEXT, owner, hidden%s) %s; %s;
		CREATE INDEX by_owner ON links (owner); CREATE TABLE log (n);`, identity[0], column, identity[1], index), per, where
}

func TestRenewalOfGeneratedTables(t *testing.T) {
	for seed := range uint64(120) {
		random := rand.New(rand.NewPCG(seed, 11))
		definition, per, where := handWrittenKey(random)
		script, rarity := definition, pick(random, 2, 15)
		id := "id"
		if !strings.Contains(definition, "PRIMARY KEY") {
			id = "rowid"
		}
		for n := 100; n < 180; n++ {
			url := fmt.Sprint("https://example.com/", random.IntN(60))
			if random.IntN(rarity) == 0 {
				url = pick(random, url+"/", url+"#top", fmt.Sprint("no url ", n))
			}
			script += fmt.Sprintf("INSERT OR IGNORE INTO links (id, n, url, owner, hidden) VALUES (%d, %[1]d, '%s', %s, %d);", n, url, pick(random, "1", "2", "NULL"), random.IntN(5)/4)
		}
		for _, event := range []string{"INSERT", "UPDATE", "DELETE"} {
			script += fmt.Sprintf("CREATE TRIGGER on_%s AFTER %[1]s ON links BEGIN INSERT INTO log VALUES (1); END;", event)
		}
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			t.Log(definition)
			db := newDatabase(t, "PRAGMA user_version = 7")
			db.through(changedInPlace, "").exec("BEGIN;" + script + "COMMIT")
			const content = "SELECT id, n, url, owner, hidden FROM links NOT INDEXED"
			rows := db.rows(content)
			want := db.rows(fmt.Sprintf(`SELECT id || '>' || first FROM (
				SELECT %[3]s AS id, min(%[3]s) OVER (PARTITION BY canonical_url(+url)%[1]s) AS first FROM links NOT INDEXED
				WHERE %[2]s AND canonical_url(+url) IS NOT NULL AND (0%[1]s) = (0%[1]s)) WHERE id <> first`, per, where, id))

			got := strings.Fields(heldPairs(db.renew(migrate.RenewOptions{})))
			equal(t, slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want)))
			equal(t, db.rows(content), rows)
			db.expect("SELECT count(*) FROM log", "0")
			renewed := db.dump()
			db.renew(migrate.RenewOptions{})
			db.expectDump(renewed)

			db.exec("UPDATE links SET n = -n; DELETE FROM links WHERE n % 3")
			db.expect("PRAGMA integrity_check", "ok")
			db.renew(migrate.RenewOptions{})
			db.exec("DELETE FROM links WHERE n")
			db.renew(migrate.RenewOptions{})
			db.expectFaults("")
		})
	}
}

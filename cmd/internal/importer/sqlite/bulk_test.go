package sqlite

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/canonurl/canonurl/canon"
	"github.com/canonurl/canonurl/cmd/internal/importer"
	"github.com/canonurl/canonurl/cmd/internal/linkfile"
	"github.com/canonurl/canonurl/migrate"
	"github.com/canonurl/canonurl/sqlfunc"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// loaded imports 3000 pages, each spelled several ways, into a table on which setup has run. It returns the count, rows and schema.
func loaded(t *testing.T, kind migrate.Kind, setup string, adjust func(*Table)) []string {
	db := must(sqlfunc.Open(filepath.Join(t.TempDir(), "links.db")))
	db.MustExec("CREATE TABLE links (id INTEGER PRIMARY KEY, url TEXT);" + setup)
	must(migrate.Apply(t.Context(), db, migrate.Key{Table: "links", Column: "url", KeyColumn: "k", Kind: kind}))
	table := must(Open(t.Context(), db, importer.Options{Table: "links", InputSize: 1 << 20}, nil))
	defer table.Close()
	adjust(table)
	for batch := range 10 {
		var rows []importer.Row
		for i := batch * 1000; i < (batch+1)*1000; i++ {
			r := linkfile.Record{URL: fmt.Sprintf("https://a.com/%d?utm_source=%d", i*7%3000, i)}
			if i%150 == 0 {
				r.Fields = []linkfile.Field{{Name: "n", Value: int64(i)}}
			}
			rows = append(rows, importer.Row{Record: r, Hash: must(canon.Hash(r.URL))})
		}
		if err := table.Add(t.Context(), table.Sift(rows)); err != nil {
			t.Fatal(err)
		}
	}
	result := must(table.Finish(t.Context()))
	if table.bulk != nil && !table.unindexed {
		t.Error("the index was kept")
	}
	var state []string
	err := db.Select(&state, `
		SELECT * FROM (SELECT json_array(url, hex(k), n) FROM links ORDER BY id)
		UNION ALL SELECT * FROM (SELECT sql FROM sqlite_master WHERE sql NOT NULL ORDER BY name)
		UNION ALL SELECT * FROM pragma_integrity_check`)
	return append(must(state, err), fmt.Sprint(result))
}

func TestBulkLoadEqualsPlainInserts(t *testing.T) {
	const oldRows = "INSERT INTO links (url) VALUES ('a.com/7'), ('no link'), (NULL), ('a.com/2999'), ('b.com')"
	for _, c := range []struct {
		kind  migrate.Kind
		setup string
	}{{migrate.Text, ""}, {migrate.Text, oldRows}, {migrate.Hash, oldRows}} {
		plain := loaded(t, c.kind, c.setup, func(table *Table) { table.bulk = nil })
		for _, remembered := range []int{importer.MaxSeen, 1500} {
			bulk := loaded(t, c.kind, c.setup, func(table *Table) { table.bulk.maxSeen = remembered })
			if diff := cmp.Diff(plain, bulk); diff != "" {
				t.Errorf("%v, remembering %d keys (-plain +bulk):\n%s", c, remembered, diff)
			}
		}
	}
}

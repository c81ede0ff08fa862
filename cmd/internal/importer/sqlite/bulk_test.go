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

// loaded imports 3000 pages, each spelled several ways, and returns the count, rows and schema.
func loaded(t *testing.T, adjust func(*Table)) []string {
	path := filepath.Join(t.TempDir(), "links.db")
	db := must(sqlfunc.Open(path))
	table := must(Open(t.Context(), db, importer.Options{Table: "links"}, func(key migrate.Key, _ bool) error {
		_, err := migrate.Apply(t.Context(), db, key)
		return err
	}))
	defer table.Close()
	adjust(table)
	for batch := range 10 {
		var rows []importer.Row
		for i := batch * 1000; i < (batch+1)*1000; i++ {
			r := linkfile.Record{URL: fmt.Sprintf("https://a.com/%d#%d", i*7%3000, i)}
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
	err := table.db.Select(&state, `
		SELECT * FROM (SELECT json_array(url, url_key, n) FROM links ORDER BY id)
		UNION ALL SELECT * FROM (SELECT sql FROM sqlite_master WHERE sql NOT NULL ORDER BY name)
		UNION ALL SELECT * FROM pragma_integrity_check`)
	return append(must(state, err), fmt.Sprint(result))
}

func TestBulkLoadEqualsPlainInserts(t *testing.T) {
	plain := loaded(t, func(table *Table) { table.bulk = nil })
	for _, remembered := range []int{maxSeen, 1500} {
		bulk := loaded(t, func(table *Table) { table.bulk.maxSeen = remembered })
		if diff := cmp.Diff(plain, bulk); diff != "" {
			t.Errorf("remembering %d keys (-plain +bulk):\n%s", remembered, diff)
		}
	}
}

package speed

import (
	"database/sql"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/canonurl/canonurl/sqlfunc"
)

var connectionSection = section{
	name: "connection", title: "One row and one connection, ns each", inputs: firstCorpus,
	contenders: func(t *trial) ([]contender, error) {
		db, err := t.open(bothDriver, ":memory:")
		if err != nil {
			return nil, err
		}
		urls := t.urls[:min(len(t.urls), 5000)]
		selecting := func(function string) contender {
			return contender{name: "SELECT " + function + "(?)", units: len(urls), run: func() error {
				var key sql.NullString
				for _, url := range urls {
					if err := db.QueryRow("SELECT "+function+"(?)", url).Scan(&key); err != nil {
						return err
					}
				}
				return nil
			}}
		}
		inserting := func(name, function, rules string) contender {
			return contender{
				name: "prepared INSERT, " + name, units: len(urls),
				prepare: renewing(db, function+"(url"+rules+")"),
				run:     func() error { return insertAll(db, `INSERT OR IGNORE INTO links(url) VALUES (?)`, slices.Values(urls)) },
			}
		}
		file := t.path("open.db")
		return []contender{
			selecting("canonical_url"),
			selecting("recipe"),
			inserting("canonical_url", "canonical_url", ""),
			inserting("canonical_url, JSON rules", "canonical_url", ", '"+jsonRules+"'"),
			inserting("url_pattern, 2,000 routes", "url_pattern", ", '"+manyRoutes()+"'"),
			inserting("recipe", "recipe", ""),
			opening("open and close, "+sqlfunc.DriverName, sqlfunc.DriverName, file),
			opening("open and close, plain sqlite3", "sqlite3", file),
		}, nil
	},
	ratios: []ratio{
		{label: "SELECT, recipe / canonical_url", of: "SELECT recipe(?)", to: "SELECT canonical_url(?)"},
		{label: "INSERT, recipe / canonical_url", of: "prepared INSERT, recipe", to: "prepared INSERT, canonical_url"},
		{label: "open, ours / plain", of: "open and close, " + sqlfunc.DriverName, to: "open and close, plain sqlite3"},
	},
}

func opening(name, driver, dsn string) contender {
	const times = 200
	return contender{name: name, units: times, run: func() error {
		for range times {
			db, err := sql.Open(driver, dsn)
			if err == nil {
				err = errors.Join(db.Ping(), db.Close())
			}
			if err != nil {
				return err
			}
		}
		return nil
	}}
}

var readersSection = section{
	name: "readers", title: "Readers scanning one file at once, ns a row of each", inputs: firstCorpus,
	contenders: func(t *trial) ([]contender, error) {
		file := t.path("source.db")
		first, err := t.source(bothDriver, file)
		if err != nil {
			return nil, err
		}
		second, err := t.open(bothDriver, file)
		if err != nil {
			return nil, err
		}
		var contenders []contender
		for _, call := range []string{"canonical_url(url)", "canonical_url(url, 'loose')", "recipe(url)"} {
			contenders = append(contenders, scan(first, "one, "+call, call), contender{name: "two, " + call, run: func() error {
				var group errgroup.Group
				group.Go(executing(first, scanQuery(call)))
				group.Go(executing(second, scanQuery(call)))
				return group.Wait()
			}})
		}
		return contenders, nil
	},
	ratios: []ratio{
		{label: "two / one, default", of: "two, canonical_url(url)", to: "one, canonical_url(url)"},
		{label: "two / one, loose", of: "two, canonical_url(url, 'loose')", to: "one, canonical_url(url, 'loose')"},
		{label: "two / one, recipe", of: "two, recipe(url)", to: "one, recipe(url)"},
	},
}

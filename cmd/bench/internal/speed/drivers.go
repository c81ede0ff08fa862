package speed

import (
	"database/sql/driver"
	"errors"

	ncrucesSQLite "github.com/ncruces/go-sqlite3"
	moderncSQLite "modernc.org/sqlite"

	"github.com/canonurl/canonurl/sqlfunc/modernc"
	"github.com/canonurl/canonurl/sqlfunc/ncruces"
)

// On each driver, the recipe is registered as that driver's documentation shows.
var driversSection = section{
	name: "drivers", title: "SELECT count(f(url)) on the pure-Go drivers, ns a row",
	contenders: func(t *trial) ([]contender, error) {
		onModernc, err := t.moderncSource()
		if err != nil {
			return nil, err
		}
		onNcruces, err := t.ncrucesSource()
		if err != nil {
			return nil, err
		}
		var contenders []contender
		for _, on := range []struct {
			driver string
			exec   func(query string) error
		}{{"modernc", onModernc}, {"ncruces", onNcruces}} {
			for _, call := range []string{"url", "canonical_url(url)", "recipe(url)"} {
				contenders = append(contenders, contender{name: on.driver + ", " + call, run: func() error { return on.exec(scanQuery(call)) }})
			}
		}
		return contenders, nil
	},
	ratios: []ratio{
		{label: "modernc, recipe / canonical_url", target: "≥ 2", of: "modernc, recipe(url)", to: "modernc, canonical_url(url)"},
		{label: "ncruces, recipe / canonical_url", target: "≥ 2", of: "ncruces, recipe(url)", to: "ncruces, canonical_url(url)"},
	},
}

func init() {
	moderncSQLite.MustRegisterDeterministicScalarFunction("recipe", 1, func(_ *moderncSQLite.FunctionContext, args []driver.Value) (driver.Value, error) {
		url, _ := args[0].(string)
		return Recipe(url), nil
	})
}

// moderncSource stores the corpus in memory, and returns a function that runs SQL on it.
func (t *trial) moderncSource() (func(query string) error, error) {
	if err := modernc.Register(); err != nil {
		return nil, err
	}
	db, err := t.source("sqlite", ":memory:")
	return func(query string) error { return executing(db, query)() }, err
}

// ncrucesSource is like moderncSource. It does without database/sql, where go-sqlite3 has taken the driver's name.
func (t *trial) ncrucesSource() (func(query string) error, error) {
	conn, err := ncrucesSQLite.Open(":memory:")
	if err != nil {
		return nil, err
	}
	t.cleanups = append(t.cleanups, conn.Close)
	recipe := func(context ncrucesSQLite.Context, args ...ncrucesSQLite.Value) {
		context.ResultText(Recipe(args[0].Text()))
	}
	err = errors.Join(ncruces.Register(conn), conn.CreateFunction("recipe", 1, ncrucesSQLite.DETERMINISTIC, recipe),
		conn.Exec(`CREATE TABLE source(url TEXT)`))
	if err != nil {
		return nil, err
	}
	insert, _, err := conn.Prepare(`INSERT INTO source VALUES (?)`)
	if err != nil {
		return nil, err
	}
	defer insert.Close()
	for _, url := range t.urls {
		if err := errors.Join(insert.BindText(1, url), insert.Exec()); err != nil {
			return nil, err
		}
	}
	return conn.Exec, nil
}

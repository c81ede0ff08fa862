package speed

import (
	"database/sql"
	"errors"
	"fmt"
	"iter"

	"github.com/mattn/go-sqlite3"

	"github.com/canonurl/canonurl/canon"
	"github.com/canonurl/canonurl/sqlfunc"
)

const (
	recipeDriver = "sqlite3_recipe"
	bothDriver   = "sqlite3_both" // so that all contenders use one connection and one copy of the data
)

func registerRecipe(conn *sqlite3.SQLiteConn) error { return conn.RegisterFunc("recipe", Recipe, true) }

func init() {
	sql.Register(recipeDriver, &sqlite3.SQLiteDriver{ConnectHook: registerRecipe})
	sql.Register(bothDriver, &sqlite3.SQLiteDriver{ConnectHook: func(conn *sqlite3.SQLiteConn) error {
		return errors.Join(sqlfunc.Register(conn), registerRecipe(conn))
	}})
}

var scanSection = section{
	name: "sql", title: "SELECT count(f(url)), ns a row", inputs: corporaAndShapes,
	contenders: func(t *trial) ([]contender, error) {
		db, err := t.source(bothDriver, ":memory:")
		if err != nil {
			return nil, err
		}
		return []contender{
			scan(db, "no function", "url"),
			scan(db, "c_identity", "c_identity(url)"),
			scan(db, "canonical_url_version, an empty call into Go", "canonical_url_version()"),
			t.appending("canon.Append, outside SQL", canon.Append),
			scan(db, "canonical_url", "canonical_url(url)"),
			scan(db, "canonical_url, loose", "canonical_url(url, 'loose')"),
			scan(db, "canonical_url, JSON rules", "canonical_url(url, '"+jsonRules+"')"),
			scan(db, "recipe", "recipe(url)"),
		}, nil
	},
	ratios: []ratio{
		{label: "recipe / canonical_url", target: "≥ 6", of: "recipe", to: "canonical_url"},
		{label: "canonical_url less c_identity / Append", of: "canonical_url", ofOverhead: "c_identity", to: "canon.Append, outside SQL"},
		{label: "loose / default", target: "≤ 1.3", of: "canonical_url, loose", to: "canonical_url"},
		{label: "JSON / default", target: "≤ 1.3", of: "canonical_url, JSON rules", to: "canonical_url"},
	},
}

var functionsSection = section{
	name: "functions", title: "The other SQL functions, ns a row",
	contenders: func(t *trial) ([]contender, error) {
		db, err := t.source(bothDriver, ":memory:")
		if err != nil {
			return nil, err
		}
		var contenders []contender
		for _, call := range []string{
			"canonical_url(url)", "clean_url(url)", "same_page(url, 'https://example.com/a')", "canonical_url_hash(url)", "canonical_url_explain(url)",
			"url_resolve(url, '../a')", "url_part(url, 'host')", "url_param(url, 'id')", "url_domain(url)", "url_pattern(url)",
		} {
			contenders = append(contenders, scan(db, call, call))
		}
		return append(contenders, scan(db, "url_pattern, 2,000 routes", "url_pattern(url, '"+manyRoutes()+"')")), nil
	},
	ratios: []ratio{{label: "clean_url / canonical_url", target: "≤ 1", of: "clean_url(url)", to: "canonical_url(url)"}},
}

var rulesSection = section{
	name: "rules", title: "A scan whose rows take rules texts in turn, ns a row", inputs: firstCorpus,
	contenders: func(t *trial) ([]contender, error) {
		db, err := t.source(bothDriver, ":memory:")
		if err != nil {
			return nil, err
		}
		var contenders []contender
		for _, texts := range []int{1, 200, 257, 2000} {
			table := fmt.Sprint("texts", texts)
			_, err := db.Exec(`CREATE TABLE `+table+` AS SELECT url, json_object('drop', json_array('p' || (rowid % ?))) AS rules FROM source`, texts)
			if err != nil {
				return nil, err
			}
			contenders = append(contenders, contender{
				name: fmt.Sprint(texts, " in turn"),
				run:  executing(db, `SELECT count(canonical_url(url, rules)) FROM `+table),
			})
		}
		return contenders, nil
	},
	ratios: []ratio{{label: "257 / 200", target: "≤ 2", of: "257 in turn", to: "200 in turn"}},
}

var insertSection = section{
	name: "insert", title: "INSERT OR IGNORE ... SELECT into a keyed table in memory, ns a row",
	contenders: func(t *trial) ([]contender, error) {
		db, err := t.source(bothDriver, ":memory:")
		if err != nil {
			return nil, err
		}
		var contenders []contender
		for _, function := range []string{"c_identity", "canonical_url", "recipe"} {
			contenders = append(contenders, contender{
				name:    function,
				prepare: renewing(db, function+"(url)"),
				run:     executing(db, `INSERT OR IGNORE INTO links(url) SELECT url FROM source`),
			})
		}
		return contenders, nil
	},
	ratios: []ratio{
		{label: "recipe / canonical_url", target: "≥ 1.5", of: "recipe", to: "canonical_url"},
		{label: "canonical_url / c_identity", target: "≤ 1.15", of: "canonical_url", to: "c_identity"},
	},
}

func keyedTable(key string) string {
	return fmt.Sprintf(`CREATE TABLE IF NOT EXISTS links(id INTEGER PRIMARY KEY, url TEXT, url_key TEXT GENERATED ALWAYS AS (%s) STORED);
		CREATE UNIQUE INDEX IF NOT EXISTS links_url_key ON links(url_key)`, key)
}

// renewing replaces the table links with an empty one that has the key.
func renewing(db *sql.DB, key string) func() error {
	return executing(db, "DROP TABLE IF EXISTS links; "+keyedTable(key))
}

func scanQuery(call string) string { return "SELECT count(" + call + ") FROM source" }

func scan(db *sql.DB, name, call string) contender {
	return contender{name: name, run: executing(db, scanQuery(call))}
}

func executing(db *sql.DB, query string) func() error {
	return func() error {
		_, err := db.Exec(query)
		return err
	}
}

// insertAll is the usual loop: one prepared statement in one transaction.
func insertAll(db *sql.DB, query string, urls iter.Seq[string]) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	insert, err := tx.Prepare(query)
	if err != nil {
		return err
	}
	for url := range urls {
		if _, err := insert.Exec(url); err != nil {
			return err
		}
	}
	return tx.Commit()
}

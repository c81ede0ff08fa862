package migrate

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/canonurl/canonurl/migrate/internal/rebuild"
	"github.com/canonurl/canonurl/migrate/internal/renew"
	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
)

const scriptHeader = `-- Adds a URL key. Run it whole, on a connection that has canonurl's functions and SQLite 3.33 or later.
-- Semicolons start the lines, which makes the sqlite3 shell stop at the first error too.
`

// Script returns SQL that adds a key and merges nothing, for a migration tool to run on any database
// with the schema of db. The script stops before it changes anything if it finds duplicates, other
// columns or triggers than db has, or foreign keys that are on and would act on child rows.
func Script(ctx context.Context, db DB, key Key) (string, error) {
	if key.Keep != "" {
		return "", errors.New("a script merges no rows, so it takes no keep policy")
	}
	var statements []string
	_, err := rehearse(ctx, db, key, func(j *job) error {
		if err := j.reviewScope(); err != nil {
			return err
		}
		_, err := j.references()
		if err == nil {
			statements, err = j.script()
		}
		return err
	})
	if err != nil {
		return "", err
	}
	return scriptHeader + strings.Join(statements, "\n; ") + ";\n", nil
}

// script tries the change on j's database, and returns it with its preconditions.
func (j *job) script() ([]string, error) {
	if j.old.present {
		return nil, fmt.Errorf("%s has the key %s already", j.key.Table, j.key.KeyColumn)
	}
	in, err := j.newInstallation(j.key, foundKey{})
	if err != nil {
		return nil, err
	}
	in.id = 0 // the ids in use are not known
	triggers := rebuild.Triggers(j.schema, j.table)
	checks, addColumn := j.preconditions(triggers), in.addColumn(j.bareName(in.KeyColumn))
	change := func(rows string) []string {
		return slices.Concat(rebuild.Drops(triggers), rebuild.Rows{Table: j.table, Where: rows}.Around(addColumn), rebuild.Creates(triggers))
	}
	if err := j.renew(); err != nil {
		return nil, err
	}
	if err := rebuild.KeepingUsers(j.tx, j.schema, j.table, func() error { return j.tx.Exec(change("")...) }); err != nil {
		return nil, err
	}
	// The index is only compiled, since duplicates are for the script to find.
	if err := j.tx.Compiles(in.createIndex()); err != nil {
		return nil, err
	}
	// No row moves unless the preconditions hold, even under a tool that carries on after an error.
	return slices.Concat(checks, []string{"SAVEPOINT canonurl"}, change("EXISTS (SELECT 1 FROM _canonurl_ready)"),
		[]string{in.createIndex()}, in.guardAndRecord(), []string{"DROP TABLE _canonurl_ready", "RELEASE canonurl"}), nil
}

var plainName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// bareName quotes a column's name only if it has to. sqlc takes the quotes in ADD COLUMN for part of the name.
func (j *job) bareName(name string) string {
	if plainName.MatchString(name) && j.tx.Compiles("CREATE TEMP TABLE _canonurl_trial ("+name+" TEXT)") == nil {
		return name
	}
	return sqltext.Name(name)
}

// A precondition is a query that must have no row, and the message for whoever runs the script if it has.
type precondition struct{ faults, message string }

// preconditions puts a row in _canonurl_ready, or fails with the name of a constraint for its message.
// The temporary table is not named as temp._canonurl_ready, which sqlc cannot read.
func (j *job) preconditions(triggers []schema.Object) []string {
	t, k := j.table, j.key
	known := append(sqltext.Each(t.Columns, func(_ int, c schema.Column) string { return "column " + c.Name }),
		sqltext.Each(triggers, func(_ int, o schema.Object) string { return "trigger " + o.Name })...)
	parts := sqltext.With{"table": t.Ref(), "name": sqltext.String(t.Name), "count": len(known), "known": sqltext.Strings(known)}
	all := []precondition{{
		sqltext.Fill(`SELECT 1 FROM pragma_foreign_keys WHERE foreign_keys AND EXISTS (SELECT 1 FROM {table}) AND (
    EXISTS (SELECT 1 FROM main.sqlite_master AS child, pragma_foreign_key_list(child.name, 'main') AS ref WHERE ref."table" = {name} COLLATE NOCASE)
    OR EXISTS (SELECT 1 FROM pragma_foreign_key_check({name}, 'main')))`, parts),
		"foreign keys are on, and would act on the rows that this script moves: run PRAGMA foreign_keys = OFF first, outside any transaction; " +
			"with a tool that wraps migrations in a transaction, open its connection with foreign keys off",
	}, {
		sqltext.Fill(`SELECT count(*) FROM (SELECT 'column ' || name AS part FROM pragma_table_xinfo({name}, 'main')
    UNION ALL SELECT 'trigger ' || name FROM (SELECT * FROM main.sqlite_master UNION ALL SELECT * FROM sqlite_temp_master)
    WHERE type = 'trigger' AND tbl_name = {name} COLLATE NOCASE)
    GROUP BY NULL HAVING count(*) <> {count} OR NOT min(part IN ({known}))`, parts),
		t.Name + " has other columns or triggers than this script knows: print the script again",
	}}
	for _, c := range renew.Columns(t) {
		all = append(all, precondition{renew.StaleRows(t, c), t.Name + "." + c.Name + " is stale: run canonurl migrate to renew it"})
	}
	if !k.NonUnique {
		all = append(all, precondition{j.scope(k).Groups("1", "NULL"), t.Name + "." + k.Column + " has duplicates: merge them with canonurl migrate --keep"})
	}
	columns := sqltext.Join(all, "", func(i int, p precondition) string {
		return fmt.Sprintf("\n  fault%d CONSTRAINT %s CHECK (NOT fault%[1]d),", i, sqltext.Name(p.message))
	})
	values := sqltext.Join(all, "", func(_ int, p precondition) string { return "\n  EXISTS (" + p.faults + ")," })
	return []string{
		"DROP TABLE IF EXISTS _canonurl_ready",
		"CREATE TEMP TABLE _canonurl_ready (" + columns + "\n  version)",
		"INSERT INTO _canonurl_ready SELECT" + values + "\n  canonical_url_version()", // which fails without the functions
	}
}

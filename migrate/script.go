package migrate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/canonurl/canonurl/migrate/internal/rebuild"
	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
)

const scriptHeader = `-- Adds a URL key. Run it whole, on a connection that has canonurl's functions.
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
	_, err := rehearse(ctx, db, key, func(j *job) {
		if j.old.present {
			j.s.Refuse("%s has the key %s already", j.key.Table, j.key.KeyColumn)
		}
		j.references()
		in := j.newInstallation(j.key, foundKey{})
		in.id = 0 // the ids in use are not known
		triggers := slices.DeleteFunc(j.schema.Dependents(j.table), func(o schema.Object) bool { return o.Type != "trigger" })
		change := rebuild.Change{Table: j.table, Dependents: triggers, Definition: j.table.SQL, NewColumn: in.definition()}
		// The index is only compiled, since duplicates are for the script to find.
		rebuild.Preserving(j.s, j.schema, j.table, func() {
			j.s.ExecAll(change.Statements()...)
			j.s.Fail(j.s.Compiles(in.createIndex()))
		})
		change.If = "EXISTS (SELECT 1 FROM temp._canonurl_ready)"
		statements = slices.Concat(j.preconditions(triggers), []string{"SAVEPOINT canonurl"}, change.Statements(),
			[]string{in.createIndex()}, in.guardAndRecord(), []string{"DROP TABLE temp._canonurl_ready", "RELEASE canonurl"})
	})
	if err != nil {
		return "", err
	}
	return scriptHeader + strings.Join(statements, "\n; ") + ";\n", nil
}

// preconditions puts a row in _canonurl_ready, or fails with the name of a constraint for its message.
func (j *job) preconditions(triggers []schema.Object) []string {
	t, k := j.table, j.key
	name := sqltext.String(t.Name)
	var parts []string
	for _, c := range t.Columns {
		parts = append(parts, "column "+c.Name)
	}
	for _, trigger := range triggers {
		parts = append(parts, "trigger "+trigger.Name)
	}
	type precondition struct{ message, faults string }
	all := []precondition{
		{"foreign keys are on, and would act on the rows that this script moves: run PRAGMA foreign_keys = OFF first, outside any transaction",
			fmt.Sprintf(`SELECT 1 FROM pragma_foreign_keys WHERE foreign_keys AND EXISTS (SELECT 1 FROM %s) AND (
    EXISTS (SELECT 1 FROM main.sqlite_master AS child, pragma_foreign_key_list(child.name, 'main') AS ref WHERE ref."table" = %s COLLATE NOCASE)
    OR EXISTS (SELECT 1 FROM pragma_foreign_key_check(%[2]s, 'main')))`, t.Ref(), name)},
		{t.Name + " has other columns or triggers than this script knows: print the script again",
			fmt.Sprintf(`SELECT count(*) FROM (SELECT 'column ' || name AS part FROM pragma_table_xinfo(%s, 'main')
    UNION ALL SELECT 'trigger ' || name FROM (SELECT * FROM main.sqlite_master UNION ALL SELECT * FROM sqlite_temp_master)
    WHERE type = 'trigger' AND tbl_name = %[1]s COLLATE NOCASE)
    GROUP BY NULL HAVING count(*) <> %d OR NOT min(part IN (%s))`, name, len(parts), sqltext.Strings(parts))},
	}
	for _, other := range j.keys {
		if other.present {
			all = append(all, precondition{t.Name + "." + other.KeyColumn + " is stale: run canonurl migrate to renew it", "SELECT 1 " + staleRows(t, other.column)})
		}
	}
	if !k.NonUnique {
		all = append(all, precondition{t.Name + "." + k.Column + " has duplicates: merge them with canonurl migrate --keep", j.scope(k).Groups("1", "NULL")})
	}
	return []string{
		"DROP TABLE IF EXISTS temp._canonurl_ready",
		"CREATE TEMP TABLE _canonurl_ready (" + sqltext.Join(all, ",", func(i int, p precondition) string {
			return fmt.Sprintf("\n  fault%d CONSTRAINT %s CHECK (NOT fault%[1]d)", i, sqltext.Name(p.message))
		}) + ", version)",
		"INSERT INTO temp._canonurl_ready SELECT" + sqltext.Join(all, "", func(_ int, p precondition) string {
			return "\n  EXISTS (" + p.faults + "),"
		}) + "\n  canonical_url_version()",
	}
}

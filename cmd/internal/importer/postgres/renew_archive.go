package postgres

import (
	"context"
	"fmt"
	"strings"

	"github.com/canonurl/canonurl/sqlfunc/sqlname"
)

// archive moves the rows that have these hashes to the archive, which gains any column that the table has gained.
func (r *renewer) archive(ctx context.Context, hashes [][]byte) error {
	archive := r.sideTable("archive").Sanitize()
	script := "CREATE TABLE IF NOT EXISTS " + archive + " ();"
	var names []string
	for _, c := range r.columns {
		names = append(names, sqlname.Quote(c.Name))
		script += fmt.Sprintf("ALTER TABLE %s ADD COLUMN IF NOT EXISTS %s %s;", archive, sqlname.Quote(c.Name), c.Type)
	}
	if _, err := r.conn.Exec(ctx, script); err != nil {
		return err
	}
	return r.takeOut(ctx, archive+" ("+strings.Join(names, ", ")+")", hashes)
}

// requireChildless fails if a foreign key refers to the table, or a column in its schema is named as if it did: link_id, for links.
func (r *renewer) requireChildless(ctx context.Context) error {
	var child string
	err := r.conn.QueryRow(ctx, `SELECT coalesce(
		(SELECT min(conrelid::regclass::text) FROM pg_constraint WHERE confrelid = to_regclass($1)),
		(SELECT min(relname::text) FROM pg_attribute JOIN pg_class c ON c.oid = attrelid JOIN pg_namespace n ON n.oid = relnamespace
			WHERE nspname = $2 AND relkind IN ('r', 'p', 'f') AND attname = ANY ($3)),
		'')`, r.name(), r.schema, []string{r.table + "_id", strings.TrimSuffix(r.table, "s") + "_id"}).Scan(&child)
	if err != nil || child == "" {
		return err
	}
	return fmt.Errorf("table %s refers to %s, so nothing was changed: renew with no keep policy, "+
		"then give the held rows' children to other rows and delete them", child, r.Table)
}

// requireChildrenFollow fails if a foreign key holds keys of the table, and would not follow them when they change.
// With SET NULL or SET DEFAULT its rows would lose their parents without an error.
func (r *renewer) requireChildrenFollow(ctx context.Context) error {
	var foreignKey string
	err := r.conn.QueryRow(ctx, `SELECT coalesce(min(conname || ' of table ' || conrelid::regclass::text), '')
		FROM pg_constraint JOIN pg_attribute ON attrelid = confrelid AND attnum = ANY (confkey)
		WHERE confrelid = to_regclass($1) AND attname IN ('url_key', 'url_hash') AND confupdtype <> 'c'`, r.name()).Scan(&foreignKey)
	if err != nil || foreignKey == "" {
		return err
	}
	return fmt.Errorf("the foreign key %s refers to keys that would change, so nothing was changed: give it ON UPDATE CASCADE first", foreignKey)
}

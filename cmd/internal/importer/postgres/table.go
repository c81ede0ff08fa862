package postgres

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/canonurl/canonurl/canon"
	"github.com/canonurl/canonurl/cmd/internal/importer"
	"github.com/canonurl/canonurl/sqlfunc/sqlname"
)

// lock makes importers take turns. On shards, postgres_fdw would otherwise fail
// one of two that insert the same key, or deadlock where no server can see it.
func lock(ctx context.Context, tx pgx.Tx, name string) error {
	_, err := tx.Exec(ctx, "SELECT pg_advisory_xact_lock(hashtext('canonurl'), hashtext($1))", name)
	return err
}

// prepare creates the table if it is missing, and settles its rules.
func (t *Table) prepare(ctx context.Context, tx pgx.Tx, opts importer.Options) error {
	if err := lock(ctx, tx, ""); err != nil {
		return err
	}
	given := pgx.Identifier(strings.SplitN(opts.Table, ".", 2)).Sanitize()
	var missing bool
	if err := tx.QueryRow(ctx, "SELECT to_regclass($1) IS NULL", given).Scan(&missing); err != nil {
		return err
	}
	if missing {
		_, err := tx.Exec(ctx, "CREATE TABLE "+given+` (
			id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
			url text NOT NULL, url_key text NOT NULL, url_hash bytea NOT NULL UNIQUE)`)
		if err != nil {
			return err
		}
	}
	var schema, name string
	err := tx.QueryRow(ctx, `
		SELECT nspname, relname, relkind = 'f' OR EXISTS (
			SELECT FROM pg_partition_tree(c.oid) JOIN pg_class part ON part.oid = relid WHERE part.relkind = 'f')
		FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE c.oid = to_regclass($1)`, given).Scan(&schema, &name, &t.sharded)
	if err != nil {
		return err
	}
	t.name = pgx.Identifier{schema, name}.Sanitize()
	if err := t.declareColumns(ctx, tx); err != nil {
		return err
	}
	return t.settleRules(ctx, tx, opts, pgx.Identifier{schema, "_canonurl_keys"}.Sanitize(), name, missing)
}

func (t *Table) declareColumns(ctx context.Context, tx pgx.Tx) error {
	rows, _ := tx.Query(ctx, `
		SELECT attname,
			attnum < 0 OR attidentity <> '' OR attgenerated <> '' OR attname IN ('url', 'url_key', 'url_hash')
				OR coalesce(pg_get_expr(adbin, adrelid) LIKE 'nextval(%', false) AS reserved,
			typcategory = 'S' AS textual, atthasdef OR typdefault IS NOT NULL AS has_default
		FROM pg_attribute JOIN pg_type t ON t.oid = atttypid
			LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
		WHERE attrelid = to_regclass($1) AND NOT attisdropped AND (attname <> 'url_hash' OR typsend = 'byteasend'::regproc)`, t.name)
	columns, err := pgx.CollectRows(rows, pgx.RowToAddrOfStructByPos[importer.Column])
	if err != nil {
		return err
	}
	for _, column := range columns {
		t.columns.Declare(column)
	}
	if t.columns.Named("url") == nil || t.columns.Named("url_hash") == nil {
		return fmt.Errorf("table %s needs the columns url (text) and url_hash (bytea, unique): add them, or choose another table", t.name)
	}
	return nil
}

func (t *Table) settleRules(ctx context.Context, tx pgx.Tx, opts importer.Options, records, name string, created bool) error {
	var missing bool // IF NOT EXISTS would need the right to create tables
	err := tx.QueryRow(ctx, "SELECT to_regclass($1) IS NULL", records).Scan(&missing)
	if err == nil && missing {
		_, err = tx.Exec(ctx, "CREATE TABLE "+records+" (table_name text PRIMARY KEY, rules text NOT NULL, version integer NOT NULL)")
	} else if err == nil && created { // any record is of a table that was dropped
		_, err = tx.Exec(ctx, "DELETE FROM "+records+" WHERE table_name = $1", name)
	}
	if err != nil {
		return err
	}

	spec, version := opts.NewRules(), canon.Version
	err = tx.QueryRow(ctx, "SELECT rules, version FROM "+records+" WHERE table_name = $1", name).Scan(&spec, &version)
	unrecorded := errors.Is(err, pgx.ErrNoRows)
	if err != nil && !unrecorded {
		return err
	}
	if t.rules, err = opts.ChooseRules(spec, version); err != nil || !unrecorded {
		return err
	}
	if err := t.checkHashes(ctx, tx); err != nil {
		return err
	}
	_, err = tx.Exec(ctx, "INSERT INTO "+records+" (table_name, rules, version) VALUES ($1, $2, $3)", name, spec, version)
	return err
}

// checkHashes makes sure that rows put in by other means have the hashes that t's rules give.
func (t *Table) checkHashes(ctx context.Context, tx pgx.Tx) error {
	var url string
	var stored []byte
	rows, _ := tx.Query(ctx, "SELECT url, url_hash FROM "+t.name+" WHERE url IS NOT NULL")
	_, err := pgx.ForEachRow(rows, []any{&url, &stored}, func() error {
		if hash, err := t.rules.Hash(url); err == nil && !slices.Equal(hash[:], stored) {
			return &importer.RulesError{Problem: fmt.Sprintf(
				"table %s has no recorded rules, and the url_hash of %.80q is not what the rules %s give", t.name, url, t.rules)}
		}
		return nil
	})
	return err
}

// maxName is the length in bytes at which PostgreSQL cuts a name short.
const maxName = 63

func (t *Table) addColumn(ctx context.Context, name string, _ any) (*importer.Column, error) {
	name = strings.ToLower(name) // so that it needs no quotes
	switch {
	case len(name) > maxName:
		return nil, fmt.Errorf("PostgreSQL allows names of at most %d bytes", maxName)
	case t.sharded:
		return nil, errors.New("the table is on other servers, so add the column there and here first")
	}
	_, err := t.conn.Exec(ctx, "ALTER TABLE "+t.name+" ADD COLUMN IF NOT EXISTS "+sqlname.Quote(name)+" text")
	return &importer.Column{Name: name, Textual: true}, err
}

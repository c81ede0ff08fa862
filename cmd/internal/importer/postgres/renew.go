package postgres

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/canonurl/canonurl/canon"
	"github.com/canonurl/canonurl/migrate"
)

// RenewOptions say which table [Renew] works on, and what becomes of new duplicates.
type RenewOptions struct {
	Table string
	// Keep is KeepFirst or KeepLast, by the column id. With "", no row is removed.
	Keep   migrate.Keep
	DryRun bool
}

// A Renewal says what [Renew] did, or would do.
type Renewal struct {
	Table   string          `json:"table"`
	Outcome migrate.Outcome `json:"outcome"`
	// Changed counts the rows that got another key.
	Changed int `json:"changed"`
	// Held counts the duplicates that stay under a stand-in key, and Keyless the rows that have one because they hold no URL.
	Held    int `json:"held,omitempty"`
	Keyless int `json:"keyless,omitempty"`
	// Archived counts the duplicates that were moved to the table Archive.
	Archived int    `json:"archived,omitempty"`
	Archive  string `json:"archive,omitempty"`
}

// A renewer works on one table.
type renewer struct {
	RenewOptions
	conn          *pgx.Conn
	schema, table string
	sharded       bool
	columns       []typedColumn
	rules         *canon.Rules
	version       int
}

type typedColumn struct {
	Name, Type string
	Generated  bool
}

// Renew gives the rows of an imported table today's keys. Imports wait for it.
func Renew(ctx context.Context, url string, opts RenewOptions) (_ Renewal, err error) {
	if !slices.Contains([]migrate.Keep{"", migrate.KeepFirst, migrate.KeepLast}, opts.Keep) {
		return Renewal{}, errors.New("on PostgreSQL the keep policy is first or last")
	}
	conn, err := connect(ctx, url)
	if err != nil {
		return Renewal{}, err
	}
	defer func() { err = errors.Join(err, conn.Close(context.WithoutCancel(ctx))) }()
	r := &renewer{RenewOptions: opts, conn: conn}
	if err := r.open(ctx); err != nil {
		return Renewal{}, err
	}
	if opts.DryRun {
		p, err := r.plan(ctx)
		return p.Renewal, err
	}
	// This is the lock that imports take turns by, held until the connection closes.
	if _, err := conn.Exec(ctx, "SELECT pg_advisory_lock(hashtext('canonurl'), hashtext($1))", r.name()); err != nil {
		return Renewal{}, err
	}
	if r.sharded {
		return r.renewShards(ctx)
	}
	return r.renewLocal(ctx)
}

func (r *renewer) name() string    { return pgx.Identifier{r.schema, r.table}.Sanitize() }
func (r *renewer) records() string { return pgx.Identifier{r.schema, "_canonurl_keys"}.Sanitize() }

// sideTable names a table that belongs to r's. A name that PostgreSQL would cut short ends in a checksum.
func (r *renewer) sideTable(purpose string) pgx.Identifier {
	const longest, kept = 63, 54
	name := "_canonurl_" + purpose + "_" + r.table
	if len(name) > longest {
		name = fmt.Sprintf("%s_%08x", strings.ToValidUTF8(name[:kept], ""), crc32.ChecksumIEEE([]byte(name)))
	}
	return pgx.Identifier{r.schema, name}
}

func (r *renewer) transact(ctx context.Context, work func() error) error {
	return pgx.BeginTxFunc(ctx, r.conn, pgx.TxOptions{IsoLevel: pgx.ReadCommitted}, func(pgx.Tx) error { return work() })
}

// open finds the table, its columns and its record.
func (r *renewer) open(ctx context.Context) error {
	err := r.conn.QueryRow(ctx, `
		SELECT nspname, relname, relkind = 'f' OR EXISTS (
			SELECT FROM pg_partition_tree(c.oid) JOIN pg_class part ON part.oid = relid WHERE part.relkind = 'f')
		FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE c.oid = to_regclass($1)`,
		pgx.Identifier(strings.SplitN(r.Table, ".", 2)).Sanitize()).Scan(&r.schema, &r.table, &r.sharded)
	if errors.Is(err, pgx.ErrNoRows) {
		return fmt.Errorf("no such table: %s", r.Table)
	} else if err != nil {
		return err
	}
	rows, _ := r.conn.Query(ctx, `SELECT attname, format_type(atttypid, atttypmod), attgenerated <> ''
		FROM pg_attribute WHERE attrelid = to_regclass($1) AND attnum > 0 AND NOT attisdropped ORDER BY attnum`, r.name())
	if r.columns, err = pgx.CollectRows(rows, pgx.RowToStructByPos[typedColumn]); err != nil {
		return err
	}
	return r.readRecord(ctx)
}

func (r *renewer) readRecord(ctx context.Context) error {
	const undefinedTable = "42P01"
	var rules string
	err := r.conn.QueryRow(ctx, "SELECT rules, version FROM "+r.records()+" WHERE table_name = $1", r.table).Scan(&rules, &r.version)
	switch failure, _ := errors.AsType[*pgconn.PgError](err); {
	case errors.Is(err, pgx.ErrNoRows) || failure != nil && failure.Code == undefinedTable:
		return fmt.Errorf("table %s has no recorded rules, so nothing was imported into it and there are no keys to renew", r.Table)
	case err != nil:
		return err
	case r.version > canon.Version:
		return fmt.Errorf("table %s has keys of format %d from a newer release of canonurl, and was left alone", r.Table, r.version)
	}
	if r.rules, err = canon.ParseRules(rules); err != nil {
		return fmt.Errorf("the rules of table %s: %w", r.Table, err)
	}
	return nil
}

// writable returns the type of a column that an UPDATE can set, or "" if there is none of that name.
func (r *renewer) writable(name string) string {
	for _, c := range r.columns {
		if c.Name == name && !c.Generated {
			return c.Type
		}
	}
	return ""
}

// renewLocal renews a table that lies on one server, in one transaction.
func (r *renewer) renewLocal(ctx context.Context) (Renewal, error) {
	var p plan
	err := r.transact(ctx, func() (err error) {
		if _, err := r.conn.Exec(ctx, "LOCK TABLE "+r.name()+" IN SHARE ROW EXCLUSIVE MODE"); err != nil {
			return err
		}
		if p, err = r.plan(ctx); err != nil {
			return err
		}
		for _, moves := range [][]move{p.vacating, p.moves} {
			if err := r.rekey(ctx, r.name(), moves); err != nil {
				return err
			}
		}
		if len(p.losers) > 0 {
			if err := r.archive(ctx, p.losers); err != nil {
				return err
			}
		}
		return r.recordVersion(ctx, canon.Version)
	})
	return p.Renewal, err
}

// rekey carries out moves on a table that has the columns of r's.
func (r *renewer) rekey(ctx context.Context, table string, moves []move) error {
	from, to, keys := columnsOf(moves)
	assignments := "url_hash = move.new_hash"
	if r.writable("url_key") != "" {
		assignments += ", url_key = move.new_key"
	}
	_, err := r.conn.Exec(ctx, "UPDATE "+table+" AS link SET "+assignments+`
		FROM unnest($1::bytea[], $2::bytea[], $3::text[]) AS move (old_hash, new_hash, new_key)
		WHERE link.url_hash = move.old_hash`, from, to, keys)
	return err
}

func (r *renewer) recordVersion(ctx context.Context, version int) error {
	_, err := r.conn.Exec(ctx, "UPDATE "+r.records()+" SET version = $1 WHERE table_name = $2", version, r.table)
	return err
}

// takeOut deletes the rows that have these hashes, and inserts them into target.
func (r *renewer) takeOut(ctx context.Context, target string, hashes [][]byte) error {
	_, err := r.conn.Exec(ctx, "WITH gone AS (DELETE FROM "+r.name()+" WHERE url_hash = ANY ($1) RETURNING *) INSERT INTO "+target+" SELECT * FROM gone", hashes)
	return err
}

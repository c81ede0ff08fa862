package postgres

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/canonurl/canonurl/canon"
	"github.com/canonurl/canonurl/sqlfunc/sqlname"
)

// renewShards renews a table that lies on several servers. A row with a new hash belongs on another
// shard, so it is deleted and inserted.
func (r *renewer) renewShards(ctx context.Context) (Renewal, error) {
	if err := r.transact(ctx, func() error { return r.recoverCopy(ctx) }); err != nil {
		return Renewal{}, err
	}
	p, err := r.plan(ctx)
	if err != nil {
		return Renewal{}, err
	}
	if p.Changed+p.Archived > 0 {
		if err := r.requireMovable(ctx); err != nil {
			return Renewal{}, err
		}
		// An old format keeps imports out until the last step is done.
		if err := r.recordVersion(ctx, min(r.version, canon.Version-1)); err != nil {
			return Renewal{}, err
		}
	}
	for _, moves := range [][]move{p.vacating, p.moves} {
		from, to, _ := columnsOf(moves)
		if err := r.withCopy(ctx, from, to, func() error { return r.moveRows(ctx, moves) }); err != nil {
			return Renewal{}, err
		}
	}
	if err := r.withCopy(ctx, p.losers, nil, func() error { return r.archive(ctx, p.losers) }); err != nil {
		return Renewal{}, err
	}
	return p.Renewal, r.recordVersion(ctx, canon.Version)
}

// copyTable holds the rows of the step that is under way, each with the hash that it is to get.
func (r *renewer) copyTable() string { return r.sideTable("moving").Sanitize() }

// withCopy commits a step that takes out the rows with the hashes from. The shards commit one after another, and the
// coordinator last, so a failure between two could lose a row. Hence the coordinator first commits a copy of them.
func (r *renewer) withCopy(ctx context.Context, from, to [][]byte, step func() error) error {
	if len(from) == 0 {
		return nil
	}
	err := r.transact(ctx, func() error {
		if _, err := r.conn.Exec(ctx, "CREATE TABLE "+r.copyTable()+" (LIKE "+r.name()+", _canonurl_new_hash bytea)"); err != nil {
			return err
		}
		_, err := r.conn.Exec(ctx, "INSERT INTO "+r.copyTable()+" SELECT link.*, new_hash FROM "+r.name()+` AS link
			JOIN unnest($1::bytea[], $2::bytea[]) AS move (old_hash, new_hash) ON url_hash = old_hash WHERE url_hash = ANY ($1)`, from, to)
		return err
	})
	if err != nil {
		return err
	}
	err = r.transact(ctx, func() error {
		if err := step(); err != nil {
			return err
		}
		_, err := r.conn.Exec(ctx, "DROP TABLE "+r.copyTable())
		return err
	})
	if err != nil {
		return fmt.Errorf("%w; the rows that were to move are safe in %s, and the next renewal puts back any that are missing", err, r.copyTable())
	}
	return nil
}

// moveRows takes the rows from the shards and not from the copy, since they may have been edited meanwhile.
func (r *renewer) moveRows(ctx context.Context, moves []move) error {
	if _, err := r.conn.Exec(ctx, "DELETE FROM "+r.copyTable()); err != nil {
		return err
	}
	from, _, _ := columnsOf(moves)
	if err := r.takeOut(ctx, r.copyTable(), from); err != nil {
		return err
	}
	return r.insertCopy(ctx, moves)
}

// insertCopy carries out moves on the copy, and inserts it into the table.
func (r *renewer) insertCopy(ctx context.Context, moves []move) error {
	if err := r.rekey(ctx, r.copyTable(), moves); err != nil {
		return err
	}
	var names []string
	for _, c := range r.columns {
		if !c.Generated {
			names = append(names, sqlname.Quote(c.Name))
		}
	}
	_, err := r.conn.Exec(ctx, fmt.Sprintf("INSERT INTO %s (%s) OVERRIDING SYSTEM VALUE SELECT %[2]s FROM %s", r.name(), strings.Join(names, ", "), r.copyTable()))
	return err
}

// recoverCopy leaves the table with each row of a failed step exactly once. A row that had left its
// shard and not reached the next comes back under a stand-in key, which the renewal then replaces.
func (r *renewer) recoverCopy(ctx context.Context) error {
	var found bool
	if err := r.conn.QueryRow(ctx, "SELECT to_regclass($1) IS NOT NULL", r.copyTable()).Scan(&found); err != nil || !found {
		return err
	}
	var (
		hash            []byte
		stayed, arrived bool
		lost            []move
		present, twice  [][]byte
	)
	rows, _ := r.conn.Query(ctx, fmt.Sprintf(`
		SELECT saved.url_hash, stayed.url IS NOT NULL, arrived.url IS NOT NULL FROM %s AS saved
		LEFT JOIN %s AS stayed ON (stayed.url_hash, stayed.url) = (saved.url_hash, saved.url)
		LEFT JOIN %[2]s AS arrived ON (arrived.url_hash, arrived.url) = (saved._canonurl_new_hash, saved.url)`, r.copyTable(), r.name()))
	_, err := pgx.ForEachRow(rows, []any{&hash, &stayed, &arrived}, func() error {
		if stayed && arrived {
			twice = append(twice, hash)
		}
		if stayed || arrived {
			present = append(present, hash)
		} else {
			lost = append(lost, move{hash, fmt.Sprintf("held:%x", hash)})
		}
		return nil
	})
	if err != nil {
		return err
	}
	if _, err := r.conn.Exec(ctx, "DELETE FROM "+r.name()+" WHERE url_hash = ANY ($1)", twice); err != nil {
		return err
	}
	if _, err := r.conn.Exec(ctx, "DELETE FROM "+r.copyTable()+" WHERE url_hash = ANY ($1)", present); err != nil {
		return err
	}
	if err := r.insertCopy(ctx, lost); err != nil {
		return err
	}
	_, err = r.conn.Exec(ctx, "DROP TABLE "+r.copyTable())
	return err
}

// requireMovable fails if a row would lose something on its way to another shard.
func (r *renewer) requireMovable(ctx context.Context) error {
	rows, _ := r.conn.Query(ctx, `
		SELECT srvname, ftrelid::regclass::text,
			coalesce((SELECT option_value FROM pg_options_to_table(ftoptions) WHERE option_name = 'schema_name'), nspname),
			coalesce((SELECT option_value FROM pg_options_to_table(ftoptions) WHERE option_name = 'table_name'), relname)
		FROM pg_foreign_table JOIN pg_foreign_server s ON s.oid = ftserver
			JOIN pg_class c ON c.oid = ftrelid JOIN pg_namespace n ON n.oid = relnamespace
		WHERE ftrelid = to_regclass($1) OR ftrelid IN (SELECT relid FROM pg_partition_tree(to_regclass($1)))`, r.name())
	shards, err := pgx.CollectRows(rows, pgx.RowToStructByPos[shard])
	if err != nil {
		return err
	}
	for _, s := range shards {
		switch obstacle, err := s.obstacle(ctx, r.conn); {
		case err != nil:
			return fmt.Errorf("reading the schema of shard %s: %w", s.Server, err)
		case obstacle != "":
			return fmt.Errorf("renewal moves rows between shards, so nothing was changed: on %s, %s", s.Server, obstacle)
		}
	}
	return nil
}

// A shard is a foreign table, called Local on the coordinator.
type shard struct{ Server, Local, Schema, Table string }

// obstacle reads the shard's catalog, through foreign tables that are rolled back.
func (s shard) obstacle(ctx context.Context, conn *pgx.Conn) (obstacle string, err error) {
	tx, err := conn.Begin(ctx)
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, tx.Rollback(ctx)) }()
	for name, columns := range map[string]string{
		"namespace":  "oid oid, nspname name",
		"class":      "oid oid, relname name, relnamespace oid",
		"attribute":  "attrelid oid, attname name, attnum smallint, attisdropped boolean",
		"constraint": "conname name, confrelid oid",
	} {
		_, err := tx.Exec(ctx, fmt.Sprintf("CREATE FOREIGN TABLE pg_temp.shard_%s (%s) SERVER %s OPTIONS (schema_name 'pg_catalog', table_name 'pg_%[1]s')",
			name, columns, sqlname.Quote(s.Server)))
		if err != nil {
			return "", err
		}
	}
	err = tx.QueryRow(ctx, `
		WITH remote AS (
			SELECT c.oid FROM shard_class c JOIN shard_namespace n ON n.oid = relnamespace WHERE nspname = $1 AND relname = $2
		), declared AS (
			SELECT coalesce((SELECT option_value FROM pg_options_to_table(attfdwoptions) WHERE option_name = 'column_name'), attname)
			FROM pg_attribute WHERE attrelid = to_regclass($3)
		)
		SELECT coalesce(
			(SELECT 'the column ' || min(attname) || ' would be lost; declare it on the coordinator too' FROM shard_attribute
				WHERE attrelid IN (TABLE remote) AND attnum > 0 AND NOT attisdropped AND attname NOT IN (TABLE declared)),
			(SELECT 'the foreign key ' || min(conname) || ' refers to rows that would leave; drop it first' FROM shard_constraint
				WHERE confrelid IN (TABLE remote)),
			'')`, s.Schema, s.Table, s.Local).Scan(&obstacle)
	return obstacle, err
}

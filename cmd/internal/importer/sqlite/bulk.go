package sqlite

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"github.com/canonurl/canonurl/canon"
	"github.com/canonurl/canonurl/cmd/internal/hashset"
	"github.com/canonurl/canonurl/cmd/internal/importer"
	"github.com/canonurl/canonurl/sqlfunc/sqlname"
)

const (
	rowsPerStatement = 64
	maxParameters    = 32766 // SQLite's limit for a statement
	minBulkRows      = 1000
	// inputPerOldRow is the size of input, for each row that the table has, from which a new index pays.
	inputPerOldRow = 20
)

// bulkLoad fills a table without its index, which is several times faster to build by
// sorting afterwards. Meanwhile it knows the keys by heart. The transaction hides this from others.
type bulkLoad struct {
	index     schemaObject
	lastRowid int64 // before the import

	seen       hashset.Set
	maxSeen    int
	overflowed bool // whether duplicates may have got past seen
}

// planBulk allows a bulk load only where it pays, and nothing can tell it from plain inserts.
func (t *Table) planBulk(ctx context.Context, objects []schemaObject, inputSize int64) error {
	others := slices.DeleteFunc(objects, func(o schemaObject) bool {
		return o.Type == "table" || o.Type == "trigger" && strings.HasPrefix(o.Name, "_canonurl_")
	})
	if t.key.Version == 0 || len(t.key.Per) > 0 || t.key.Where != "" || t.withoutRowid || t.overridesConflicts ||
		len(others) != 1 || others[0].Type != "index" || !t.columns.Named("rowid").Reserved {
		return nil
	}
	b, possible := &bulkLoad{index: others[0], maxSeen: importer.MaxSeen}, false
	err := t.tx.QueryRowContext(ctx, `
		SELECT (SELECT coalesce(max(rowid), 0) FROM `+t.name+`),
			(SELECT group_concat(name || ' ' || coll) FROM pragma_index_xinfo(:index) WHERE key) IS :key || ' BINARY'
			AND (SELECT "unique" AND NOT partial AND origin = 'c' FROM pragma_index_list(:table))
			AND NOT EXISTS (SELECT 1 FROM sqlite_master WHERE name = 'sqlite_stat1') -- dropping an index drops its statistics
			AND NOT EXISTS (SELECT 1 FROM sqlite_master m, pragma_foreign_key_list(m.name) f WHERE f."table" = :table COLLATE NOCASE
				AND (f."to" = :key COLLATE NOCASE OR m.name = :table COLLATE NOCASE))`,
		sql.Named("index", b.index.Name), sql.Named("key", t.key.KeyColumn), sql.Named("table", t.key.Table)).Scan(&b.lastRowid, &possible)
	if err != nil || !possible || b.lastRowid < 0 || b.lastRowid > min(importer.MaxSeen, inputSize/inputPerOldRow) {
		return err
	}
	t.bulk = b
	return t.learnKeys()
}

// learnKeys reads the keys that the table has. It passes no context, since watching one is slow, and the transaction has it.
func (t *Table) learnKeys() error {
	rows, err := t.tx.Query(fmt.Sprintf("SELECT %[2]s FROM %[1]s WHERE %[2]s NOT NULL", t.name, sqlname.Quote(t.key.KeyColumn)))
	if err != nil {
		return err
	}
	defer rows.Close()
	for key := any(nil); rows.Next(); {
		if err := rows.Scan(&key); err != nil {
			return err
		}
		if hash, ok := key.([]byte); ok && len(hash) == len(hashset.Hash{}) {
			t.bulk.seen.Add(hashset.Hash(hash))
		} else if text, ok := key.(string); ok {
			t.bulk.seen.Add(canon.HashKey([]byte(text)))
		}
	}
	return rows.Err()
}

// pays reports whether so many new rows are worth a new index. An import that is run again has few.
func (b *bulkLoad) pays(newRows int64) bool { return newRows >= max(minBulkRows, b.lastRowid/50) }

// repeats reports whether an earlier row is known to have had r's key.
func (b *bulkLoad) repeats(r importer.Row) bool {
	if b.seen.Len() < b.maxSeen {
		return !b.seen.Add(r.Hash)
	}
	known := b.seen.Has(r.Hash)
	b.overflowed = b.overflowed || !known
	return known
}

func (t *Table) dropIndex(ctx context.Context) error {
	t.unindexed, t.last = true, insert{}
	// The cache now only sizes the sorter's runs.
	_, err := t.tx.ExecContext(ctx, "PRAGMA cache_size = -2048; PRAGMA threads = 2; DROP INDEX "+sqlname.Quote(t.bulk.index.Name))
	return err
}

// buildIndex first removes any later spellings that got in.
func (t *Table) buildIndex(ctx context.Context) error {
	if t.bulk.overflowed {
		result, err := t.tx.ExecContext(ctx, fmt.Sprintf(`
			DELETE FROM %[1]s WHERE rowid IN (
				SELECT value FROM (
					SELECT min(rowid) AS first, json_group_array(rowid) AS every FROM %[1]s
					GROUP BY %[2]s HAVING count(*) > 1
				), json_each(every) WHERE value > max(first, ?))`, t.name, sqlname.Quote(t.key.KeyColumn)), t.bulk.lastRowid)
		if err != nil {
			return err
		}
		removed, _ := result.RowsAffected() // go-sqlite3 always knows
		t.newRows -= removed
	}
	_, err := t.tx.ExecContext(ctx, t.bulk.index.SQL)
	return err
}

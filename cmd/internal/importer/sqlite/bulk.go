package sqlite

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/canonurl/canonurl/cmd/internal/hashset"
	"github.com/canonurl/canonurl/cmd/internal/importer"
	"github.com/canonurl/canonurl/sqlfunc/sqlname"
)

const (
	rowsPerStatement = 64
	maxParameters    = 32766 // SQLite's limit for a statement
	minBulkRows      = 1000
	maxSeen          = 1_700_000 // as many as fit in 32 MiB
)

// bulkLoad fills an empty table without its index, which is several times
// faster to build by sorting afterwards. The transaction hides this from others.
type bulkLoad struct {
	index schemaObject

	seen       hashset.Set
	maxSeen    int
	overflowed bool // whether duplicates may have got past seen
}

// planBulk allows a bulk load only where nothing can tell it from plain inserts.
func (t *Table) planBulk(ctx context.Context, objects []schemaObject) error {
	others := slices.DeleteFunc(objects, func(o schemaObject) bool {
		return o.Type == "table" || o.Type == "trigger" && strings.HasPrefix(o.Name, "_canonurl_")
	})
	if t.key.Version == 0 || len(t.key.Per) > 0 || t.key.Where != "" || t.withoutRowid ||
		len(others) != 1 || others[0].Type != "index" || !t.columns.Named("rowid").Reserved {
		return nil
	}
	var possible bool
	err := t.tx.GetContext(ctx, &possible, `SELECT NOT EXISTS (SELECT 1 FROM `+t.name+`)
		AND NOT EXISTS (SELECT 1 FROM sqlite_master m, pragma_foreign_key_list(m.name) f WHERE m.type = 'table' AND f."table" = ?3 COLLATE NOCASE)
		AND (SELECT group_concat(name) FROM pragma_index_info(?1)) IS ?2
		AND (SELECT "unique" AND NOT partial AND origin = 'c' FROM pragma_index_list(?3))`, others[0].Name, t.key.KeyColumn, t.key.Table)
	if possible {
		t.bulk = &bulkLoad{index: others[0], maxSeen: maxSeen}
	}
	return err
}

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
				), json_each(every) WHERE value > first)`, t.name, sqlname.Quote(t.key.KeyColumn)))
		if err != nil {
			return err
		}
		removed, _ := result.RowsAffected() // go-sqlite3 always knows
		t.newRows -= removed
	}
	_, err := t.tx.ExecContext(ctx, t.bulk.index.SQL)
	return err
}

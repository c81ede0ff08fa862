package sqliteload

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/canonurl/canonurl/cmd/canonurl/internal/load"
)

const (
	rowsPerStatement = 16 // of SQLite's 2000 columns at most, this stays under its 32766 parameters
	minBulkRows      = 1000
	maxSeen          = 1_200_000
)

// bulkLoad fills an empty table without its index, which is several times
// faster to build by sorting afterwards. The transaction hides this from others.
type bulkLoad struct {
	*Table
	index   schemaObject
	dropped bool

	seen       map[[16]byte]struct{}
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
		AND (SELECT group_concat(name) FROM pragma_index_info(?1)) IS ?2
		AND (SELECT "unique" AND NOT partial AND origin = 'c' FROM pragma_index_list(?3))`, others[0].Name, t.key.KeyColumn, t.key.Table)
	if possible {
		t.bulk = &bulkLoad{Table: t, index: others[0], seen: map[[16]byte]struct{}{}, maxSeen: maxSeen}
	}
	return err
}

// admit returns the rows whose key is not known to be in the table.
func (b *bulkLoad) admit(ctx context.Context, rows []load.Row) ([]load.Row, error) {
	if !b.dropped && len(b.seen) >= minBulkRows {
		// The cache now only sizes the sorter's runs.
		_, err := b.tx.ExecContext(ctx, "PRAGMA cache_size = -8192; PRAGMA threads = 2; DROP INDEX "+load.QuoteName(b.index.Name))
		if err != nil {
			return nil, err
		}
		b.dropped, b.last = true, insert{}
	}
	return slices.DeleteFunc(rows, func(r load.Row) bool {
		_, known := b.seen[r.Hash]
		if !known && len(b.seen) < b.maxSeen {
			b.seen[r.Hash] = struct{}{}
		} else if !known {
			b.overflowed = true
		}
		return known
	}), nil
}

// finish removes any later spellings that got in, and builds the index.
func (b *bulkLoad) finish(ctx context.Context) (removed int64, err error) {
	if b.overflowed {
		result, err := b.tx.ExecContext(ctx, fmt.Sprintf(`
			DELETE FROM %[1]s WHERE rowid IN (
				SELECT value FROM (
					SELECT min(rowid) AS first, json_group_array(rowid) AS every FROM %[1]s
					GROUP BY %[2]s HAVING count(*) > 1
				), json_each(every) WHERE value > first)`, b.name, load.QuoteName(b.key.KeyColumn)))
		if err != nil {
			return 0, err
		}
		if removed, err = result.RowsAffected(); err != nil {
			return 0, err
		}
	}
	_, err = b.tx.ExecContext(ctx, b.index.SQL)
	return removed, err
}

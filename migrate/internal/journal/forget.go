package journal

import (
	"fmt"
	"slices"
	"strings"

	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
	"github.com/canonurl/canonurl/migrate/internal/txn"
)

// Forget erases the merges of a table and of its keys or, if table is "", all merges. It returns how many archived rows went.
func Forget(tx *txn.Tx, sc *schema.Schema, table string, keys []int64) (erased int64, err error) {
	if err := tx.Set("main.secure_delete", "1"); err != nil {
		return 0, err
	}
	steps, err := readSteps(tx)
	if err != nil {
		return 0, err
	}
	var forgotten, kept []Step
	for _, st := range steps {
		if table == "" || slices.Contains(keys, st.Key) || st.Key == 0 && sqltext.Same(st.Details.Table, table) {
			forgotten = append(forgotten, st)
		} else {
			kept = append(kept, st)
		}
	}
	for _, log := range logTables(sc) {
		if table != "" && len(batchesIn(forgotten, log)) == 0 && !sqltext.Same(log, archivePrefix+table) {
			continue
		}
		statement, others := "DELETE FROM "+sqltext.Main(log), batchesIn(kept, log)
		if len(others) > 0 {
			statement += " WHERE _canonurl_batch NOT IN (" + strings.Join(others, ", ") + ")"
		}
		rows, err := tx.Write(statement)
		if err != nil {
			return 0, err
		}
		if strings.HasPrefix(log, archivePrefix) {
			erased += rows
		}
		if len(others) == 0 {
			if err := tx.Exec("DROP TABLE " + sqltext.Main(log)); err != nil {
				return 0, err
			}
		}
	}
	if err := deleteSteps(tx, forgotten, len(kept) == 0); err != nil {
		return 0, err
	}
	return erased, wipeFreePages(tx)
}

func batchesIn(steps []Step, log string) (batches []string) {
	for _, st := range steps {
		if sqltext.Same(st.Log, log) {
			batches = append(batches, fmt.Sprint(st.Batch))
		}
	}
	return batches
}

func deleteSteps(tx *txn.Tx, steps []Step, all bool) error {
	if all {
		return tx.Exec("DROP TABLE IF EXISTS main._canonurl_steps")
	}
	return tx.Exec("DELETE FROM main._canonurl_steps WHERE id IN (" + sqltext.Join(steps, ", ", func(_ int, st Step) string { return fmt.Sprint(st.ID) }) + ")")
}

// wipeFreePages overwrites the pages that still hold the deleted losers. VACUUM would too, but it can change rowids.
func wipeFreePages(tx *txn.Tx) error {
	pages, err := tx.Int("PRAGMA main.freelist_count")
	if err != nil || pages == 0 {
		return err
	}
	// Two such rows do not fit in one page.
	return tx.Exec("CREATE TABLE main._canonurl_filler (zeros)",
		fmt.Sprintf(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d)
INSERT INTO main._canonurl_filler SELECT zeroblob(page_size * 3 / 4) FROM n, pragma_page_size`, pages),
		"DROP TABLE main._canonurl_filler")
}

package journal

import (
	"errors"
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
	return erased, purgeFullText(tx, sc)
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

// purgeFullText rewrites the full-text indexes, which keep the words of deleted rows until then.
func purgeFullText(tx *txn.Tx, sc *schema.Schema) error {
	for _, o := range sc.Objects {
		if !o.FullText() || o.Temp {
			continue
		}
		// An index whose module or tokenizer this connection lacks is one that its merges cannot have written.
		optimize := fmt.Sprintf("INSERT INTO %s (%s) VALUES ('optimize')", sqltext.Main(o.Name), sqltext.Name(o.Name))
		if err := tx.Exec(optimize); err != nil && !strings.Contains(err.Error(), "no such") && !strings.Contains(err.Error(), "tokenizer") {
			return fmt.Errorf("rewriting the full-text index %s: %w", o.Name, err)
		}
	}
	return nil
}

// Scrub rewrites the file, since SQLite leaves old copies of rows in the unused parts of its pages and
// in its write-ahead log. It must run outside a transaction.
func Scrub(tx *txn.Tx) error {
	sc, err := schema.Read(tx)
	if err != nil {
		return err
	}
	// VACUUM renumbers the rows of a table that has neither an INTEGER PRIMARY KEY nor an index, so each gets an empty index.
	var pin, unpin []string
	for _, t := range sc.Tables() {
		index := sqltext.Main(schema.OwnPrefix + "rowids_" + t.Name)
		unpin = append(unpin, "DROP INDEX IF EXISTS "+index)
		if (t.HiddenRowid() || len(t.ID) == 0) && len(t.Indexes) == 0 {
			pin = append(pin, fmt.Sprintf("CREATE INDEX %s ON %s (0 + 0) WHERE 0", index, sqltext.Name(t.Name)))
		}
	}
	if err := errors.Join(tx.Exec(append(pin, "VACUUM main")...), tx.Exec(unpin...)); err != nil {
		return err
	}
	var checkpoint []struct{ Busy, Log, Checkpointed int }
	if err := tx.Select(&checkpoint, "PRAGMA main.wal_checkpoint(TRUNCATE)"); err != nil {
		return err
	}
	if checkpoint[0].Busy != 0 {
		return errors.New("another connection is reading the write-ahead log")
	}
	return nil
}

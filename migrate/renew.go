package migrate

import (
	"context"
	"fmt"
	"slices"

	"github.com/canonurl/canonurl/migrate/internal/renew"
	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
	"github.com/canonurl/canonurl/migrate/internal/txn"
)

// RenewOptions are the settings of [Renew]. The zero value renews everything and removes no row.
type RenewOptions struct {
	// Keep chooses the survivor among the duplicates that renewal makes or finds held. With "", they are held.
	Keep Keep
	// Refs and NotRefs answer the questions of that merge, as those of a [Key] do.
	Refs, NotRefs []string
	// DryRun only reads. It counts as held the rows that Keep would merge.
	DryRun bool
	// Progress, if not nil, is called before each step that may take long.
	Progress func(stage string)
	// BeforeChange, if not nil, is called once before the first row is written, as is the one of a [Key].
	BeforeChange func() error
}

// A Renewal is the result of [Renew].
type Renewal struct {
	Keys []RenewedKey `json:"keys"`
	// Problems are those that renewal does not mend: NewerFormat, MissingColumn, MissingIndex and Orphans.
	Problems []Problem `json:"problems"`
}

// A RenewedKey says what became of a generated column, or of an index that calls one of the functions.
type RenewedKey struct {
	Table string `json:"table"`
	// Name is the column's or, if Index is true, the index's.
	Name    string  `json:"name"`
	Index   bool    `json:"index,omitempty"`
	Outcome Outcome `json:"outcome"`
	// Changed counts the rows that got another stored value.
	Changed int64 `json:"changed"`
	// Held lists the duplicates that stay in the table without their key.
	Held []HeldRow `json:"held,omitempty"`
	// Keyless counts the rows that have a stand-in value, because they hold no URL and the column cannot be NULL.
	Keyless int64 `json:"keyless,omitempty"`
	// Merges reports what RenewOptions.Keep did. If the last has Questions it did not happen, and its rows are still held.
	// A report's KeyColumn is "" unless the column is a plain key, which [Apply] can work on.
	Merges []Report `json:"merges,omitempty"`
}

// A HeldRow is a duplicate, and the row that has its key. An ID is the primary key, or else the rowid.
type HeldRow struct {
	ID          string `json:"id"`
	URL         string `json:"url"`
	SurvivorID  string `json:"survivor_id"`
	SurvivorURL string `json:"survivor_url"`
}

// Renew brings every generated column and index that calls one of the functions up to today's key format,
// hand-written ones too, and adds missing guards. It is one transaction, and writes only the rows that change.
// Without a keep policy it removes no row: the later rows of a group that now shares a key are held.
func Renew(ctx context.Context, db DB, opts RenewOptions) (Renewal, error) {
	mode := txn.Write
	if opts.DryRun {
		mode = txn.Survey
	}
	opts.BeforeChange = once(opts.BeforeChange)
	renewal := Renewal{Keys: []RenewedKey{}}
	err := transact(ctx, db, mode, opts.Progress, func(tx *txn.Tx) error {
		f, err := readFile(tx)
		if err != nil {
			return err
		}
		results, err := f.renew(renew.Renewer{Refs: f.references(), DryRun: opts.DryRun, BeforeChange: opts.BeforeChange}, f.schema.Tables())
		if err != nil {
			return err
		}
		for _, r := range results {
			key := RenewedKey{Table: r.Table, Name: r.Name, Index: r.Index, Outcome: Unchanged, Changed: r.Changed, Held: heldRows(r), Keyless: r.Keyless}
			if r.Renewed {
				key.Outcome = Renewed
			}
			renewal.Keys = append(renewal.Keys, key)
		}
		if opts.Keep != "" && !opts.DryRun {
			if err := mergeAllHeld(tx, renewal.Keys, opts); err != nil {
				return err
			}
			if f, err = readFile(tx); err != nil {
				return err
			}
		}
		renewal.Problems, err = f.lastingProblems()
		return err
	})
	if err != nil {
		return Renewal{}, err
	}
	return renewal, nil
}

func heldRows(result renew.Result) (rows []HeldRow) {
	for _, row := range result.Held {
		rows = append(rows, HeldRow(row))
	}
	return rows
}

// once returns a function that calls hook, which may be nil, the first time only.
func once(hook func() error) func() error {
	return func() error {
		first := hook
		if hook = nil; first == nil {
			return nil
		}
		return first()
	}
}

// A file is a database's schema and records, in a transaction.
type file struct {
	tx      *txn.Tx
	schema  *schema.Schema
	records []record
	version int // of the connection's functions
}

func readFile(tx *txn.Tx) (f *file, err error) {
	f = &file{tx: tx}
	version, err := tx.Int("SELECT canonical_url_version()")
	if err != nil {
		return nil, err
	}
	f.version = int(version)
	if f.schema, err = schema.Read(tx); err != nil {
		return nil, err
	}
	f.records, err = readRecords(tx, f.schema)
	return f, err
}

func (f *file) keys(t *schema.Table) []foundKey { return findKeys(f.schema, t, f.records) }

// references returns the foreign keys, and the recorded references that still fit the schema.
func (f *file) references() schema.References {
	refs := f.schema.ForeignKeys()
	for _, r := range f.records {
		parent := f.schema.Table(r.home(f.schema))
		if parent == nil {
			continue
		}
		for _, text := range r.Refs {
			if ref, err := f.schema.ParseReference(text, parent); err == nil {
				refs = refs.With(ref)
			}
		}
	}
	return refs
}

// renew renews tables and their records, except those that a newer release has keyed.
func (f *file) renew(renewer renew.Renewer, tables []*schema.Table) ([]renew.Result, error) {
	renewer.Tx, renewer.Schema = f.tx, f.schema
	results, err := renewer.Tables(slices.DeleteFunc(tables, func(t *schema.Table) bool { return keyedByNewer(f.keys(t), f.version) }))
	if err != nil {
		return nil, err
	}
	for i, result := range results {
		update := f.updateRecord(result)
		if results[i].Renewed = result.Renewed || update != ""; update == "" || renewer.DryRun {
			continue
		}
		if err := f.tx.Exec(update); err != nil {
			return nil, err
		}
	}
	return results, nil
}

// updateRecord returns the statement that brings the record of a renewed key up to date, or "" if none is needed.
func (f *file) updateRecord(renewed renew.Result) string {
	for _, k := range f.keys(f.schema.Table(renewed.Table)) {
		if renewed.Index || k.KeyColumn != renewed.Name || !k.recorded() {
			continue
		}
		guard := k.record.Guard
		if len(k.guards) > 0 {
			guard = k.guards[0].Name
		}
		if k.record.Version != f.version || k.record.Held != int64(len(renewed.Held)) || k.record.Guard != guard {
			return fmt.Sprintf("UPDATE main._canonurl_keys SET version = %d, held = %d, guard_name = %s WHERE id = %d",
				f.version, len(renewed.Held), sqltext.String(guard), k.record.ID)
		}
	}
	return ""
}

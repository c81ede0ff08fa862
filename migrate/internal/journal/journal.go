// Package journal is the stored record of merges. It writes that record, plays it backwards, and erases it.
//
// Later releases must be able to undo what this one writes. Each row of _canonurl_steps names a log
// table, whose columns have the names of the user's and no type, so that values stay exactly as they
// were. An archive holds whole rows. A table of moves holds what identifies each changed row, its old
// values, the new ones under _canonurl_to_COLUMN, and a sample of its other values. Where steps share
// a log, _canonurl_batch tells their rows apart.
package journal

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
	"github.com/canonurl/canonurl/migrate/internal/trigger"
	"github.com/canonurl/canonurl/migrate/internal/txn"
)

const (
	stepsTable  = schema.OwnPrefix + "steps"
	createSteps = `CREATE TABLE IF NOT EXISTS main._canonurl_steps (
  id INTEGER PRIMARY KEY,
  key_id INTEGER NOT NULL,
  merge INTEGER NOT NULL,
  batch INTEGER NOT NULL,
  action TEXT NOT NULL,
  table_name TEXT NOT NULL,
  log_table TEXT NOT NULL,
  orphans INTEGER NOT NULL,
  done_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
  details
)`
	archivePrefix = schema.OwnPrefix + "archive_"
	movesPrefix   = schema.OwnPrefix + "moves_"
	batchColumn   = schema.OwnPrefix + "batch"
	rowidColumn   = schema.OwnPrefix + "rowid"
	toPrefix      = schema.OwnPrefix + "to_"
)

// An Action is the kind of a step.
type Action string

// The actions.
const (
	Archived  Action = "archive" // rows lost to a survivor
	CleanedUp Action = "cleanup" // rows that a delete trigger removed
	Repointed Action = "repoint" // references that were given to a survivor
	Edited    Action = "edit"    // values that a delete trigger overwrote
	Combined  Action = "absorb"  // values that survivors took from their losers
	Summed    Action = "sum"     // the same for a sum, which can be taken back after later edits too
	Inserted  Action = "insert"  // rows that triggers inserted; it has no log
)

// A Step is a row of _canonurl_steps.
type Step struct {
	ID     int64
	Key    int64 `db:"key_id"` // the key's record, or 0 for a merge without one
	Merge  int64
	Batch  int64
	Action Action
	Table  string `db:"table_name"`
	Log    string `db:"log_table"`
	// Orphans counts the references of archived rows that were broken already.
	Orphans int64
	Details Details

	// rows is the condition that the row called log belongs to a step that is being written.
	rows string
}

// Details says what was merged. It is stored as JSON, and empty in the files of the first release.
type Details struct {
	Table  string   `json:"table"`
	Column string   `json:"column"`
	Per    []string `json:"per,omitempty"`
	Refs   []string `json:"refs,omitempty"`
	Rows   int64    `json:"rows,omitempty"` // of an Inserted step
}

// Scan implements sql.Scanner.
func (d *Details) Scan(value any) error {
	if value == nil {
		return nil
	}
	return json.Unmarshal(fmt.Appendf(nil, "%s", value), d)
}

// whole reports whether the step's log is an archive.
func (st Step) whole() bool { return st.Action == Archived || st.Action == CleanedUp }

// From is the step's log, under the alias log.
func (st Step) From() string { return sqltext.Main(st.Log) + " AS log" }

// Rows is the condition that the row called log belongs to the step.
func (st Step) Rows() string { return st.rows }

// A Change counts what happened to the rows of one table. Package migrate documents its fields.
type Change struct {
	Table                                   string
	Repointed, Archived                     int64
	Archive                                 string
	Combined, Inserted                      int64
	Restored, Renumbered, LeftOut, Leftover int64
}

// A Journal writes or undoes the merges of one table.
type Journal struct {
	Changes []Change
	// Writer runs the statements that change the user's tables.
	Writer *trigger.Writer

	tx     *txn.Tx
	schema *schema.Schema
	refs   schema.References
	key    int64
	table  *schema.Table
	column schema.Column // of URLs
	per    []string
	named  []string // the references that have no foreign key

	merge, batch int64
	inserted     []Change // by triggers, in this merge
}

// A Subject says whose journal it is.
type Subject struct {
	Key    int64 // the id of the key's record, or 0
	Table  *schema.Table
	Column schema.Column
	Per    []string
	Refs   schema.References
	// Named holds the text of those of Refs that lead to Table and have no foreign key.
	Named []string
}

// Open returns a journal. It reads and writes nothing yet.
func Open(tx *txn.Tx, sc *schema.Schema, of Subject) *Journal {
	j := &Journal{tx: tx, schema: sc, refs: of.Refs, key: of.Key, table: of.Table, column: of.Column, per: of.Per, named: of.Named}
	j.Writer = trigger.NewWriter(tx, sc, func(t *schema.Table, rows int64) {
		j.Change(t).Inserted += rows
		changeOf(&j.inserted, t).Inserted += rows
	})
	return j
}

// Change returns the counts of a table.
func (j *Journal) Change(t *schema.Table) *Change { return changeOf(&j.Changes, t) }

func changeOf(changes *[]Change, t *schema.Table) *Change {
	at := slices.IndexFunc(*changes, func(c Change) bool { return c.Table == t.Name })
	if at < 0 {
		at, *changes = len(*changes), append(*changes, Change{Table: t.Name})
	}
	return &(*changes)[at]
}

// FollowRename tells the journal of a key that its table has another name.
func FollowRename(tx *txn.Tx, sc *schema.Schema, key int64, from, to string) error {
	if _, ok := sc.Find(stepsTable, "table"); !ok || key == 0 || from == to {
		return nil
	}
	return tx.Exec(fmt.Sprintf("UPDATE main._canonurl_steps SET table_name = %s WHERE key_id = %d AND table_name = %s COLLATE NOCASE",
		sqltext.String(to), key, sqltext.String(from)))
}

// Begin starts a merge.
func (j *Journal) Begin() (err error) {
	// Overwrite the losers as they are deleted, so that deleting a row from the archive later erases its content.
	secure, err := j.tx.Int("PRAGMA main.secure_delete")
	if err != nil {
		return err
	}
	if secure == 0 {
		if err := j.tx.Set("main.secure_delete", "FAST"); err != nil {
			return err
		}
	}
	if err := j.tx.Exec(createSteps); err != nil {
		return err
	}
	if err := j.addColumns(stepsTable, "details"); err != nil {
		return err
	}
	if j.merge, err = j.tx.Int("SELECT max(merge) + 1 FROM main._canonurl_steps"); err != nil {
		return err
	}
	j.merge, j.inserted = max(j.merge, 1), nil
	j.batch, err = j.lastBatch()
	return err
}

// End ends a merge.
func (j *Journal) End() error {
	for _, c := range j.inserted {
		st := j.newStep(Inserted, c.Table, "")
		st.Details.Rows = c.Inserted
		if err := j.Record(st); err != nil {
			return err
		}
	}
	return j.Writer.Reindex()
}

func (j *Journal) newStep(action Action, table, log string) Step {
	j.batch++
	return Step{Key: j.key, Merge: j.merge, Batch: j.batch, Action: action, Table: table, Log: log,
		Details: Details{Table: j.table.Name, Column: j.column.Name, Per: j.per, Refs: j.named}}
}

// Record adds a step that is complete. Undo takes steps in the reverse of this order.
func (j *Journal) Record(st Step) error {
	details, err := json.Marshal(st.Details)
	if err != nil {
		return err
	}
	return j.tx.Exec(sqltext.Fill(`INSERT INTO main._canonurl_steps (key_id, merge, batch, action, table_name, log_table, orphans, details)
VALUES ({key}, {merge}, {batch}, '{action}', {table}, {log}, {orphans}, {details})`, sqltext.With{
		"key": st.Key, "merge": st.Merge, "batch": st.Batch, "action": st.Action, "table": sqltext.String(st.Table),
		"log": sqltext.String(st.Log), "orphans": st.Orphans, "details": sqltext.String(string(details))}))
}

// lastBatch also reads the logs, which a user may keep after dropping the steps.
func (j *Journal) lastBatch() (int64, error) {
	last, err := j.tx.Int("SELECT max(batch) FROM main._canonurl_steps")
	if err != nil {
		return 0, err
	}
	for _, name := range logTables(j.schema) {
		batch, _ := strconv.ParseInt(strings.TrimPrefix(name, movesPrefix), 10, 64) // 0 for an archive
		last = max(last, batch)
		if t := j.schema.Table(name); schema.Holds(t.Columns, batchColumn) {
			if batch, err = j.tx.Int("SELECT _canonurl_batch FROM " + t.Ref() + " ORDER BY " + schema.Names("", t.ID) + " DESC LIMIT 1"); err != nil {
				return 0, err
			}
			last = max(last, batch)
		}
	}
	return last, nil
}

func logTables(sc *schema.Schema) (names []string) {
	for _, o := range sc.Objects {
		if o.Type == "table" && !o.Temp && (strings.HasPrefix(o.Name, archivePrefix) || strings.HasPrefix(o.Name, movesPrefix)) {
			names = append(names, o.Name)
		}
	}
	return names
}

// readSteps returns all steps, newest first.
func readSteps(tx *txn.Tx) (steps []Step, err error) {
	columns, err := columnNames(tx, stepsTable)
	if err != nil || len(columns) == 0 {
		return nil, err
	}
	details := "NULL"
	if slices.Contains(columns, "details") {
		details = "details"
	}
	err = tx.Select(&steps, "SELECT id, key_id, merge, batch, action, table_name, log_table, orphans, "+details+
		" AS details FROM main._canonurl_steps ORDER BY id DESC")
	return steps, err
}

// columnNames returns nothing for a table that is missing.
func columnNames(tx *txn.Tx, table string) (names []string, err error) {
	err = tx.Select(&names, "SELECT name FROM pragma_table_info(?, 'main')", table)
	return names, err
}

// addColumns adds those that a table of ours lacks.
func (j *Journal) addColumns(table string, names ...string) error {
	existing, err := columnNames(j.tx, table)
	if err != nil {
		return err
	}
	missing := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return sqltext.Has(existing, name) })
	return j.tx.Exec(sqltext.Each(missing, func(_ int, name string) string {
		return "ALTER TABLE " + sqltext.Main(table) + " ADD COLUMN " + sqltext.Name(name)
	})...)
}

// dropIfUnused removes a log that is empty and that no step names.
func dropIfUnused(tx *txn.Tx, log string) error {
	used, err := tx.Exists("SELECT 1 FROM "+sqltext.Main(log)+" UNION ALL SELECT 1 FROM main._canonurl_steps WHERE log_table = ? COLLATE NOCASE", log)
	if err != nil || used {
		return err
	}
	return tx.Exec("DROP TABLE " + sqltext.Main(log))
}

// Tables names the tables of the journal that a merge of a table reads.
func Tables(table string) []string { return []string{stepsTable, archivePrefix + table} }

package merge

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
	"github.com/canonurl/canonurl/migrate/internal/txn"
)

// The journal is a stored format: later releases must be able to undo it.
//
// Each step names a log table whose columns have the names of the user's, and no
// type, so that values stay exactly as they were. An archive holds whole rows, each
// tagged with its step's batch. A table of moves belongs to one step, and holds what
// identifies each changed row, its old values, the new ones under toPrefix, and a sample of its values.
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
  done_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
)`
	archivePrefix = schema.OwnPrefix + "archive_"
	movesPrefix   = schema.OwnPrefix + "moves_"
	rowidColumn   = schema.OwnPrefix + "rowid"
	toPrefix      = schema.OwnPrefix + "to_"
)

type action string

const (
	archived  action = "archive" // rows lost to a survivor
	cleanedUp action = "cleanup" // rows that a delete trigger removed
	repointed action = "repoint" // references that were given to a survivor
	edited    action = "edit"    // values that a delete trigger overwrote
)

type step struct {
	ID     int64
	Key    int64 `db:"key_id"`
	Merge  int64
	Batch  int64
	Action action
	Table  string `db:"table_name"`
	Log    string `db:"log_table"`
	// Orphans counts the foreign keys of archived rows that were broken already.
	Orphans int64
}

// whole reports whether the step's log is an archive, and not a table of moves.
func (st step) whole() bool { return st.Action == archived || st.Action == cleanedUp }

// A Change counts what happened to the rows of one table.
type Change struct {
	Table string `json:"table"`
	// Repointed counts references that were moved to a survivor or, by undo, back.
	Repointed int64 `json:"repointed,omitempty"`
	// Archived rows are in the table that Archive names.
	Archived int64  `json:"archived,omitempty"`
	Archive  string `json:"archive,omitempty"`
	// Restored rows came back from the archive, Renumbered of them under a new id.
	Restored   int64 `json:"restored,omitempty"`
	Renumbered int64 `json:"renumbered,omitempty"`
}

// A Journal makes and undoes the merges of one key.
type Journal struct {
	Changes []Change

	s      *txn.Session
	schema *schema.Schema
	refs   schema.References
	key    int64
	// upkeeping holds the triggers that withUpkeepOnly has put in place.
	upkeeping []schema.Trigger
	indexes   int // made by indexFor
}

// Open returns the journal of the key whose record has that id.
func Open(s *txn.Session, sc *schema.Schema, refs schema.References, key int64) *Journal {
	j := &Journal{s: s, schema: sc, refs: refs, key: key}
	j.addCopiedReferences()
	return j
}

func (j *Journal) change(t *schema.Table) *Change {
	at := slices.IndexFunc(j.Changes, func(c Change) bool { return c.Table == t.Name })
	if at < 0 {
		at, j.Changes = len(j.Changes), append(j.Changes, Change{Table: t.Name})
	}
	return &j.Changes[at]
}

// FollowRename tells the journal of a key that its table has another name.
func FollowRename(s *txn.Session, sc *schema.Schema, key int64, from, to string) {
	if _, ok := sc.Find(stepsTable, "table"); ok && from != to {
		s.Exec("UPDATE main._canonurl_steps SET table_name = %s WHERE key_id = %d AND table_name = %s COLLATE NOCASE",
			sqltext.String(to), key, sqltext.String(from))
	}
}

// Pending reports whether a key has merges that could be undone.
func Pending(s *txn.Session, sc *schema.Schema, key int64) bool {
	_, ok := sc.Find(stepsTable, "table")
	return ok && s.Int("SELECT 1 FROM main._canonurl_steps WHERE key_id = %d LIMIT 1", key) == 1
}

func (j *Journal) record(st step) {
	j.s.Exec("INSERT INTO main._canonurl_steps (key_id, merge, batch, action, table_name, log_table, orphans) VALUES (%d, %d, %d, '%s', %s, %s, %d)",
		j.key, st.Merge, st.Batch, st.Action, sqltext.String(st.Table), sqltext.String(st.Log), st.Orphans)
}

// lastBatch also reads the logs, which a user may keep after dropping the steps.
func (j *Journal) lastBatch() int64 {
	last := j.s.Int("SELECT max(batch) FROM main._canonurl_steps")
	for _, o := range j.schema.Objects {
		if number, ok := strings.CutPrefix(o.Name, movesPrefix); ok {
			batch, _ := strconv.ParseInt(number, 10, 64)
			last = max(last, batch)
		} else if o.Type == "table" && strings.HasPrefix(o.Name, archivePrefix) {
			last = max(last, j.s.Int("SELECT max(_canonurl_batch) FROM %s", sqltext.Main(o.Name)))
		}
	}
	return last
}

// logColumns returns the names of the columns of a log table, or nothing if it is missing.
func (j *Journal) logColumns(log string) []string {
	var names []string
	j.s.Select(&names, "SELECT name FROM pragma_table_info(%s, 'main')", sqltext.String(log))
	return names
}

// dropIfUnused removes an archive that no step names.
func (j *Journal) dropIfUnused(log string) {
	if j.s.Int("SELECT 1 FROM main._canonurl_steps WHERE log_table = %s COLLATE NOCASE", sqltext.String(log)) == 0 &&
		j.s.Int("SELECT 1 FROM %s LIMIT 1", sqltext.Main(log)) == 0 {
		j.s.Exec("DROP TABLE %s", sqltext.Main(log))
	}
}

// openArchive makes sure that t has an archive with all of its columns.
func (j *Journal) openArchive(t *schema.Table) string {
	log := archivePrefix + t.Name
	columns := t.Whole()
	existing := j.logColumns(log)
	if len(existing) == 0 {
		j.s.Exec("CREATE TABLE %s (%s, _canonurl_batch, _canonurl_survivor)", sqltext.Main(log), logNames("", columns))
		return log
	}
	for _, c := range columns {
		if !sqltext.Has(existing, logName(c)) {
			j.s.Exec("ALTER TABLE %s ADD COLUMN %s", sqltext.Main(log), sqltext.Name(logName(c)))
			if c.Default != "" {
				j.s.Exec("UPDATE %s SET %s = (%s\n)", sqltext.Main(log), sqltext.Name(c.Name), c.Default)
			}
		}
	}
	return log
}

// logName is the name of c in a log table.
func logName(c schema.Column) string {
	if c.Rowid {
		return rowidColumn
	}
	return c.Name
}

func logNames(prefix string, columns []schema.Column) string {
	return sqltext.Join(columns, ", ", func(_ int, c schema.Column) string { return prefix + sqltext.Name(logName(c)) })
}

// logged gives the value of a column in the log row called log.
func logged(_ int, c schema.Column) string { return "log." + sqltext.Name(logName(c)) }

// loggedAfter is logged for a table of moves, once the columns in moved have their new values.
func loggedAfter(moved []schema.Column) func(int, schema.Column) string {
	return func(i int, c schema.Column) string {
		if schema.Holds(moved, c.Name) {
			return "log." + sqltext.Name(toPrefix+c.Name)
		}
		return logged(i, c)
	}
}

func assign(columns []schema.Column, value func(int, schema.Column) string) string {
	return sqltext.Join(columns, ", ", func(i int, c schema.Column) string {
		return fmt.Sprintf("%s = %s", sqltext.Name(c.Name), value(i, c))
	})
}

func ownColumn(name string) bool { return strings.HasPrefix(name, schema.OwnPrefix) }

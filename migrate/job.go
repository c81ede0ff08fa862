package migrate

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/canonurl/canonurl/migrate/internal/merge"
	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
	"github.com/canonurl/canonurl/migrate/internal/txn"
)

// A job is the work on one key of one table, in one transaction.
type job struct {
	s       *txn.Session
	tx      *txn.Tx
	schema  *schema.Schema
	table   *schema.Table
	records []record
	lastID  int64      // of any record
	keys    []foundKey // all of the table's
	version int        // of the connection's functions
	file    string

	key    Key      // as asked for
	old    foundKey // what the table has of it
	report Report
}

const useTheProgram = "if your program defines it, call package migrate from there"

// The first hint whose cause is in an error goes with it.
var hints = []struct{ cause, hint string }{
	{"no such function: canonical_url", "open the database with sqlfunc.Open, or call sqlfunc.Register on its connections"},
	{"no such module: fts5", "the database uses FTS5, so build with -tags sqlite_fts5"},
	{"no such module", useTheProgram},
	{"no such collation sequence", useTheProgram},
	{"no such function", useTheProgram},
	{"readonly database", "the file and its folder must be writable"},
	{"database is locked", "another connection is using it; try again when that has finished"},
	{"disk is full", "there must be room for a journal beside the file, and for a copy of the table in SQLITE_TMPDIR or TMPDIR"},
}

// run is transact for code that still takes a Session.
func run(ctx context.Context, db DB, mode txn.Mode, progress func(string), work func(*txn.Session)) error {
	return transact(ctx, db, mode, progress, func(tx *txn.Tx) error { return txn.Sticky(tx, work) })
}

// transact is txn.Run, with advice for the errors that SQLite words tersely.
func transact(ctx context.Context, db DB, mode txn.Mode, progress func(string), work func(*txn.Tx) error) error {
	err := txn.Run(ctx, db, mode, progress, work)
	for _, h := range hints {
		if err != nil && strings.Contains(err.Error(), h.cause) {
			return fmt.Errorf("%w: %s", err, h.hint)
		}
	}
	return err
}

// onKey runs work, if key fits the database.
func onKey(ctx context.Context, db DB, mode txn.Mode, key Key, work func(*job)) (Report, error) {
	key, err := key.normalize()
	if err != nil {
		return Report{}, err
	}
	j := &job{}
	err = run(ctx, db, mode, key.Progress, func(s *txn.Session) {
		if j = openTable(s, key.Table); s.OK() {
			j.choose(key)
		}
		if s.OK() {
			work(j)
		}
	})
	if err != nil {
		return Report{}, err
	}
	if mode == txn.Write && j.report.changed() {
		j.report.SQL = j.tx.Log
	}
	return j.report, nil
}

func openTable(s *txn.Session, name string) *job {
	j := &job{s: s, tx: s.Tx, schema: schema.ReadSticky(s), version: int(s.Int("SELECT canonical_url_version()")), file: fileName(s)}
	switch o, ok := j.schema.Find(name, "table", "view"); {
	case !ok:
		s.Refuse("no such table: %s (the database has: %s)", name,
			sqltext.Join(j.schema.Tables(), ", ", func(_ int, t *schema.Table) string { return t.Name }))
	case o.Type == "view":
		s.Refuse("%s is a view; the key belongs on the table that it reads", o.Name)
	case o.Virtual():
		s.Refuse("%s is a virtual table, which can have no generated column or index", o.Name)
	case !o.Ordinary() || s.Int("SELECT 1 FROM pragma_table_list(%s) WHERE schema = 'main' AND type = 'shadow'", sqltext.String(o.Name)) == 1:
		s.Refuse("%s is an internal table", o.Name)
	default:
		records, err := readRecords(s.Tx, j.schema)
		s.Fail(err)
		j.table, j.records = j.schema.Table(name), records
		for _, r := range j.records {
			j.lastID = r.ID
		}
		j.keys = findKeys(j.schema, j.table, j.records)
	}
	return j
}

// choose finds what the table has of key, and gives key's names the schema's spelling.
func (j *job) choose(key Key) {
	key.Table, key.Column = j.table.Name, j.columnName(key.Column)
	var per []string
	for _, name := range key.Per {
		if name = j.columnName(name); !slices.Contains(per, name) {
			per = append(per, name)
		}
	}
	key.Per = per
	for _, k := range j.keys {
		matches := sqltext.Same(k.KeyColumn, key.KeyColumn)
		if key.KeyColumn == "" {
			matches = sqltext.Same(k.Column, key.Column) && (k.Kind == Pattern) == (key.Kind == Pattern)
		}
		if matches && (!j.old.exists() || sqltext.Same(k.KeyColumn, key.defaultColumn())) {
			j.old = k
		}
	}
	if j.old.exists() {
		key.KeyColumn = j.old.KeyColumn
	} else if key.KeyColumn == "" {
		key.KeyColumn = key.defaultColumn()
	}
	j.key = key
	if key.Where != "" {
		j.requireValid("the condition "+key.Where, "SELECT 1 FROM %s WHERE %s", key.Where)
	}
	if order := j.scope(key).OrderBy; order != "" {
		j.requireValid("the keep policy must be first, last or an ORDER BY expression", "SELECT row_number() OVER (ORDER BY %[2]s) FROM %[1]s", order)
	}
	j.report = Report{Table: key.Table, Column: key.Column, KeyColumn: key.KeyColumn, Outcome: Unchanged}
}

// requireValid compiles a query that is made of the table's name and the user's SQL.
func (j *job) requireValid(what, query, fragment string) {
	j.s.Doing(what, func() { j.s.Fail(j.s.Compiles(fmt.Sprintf(query, j.table.Ref(), sqltext.Unambiguous(fragment)))) })
}

func (j *job) columnName(name string) string {
	c, ok := j.table.Column(name)
	if !ok {
		j.s.Refuse("table %s has no column %s (it has: %s)", j.table.Name, name,
			sqltext.Join(j.table.Columns, ", ", func(_ int, c schema.Column) string { return c.Name }))
	}
	return c.Name
}

// references returns the foreign keys, and the undeclared references named now or for an
// earlier key. It adds those of this key's record to j.key.Refs, and lists the suspects.
func (j *job) references() schema.References {
	refs := j.schema.ForeignKeys()
	for _, text := range j.key.Refs {
		ref, err := j.schema.ParseReference(text, j.table)
		if j.s.Fail(err); err == nil {
			refs = refs.With(ref)
		}
	}
	for _, r := range j.records {
		parent := j.schema.Table(r.home(j.schema))
		for _, text := range r.Refs {
			if parent == nil {
				break
			}
			// A recorded reference lapses with its column.
			if ref, err := j.schema.ParseReference(text, parent); err == nil {
				if refs = refs.With(ref); r.ID == j.old.record.ID && !sqltext.Has(j.key.Refs, text) {
					j.key.Refs = append(slices.Clip(j.key.Refs), text)
				}
			}
		}
	}
	return refs
}

// keepingReferences runs work, and fails if it breaks a foreign key.
func (j *job) keepingReferences(work func() error) error {
	return txn.Sticky(j.tx, func(s *txn.Session) { merge.KeepingReferences(s, j.schema, func() { s.Fail(work()) }) })
}

// followRename tells the journal of a key the name that its table has today.
func (j *job) followRename(k foundKey) error {
	return txn.Sticky(j.tx, func(s *txn.Session) { merge.FollowRename(s, j.schema, k.record.ID, k.record.Table, j.table.Name) })
}

// beforeChange is called before the table is first written.
func (j *job) beforeChange() error { return nil }

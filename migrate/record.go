package migrate

import (
	"encoding/json"
	"fmt"

	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
	"github.com/canonurl/canonurl/migrate/internal/txn"
)

// The records are a stored format. A later release may add columns; one that changes
// their meaning, or that of the merge journal, raises layout.
const (
	layout        = 1
	recordsTable  = schema.OwnPrefix + "keys"
	createRecords = `CREATE TABLE IF NOT EXISTS main._canonurl_keys (
  id INTEGER PRIMARY KEY,
  layout INTEGER NOT NULL,
  version INTEGER NOT NULL,
  table_name TEXT NOT NULL,
  column_name TEXT NOT NULL,
  key_column TEXT NOT NULL,
  kind TEXT NOT NULL,
  rules TEXT NOT NULL,
  is_unique INTEGER NOT NULL,
  per TEXT NOT NULL,
  where_sql TEXT NOT NULL,
  refs TEXT NOT NULL,
  index_name TEXT NOT NULL,
  guard_name TEXT NOT NULL,
  held INTEGER NOT NULL
)`
	recordColumns = "id, layout, version, table_name, column_name, key_column, kind, rules, is_unique, per, where_sql, refs, index_name, guard_name, held"
)

// A record is what was written down about a key. Another tool may have changed the schema since.
type record struct {
	ID        int64
	Layout    int
	Version   int
	Table     string `db:"table_name"`
	Column    string `db:"column_name"`
	KeyColumn string `db:"key_column"`
	Kind      Kind
	Rules     string
	Unique    bool `db:"is_unique"`
	Per       names
	Where     string `db:"where_sql"`
	Refs      names
	Index     string `db:"index_name"`
	Guard     string `db:"guard_name"`
	Held      int64
}

// names is stored as a JSON array.
type names []string

// Scan implements sql.Scanner.
func (n *names) Scan(value any) error { return json.Unmarshal(fmt.Appendf(nil, "%s", value), n) }

func (n names) sql() string {
	return "json_array(" + sqltext.Strings(n) + ")"
}

func readRecords(tx *txn.Tx, sc *schema.Schema) (records []record, err error) {
	if _, ok := sc.Find(recordsTable, "table"); ok {
		err = tx.Select(&records, "SELECT "+recordColumns+" FROM main._canonurl_keys ORDER BY id")
	}
	return records, err
}

func (r record) newerThan(version int) bool { return r.Version > version || r.Layout > layout }

func (r record) key() Key {
	return Key{Table: r.Table, Column: r.Column, KeyColumn: r.KeyColumn, Kind: r.Kind, Rules: r.Rules,
		NonUnique: !r.Unique, Per: r.Per, Where: r.Where, Refs: r.Refs}
}

// home returns the name that the record's table has today. A guard and an index go along when it is renamed.
func (r record) home(sc *schema.Schema) string {
	if guard, ok := sc.Find(r.Guard, "trigger"); ok {
		return guard.Table
	}
	if index, ok := sc.Find(r.Index, "index"); ok && sc.Table(r.Table) == nil {
		return index.Table
	}
	return r.Table
}

// saveRecord returns the statements that record k under id, with no held rows. An id of 0 stands for that of the column's record, or a new one.
func saveRecord(id int64, k Key, index, guard string) []string {
	text := sqltext.String
	values := sqltext.With{
		"columns": recordColumns, "id": id, "layout": layout, "table": text(k.Table), "column": text(k.Column), "keyColumn": text(k.KeyColumn),
		"kind": text(string(k.Kind)), "rules": text(k.Rules), "unique": 1, "per": names(k.Per).sql(), "where": text(k.Where),
		"refs": names(k.Refs).sql(), "index": text(index), "guard": text(guard),
	}
	if k.NonUnique {
		values["unique"] = 0
	}
	if id == 0 {
		values["id"] = sqltext.Fill("(SELECT id FROM main._canonurl_keys WHERE table_name = {table} AND key_column = {keyColumn})", values)
	}
	return []string{createRecords, sqltext.Fill(`INSERT OR REPLACE INTO main._canonurl_keys ({columns})
VALUES ({id}, {layout}, canonical_url_version(), {table}, {column}, {keyColumn}, {kind}, {rules}, {unique}, {per}, {where}, {refs}, {index}, {guard}, 0)`, values)}
}

// recordRemoval records that j.old is off. Its format and its count of held rows stay, for [job.returnsHolding].
func (j *job) recordRemoval() error {
	r := j.old.record
	return j.tx.Exec(append(saveRecord(r.ID, j.old.Key, "", ""),
		fmt.Sprintf("UPDATE main._canonurl_keys SET version = %d, held = %d WHERE id = %d", r.Version, r.Held, r.ID))...)
}

// saveRefs records the references that j.key names, for a key that stays as it is.
func (j *job) saveRefs() error {
	return j.tx.Exec(fmt.Sprintf("UPDATE main._canonurl_keys SET refs = %s WHERE id = %d", names(j.key.Refs).sql(), j.old.record.ID))
}

// deleteRecord drops the table with its last record.
func deleteRecord(tx *txn.Tx, id int64) error {
	if err := tx.Exec(fmt.Sprintf("DELETE FROM main._canonurl_keys WHERE id = %d", id)); err != nil {
		return err
	}
	if others, err := tx.Exists("SELECT 1 FROM main._canonurl_keys"); err != nil || others {
		return err
	}
	return tx.Exec("DROP TABLE main._canonurl_keys")
}

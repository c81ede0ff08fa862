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

func readRecords(s *txn.Session, sc *schema.Schema) (records []record) {
	if _, ok := sc.Find(recordsTable, "table"); ok {
		s.Select(&records, "SELECT %s FROM main._canonurl_keys ORDER BY id", recordColumns)
	}
	return records
}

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

// saveRecord returns the statements that record k under id. With 0, it takes the place of any record for its column.
func saveRecord(id int64, k Key, index, guard string, held int) []string {
	text, unique := sqltext.String, 1
	if k.NonUnique {
		unique = 0
	}
	place := fmt.Sprint(id)
	if id == 0 {
		place = fmt.Sprintf("(SELECT id FROM main._canonurl_keys WHERE table_name = %s AND key_column = %s)", text(k.Table), text(k.KeyColumn))
	}
	return []string{createRecords, fmt.Sprintf(`INSERT OR REPLACE INTO main._canonurl_keys (%s)
VALUES (%s, %d, canonical_url_version(), %s, %s, %s, '%s', %s, %d, %s, %s, %s, %s, %s, %d)`,
		recordColumns, place, layout, text(k.Table), text(k.Column), text(k.KeyColumn), k.Kind, text(k.Rules),
		unique, names(k.Per).sql(), text(k.Where), names(k.Refs).sql(), text(index), text(guard), held)}
}

func deleteRecord(s *txn.Session, id int64) {
	s.Exec("DELETE FROM main._canonurl_keys WHERE id = %d", id)
	if s.Int("SELECT count(*) FROM main._canonurl_keys") == 0 {
		s.Exec("DROP TABLE main._canonurl_keys")
	}
}

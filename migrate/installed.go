package migrate

import (
	"context"
	"slices"

	"github.com/canonurl/canonurl/canon"
	"github.com/canonurl/canonurl/migrate/internal/renew"
	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
	"github.com/canonurl/canonurl/migrate/internal/txn"
)

// Installed is a key that a table has.
type Installed struct {
	Key
	// Version is the recorded key format, or 0 for a hand-written key.
	Version int
}

// Keys lists the keys of a table, hand-written ones too. One that has no index is NonUnique.
func Keys(ctx context.Context, db DB, table string) ([]Installed, error) {
	var keys []Installed
	err := transact(ctx, db, txn.Glance, nil, func(tx *txn.Tx) error {
		j, err := openTable(tx, table)
		if err != nil {
			return err
		}
		for _, k := range j.keys {
			if k.present {
				k.NonUnique = k.NonUnique || !k.indexed()
				keys = append(keys, Installed{k.Key, k.record.Version})
			}
		}
		return nil
	})
	return keys, err
}

// Lookup returns the settings that key's table has, or had when the key was last on it, for key's
// Column, KeyColumn and Kind. If there are none it returns key.
func Lookup(ctx context.Context, db DB, key Key) (Key, error) {
	_, err := onKey(ctx, db, txn.Glance, key, func(j *job) error {
		if j.old.exists() {
			key = j.old.Key
		}
		return nil
	})
	return key, err
}

// A foundKey is a key as the schema has it or, where the schema lacks a part, as it was recorded.
type foundKey struct {
	Key
	record  record // zero for a hand-written key
	present bool   // whether the table has the column
	column  schema.Column
	index   schema.Index
	guards  []schema.Object
}

func (k foundKey) recorded() bool { return k.record.ID != 0 }
func (k foundKey) exists() bool   { return k.present || k.recorded() }
func (k foundKey) indexed() bool  { return k.index.Name != "" }

func (k foundKey) lacksGuard() bool { return k.column.Stored && len(k.guards) == 0 }

// findKeys returns the keys that t has, then the recorded ones that it has lost.
func findKeys(sc *schema.Schema, t *schema.Table, records []record) []foundKey {
	records = slices.DeleteFunc(slices.Clone(records), func(r record) bool { return !sqltext.Same(r.home(sc), t.Name) })
	var keys []foundKey
	for _, c := range t.Columns {
		k := foundKey{present: true, column: c, guards: renew.Guards(sc, t, c)}
		// A renamed column is matched to its record by its guard, which SQLite updates.
		if at := slices.IndexFunc(records, func(r record) bool {
			return sqltext.Same(r.KeyColumn, c.Name) ||
				slices.ContainsFunc(k.guards, func(guard schema.Object) bool { return guard.Name == r.Guard })
		}); at >= 0 {
			k.record, k.Key = records[at], records[at].key()
		}
		if k.Table, k.KeyColumn = t.Name, c.Name; k.readExpression(t) {
			k.readIndex(t)
			k.addRecordedGuard(sc)
			keys = append(keys, k)
			records = slices.DeleteFunc(records, func(r record) bool { return r.ID == k.record.ID })
		}
	}
	for _, r := range records {
		k := foundKey{Key: r.key(), record: r}
		k.Table = t.Name
		k.addRecordedGuard(sc)
		keys = append(keys, k)
	}
	return keys
}

// addRecordedGuard adds the trigger that the record names, which is the key's even if it no longer fits the column.
func (k *foundKey) addRecordedGuard(sc *schema.Schema) {
	if guard, ok := sc.Find(k.record.Guard, "trigger"); ok && !slices.Contains(k.guards, guard) {
		k.guards = append(k.guards, guard)
	}
}

// readExpression reports whether the column is a plain call of a key function on another column.
func (k *foundKey) readExpression(t *schema.Table) bool {
	call := renew.Unheld(k.column.Expression)
	arguments := call.Inside()
	source, ok := t.Column(arguments.At(0).Value())
	if !ok || len(call) != len(arguments)+3 || len(arguments) != 1 && (len(arguments) != 3 || !arguments[1].Is(",")) {
		return false
	}
	k.Column, k.Rules = source.Name, arguments.At(2).Value()
	if rules, err := canon.ParseRules(renew.MendRules(k.Rules)); err == nil {
		k.Rules = rules.String()
	} else if !k.recorded() { // a newer release may know rules that this one does not
		return false
	}
	for kind, function := range functions {
		if sqltext.Same(call[0].Value(), function) {
			k.Kind = kind
			return true
		}
	}
	return false
}

// readIndex tells the key's own index from others that include its column, and takes the scope from it.
func (k *foundKey) readIndex(t *schema.Table) {
	for _, index := range t.Indexes {
		scope := Key{NonUnique: !index.Unique, Where: index.Where}
		for _, term := range index.Terms {
			if term.Column != k.KeyColumn {
				scope.Per = append(scope.Per, term.Column)
			}
		}
		if len(scope.Per) == len(index.Terms) || slices.Contains(scope.Per, "") {
			continue
		}
		own := index.Unique || !k.indexed() && len(scope.Per) == 0
		if k.recorded() {
			own = index.Name == k.record.Index || !k.indexed() && scope.sameScope(k.Key)
		}
		if own {
			k.index, k.NonUnique, k.Per, k.Where = index, scope.NonUnique, scope.Per, scope.Where
		}
	}
}

// newer reports whether a later release has keyed the table. Writing its rows again would change those keys.
func (j *job) newer() bool { return keyedByNewer(j.keys, j.version) }

func keyedByNewer(keys []foundKey, version int) bool {
	return slices.ContainsFunc(keys, func(k foundKey) bool { return k.record.newerThan(version) })
}

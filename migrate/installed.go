package migrate

import (
	"context"
	"slices"

	"github.com/canonurl/canonurl/canon"
	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
	"github.com/canonurl/canonurl/migrate/internal/txn"
	"github.com/canonurl/canonurl/sqlfunc/sqlname"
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
	err := run(ctx, db, txn.Glance, nil, func(s *txn.Session) {
		for _, k := range openTable(s, table).keys {
			if k.present {
				k.NonUnique = k.NonUnique || !k.indexed()
				keys = append(keys, Installed{k.Key, k.record.Version})
			}
		}
	})
	return keys, err
}

// Lookup returns the settings that key's table has, or had when the key was last on it, for key's
// Column, KeyColumn and Kind. If there are none it returns key.
func Lookup(ctx context.Context, db DB, key Key) (Key, error) {
	_, err := onKey(ctx, db, txn.Glance, key, func(j *job) {
		if j.old.exists() {
			key = j.old.Key
		}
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
	guards  []schema.Trigger
}

func (k foundKey) recorded() bool { return k.record.ID != 0 }
func (k foundKey) exists() bool   { return k.present || k.recorded() }
func (k foundKey) indexed() bool  { return k.index.Name != "" }

// findKeys returns the keys that t has, then the recorded ones that it has lost.
func findKeys(sc *schema.Schema, t *schema.Table, records []record) []foundKey {
	records = slices.DeleteFunc(slices.Clone(records), func(r record) bool { return !sqltext.Same(r.home(sc), t.Name) })
	var keys []foundKey
	for _, c := range t.Columns {
		k := foundKey{present: true, column: c, guards: guardsOf(sc, t, c)}
		// The guard knows a column that was renamed.
		if at := slices.IndexFunc(records, func(r record) bool {
			return sqltext.Same(r.KeyColumn, c.Name) ||
				slices.ContainsFunc(k.guards, func(guard schema.Trigger) bool { return guard.Name == r.Guard })
		}); at >= 0 {
			k.record, k.Key = records[at], records[at].key()
		}
		if k.Table, k.KeyColumn = t.Name, c.Name; k.readExpression(t) {
			k.readIndex(t)
			keys = append(keys, k)
			records = slices.DeleteFunc(records, func(r record) bool { return r.ID == k.record.ID })
		}
	}
	for _, r := range records {
		k := foundKey{Key: r.key(), record: r}
		k.Table = t.Name
		k.guards = slices.DeleteFunc(sc.Triggers(t.Name), func(guard schema.Trigger) bool { return guard.Name != r.Guard })
		keys = append(keys, k)
	}
	return keys
}

// readExpression reports whether the column is a plain call of a key function on another column.
func (k *foundKey) readExpression(t *schema.Table) bool {
	call := k.column.Expression
	if k.record.Held > 0 && call.At(0).Is("CASE") {
		call = call[:len(call)-1].After("ELSE")
	}
	arguments := call.Inside()
	source, ok := t.Column(arguments.At(0).Value())
	if !ok || len(call) != len(arguments)+3 || len(arguments) != 1 && (len(arguments) != 3 || !arguments[1].Is(",")) {
		return false
	}
	k.Column, k.Rules = source.Name, arguments.At(2).Value()
	if rules, err := canon.ParseRules(k.Rules); err == nil {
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

// guardsOf returns the triggers that do nothing but stop an update of a row whose value in c is stale.
func guardsOf(sc *schema.Schema, t *schema.Table, c schema.Column) []schema.Trigger {
	if !c.Generated() {
		return nil
	}
	return slices.DeleteFunc(sc.Triggers(t.Name), func(trigger schema.Trigger) bool {
		tokens := sqltext.Scan(trigger.SQL)
		return trigger.Event != schema.Update || trigger.Of != nil || trigger.Temp ||
			len(trigger.Steps) != 1 || trigger.Steps[0].Verb != schema.Select ||
			tokens.Mentions("RAISE") == 0 || tokens.Mentions(c.Name) == 0 || !callsCanon(tokens)
	})
}

// callsCanon reports whether SQL calls a function whose result can change with the key format.
func callsCanon(tokens sqltext.Tokens) bool {
	for i, token := range tokens {
		if sqlname.Indexable(token.Value()) && tokens.At(i+1).Is("(") {
			return true
		}
	}
	return false
}

// holdsKeys reports whether the entries of an index can go stale.
func holdsKeys(t *schema.Table, index schema.Index) bool {
	return callsCanon(sqltext.Scan(index.SQL)) ||
		slices.ContainsFunc(t.Columns, func(c schema.Column) bool { return index.Reads(c.Name) && callsCanon(c.Expression) })
}

// staleRows is the FROM and WHERE of a query for the rows of t whose stored value in c is not today's.
func staleRows(t *schema.Table, c schema.Column) string {
	return "FROM " + t.Ref() + " NOT INDEXED WHERE " + sqltext.Name(c.Name) + " COLLATE BINARY IS NOT (" + c.Expression.In(t.SQL) + ")"
}

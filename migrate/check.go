package migrate

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
	"github.com/canonurl/canonurl/migrate/internal/txn"
)

// Health is the result of [Check]. The database is sound if Problems is empty.
type Health struct {
	// Checked names the generated columns, as table.column, and the indexes that call canonurl's functions.
	Checked  []string  `json:"checked"`
	Problems []Problem `json:"problems"`
}

// A Problem is one finding of [Check].
type Problem struct {
	Fault Fault `json:"fault"`
	// Object is a table.column or an index, or "" for the whole file.
	Object string `json:"object,omitempty"`
	Detail string `json:"detail"`
	// Remedy is SQL, a command, or advice.
	Remedy string `json:"remedy"`
}

// A Fault is a kind of [Problem].
type Fault string

// The faults.
const (
	StaleKeys     Fault = "stale keys"
	OldFormat     Fault = "old format"
	NewerFormat   Fault = "newer format"
	HeldRows      Fault = "held rows"
	MissingColumn Fault = "missing column"
	MissingIndex  Fault = "missing index"
	MissingGuard  Fault = "missing guard"
	Corrupt       Fault = "corrupt"
)

type checker struct {
	Health
	s       *txn.Session
	schema  *schema.Schema
	version int
}

// Check compares every stored key with today's, looks for missing guards and indexes, and runs
// integrity_check. It covers hand-written generated columns and expression indexes too, and only reads.
func Check(ctx context.Context, db DB) (Health, error) {
	c := checker{Health: Health{Checked: []string{}, Problems: []Problem{}}}
	err := run(ctx, db, txn.Survey, nil, func(s *txn.Session) {
		c.s, c.schema, c.version = s, schema.ReadSticky(s), int(s.Int("SELECT canonical_url_version()"))
		records := readRecords(s, c.schema)
		for _, t := range c.schema.Tables() {
			c.checkTable(t, findKeys(c.schema, t, records))
		}
		c.checkIntegrity()
	})
	return c.Health, err
}

func (c *checker) add(fault Fault, object, remedy, format string, args ...any) {
	c.Problems = append(c.Problems, Problem{fault, object, fmt.Sprintf(format, args...), remedy})
}

func (c *checker) command(k Key) string { return k.command(fileName(c.s), k) }

func (c *checker) checkTable(t *schema.Table, keys []foundKey) {
	for _, k := range keys {
		c.checkKey(t, k)
	}
	for _, column := range t.Columns {
		if callsCanon(column.Expression) && !slices.ContainsFunc(keys, func(k foundKey) bool { return k.KeyColumn == column.Name }) {
			c.checkColumn(t, column, c.recompute(t, column), false)
		}
	}
	for _, index := range t.Indexes {
		if callsCanon(sqltext.Scan(index.SQL)) {
			c.Checked = append(c.Checked, index.Name)
		}
	}
}

// recompute returns SQL that renews a column which Apply does not know.
func (c *checker) recompute(t *schema.Table, column schema.Column) string {
	statements := []string{"REINDEX " + t.Ref(), fmt.Sprintf("UPDATE %s SET (%s) = (%[2]s)", t.Ref(), schema.Names("", t.Writable()))}
	for _, guard := range guardsOf(c.schema, t, column) {
		statements = slices.Concat([]string{guard.Drop()}, statements, []string{guard.Create()})
	}
	return "BEGIN; " + strings.Join(statements, "; ") + "; COMMIT"
}

func (c *checker) checkKey(t *schema.Table, k foundKey) {
	name, r := t.Name+"."+k.KeyColumn, k.record
	switch {
	case r.newerThan(c.version):
		c.add(NewerFormat, name, "use the newer release", "a newer release of canonurl made this key (format %d; this one has %d)", r.Version, c.version)
		return
	case !k.present:
		if r.Guard != "" { // else Remove took it off
			c.add(MissingColumn, name, c.command(k.Key), "the generated column is gone, as after another tool's table rebuild")
		}
		return
	case k.recorded() && r.Version < c.version:
		c.add(OldFormat, name, c.command(k.Key), "the keys have format %d, and today's is %d", r.Version, c.version)
	case r.Held > 0:
		c.add(HeldRows, name, c.command(k.merging()), "a new key format made duplicates, which have no key until they are merged (rows: %d)", r.Held)
	}
	if k.recorded() && !k.indexed() {
		c.add(MissingIndex, name, c.command(k.Key), "the index %s is gone", r.Index)
	}
	k.NonUnique = k.NonUnique || !k.recorded() && !k.indexed()
	c.checkColumn(t, k.column, c.command(k.Key), k.recorded())
}

func (c *checker) checkColumn(t *schema.Table, column schema.Column, renew string, recorded bool) {
	name := t.Name + "." + column.Name
	if c.Checked = append(c.Checked, name); !column.Stored {
		return
	}
	if rows := c.s.Int("SELECT count(*) %s", staleRows(t, column)); rows > 0 {
		c.add(StaleKeys, name, renew, "stored keys differ from today's (rows: %d)", rows)
	}
	indexed := slices.ContainsFunc(t.Indexes, func(index schema.Index) bool { return index.Reads(column.Name) })
	if (indexed || recorded) && len(guardsOf(c.schema, t, column)) == 0 {
		if !recorded {
			renew = createGuard(c.schema.FreeName(t.Name+"_"+column.Name+"_guard"), t.Name, column.Name,
				"("+t.Qualify("OLD.", column.Expression)+")", "run canonurl check")
		}
		c.add(MissingGuard, name, renew, "no trigger stops an update of a stale row, which would corrupt the index")
	}
}

// checkIntegrity also finds the stale keys of expression indexes and virtual columns, which only the index holds.
func (c *checker) checkIntegrity() {
	var messages []string
	c.s.Select(&messages, "PRAGMA main.integrity_check(1000)")
	for _, t := range c.schema.Tables() {
		for _, index := range t.Indexes {
			before := len(messages)
			messages = slices.DeleteFunc(messages, func(message string) bool { return strings.HasSuffix(message, " index "+index.Name) })
			if len(messages) == before {
				continue
			}
			fault, remedy := Corrupt, "REINDEX "+sqltext.Name(index.Name)
			if holdsKeys(t, index) {
				fault = StaleKeys
				if index.Unique {
					remedy += "; -- if that finds duplicates, drop the index and run canonurl migrate --keep"
				}
			}
			c.add(fault, index.Name, remedy, "the index does not match the rows of %s", t.Name)
		}
	}
	for _, message := range messages {
		if message != "ok" {
			c.add(Corrupt, "", "mend the rows it names; for damaged pages, restore a backup or use the sqlite3 shell's .recover", "integrity_check: %s", message)
		}
	}
}

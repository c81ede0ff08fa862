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
	// Remedy says what to do, in terms of this package or as SQL.
	Remedy string `json:"remedy"`
	// Key is the key for [Apply] to put back, after a MissingColumn or MissingIndex.
	Key Key `json:"-"`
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
	Orphans       Fault = "orphans"
	Corrupt       Fault = "corrupt"
)

var remedies = map[Fault]string{
	StaleKeys:     "call Renew",
	OldFormat:     "call Renew",
	MissingGuard:  "call Renew",
	HeldRows:      "call Renew with RenewOptions.Keep",
	NewerFormat:   "use the newer release",
	MissingColumn: "call Apply with Problem.Key",
	MissingIndex:  "call Apply with Problem.Key",
	Orphans:       "add the pages that they refer to, or delete them; PRAGMA foreign_key_check lists them",
	Corrupt:       "mend the rows it names; for damaged pages, restore a backup or use the sqlite3 shell's .recover",
}

func newProblem(fault Fault, object, format string, args ...any) Problem {
	return Problem{Fault: fault, Object: object, Detail: fmt.Sprintf(format, args...), Remedy: remedies[fault]}
}

type checker struct {
	*file
	Health
}

// Check compares every stored key with today's, looks for missing guards and indexes, and runs
// integrity_check. It covers hand-written generated columns and expression indexes too, and only reads.
func Check(ctx context.Context, db DB) (Health, error) {
	c := checker{Health: Health{Checked: []string{}}}
	err := transact(ctx, db, txn.Survey, nil, func(tx *txn.Tx) (err error) {
		if c.file, err = readFile(tx); err != nil {
			return err
		}
		if c.Problems, err = c.lastingProblems(); err != nil {
			return err
		}
		for _, t := range c.schema.Tables() {
			if err := c.checkTable(t); err != nil {
				return err
			}
		}
		return c.checkIntegrity()
	})
	return c.Health, err
}

// lastingProblems returns those that renewal does not mend.
func (f *file) lastingProblems() ([]Problem, error) {
	problems := []Problem{}
	for _, t := range f.schema.Tables() {
		for _, k := range f.keys(t) {
			var p Problem
			switch name, r := t.Name+"."+k.KeyColumn, k.record; {
			case r.newerThan(f.version):
				p = newProblem(NewerFormat, name, "a newer release of canonurl made this key (format %d; this one has %d)", r.Version, f.version)
			case !k.present && r.Guard != "": // with no guard, Remove took it off
				p = newProblem(MissingColumn, name, "the generated column is gone, as after another tool's table rebuild")
			case k.present && k.recorded() && !k.indexed():
				p = newProblem(MissingIndex, name, "the index %s is gone", r.Index)
			default:
				continue
			}
			p.Key = k.Key
			problems = append(problems, p)
		}
	}
	// A child that computes its own key can lose its parent when a new format tells their URLs apart.
	for _, ref := range f.schema.ForeignKeys() {
		if !joinsByKey(ref) || !slices.ContainsFunc(ref.From, schema.Column.Generated) {
			continue
		}
		orphans, err := f.tx.Int("SELECT count(*) FROM pragma_foreign_key_check(?, 'main') WHERE parent = ? COLLATE NOCASE", ref.Child.Name, ref.Parent.Name)
		if err != nil {
			return nil, err
		}
		if orphans > 0 {
			problems = append(problems, newProblem(Orphans, ref.String(), "rows have keys that no row of %s has (rows: %d)", ref.Parent.Name, orphans))
		}
	}
	return problems, nil
}

func (c *checker) add(fault Fault, object, format string, args ...any) {
	c.Problems = append(c.Problems, newProblem(fault, object, format, args...))
}

const heldDetail = "a new key format made duplicates, which stay without their key until they are merged (rows: %d)"

func (c *checker) checkTable(t *schema.Table) error {
	keys := c.keys(t)
	if keyedByNewer(keys, c.version) {
		return nil
	}
	if renew.HasOldRules(t) {
		c.add(OldFormat, t.Name, "its rules are written in a way that only key format 1 could read, so every write fails")
	}
	for _, column := range renew.Columns(t) {
		k := foundKey{guards: renew.Guards(c.schema, t, column)}
		if at := slices.IndexFunc(keys, func(k foundKey) bool { return k.KeyColumn == column.Name }); at >= 0 {
			k = keys[at]
		}
		if err := c.checkColumn(t, column, k); err != nil {
			return err
		}
	}
	for _, index := range t.Indexes {
		if !renew.Calls(t, index) {
			continue
		}
		c.Checked = append(c.Checked, index.Name)
		if held, err := renew.CountHeldByIndex(c.tx, t, index); err != nil {
			return err
		} else if held > 0 {
			c.add(HeldRows, index.Name, heldDetail, held)
		}
	}
	return nil
}

func (c *checker) checkColumn(t *schema.Table, column schema.Column, k foundKey) error {
	name := t.Name + "." + column.Name
	c.Checked = append(c.Checked, name)
	counts, err := renew.CountColumn(c.tx, t, column)
	if err != nil {
		return err
	}
	if k.recorded() && k.record.Version < c.version {
		c.add(OldFormat, name, "the keys have format %d, and today's is %d", k.record.Version, c.version)
	}
	if counts.Held > 0 {
		c.add(HeldRows, name, heldDetail, counts.Held)
	}
	if counts.Stale > 0 {
		c.add(StaleKeys, name, "stored keys differ from today's (rows: %d)", counts.Stale)
	}
	if len(k.guards) == 0 && renew.NeedsGuard(t, column) {
		c.add(MissingGuard, name, "no trigger stops an update of a stale row, which would corrupt the index")
	}
	return nil
}

// checkIntegrity also finds the stale keys of expression indexes and virtual columns, which only the index holds.
func (c *checker) checkIntegrity() error {
	if slices.ContainsFunc(c.schema.Tables(), renew.HasOldRules) {
		return nil // it would fail on them, and they are reported
	}
	var findings []string
	if err := c.tx.Select(&findings, "PRAGMA main.integrity_check(1000)"); err != nil {
		return err
	}
	for _, t := range c.schema.Tables() {
		for _, index := range t.Indexes {
			before := len(findings)
			findings = slices.DeleteFunc(findings, func(finding string) bool { return renew.IsAbout(finding, index) })
			if len(findings) == before {
				continue
			}
			p := newProblem(StaleKeys, index.Name, "the index does not match the rows of %s", t.Name)
			if !renew.Computes(t, index) {
				p.Fault, p.Remedy = Corrupt, "REINDEX "+sqltext.Name(index.Name)
			}
			c.Problems = append(c.Problems, p)
		}
	}
	for _, finding := range findings {
		if finding != "ok" {
			c.add(Corrupt, "", "integrity_check: %s", finding)
		}
	}
	return nil
}

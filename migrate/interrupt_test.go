package migrate_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/canonurl/canonurl/migrate"
	"github.com/canonurl/canonurl/sqlfunc"
)

const manyLinks = `CREATE TABLE links (id INTEGER PRIMARY KEY, url); CREATE TABLE visits (link REFERENCES links ON DELETE CASCADE);
	WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 5000) INSERT INTO links SELECT i, 'https://a.com/' || (i % 4000) FROM n;
	INSERT INTO visits SELECT id FROM links;`

// The two states of manyLinks that a migration may leave.
const (
	state      = "SELECT (SELECT count(*) FROM links), count(*), count(DISTINCT link), (SELECT count(*) FROM sqlite_master) > 2 FROM visits"
	unmigrated = "5000|5000|5000|0"
	migrated   = "4000|5000|4000|1"
)

func TestCancelAtEachStage(t *testing.T) {
	db := newDatabase(t, manyLinks+"PRAGMA journal_mode = OFF")
	for stop := 1; ; stop++ {
		ctx, cancel := context.WithCancel(t.Context())
		key, stages := keepFirst, 0
		key.Progress = func(string) {
			if stages++; stages == stop {
				go cancel()
			}
		}
		_, err := migrate.Apply(ctx, db, key)
		cancel()
		db.expect("SELECT * FROM pragma_foreign_keys, pragma_journal_mode, pragma_integrity_check", "1|off|ok")
		if !errors.Is(err, context.Canceled) {
			equal(t, err, nil)
			break
		}
		db.expect(state, unmigrated)
	}
	db.expect(state, migrated)
}

func TestSeveralMigratorsAtOnce(t *testing.T) {
	db := newDatabase(t, manyLinks)
	outcomes := make([]migrate.Outcome, 3)
	var group errgroup.Group
	for i := range outcomes {
		own := db.through(sqlfunc.DriverName, "")
		group.Go(func() error {
			report, err := migrate.Apply(t.Context(), own, keepFirst)
			outcomes[i] = report.Outcome
			return err
		})
	}
	db.expectSound(group.Wait())
	slices.Sort(outcomes)
	equal(t, outcomes, []migrate.Outcome{migrate.Added, migrate.Unchanged, migrate.Unchanged})
	db.expect(state, migrated)
}

const victimVariable = "CANONURL_TEST_VICTIM"

// TestKills starts itself as a process that migrates and undoes without end, and kills that at random moments.
func TestKills(t *testing.T) {
	if path := os.Getenv(victimVariable); path != "" {
		db := database{t: t, path: path}.through(sqlfunc.DriverName, "")
		fmt.Println("started")
		for {
			db.apply(keepFirst)
			db.undo(plain)
		}
	}
	random := rand.New(rand.NewPCG(1, 0))
	for _, mode := range []string{"DELETE", "WAL"} {
		db := newDatabase(t, manyLinks+"PRAGMA journal_mode = "+mode)
		before := db.dump()
		for range 12 {
			victim := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestKills$")
			victim.Env = append(os.Environ(), victimVariable+"="+db.path)
			output, err := victim.StdoutPipe()
			equal(t, errors.Join(err, victim.Start()), nil)
			line, _ := bufio.NewReader(output).ReadString('\n')
			equal(t, line, "started\n")
			time.Sleep(time.Duration(random.IntN(100)) * time.Millisecond)
			equal(t, victim.Process.Kill(), nil)
			expectError(t, victim.Wait(), "killed")

			db.expectFaults("")
			if db.rows(state)[0] != unmigrated {
				db.expect(state, migrated)
				db.undo(plain)
			}
			db.expectDump(before)
		}
	}
}

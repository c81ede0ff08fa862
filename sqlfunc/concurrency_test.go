package sqlfunc_test

import (
	"fmt"
	"os"
	osexec "os/exec"
	"testing"
	"time"

	"github.com/jmoiron/sqlx"
	"golang.org/x/sync/errgroup"

	"github.com/canonurl/canonurl/sqlfunc"
)

const (
	writers = 8
	pages   = 30
	// writerDSNVariable makes the test binary a second writing process.
	writerDSNVariable = "CANONURL_TEST_WRITER_DSN"
)

func TestMain(m *testing.M) {
	dsn := os.Getenv(writerDSNVariable)
	if dsn == "" {
		os.Exit(m.Run())
	}
	db, err := sqlfunc.Open(dsn)
	if err == nil {
		err = writeConcurrently(db)
	}
	if err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
}

// writeConcurrently has each writer save its own spelling of every page, and count that it did.
func writeConcurrently(db *sqlx.DB) error {
	if _, err := db.Exec(`CREATE TABLE IF NOT EXISTS links(url TEXT, url_key TEXT AS (canonical_url(url)) STORED UNIQUE, saves INTEGER DEFAULT 0)`); err != nil {
		return err
	}
	var group errgroup.Group
	for writer := range writers {
		group.Go(func() error {
			for page := range pages {
				url := fmt.Sprintf("https://Example.com/%d/?utm_source=%d-%d", page, os.Getpid(), writer)
				if _, err := db.Exec(`INSERT OR IGNORE INTO links(url) VALUES (?)`, url); err != nil {
					return err
				}
				if err := readThenWrite(db, url); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

func readThenWrite(db *sqlx.DB, url string) error {
	tx, err := db.Beginx()
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	var saves int
	if err := tx.Get(&saves, `SELECT saves FROM links WHERE url_key = canonical_url(?)`, url); err != nil {
		return err
	}
	if _, err := tx.Exec(`UPDATE links SET saves = ? WHERE url_key = canonical_url(?)`, saves+1, url); err != nil {
		return err
	}
	return tx.Commit()
}

func expectOneRowAPage(t *testing.T, db *sqlx.DB, saves int) {
	t.Helper()
	expect(t, db, pages, `SELECT count(*) FROM links`)
	expect(t, db, pages, `SELECT count(*) FROM links WHERE saves = ?`, saves)
	expect(t, db, "ok", `PRAGMA integrity_check`)
}

func TestGoroutinesLeaveOneRowAPage(t *testing.T) {
	for _, dsn := range []string{":memory:", tempFile(t), tempFile(t) + "?_journal_mode=WAL", "file:" + tempFile(t) + "?cache=shared"} {
		db := open(t, dsn)
		if err := writeConcurrently(db); err != nil {
			t.Fatalf("%s: %v", dsn, err)
		}
		expectOneRowAPage(t, db, writers)
	}
}

func TestTwoProcessesLeaveOneRowAPage(t *testing.T) {
	for _, dsn := range []string{tempFile(t), tempFile(t) + "?_journal_mode=WAL"} {
		var group errgroup.Group
		for range 2 {
			group.Go(func() error {
				process := osexec.CommandContext(t.Context(), os.Args[0])
				process.Env = append(os.Environ(), writerDSNVariable+"="+dsn)
				if output, err := process.CombinedOutput(); err != nil {
					return fmt.Errorf("%w: %s", err, output)
				}
				return nil
			})
		}
		if err := group.Wait(); err != nil {
			t.Fatalf("%s: %v", dsn, err)
		}
		expectOneRowAPage(t, open(t, dsn), 2*writers)
	}
}

func TestOpenWaitsForAnExclusiveLock(t *testing.T) {
	path := tempFile(t)
	holder := open(t, path+"?_txlock=exclusive").MustBegin()
	exec(t, holder, linksTable)

	_, err := sqlfunc.Open(path + "?_busy_timeout=1")
	expectError(t, err, "database is locked")

	time.AfterFunc(100*time.Millisecond, func() { _ = holder.Commit() })
	expect(t, open(t, path), 0, `SELECT count(*) FROM links`)
}

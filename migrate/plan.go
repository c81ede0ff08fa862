package migrate

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"os"
	"path/filepath"

	"github.com/canonurl/canonurl/migrate/internal/sqltext"
	"github.com/canonurl/canonurl/migrate/internal/txn"
)

// Plan returns the report, with its SQL, or the error that [Apply] would return, and only reads db.
// What a merge does depends on the rows, so Plan runs Apply on a copy of the database in [os.TempDir].
func Plan(ctx context.Context, db DB, key Key) (Report, error) {
	if report, needed, err := glance(ctx, db, key); !needed {
		return report, err
	}
	return rehearse(ctx, db, key, (*job).apply)
}

// rehearse runs work on a copy of db.
func rehearse(ctx context.Context, db DB, key Key, work func(*job)) (_ Report, err error) {
	folder, err := os.MkdirTemp("", "canonurl-plan-")
	if err != nil {
		return Report{}, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	path := filepath.Join(folder, "copy.db")
	var file string
	if err := run(ctx, db, txn.Autocommit, key.Progress, func(s *txn.Session) {
		file = fileName(s)
		s.Stage("copying the database")
		s.Doing("copying the database to "+folder, func() { s.ExecAll("VACUUM main INTO " + sqltext.String(path)) })
	}); err != nil {
		return Report{}, err
	}
	rehearsal := sql.OpenDB(fileConnector{db.Driver(), path})
	defer rehearsal.Close()
	return onKey(ctx, rehearsal, txn.Write, key, func(j *job) {
		j.file = file
		work(j)
	})
}

// fileConnector opens another file with the caller's driver, which has the caller's functions and collations.
type fileConnector struct {
	driver driver.Driver
	path   string
}

func (c fileConnector) Connect(context.Context) (driver.Conn, error) { return c.driver.Open(c.path) }
func (c fileConnector) Driver() driver.Driver                        { return c.driver }

package sqlfunc

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"fmt"
	"runtime"

	"github.com/jmoiron/sqlx"
	"github.com/mattn/go-sqlite3"
)

// DriverName is the driver's name for [sql.Open]. It treats a DSN as [Open] does.
const DriverName = "sqlite3_canonurl"

func init() {
	sql.Register(DriverName, Driver{})
	sqlx.BindDriver(DriverName, sqlx.QUESTION)
}

// Open opens the database, creating it if it is missing. dsn is a file name or any go-sqlite3 DSN.
//
// Two defaults differ from go-sqlite3's, so that concurrent writers take turns and do not fail: a
// transaction that is not read-only takes the write lock when it begins, and a statement waits for a lock for
// 30 seconds or until its context ends. _txlock and _busy_timeout in dsn override them. The journal mode and
// durability are left alone. An in-memory database is one database for the whole pool, and lasts until Close.
func Open(dsn string) (*sqlx.DB, error) {
	db, err := Driver{}.Connect(context.Background(), dsn)
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", nameOf(dsn), err)
	}
	return db, nil
}

// Driver is the driver, with room for additions to each connection. Its zero value is registered as [DriverName].
type Driver struct {
	// Extensions are the paths of SQLite extensions to load.
	Extensions []string
	// ConnectHook, if not nil, is called with each new connection, which has the functions by then.
	ConnectHook func(*sqlite3.SQLiteConn) error
}

// Connect is like the function [Open], with the driver's additions. ctx ends the wait for a locked file.
func (d Driver) Connect(ctx context.Context, dsn string) (*sqlx.DB, error) {
	connector, err := d.OpenConnector(dsn)
	if err != nil {
		return nil, err
	}
	db := sqlx.NewDb(sql.OpenDB(connector), DriverName)
	// With the default of 2, a busy pool would keep reopening the file and reading its schema.
	db.SetMaxIdleConns(max(8, runtime.GOMAXPROCS(0)))
	if err := db.PingContext(ctx); err != nil {
		db.Close()
		return nil, err
	}
	return db, nil
}

// OpenConnector implements [driver.DriverContext]. database/sql calls it once for each pool.
func (d Driver) OpenConnector(dsn string) (driver.Connector, error) {
	source, err := parseDSN(dsn)
	if err != nil {
		return nil, err
	}
	return &connector{driver: d, source: source}, nil
}

// Open implements [driver.Driver], for wrappers that know no connectors. An in-memory database then lasts only
// as long as the connection.
func (d Driver) Open(dsn string) (driver.Conn, error) {
	source, err := parseDSN(dsn)
	if err != nil {
		return nil, err
	}
	return d.open(context.Background(), source)
}

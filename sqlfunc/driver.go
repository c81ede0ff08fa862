package sqlfunc

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"fmt"
	"runtime"
	"sync"

	"github.com/jmoiron/sqlx"
)

// DriverName is the driver's name for [sql.Open]. It treats a DSN as [Open] does.
const DriverName = "sqlite3_canonurl"

func init() {
	sql.Register(DriverName, sqlDriver{})
	sqlx.BindDriver(DriverName, sqlx.QUESTION)
}

// Open opens the database, creating it if it is missing. dsn is a file name or any go-sqlite3 DSN.
//
// Two defaults differ from go-sqlite3's, so that concurrent writers take turns and do not fail: a
// transaction takes the write lock when it begins, and a statement waits for a lock for 30 seconds or until
// its context ends. _txlock and _busy_timeout in dsn override them. The journal mode and durability are
// left alone. An in-memory database is one database for the whole pool, and lasts until Close.
func Open(dsn string) (*sqlx.DB, error) {
	db, err := sqlx.Connect(DriverName, dsn)
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", nameOf(dsn), err)
	}
	// With the default of 2, a busy pool would keep reopening the file and reading its schema.
	db.SetMaxIdleConns(max(8, runtime.GOMAXPROCS(0)))
	return db, nil
}

type sqlDriver struct{}

// OpenConnector is what database/sql calls, once for each pool.
func (sqlDriver) OpenConnector(dsn string) (driver.Connector, error) {
	source, err := parseDSN(dsn)
	if err != nil {
		return nil, err
	}
	return &connector{source: source}, nil
}

// Open serves wrappers that know no connectors. Nothing keeps an in-memory database alive for them.
func (sqlDriver) Open(dsn string) (driver.Conn, error) {
	source, err := parseDSN(dsn)
	if err != nil {
		return nil, err
	}
	return source.open(context.Background())
}

type connector struct {
	source dataSource

	mu sync.Mutex
	// keeper holds an in-memory database open while the pool closes and replaces its connections.
	keeper driver.Conn
	closed bool
}

func (c *connector) Driver() driver.Driver { return sqlDriver{} }

func (c *connector) Connect(ctx context.Context) (driver.Conn, error) {
	if c.source.inMemory {
		if err := c.keepAlive(ctx); err != nil {
			return nil, err
		}
	}
	return c.source.open(ctx)
}

func (c *connector) keepAlive(ctx context.Context) (err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.keeper == nil && !c.closed {
		c.keeper, err = c.source.open(ctx)
	}
	return err
}

// Close is called by [sql.DB.Close].
func (c *connector) Close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.closed = true
	if c.keeper == nil {
		return nil
	}
	return c.keeper.Close()
}

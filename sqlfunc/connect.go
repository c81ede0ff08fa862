package sqlfunc

import (
	"context"
	"database/sql/driver"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/mattn/go-sqlite3"
)

type connector struct {
	driver Driver
	source dataSource

	mu sync.Mutex
	// keeper holds an in-memory database open while the pool closes and replaces its connections.
	keeper driver.Conn
	closed bool
}

func (c *connector) Driver() driver.Driver { return c.driver }

func (c *connector) Connect(ctx context.Context) (driver.Conn, error) {
	if c.source.inMemory {
		if err := c.keepAlive(ctx); err != nil {
			return nil, err
		}
	}
	return c.driver.open(ctx, c.source)
}

func (c *connector) keepAlive(ctx context.Context) (err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.keeper == nil && !c.closed {
		c.keeper, err = c.driver.open(ctx, c.source)
	}
	return err
}

// Close is called by [database/sql.DB.Close].
func (c *connector) Close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.closed = true
	if c.keeper == nil {
		return nil
	}
	return c.keeper.Close()
}

func (d Driver) open(ctx context.Context, source dataSource) (driver.Conn, error) {
	if source.inMemory {
		if err := registerMemoryVFS(); err != nil {
			return nil, err
		}
	}
	base, err := d.openWhenUnlocked(ctx, source)
	if err != nil {
		return nil, err
	}
	conn, err := newConn(base, source.lockWait)
	if err != nil {
		return nil, err
	}
	if err := d.setUp(conn, source); err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}

// openWhenUnlocked retries, because go-sqlite3 reads the schema before a busy handler can be installed.
// Also, when two connections switch a file to WAL at once, SQLite fails one without calling any handler.
func (d Driver) openWhenUnlocked(ctx context.Context, source dataSource) (*sqlite3.SQLiteConn, error) {
	const longestPause = 20 * time.Millisecond // each attempt opens the file afresh
	base := sqlite3.SQLiteDriver{Extensions: d.Extensions}
	for start := time.Now(); ctx.Err() == nil; time.Sleep(rand.N(longestPause)) {
		conn, err := base.Open(source.dsn)
		if err == nil {
			return conn.(*sqlite3.SQLiteConn), nil
		}
		if !isBusy(err) || time.Since(start) > source.lockWait {
			return nil, err
		}
	}
	return nil, ctx.Err()
}

func (d Driver) setUp(conn *Conn, source dataSource) error {
	if source.inMemory {
		if err := raiseMemoryLimit(conn.SQLiteConn); err != nil {
			return err
		}
	}
	if err := Register(conn.SQLiteConn); err != nil {
		return err
	}
	if d.ConnectHook == nil {
		return nil
	}
	takeBack := conn.lendBusyTimeout() // hooks often set it
	defer takeBack()
	return d.ConnectHook(conn.SQLiteConn)
}

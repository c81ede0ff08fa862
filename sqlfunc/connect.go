package sqlfunc

/*
#cgo libsqlite3 CFLAGS: -DCANONURL_SYSTEM_SQLITE
extern int canonurl_register_memory_vfs(const char *name, const char *prefix);
extern void canonurl_wait_fairly(void *db, int milliseconds);
*/
import "C"

import (
	"context"
	"database/sql/driver"
	"errors"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/mattn/go-sqlite3"
)

const (
	memoryVFS    = "canonurl_memory"
	memoryPrefix = "/canonurl-memory-"

	fileControlSizeLimit = 36         // SQLITE_FCNTL_SIZE_LIMIT
	maxMemorySize        = 0x7fff0000 // memdb is one block, and SQLite allocates under 2 GiB at a time
)

var registerMemoryVFS = sync.OnceValue(func() error {
	if C.canonurl_register_memory_vfs(C.CString(memoryVFS), C.CString(memoryPrefix)) == 0 {
		return errors.New("an in-memory database needs SQLite 3.36 or later, with its memdb VFS")
	}
	return nil
})

func (s dataSource) open(ctx context.Context) (driver.Conn, error) {
	if s.inMemory {
		if err := registerMemoryVFS(); err != nil {
			return nil, err
		}
	}
	base := sqlite3.SQLiteDriver{ConnectHook: s.prepare}
	// go-sqlite3 reads the schema before the hook has installed a busy handler. And when two connections
	// switch a file to WAL at once, SQLite fails one without calling any.
	const longestPause = 20 * time.Millisecond // each attempt opens the file afresh
	for start := time.Now(); ; time.Sleep(rand.N(longestPause)) {
		conn, err := base.Open(s.dsn)
		var failure sqlite3.Error
		if !errors.As(err, &failure) || failure.Code != sqlite3.ErrBusy || time.Since(start) > s.lockWait || ctx.Err() != nil {
			return conn, err
		}
	}
}

func (s dataSource) prepare(conn *sqlite3.SQLiteConn) error {
	if s.inMemory {
		if err := conn.SetFileControlInt64("main", fileControlSizeLimit, maxMemorySize); err != nil {
			return err
		}
	}
	if !s.setsTimeout {
		handle, err := handleOf(conn)
		if err != nil {
			return err
		}
		C.canonurl_wait_fairly(handle, C.int(s.lockWait.Milliseconds()))
	}
	return Register(conn)
}

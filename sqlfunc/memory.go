package sqlfunc

/*
extern int canonurl_register_memory_vfs(const char *name, const char *prefix);
extern void canonurl_raise_memory_limit(void *db);
*/
import "C"

import (
	"errors"
	"sync"

	"github.com/mattn/go-sqlite3"
)

const (
	memoryVFS    = "canonurl_memory"
	memoryPrefix = "/canonurl-memory-"
)

var registerMemoryVFS = sync.OnceValue(func() error {
	// Before 3.36, each connection to a memdb file had a database of its own.
	if version, number, _ := sqlite3.Version(); number < 3_036_000 {
		return errors.New("an in-memory database needs SQLite 3.36 or later, and this program has " + version)
	}
	if C.canonurl_register_memory_vfs(C.CString(memoryVFS), C.CString(memoryPrefix)) == 0 {
		return errors.New("an in-memory database needs the memdb VFS, which this SQLite was built without")
	}
	return nil
})

// raiseMemoryLimit lets an in-memory database grow to 2 GiB.
func raiseMemoryLimit(conn *sqlite3.SQLiteConn) error {
	db, err := handleOf(conn)
	if err != nil {
		return err
	}
	C.canonurl_raise_memory_limit(db)
	return nil
}

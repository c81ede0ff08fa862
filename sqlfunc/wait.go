package sqlfunc

// #include <stdint.h>
import "C"

import (
	"cmp"
	"context"
	"errors"
	"runtime/cgo"
	"sync/atomic"
	"time"

	"github.com/mattn/go-sqlite3"
)

// A lockWaiter is one connection's busy handler. SQLite's own knows nothing of contexts, and soon tries only
// ten times a second, so that a writer in a loop starves all others until they time out.
type lockWaiter struct {
	limit time.Duration
	// A wait ends with either context. Each is context.Background() while no such thing is under way.
	statement, transaction context.Context

	started time.Time // the current wait
}

// sleepers counts the connections of this process that are waiting for a lock.
var sleepers atomic.Int64

//export canonurlDriverWait
func canonurlDriverWait(waiter C.uintptr_t, attempts C.int) C.int {
	if cgo.Handle(waiter).Value().(*lockWaiter).pause(int64(attempts)) {
		return 1
	}
	return 0
}

// pause sleeps, and reports whether to try the lock again.
func (w *lockWaiter) pause(attempts int64) bool {
	if attempts == 0 {
		w.started = time.Now()
	}
	waited := time.Since(w.started)
	if waited >= w.limit {
		return false
	}
	// More waiters each try less often, so as not to flood the machine, and those who have waited longest try
	// most. The first attempts come soon, since they may be a commit's, which holds up everyone else.
	others := sleepers.Add(1) - 1
	defer sleepers.Add(-1)
	milliseconds := 1 + min(attempts, others*100/(200+waited.Milliseconds()))
	select {
	case <-time.After(time.Duration(milliseconds) * time.Millisecond):
		return true
	case <-w.statement.Done():
	case <-w.transaction.Done():
	}
	return false
}

// leave ends a call into SQLite that began by setting w.statement. If err says that the database is locked
// and a context ended the wait, it returns that context's error instead.
func (w *lockWaiter) leave(err error) error {
	if err != nil && isBusy(err) {
		err = cmp.Or(w.statement.Err(), w.transaction.Err(), err)
	}
	w.statement = context.Background()
	return err
}

func isBusy(err error) bool {
	failure, ok := errors.AsType[sqlite3.Error](err)
	return ok && failure.Code == sqlite3.ErrBusy
}

// The driver's calls between Go and go-sqlite3's own SQLite, which the linker finds.
#include "_cgo_export.h"

#define X(slot, result, name, parameters) extern result sqlite3_##name parameters;
CANONURL_SQLITE_ROUTINES(X)
#undef X

static const char *evaluate(canonurl_call *call) {
  canonurlDriverEvaluate(call);
  return NULL;
}

const canonurl_host canonurl_driver_host = {
#define X(slot, result, name, parameters) .name = sqlite3_##name,
    CANONURL_SQLITE_ROUTINES(X)
#undef X
    .evaluate = evaluate,
};

extern int sqlite3_busy_handler(void *db, int (*handler)(void *, int), void *data);

static int on_busy(void *waiter, int attempts) { return canonurlDriverWait((uintptr_t)waiter, attempts); }

// waiter is the cgo.Handle of a lockWaiter, or 0 for no handler.
void canonurl_set_busy_handler(void *db, uintptr_t waiter) { sqlite3_busy_handler(db, waiter ? on_busy : NULL, (void *)waiter); }

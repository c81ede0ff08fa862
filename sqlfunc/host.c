// The driver's host: go-sqlite3's own SQLite, which the linker finds.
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

// The extension's entry points.
#include <stdlib.h>

#include "runtime.h"

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#else
#define EXPORT
#endif

// The first SQLite to load the extension becomes its host, since a call does not say which SQLite made it.
// Returns NULL if the caller is another SQLite.
static canonurl_host *adopt(const canonurl_host *caller) {
  static canonurl_host *host;
  canonurl_host *copy = malloc(sizeof *copy), *first = NULL;
  if (!copy) return NULL;
  *copy = *caller;
  if (__atomic_compare_exchange_n(&host, &first, copy, 0, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) return copy;
  free(copy);
  return first->create_function == caller->create_function ? first : NULL;
}

EXPORT int sqlite3_canonurl_init(sqlite3 *db, char **error, void (*const *routines)(void)) {
  enum { SQLITE_OK, SQLITE_ERROR };
  canonurl_host caller = {
#define X(slot, result, name, parameters) .name = (result(*) parameters)routines[slot],
      CANONURL_SQLITE_ROUTINES(X)
#undef X
      .evaluate = canonurl_evaluate,
  };
  canonurl_host *host = adopt(&caller);
  if (!host) {
    *error = caller.mprintf("canonurl is already loaded by another SQLite library in this process; load a copy of the file");
    return SQLITE_ERROR;
  }
  char *message = canonurl_register(host, db);
  if (!message) return SQLITE_OK;
  *error = caller.mprintf("%s", message);
  free(message);
  return SQLITE_ERROR;
}

// SQLite tries this name first, so the file can be called anything.
EXPORT int sqlite3_extension_init(sqlite3 *db, char **error, void (*const *routines)(void)) {
  return sqlite3_canonurl_init(db, error, routines);
}

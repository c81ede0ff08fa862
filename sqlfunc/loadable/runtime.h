// The way from the host's threads into Go, which differs by system.
#ifndef CANONURL_RUNTIME_H
#define CANONURL_RUNTIME_H

#include "../internal/glue/glue.h"

// Creates the functions on db. Returns NULL, or a malloc'ed message.
char *canonurl_register(canonurl_host *, sqlite3 *db);

// Answers one call. Returns NULL, or the reason why Go cannot be called.
const char *canonurl_evaluate(canonurl_call *);

// The entry points of one Go runtime. A forked process needs a new one.
typedef struct {
  char *(*register_functions)(canonurl_host *, sqlite3 *);
  void (*evaluate)(canonurl_call *);
  void (*forget_thread)(void);
} canonurl_runtime;

// Starts a runtime from a new copy of this library, or returns NULL. Calls must not overlap. Linux only.
const canonurl_runtime *canonurl_start_runtime(void);

#endif

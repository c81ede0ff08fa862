#ifndef CANONURL_RUNTIME_H
#define CANONURL_RUNTIME_H

#include "../internal/glue/glue.h"

// The ways into one Go runtime.
typedef struct {
  char *(*register_functions)(canonurl_host *, sqlite3 *); // returns NULL, or a malloc'ed message
  void (*evaluate)(canonurl_call *);
  void (*forget_thread)(void);
} canonurl_runtime;

// Starts a runtime from a new copy of this library, or returns NULL. Calls must not overlap.
const canonurl_runtime *canonurl_start_runtime(void);

#endif

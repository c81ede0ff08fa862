#include "glue.h"

#include <stdlib.h>

enum { SQLITE_BLOB = 4, SQLITE_NULL = 5 };
#define SQLITE_TRANSIENT ((canonurl_destructor *)-1)

static const canonurl_host *current_host;

// Returns 0 if SQLite ran out of memory.
static inline int read_arg(const canonurl_host *host, sqlite3_value *value, canonurl_arg *arg) {
  int type = host->value_type(value);
  if (type == SQLITE_NULL) return 1;
  // A BLOB is UTF-8 even in a UTF-16 database, so that its key does not depend on the file it is in.
  const void *bytes = type == SQLITE_BLOB ? host->value_blob(value) : host->value_text(value);
  arg->size = host->value_bytes(value);
  arg->bytes = bytes ? bytes : "";
  return bytes || (type == SQLITE_BLOB && arg->size == 0);
}

static inline void set_result(const canonurl_host *host, sqlite3_context *context, const canonurl_call *call) {
  int size = call->size > INT32_MAX ? INT32_MAX : (int)call->size; // which SQLite refuses as too big
  switch (call->kind) {
  case CANONURL_TEXT: host->result_text(context, call->buffer, size, SQLITE_TRANSIENT); break;
  case CANONURL_BLOB: host->result_blob(context, call->buffer, size, SQLITE_TRANSIENT); break;
  case CANONURL_INTEGER: host->result_int(context, call->integer); break;
  case CANONURL_ERROR: host->result_error(context, call->buffer, size); break;
  }
}

static void call_function(sqlite3_context *context, int argc, sqlite3_value **argv) {
  const canonurl_host *host = __atomic_load_n(&current_host, __ATOMIC_ACQUIRE);
  char buffer[CANONURL_BUFFER_SIZE];
  canonurl_call call = {.function = (int)(uintptr_t)host->user_data(context), .buffer = buffer};
  for (int i = 0; i < argc; i++) {
    if (!read_arg(host, argv[i], &call.args[i])) {
      host->result_error_nomem(context);
      return;
    }
  }

  // SQLite keeps auxdata only while the argument is constant, so a ticket always belongs to this text.
  int last = argc - 1, ticketed = last > 0 && call.args[last].size >= CANONURL_TICKETED_LENGTH;
  uintptr_t ticket = call.ticket = ticketed ? (uintptr_t)host->get_auxdata(context, last) : 0;

  const char *failure = host->evaluate(&call);
  if (failure) {
    host->result_error(context, failure, -1);
  } else {
    if (ticketed && call.ticket != ticket) host->set_auxdata(context, last, (void *)call.ticket, NULL);
    set_result(host, context, &call);
  }
  if (call.buffer != buffer) free(call.buffer);
}

const char *canonurl_create_function(const canonurl_host *host, sqlite3 *db, const char *name, int function, int arity,
                                     int flags) {
  __atomic_store_n(&current_host, host, __ATOMIC_RELEASE);
  if (host->create_function(db, name, arity, flags, (void *)(uintptr_t)function, call_function, NULL, NULL) == 0) return NULL;
  return host->errmsg(db);
}

#include "glue.h"

#include <stdlib.h>

enum { SQLITE_UTF8 = 1, SQLITE_DETERMINISTIC = 0x800, SQLITE_INNOCUOUS = 0x200000 };
enum { SQLITE_BLOB = 4, SQLITE_NULL = 5 };
#define SQLITE_TRANSIENT ((canonurl_destructor *)-1)

// Rules shorter than this are compared sooner than SQLite can store and fetch a ticket for them.
enum { LONG_RULES = 256 };

// A function's user data holds its index, whether its last argument is rules, and nothing to free.
enum { HAS_RULES = 1, FUNCTION_SHIFT = 1 };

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
  uintptr_t data = (uintptr_t)host->user_data(context);
  char buffer[CANONURL_BUFFER_SIZE];
  canonurl_call call = {.function = data >> FUNCTION_SHIFT, .has_rules = data & HAS_RULES, .buffer = buffer};

  int args = argc - call.has_rules, ok = 1;
  for (int i = 0; i < args; i++) ok &= read_arg(host, argv[i], &call.args[i]);
  if (call.has_rules) ok &= read_arg(host, argv[args], &call.rules);
  if (!ok) {
    host->result_error_nomem(context);
    return;
  }

  // SQLite keeps auxdata only while the argument is constant, so a ticket always belongs to this text.
  int ticketed = call.rules.size >= LONG_RULES;
  uintptr_t ticket = call.ticket = ticketed ? (uintptr_t)host->get_auxdata(context, args) : 0;

  const char *failure = host->evaluate(&call);
  if (failure) {
    host->result_error(context, failure, -1);
  } else {
    if (ticketed && call.ticket != ticket) host->set_auxdata(context, args, (void *)call.ticket, NULL);
    set_result(host, context, &call);
  }
  if (call.buffer != buffer) free(call.buffer);
}

const char *canonurl_create_function(const canonurl_host *host, sqlite3 *db, const char *name, int function, int args,
                                     int has_rules, int deterministic) {
  __atomic_store_n(&current_host, host, __ATOMIC_RELEASE);
  int flags = SQLITE_UTF8 | SQLITE_INNOCUOUS | (deterministic ? SQLITE_DETERMINISTIC : 0);
  uintptr_t data = (uintptr_t)function << FUNCTION_SHIFT | (has_rules ? HAS_RULES : 0);
  if (host->create_function(db, name, args + has_rules, flags, (void *)data, call_function, NULL, NULL) == 0) return NULL;
  return host->errmsg(db);
}

// What passes between SQLite, a host (the driver or the extension) and Go. SQLite's types are opaque here,
// so no SQLite header is needed.
#ifndef CANONURL_GLUE_H
#define CANONURL_GLUE_H

#include <stddef.h>
#include <stdint.h>

typedef struct sqlite3 sqlite3;
typedef struct sqlite3_context sqlite3_context;
typedef struct sqlite3_value sqlite3_value;
typedef void canonurl_sql_function(sqlite3_context *, int, sqlite3_value **);
typedef void canonurl_destructor(void *);

// Every SQLite routine in use: its slot in sqlite3_api_routines, its result, its name and its parameters.
// SQLite only ever appends to that table, so the slots hold in every release.
#define CANONURL_SQLITE_ROUTINES(X)                                                                   \
  X(45, int, create_function,                                                                         \
    (sqlite3 *, const char *, int, int, void *, canonurl_sql_function *, canonurl_sql_function *,     \
     void (*)(sqlite3_context *)))                                                                    \
  X(53, const char *, errmsg, (sqlite3 *))                                                            \
  X(61, void *, get_auxdata, (sqlite3_context *, int))                                                \
  X(69, char *, mprintf, (const char *, ...))                                                         \
  X(78, void, result_blob, (sqlite3_context *, const void *, int, canonurl_destructor *))             \
  X(80, void, result_error, (sqlite3_context *, const char *, int))                                   \
  X(82, void, result_int, (sqlite3_context *, int))                                                   \
  X(85, void, result_text, (sqlite3_context *, const char *, int, canonurl_destructor *))             \
  X(92, void, set_auxdata, (sqlite3_context *, int, void *, canonurl_destructor *))                   \
  X(101, void *, user_data, (sqlite3_context *))                                                      \
  X(102, const void *, value_blob, (sqlite3_value *))                                                 \
  X(103, int, value_bytes, (sqlite3_value *))                                                         \
  X(109, const unsigned char *, value_text, (sqlite3_value *))                                        \
  X(113, int, value_type, (sqlite3_value *))                                                          \
  X(137, void, result_error_nomem, (sqlite3_context *))

// An argument's bytes, which SQLite owns. They are NULL for SQL's NULL.
typedef struct {
  const char *bytes;
  size_t size;
} canonurl_arg;

// In the order of funcs.Kind.
enum { CANONURL_NULL, CANONURL_TEXT, CANONURL_BLOB, CANONURL_INTEGER, CANONURL_ERROR };

// The same as funcs.BufferSize and funcs.ticketedLength.
enum { CANONURL_BUFFER_SIZE = 8192, CANONURL_TICKETED_LENGTH = 256 };

// One call of an SQL function.
typedef struct {
  int function; // index in funcs.Functions
  canonurl_arg args[3];
  uintptr_t ticket; // a funcs.Ticket for the last argument; Go sets it if that is rules
  // Go writes the result to buffer. If it needs more room, it puts a malloc'ed buffer in its place.
  char *buffer;
  int kind, integer;
  size_t size;
} canonurl_call;

// How to reach SQLite and Go.
typedef struct {
#define X(slot, result, name, parameters) result(*name) parameters;
  CANONURL_SQLITE_ROUTINES(X)
#undef X
  // Runs glue.Evaluate. It returns NULL, or the reason why Go cannot be called.
  const char *(*evaluate)(canonurl_call *);
} canonurl_host;

// Returns NULL, or SQLite's error message.
const char *canonurl_create_function(const canonurl_host *, sqlite3 *, const char *name, int function, int arity,
                                     int flags);

#endif

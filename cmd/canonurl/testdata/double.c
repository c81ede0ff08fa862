// An SQLite extension with one function, double_it(n).
#include "sqlite3ext.h"
SQLITE_EXTENSION_INIT1

static void double_it(sqlite3_context *context, int argc, sqlite3_value **argv) {
  sqlite3_result_int(context, 2 * sqlite3_value_int(argv[0]));
}

int sqlite3_extension_init(sqlite3 *db, char **error, const sqlite3_api_routines *routines) {
  SQLITE_EXTENSION_INIT2(routines);
  return sqlite3_create_function(db, "double_it", 1, SQLITE_UTF8 | SQLITE_DETERMINISTIC, 0, double_it, 0, 0);
}

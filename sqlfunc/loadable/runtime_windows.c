// Windows has neither fork nor signals on foreign stacks, so Go is called directly.
#include <windows.h>

#include "_cgo_export.h"
#include "runtime.h"

// SQLite unloads the library when a connection closes or a load fails, but Go's threads run on.
__attribute__((constructor)) static void stay_loaded(void) {
  HMODULE self;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN, (LPCWSTR)stay_loaded, &self);
}

char *canonurl_register(canonurl_host *host, sqlite3 *db) { return canonurlRegister(host, db); }

const char *canonurl_evaluate(canonurl_call *call) {
  canonurlEvaluate(call);
  return NULL;
}

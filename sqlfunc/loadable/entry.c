// The extension's entry point, and the way from the host's threads into Go.
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

#include "_cgo_export.h"
#include "runtime.h"

// On a thread's first call Go still has a small stack (see reserveStack), and it changes the signal mask.
#define WITHOUT_SIGNALS(statement)                                                                               \
  do {                                                                                                           \
    sigset_t all, hosts;                                                                                         \
    sigfillset(&all);                                                                                            \
    pthread_sigmask(SIG_SETMASK, &all, &hosts);                                                                  \
    statement;                                                                                                   \
    pthread_sigmask(SIG_SETMASK, &hosts, NULL);                                                                  \
  } while (0)

// Go cleans up after a thread that has called it when the thread ends. This is its record of that duty.
extern void x_cgo_bindm(void *) __attribute__((weak));
static void forget_thread(void) {
  if (x_cgo_bindm) x_cgo_bindm(NULL);
}

const canonurl_runtime canonurl_own_runtime = {canonurlRegister, canonurlEvaluate, forget_thread};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static const canonurl_runtime *process_runtime = &canonurl_own_runtime; // NULL after a fork
static _Thread_local const canonurl_runtime *thread_runtime;            // NULL until the thread has called it
static canonurl_host host;

// The child has none of Go's threads, so it must never enter its parent's runtime again.
static void after_fork_in_child(void) {
  if (thread_runtime) thread_runtime->forget_thread();
  process_runtime = thread_runtime = NULL;
  lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
}

__attribute__((constructor)) static void watch_forks(void) { pthread_atfork(NULL, NULL, after_fork_in_child); }

// Sets thread_runtime, or returns the reason why not.
static const char *join_runtime(void) {
  pthread_mutex_lock(&lock);
  if (!process_runtime) process_runtime = canonurl_start_runtime();
  thread_runtime = process_runtime;
  pthread_mutex_unlock(&lock);
  return thread_runtime ? NULL : "canonurl cannot restart in this forked process: load the extension only after forking";
}

static const char *evaluate(canonurl_call *call) {
  if (thread_runtime) {
    thread_runtime->evaluate(call);
    return NULL;
  }
  const char *failure = join_runtime();
  if (!failure) WITHOUT_SIGNALS(thread_runtime->evaluate(call));
  return failure;
}

// The first SQLite to load the extension becomes its host. A call does not say which SQLite made it.
static const char *adopt(const canonurl_host *caller) {
  pthread_mutex_lock(&lock);
  if (!host.evaluate) host = *caller;
  int same = host.create_function == caller->create_function;
  pthread_mutex_unlock(&lock);
  return same ? NULL : "canonurl is already loaded by another SQLite library in this process; load a copy of the file";
}

int sqlite3_canonurl_init(sqlite3 *db, char **error, void (*const *routines)(void)) {
  canonurl_host caller = {
#define X(slot, result, name, parameters) .name = (result(*) parameters)routines[slot],
      CANONURL_SQLITE_ROUTINES(X)
#undef X
      .evaluate = evaluate,
  };
  char *message = NULL;
  const char *failure = adopt(&caller);
  if (!failure) failure = join_runtime();
  if (!failure) WITHOUT_SIGNALS(failure = message = thread_runtime->register_functions(&host, db));
  int failed = failure != NULL;
  if (failed) *error = caller.mprintf("%s", failure);
  free(message);
  return failed; // SQLITE_OK or SQLITE_ERROR
}

// SQLite tries this name first, so the file can be called anything.
int sqlite3_extension_init(sqlite3 *db, char **error, void (*const *routines)(void)) {
  return sqlite3_canonurl_init(db, error, routines);
}

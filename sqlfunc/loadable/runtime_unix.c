//go:build unix

// Calls Go from threads that receive signals, and from processes that fork.
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>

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

#ifdef __linux__
// When a thread that has called Go ends, it enters Go once more to clean up. x_cgo_bindm(NULL) cancels that. The
// symbol is private to Go's runtime, so TestGoStillDefinesBindm watches it.
extern void x_cgo_bindm(void *) __attribute__((weak));
static void forget_thread(void) {
  if (x_cgo_bindm) x_cgo_bindm(NULL);
}
#else
static void forget_thread(void) {}
const canonurl_runtime *canonurl_start_runtime(void) { return NULL; }
#endif

#ifdef __APPLE__
// SQLite unloads the library when a connection closes, but Go's threads run on. On Linux Go's linker forbids unloading.
static void stay_loaded(void) {
  Dl_info info;
  if (dladdr((void *)stay_loaded, &info)) dlopen(info.dli_fname, RTLD_NOW | RTLD_NODELETE);
}
#else
static void stay_loaded(void) {}
#endif

const canonurl_runtime canonurl_own_runtime = {canonurlRegister, canonurlEvaluate, forget_thread};

static const char cannot_restart[] = "canonurl cannot restart in this forked process: load the extension only after forking";

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static const canonurl_runtime *process_runtime = &canonurl_own_runtime; // NULL after a fork
static _Thread_local const canonurl_runtime *thread_runtime;            // NULL until the thread has called it

// The child has none of Go's threads, so it must never enter its parent's runtime again.
static void after_fork_in_child(void) {
  if (thread_runtime) thread_runtime->forget_thread();
  process_runtime = thread_runtime = NULL;
  lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
}

__attribute__((constructor)) static void watch_forks(void) { pthread_atfork(NULL, NULL, after_fork_in_child); }

// Sets thread_runtime. Returns 0 if there is no runtime to be had.
static int join_runtime(void) {
  pthread_mutex_lock(&lock);
  if (!process_runtime) process_runtime = canonurl_start_runtime();
  thread_runtime = process_runtime;
  pthread_mutex_unlock(&lock);
  return thread_runtime != NULL;
}

char *canonurl_register(canonurl_host *host, sqlite3 *db) {
  stay_loaded();
  if (!join_runtime()) return strdup(cannot_restart);
  char *message;
  WITHOUT_SIGNALS(message = thread_runtime->register_functions(host, db));
  return message;
}

const char *canonurl_evaluate(canonurl_call *call) {
  if (thread_runtime) {
    thread_runtime->evaluate(call);
    return NULL;
  }
  if (!join_runtime()) return cannot_restart;
  WITHOUT_SIGNALS(thread_runtime->evaluate(call));
  return NULL;
}

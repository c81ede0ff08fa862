// A busy handler under which writers take turns. SQLite's own soon tries only ten times a second, so a
// writer in a loop starves all others until they time out, and it does not notice an interrupt.

extern int sqlite3_busy_handler(void *db, int (*handler)(void *, int), void *data);
extern int sqlite3_sleep(int milliseconds);
#ifdef CANONURL_SYSTEM_SQLITE // which may be older than 3.41
#define sqlite3_is_interrupted(db) ((void)(db), 0)
#else
extern int sqlite3_is_interrupted(void *db);
#endif

static int limit, sleepers;
static _Thread_local int waited; // a wait lies within one call of SQLite, and so on one thread

static int wait_for_lock(void *db, int attempts) {
  if (attempts == 0) waited = 0;
  if (waited >= __atomic_load_n(&limit, __ATOMIC_RELAXED) || sqlite3_is_interrupted(db)) return 0;
  // More waiters each try less often, so as not to flood the machine, and those who have waited longest try
  // most. The first attempts come soon, since they may be a commit's, which holds up everyone else.
  int others = __atomic_fetch_add(&sleepers, 1, __ATOMIC_RELAXED);
  int share = others * 100 / (200 + waited);
  int pause = 1 + (attempts < share ? attempts : share);
  sqlite3_sleep(pause);
  __atomic_fetch_sub(&sleepers, 1, __ATOMIC_RELAXED);
  waited += pause;
  return 1;
}

// The limit is the same for all connections.
void canonurl_wait_fairly(void *db, int milliseconds) {
  __atomic_store_n(&limit, milliseconds, __ATOMIC_RELAXED);
  sqlite3_busy_handler(db, wait_for_lock, db);
}

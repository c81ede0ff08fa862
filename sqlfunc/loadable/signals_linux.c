// Keeps the host's signals the host's. Go starts from a constructor that runs between these two.
#include <pthread.h>
#include <signal.h>

// Go takes these over. It does no I/O here, and can do without preempting by signal.
static const int taken[] = {SIGPIPE, SIGURG};
enum { TAKEN = sizeof taken / sizeof *taken };

static struct sigaction hosts_actions[TAKEN];
static sigset_t hosts_mask;

__attribute__((constructor(101))) static void before_go_starts(void) {
  for (int i = 0; i < TAKEN; i++) sigaction(taken[i], NULL, &hosts_actions[i]);
  // Go's threads inherit this mask, so they do not catch a signal that the host blocks and waits for.
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &hosts_mask);
}

__attribute__((constructor)) static void after_go_starts(void) {
  for (int i = 0; i < TAKEN; i++) {
    hosts_actions[i].sa_flags |= SA_ONSTACK; // as Go does for the host's other handlers
    sigaction(taken[i], &hosts_actions[i], NULL);
  }
  pthread_sigmask(SIG_SETMASK, &hosts_mask, NULL);
}

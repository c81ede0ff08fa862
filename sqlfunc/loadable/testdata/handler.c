// A signal handler as C programs write them: no SA_ONSTACK, and a buffer on the stack.
#include <signal.h>

volatile int calls;

static void on_alarm(int number) {
  volatile char buffer[24 << 10];
  for (unsigned i = 0; i < sizeof buffer; i += 8) buffer[i] = number;
  calls++;
}

void install(void) { signal(SIGALRM, on_alarm); }

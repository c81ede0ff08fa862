//go:build unix

// Go's syscall package raises the soft limit on open files as it starts. The limit is the host's: its children
// inherit it, and a host that uses select() breaks on descriptors above 1023.
#include <sys/resource.h>

static struct rlimit hosts_limit;

// The priority puts this before the constructor that starts Go.
__attribute__((constructor(101))) static void save_file_limit(void) { getrlimit(RLIMIT_NOFILE, &hosts_limit); }

void canonurl_restore_file_limit(void) {
  if (hosts_limit.rlim_max) setrlimit(RLIMIT_NOFILE, &hosts_limit);
}

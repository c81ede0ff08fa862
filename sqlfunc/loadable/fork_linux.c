// A Go runtime does not survive fork. The child therefore loads a copy of this library, which the dynamic
// loader takes for another library, and which starts a runtime of its own.
#include <dlfcn.h>
#include <fcntl.h>
#include <linux/memfd.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "runtime.h"

// Held open, since the child may change its user or folder, and an upgrade may replace the file.
static int library = -1;
static struct stat library_stat;

__attribute__((constructor)) static void open_library(void) {
  Dl_info info;
  if (dladdr(&library, &info)) library = open(info.dli_fname, O_RDONLY | O_CLOEXEC);
  fstat(library, &library_stat);
}

static int copy_library_to(int copy) {
  struct stat now; // the host may have closed the descriptor, and opened another file under its number
  if (fstat(library, &now) || now.st_dev != library_stat.st_dev || now.st_ino != library_stat.st_ino) return 0;
  off_t offset = 0;
  while (sendfile(copy, library, &offset, now.st_size - offset) > 0) continue;
  return offset == now.st_size;
}

static void *load(int copy) {
  // Given a name that an ancestor used, the loader would return that ancestor's copy.
  static int last_used;
  int unused = fcntl(copy, F_DUPFD_CLOEXEC, last_used + 1);
  if (unused < 0) return NULL;
  last_used = unused;
  char name[40];
  snprintf(name, sizeof name, "/proc/thread-self/fd/%d", unused); // /proc/self/fd is empty once the first thread ends
  void *handle = dlopen(name, RTLD_NOW | RTLD_LOCAL);
  close(unused);
  return handle;
}

const canonurl_runtime *canonurl_start_runtime(void) {
  int copy = syscall(SYS_memfd_create, "canonurl", MFD_CLOEXEC); // glibc has a function for it only since 2.27
  if (copy < 0) return NULL;
  void *handle = copy_library_to(copy) ? load(copy) : NULL;
  close(copy);
  return handle ? dlsym(handle, "canonurl_own_runtime") : NULL;
}

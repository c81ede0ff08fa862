// A VFS that keeps the names under one prefix in SQLite's memdb, and all other files on disk. On memdb
// itself, ATTACH and VACUUM INTO would silently write to memory whatever file they were given.
#include <string.h>

// sqlite3_vfs, whose layout is fixed.
typedef struct vfs vfs;
struct vfs {
  int version, file_size, max_path;
  vfs *next;
  const char *name;
  void *data;
  int (*open)(vfs *, const char *name, void *file, int flags, int *out_flags);
  int (*remove)(vfs *, const char *name, int sync);
  void (*access)(void);
  int (*full_path)(vfs *, const char *name, int size, char *out);
  void (*other_methods[12])(void); // up to version 3
};

extern vfs *sqlite3_vfs_find(const char *);
extern int sqlite3_vfs_register(vfs *, int make_default);
extern int sqlite3_file_control(void *db, const char *schema, int operation, void *argument);

enum { SQLITE_OPEN_SUPER_JOURNAL = 0x4000, SQLITE_FCNTL_SIZE_LIMIT = 36 };

static vfs mixed, *disk, *memory;
static const char *memory_prefix;

static int is_in_memory(const char *name) { return name && strncmp(name, memory_prefix, strlen(memory_prefix)) == 0; }

static int open_file(vfs *self, const char *name, void *file, int flags, int *out_flags) {
  (void)self;
  // A super-journal is named after the main database, but protects attached files.
  vfs *chosen = is_in_memory(name) && !(flags & SQLITE_OPEN_SUPER_JOURNAL) ? memory : disk;
  return chosen->open(chosen, name, file, flags, out_flags);
}

static int remove_file(vfs *self, const char *name, int sync) {
  (void)self;
  int status = disk->remove(disk, name, sync);
  return is_in_memory(name) ? 0 : status; // memdb drops a file when it is closed
}

static int full_path(vfs *self, const char *name, int size, char *out) {
  (void)self;
  vfs *chosen = is_in_memory(name) ? memory : disk;
  return chosen->full_path(chosen, name, size, out);
}

// Keeps both strings. Returns 0 on failure.
int canonurl_register_memory_vfs(const char *name, const char *prefix) {
  disk = sqlite3_vfs_find(NULL);
  memory = sqlite3_vfs_find("memdb");
  if (!disk || !memory || disk->version < 3) return 0;
  memory_prefix = prefix;
  mixed = *disk;
  mixed.version = 3;
  mixed.name = name;
  mixed.open = open_file;
  mixed.remove = remove_file;
  mixed.full_path = full_path;
  if (memory->file_size > mixed.file_size) mixed.file_size = memory->file_size;
  return sqlite3_vfs_register(&mixed, 0) == 0;
}

void canonurl_raise_memory_limit(void *db) {
  long long limit = 0x7fff0000; // memdb is one block, and SQLite allocates under 2 GiB at a time
  sqlite3_file_control(db, "main", SQLITE_FCNTL_SIZE_LIMIT, &limit);
}

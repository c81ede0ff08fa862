package speed

/*
extern int sqlite3_auto_extension(void *);
extern int sqlite3_create_function(void *, const char *, int, int, void *, void *, void *, void *);
extern void sqlite3_result_value(void *, void *);

static void identity(void *context, int argc, void **argv) { sqlite3_result_value(context, argv[0]); }

static int create_identity(void *db, char **error, void *routines) {
	enum { UTF8 = 1, DETERMINISTIC = 0x800 };
	return sqlite3_create_function(db, "c_identity", 1, UTF8 | DETERMINISTIC, 0, identity, 0, 0);
}

static void add_identity_to_every_connection(void) { sqlite3_auto_extension(create_identity); }
*/
import "C"

// c_identity(x) is the floor: an SQL function that does nothing, and never leaves C.
func init() { C.add_identity_to_every_connection() }

// Package modernc adds canonurl's SQL functions to [modernc.org/sqlite], a driver that needs no cgo.
//
// The functions are those listed in package [github.com/canonurl/canonurl/sqlfunc], and give the same results.
// Package [github.com/canonurl/canonurl/migrate] works on any database that has them.
package modernc

import (
	"fmt"
	"math"
	"sync"
	"unsafe"

	"modernc.org/libc"
	_ "modernc.org/sqlite" // registers the driver "sqlite"
	lib "modernc.org/sqlite/lib"

	"github.com/canonurl/canonurl/sqlfunc/internal/funcs"
)

// Register adds the functions to every connection that modernc.org/sqlite opens from now on.
// Call it before the first [database/sql.Open]. Further calls do nothing.
func Register() error { return register() }

// The driver's RegisterFunction cannot mark a function innocuous, and allocates in every call. So this
// package uses SQLite's C API, which the driver's package lib has in Go, with uintptr for each pointer.
var register = sync.OnceValue(func() error {
	tls := libc.NewTLS()
	defer tls.Close()
	if status := lib.Xsqlite3_auto_extension(tls, pointerTo(createFunctions)); status != lib.SQLITE_OK {
		return fmt.Errorf("register canonurl's functions: %s", libc.GoString(lib.Xsqlite3_errstr(tls, status)))
	}
	return nil
})

// pointerTo returns what lib takes for a C function pointer: the word that a Go func value consists of.
// function must be declared at the top level, since the garbage collector does not see the result.
func pointerTo[F any](function F) uintptr { return *(*uintptr)(unsafe.Pointer(&function)) }

func createFunctions(tls *libc.TLS, db, _, _ uintptr) int32 {
	for i, function := range funcs.Functions {
		name, err := libc.CString(function.Name)
		if err != nil {
			return lib.SQLITE_NOMEM
		}
		status := lib.Xsqlite3_create_function(tls, db, name, int32(function.Arity), function.Flags(), uintptr(i), pointerTo(call), 0, 0)
		libc.Xfree(tls, name)
		if status != lib.SQLITE_OK {
			return status
		}
	}
	return lib.SQLITE_OK
}

func call(tls *libc.TLS, context uintptr, argc int32, argv uintptr) {
	function := funcs.Functions[lib.Xsqlite3_user_data(tls, context)]
	var args funcs.Args
	for i := range uintptr(argc) {
		var ok bool
		if args.Values[i], ok = readArg(tls, libc.AtomicLoadNUintptr(argv+i*unsafe.Sizeof(argv), 0)); !ok {
			lib.Xsqlite3_result_error_nomem(tls, context)
			return
		}
	}
	// SQLite keeps auxdata only while the argument is constant, so a ticket always belongs to this text.
	ticketed := function.WantsTicket(&args)
	if ticketed {
		args.Ticket = funcs.Ticket(lib.Xsqlite3_get_auxdata(tls, context, argc-1))
	}
	ticket := args.Ticket

	buffer := tls.Alloc(funcs.BufferSize)
	setResult(tls, context, buffer, function.Call(libc.GoBytes(buffer, funcs.BufferSize), &args))
	tls.Free(funcs.BufferSize)

	if ticketed && args.Ticket != ticket {
		lib.Xsqlite3_set_auxdata(tls, context, argc-1, uintptr(args.Ticket), 0)
	}
}

// readArg reports false if SQLite ran out of memory.
func readArg(tls *libc.TLS, value uintptr) (arg funcs.Arg, ok bool) {
	var bytes uintptr
	switch lib.Xsqlite3_value_type(tls, value) {
	case lib.SQLITE_NULL:
		return funcs.Arg{Null: true}, true
	case lib.SQLITE_BLOB: // UTF-8 even in a UTF-16 database
		if bytes = lib.Xsqlite3_value_blob(tls, value); bytes == 0 {
			return funcs.Arg{}, lib.Xsqlite3_value_bytes(tls, value) == 0
		}
	default:
		if bytes = lib.Xsqlite3_value_text(tls, value); bytes == 0 {
			return funcs.Arg{}, false
		}
	}
	return funcs.Borrow(libc.GoBytes(bytes, int(lib.Xsqlite3_value_bytes(tls, value)))), true
}

// setResult hands result to SQLite, which can only read memory outside Go's heap, such as buffer.
func setResult(tls *libc.TLS, context, buffer uintptr, result funcs.Result) {
	size := int32(min(len(result.Bytes), math.MaxInt32)) // SQLite refuses the most as too big
	if size > funcs.BufferSize {
		if buffer = lib.Xsqlite3_malloc(tls, size); buffer == 0 {
			lib.Xsqlite3_result_error_nomem(tls, context)
			return
		}
		defer lib.Xsqlite3_free(tls, buffer)
	}
	copy(libc.GoBytes(buffer, int(size)), result.Bytes) // free of cost if it was built there

	switch result.Kind {
	case funcs.Text:
		lib.Xsqlite3_result_text(tls, context, buffer, size, lib.SQLITE_TRANSIENT)
	case funcs.Blob:
		lib.Xsqlite3_result_blob(tls, context, buffer, size, lib.SQLITE_TRANSIENT)
	case funcs.Integer:
		lib.Xsqlite3_result_int(tls, context, result.Integer)
	case funcs.Error:
		lib.Xsqlite3_result_error(tls, context, buffer, size)
	}
}

// Package glue connects the list of functions to whichever SQLite its host hands it, and links to none.
// Arguments and results are handled in C, so that an SQL call crosses into Go once.
package glue

/*
#include <stdlib.h>
#include "glue.h"
*/
import "C"

import (
	"fmt"
	"unsafe"

	"github.com/canonurl/canonurl/sqlfunc/internal/funcs"
)

// Register creates every function on the sqlite3 connection db. host is a canonurl_host that lives as long
// as the process, and is the same in every call.
func Register(host, db unsafe.Pointer) error {
	for i, function := range funcs.Functions {
		name := []byte(function.Name + "\x00")
		message := C.canonurl_create_function((*C.canonurl_host)(host), (*C.sqlite3)(db), (*C.char)(unsafe.Pointer(&name[0])),
			C.int(i), C.int(function.Arity), C.int(function.Flags()))
		if message != nil {
			return fmt.Errorf("create function %s: %s", function.Name, C.GoString(message))
		}
	}
	return nil
}

// Evaluate answers the canonurl_call at pointer.
func Evaluate(pointer unsafe.Pointer) {
	call := (*C.canonurl_call)(pointer)
	function := funcs.Functions[call.function]
	args := funcs.Args{Ticket: funcs.Ticket(call.ticket)}
	for i, arg := range call.args[:function.Arity] {
		args.Values[i] = funcs.Arg{Text: unsafe.String((*byte)(unsafe.Pointer(arg.bytes)), arg.size), Null: arg.bytes == nil}
	}
	buffer := (*[C.CANONURL_BUFFER_SIZE]byte)(unsafe.Pointer(call.buffer))[:]

	result := function.Call(buffer, &args)

	call.ticket = C.uintptr_t(args.Ticket)
	call.kind, call.integer, call.size = C.int(result.Kind), C.int(result.Integer), C.size_t(len(result.Bytes))
	switch {
	case unsafe.SliceData(result.Bytes) == &buffer[0]: // built in place
	case len(result.Bytes) <= len(buffer):
		copy(buffer, result.Bytes)
	default:
		call.buffer = (*C.char)(C.CBytes(result.Bytes))
	}
}

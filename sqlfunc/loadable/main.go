// Command loadable is the SQL functions as a loadable extension, for any SQLite client:
//
//	go build -buildmode=c-shared -o canonurl.so ./sqlfunc/loadable
//
// It must never import go-sqlite3: two SQLites in one process break each other's file locks.
package main

/*
#cgo linux CFLAGS: -D_GNU_SOURCE
#cgo linux LDFLAGS: -ldl
#include "../internal/glue/glue.h"
*/
import "C"

import (
	"unsafe"

	"github.com/canonurl/canonurl/sqlfunc/internal/glue"
)

func main() {}

//export canonurlRegister
func canonurlRegister(host *C.canonurl_host, db *C.sqlite3) *C.char {
	reserveStack(0)
	if err := glue.Register(unsafe.Pointer(host), unsafe.Pointer(db)); err != nil {
		return C.CString(err.Error())
	}
	return nil
}

//export canonurlEvaluate
func canonurlEvaluate(call *C.canonurl_call) {
	reserveStack(0)
	glue.Evaluate(unsafe.Pointer(call))
}

// reserveStack(0) grows the goroutine's stack, at the cost of one comparison once it is large. A signal
// handler that the host installs without SA_ONSTACK runs on that stack, and would overrun a small one.
//
//go:noinline
func reserveStack(touch int) byte {
	if touch == 0 {
		return 0
	}
	var room [96 << 10]byte
	room[touch] = 1
	return room[touch/2]
}

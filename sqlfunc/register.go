package sqlfunc

/*
#include "internal/glue/glue.h"
extern const canonurl_host canonurl_driver_host;
*/
import "C"

import (
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"unsafe"

	"github.com/mattn/go-sqlite3"

	"github.com/canonurl/canonurl/sqlfunc/internal/glue"
)

// Register adds the functions to one connection. Call it from the ConnectHook of your own
// [sqlite3.SQLiteDriver]; connections from [Open] and [DriverName] have them already.
func Register(conn *sqlite3.SQLiteConn) error {
	handle, err := handleOf(conn)
	if err == nil {
		err = glue.Register(unsafe.Pointer(&C.canonurl_driver_host), handle)
	}
	runtime.KeepAlive(conn) // its finalizer closes the handle
	if err != nil {
		return fmt.Errorf("sqlfunc: %w", err)
	}
	return nil
}

// handleOf finds the connection's sqlite3 pointer, which go-sqlite3 keeps private. Its RegisterFunc
// cannot mark a function innocuous, and costs several crossings between C and Go for each call.
func handleOf(conn *sqlite3.SQLiteConn) (unsafe.Pointer, error) {
	if conn == nil {
		return nil, errors.New("the connection is nil")
	}
	field := reflect.ValueOf(conn).Elem().FieldByName("db")
	if field.Kind() != reflect.Pointer || field.Type().Elem().Name() != "_Ctype_struct_sqlite3" {
		return nil, errors.New("this version of go-sqlite3 is not supported: SQLiteConn has no db field of type *sqlite3")
	}
	if field.IsNil() {
		return nil, errors.New("the connection is closed")
	}
	return field.UnsafePointer(), nil
}

//export canonurlDriverEvaluate
func canonurlDriverEvaluate(call *C.canonurl_call) {
	glue.Evaluate(unsafe.Pointer(call))
}

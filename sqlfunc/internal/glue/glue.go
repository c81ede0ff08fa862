// Package glue connects the function table to whichever SQLite its host hands it, and links to none.
// Arguments and results are handled in C, so that an SQL call crosses into Go once.
package glue

/*
#include <stdlib.h>
#include "glue.h"
*/
import "C"

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/canonurl/canonurl/canon"
	"github.com/canonurl/canonurl/sqlfunc/internal/funcs"
	"github.com/canonurl/canonurl/sqlfunc/sqlname"
)

var (
	rulesCache   funcs.RulesCache
	defaultRules = func() *canon.Rules {
		rules, err := canon.ParseRules("")
		if err != nil {
			panic(err)
		}
		return rules
	}()
	errNullRules = errors.New("rules is NULL: give a profile name or a JSON object, or leave the argument out")
)

// Register creates every function on the sqlite3 connection db. host is a canonurl_host that lives as long
// as the process, and is the same in every call.
func Register(host, db unsafe.Pointer) error {
	for i, function := range funcs.Functions {
		if err := create(host, db, i, false); err != nil {
			return err
		}
		if function.TakesRules {
			if err := create(host, db, i, true); err != nil {
				return err
			}
		}
	}
	return nil
}

func create(host, db unsafe.Pointer, index int, hasRules bool) error {
	function := funcs.Functions[index]
	name := []byte(function.Name + "\x00")
	message := C.canonurl_create_function((*C.canonurl_host)(host), (*C.sqlite3)(db), (*C.char)(unsafe.Pointer(&name[0])),
		C.int(index), C.int(function.Args), cBool(hasRules), cBool(sqlname.Indexable(function.Name)))
	if message != nil {
		return fmt.Errorf("create function %s: %s", function.Name, C.GoString(message))
	}
	return nil
}

func cBool(b bool) C.int {
	if b {
		return 1
	}
	return 0
}

// Evaluate answers the canonurl_call at pointer. A panic becomes an SQL error.
func Evaluate(pointer unsafe.Pointer) {
	call := (*C.canonurl_call)(pointer)
	answered := false
	defer func() {
		if !answered {
			fail(call, fmt.Sprint("internal error: ", recover()))
		}
	}()
	answer(call)
	answered = true
}

func answer(call *C.canonurl_call) {
	rules := defaultRules
	if call.has_rules != 0 {
		var err error
		if rules, err = rulesOf(call); err != nil {
			fail(call, err.Error())
			return
		}
	}
	result := funcs.Functions[call.function].Eval(bufferOf(call)[:0], rules, argOf(call.args[0]), argOf(call.args[1]))
	if result.Kind == funcs.Error {
		fail(call, string(result.Bytes))
		return
	}
	call.integer = C.int(result.Integer)
	setResult(call, result.Kind, result.Bytes)
}

func rulesOf(call *C.canonurl_call) (*canon.Rules, error) {
	arg := argOf(call.rules)
	if arg.Null {
		return nil, errNullRules
	}
	rules, ticket, err := rulesCache.Get(arg.Text, funcs.Ticket(call.ticket))
	call.ticket = C.uintptr_t(ticket)
	return rules, err
}

func argOf(arg C.canonurl_arg) funcs.Arg {
	return funcs.Arg{Text: unsafe.String((*byte)(unsafe.Pointer(arg.bytes)), arg.size), Null: arg.bytes == nil}
}

func bufferOf(call *C.canonurl_call) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(call.buffer)), C.CANONURL_BUFFER_SIZE)
}

func fail(call *C.canonurl_call, message string) {
	setResult(call, funcs.Error, []byte(funcs.Functions[call.function].Name+": "+message))
}

func setResult(call *C.canonurl_call, kind funcs.Kind, data []byte) {
	call.kind, call.size = C.int(kind), C.size_t(len(data))
	switch {
	case unsafe.SliceData(data) == (*byte)(unsafe.Pointer(call.buffer)): // built in place
	case len(data) <= C.CANONURL_BUFFER_SIZE:
		copy(bufferOf(call), data)
	default:
		call.buffer = (*C.char)(C.CBytes(data))
	}
}

// Package ncruces adds canonurl's SQL functions to [github.com/ncruces/go-sqlite3], a driver that needs no cgo.
//
// The functions are those listed in package [github.com/canonurl/canonurl/sqlfunc], and give the same results.
// Package [github.com/canonurl/canonurl/migrate] works on any database that has them.
package ncruces

import (
	"errors"
	"fmt"

	"github.com/ncruces/go-sqlite3"

	"github.com/canonurl/canonurl/sqlfunc/internal/funcs"
)

// Register adds the functions to one connection. Pass it to the driver's Open, for each connection of a pool,
// or to [sqlite3.AutoExtension], for all that the program opens.
func Register(conn *sqlite3.Conn) error {
	buffer := make([]byte, 0, funcs.BufferSize) // a connection runs one function at a time
	for _, function := range funcs.Functions {
		err := conn.CreateFunction(function.Name, function.Arity, sqlite3.FunctionFlag(function.Flags()),
			func(context sqlite3.Context, values ...sqlite3.Value) { call(function, buffer, context, values) })
		if err != nil {
			return fmt.Errorf("create function %s: %w", function.Name, err)
		}
	}
	return nil
}

func call(function *funcs.Function, buffer []byte, context sqlite3.Context, values []sqlite3.Value) {
	var args funcs.Args
	for i, value := range values {
		args.Values[i] = readArg(value)
	}
	// SQLite keeps auxdata only while the argument is constant, so a ticket always belongs to this text.
	ticketed := function.WantsTicket(&args)
	if ticketed {
		args.Ticket, _ = context.GetAuxData(len(values) - 1).(funcs.Ticket)
	}
	ticket := args.Ticket

	result := function.Call(buffer, &args)
	if result.Kind == funcs.Text && string(result.Bytes) == args.Values[0].Text && values[0].Type() == sqlite3.TEXT {
		context.ResultValue(values[0]) // most URLs are their own key, and ResultText costs more than making it
	} else {
		setResult(context, result)
	}

	if ticketed && args.Ticket != ticket {
		context.SetAuxData(len(values)-1, args.Ticket)
	}
}

func readArg(value sqlite3.Value) funcs.Arg {
	switch value.Type() {
	case sqlite3.NULL:
		return funcs.Arg{Null: true}
	case sqlite3.BLOB: // UTF-8 even in a UTF-16 database
		return funcs.Borrow(value.RawBlob())
	default:
		return funcs.Borrow(value.RawText())
	}
}

func setResult(context sqlite3.Context, result funcs.Result) {
	switch result.Kind {
	case funcs.Text:
		context.ResultText(funcs.Borrow(result.Bytes).Text)
	case funcs.Blob:
		context.ResultBlob(result.Bytes)
	case funcs.Integer:
		context.ResultInt(int(result.Integer))
	case funcs.Error:
		context.ResultError(errors.New(string(result.Bytes)))
	}
}

package funcs

import (
	"fmt"
	"sync/atomic"
	"unsafe"

	"github.com/canonurl/canonurl/canon"
	"github.com/canonurl/canonurl/sqlfunc/sqlname"
)

// Arg is an SQL argument read as text. Text is valid only during the call, and is empty for NULL.
type Arg struct {
	Text string
	Null bool
}

// Borrow returns an Arg that reads bytes in place.
func Borrow(bytes []byte) Arg { return Arg{Text: unsafe.String(unsafe.SliceData(bytes), len(bytes))} }

// Args are the arguments of one call.
type Args struct {
	// Values holds the arguments in order. The rules, if the Function has them, are the last in use.
	Values [3]Arg
	// Ticket is what an earlier call left here for the same rules text, or 0. Call updates it.
	Ticket Ticket
}

// Kind is the SQL type of a Result.
type Kind int32

// The kinds of Result.
const (
	Null Kind = iota
	Text
	Blob
	Integer
	Error // Bytes holds the message
)

// Result is what a function returns. Its zero value is NULL. At four words, it stays in registers.
type Result struct {
	Kind    Kind
	Integer int32
	Bytes   []byte
}

// BufferSize is room for nearly every result.
const BufferSize = 8192

// An evaluator appends its result to buf, which is empty.
type evaluator func(buf []byte, rules *canon.Rules, a, b Arg) Result

// Function is an SQL function with one number of arguments, which is how SQLite registers them.
type Function struct {
	Name     string
	Arity    int
	HasRules bool // as its last argument

	evaluate    evaluator
	recentRules atomic.Pointer[parsedRules]
}

// Flags returns the flags for sqlite3_create_function.
func (f *Function) Flags() int32 {
	const utf8, deterministic, innocuous = 1, 0x800, 0x200000
	if sqlname.Indexable(f.Name) {
		return utf8 | innocuous | deterministic
	}
	return utf8 | innocuous
}

// WantsTicket reports whether args has a rules text that is long enough to be worth a Ticket.
func (f *Function) WantsTicket(args *Args) bool {
	return f.HasRules && len(args.Values[f.Arity-1].Text) >= ticketedLength
}

var defaultRules = new(canon.Rules)

// Call runs the function. The result is built in buf if it fits. A panic becomes an error, since it must not
// unwind through SQLite.
func (f *Function) Call(buf []byte, args *Args) (result Result) {
	returned := false // cheaper to test than recover
	defer func() {
		if !returned {
			result = f.failure(fmt.Sprint("internal error: ", recover()))
		}
	}()
	result = f.call(buf[:0], args)
	returned = true
	return result
}

func (f *Function) call(buf []byte, args *Args) Result {
	rules := defaultRules
	if f.HasRules {
		text := args.Values[f.Arity-1]
		if text.Null {
			return f.failure("rules is NULL: give a profile name or a JSON object, or leave the argument out")
		}
		parsed, err := cache.get(text.Text, args.Ticket, &f.recentRules)
		if err != nil {
			return f.failure(err.Error())
		}
		rules, args.Ticket = parsed.rules, parsed.ticket
	}
	result := f.evaluate(buf, rules, args.Values[0], args.Values[1])
	if result.Kind == Error {
		return f.failure(string(result.Bytes))
	}
	return result
}

func (f *Function) failure(message string) Result {
	return Result{Kind: Error, Bytes: []byte(f.Name + ": " + message)}
}

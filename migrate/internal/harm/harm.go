// Package harm marks the errors which mean that a change is possible, but that its outcome would be bad.
package harm

import "fmt"

// An Error describes a bad outcome, and what the user can do about it.
type Error struct {
	Text string
	// Table, if not "", is a table whose rows a trigger would delete. The user can settle that by
	// saying that they may go, or that they stay since they hold the reference Ref, if one is known.
	Table, Ref string
}

func (e *Error) Error() string { return e.Text }

// Errorf returns an Error with only a text.
func Errorf(format string, args ...any) error { return &Error{Text: fmt.Sprintf(format, args...)} }

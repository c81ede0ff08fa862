package txn

import "fmt"

// A Session is a Tx that keeps its first error. It goes when its last callers use Tx.
type Session struct {
	Tx  *Tx
	err error
}

// Sticky runs work, which takes a Session, and returns its first error.
func Sticky(tx *Tx, work func(*Session)) error {
	s := &Session{Tx: tx}
	work(s)
	return s.err
}

func (s *Session) Err() error { return s.err }
func (s *Session) OK() bool   { return s.err == nil }

func (s *Session) Fail(err error) {
	if s.err == nil {
		s.err = err
	}
}

func (s *Session) Refuse(format string, args ...any) { s.Fail(fmt.Errorf(format, args...)) }

func (s *Session) Doing(what string, work func()) {
	if !s.OK() {
		return
	}
	if work(); !s.OK() {
		s.err = fmt.Errorf("%s: %w", what, s.err)
	}
}

func (s *Session) Stage(format string, args ...any) { s.Tx.Stage(format, args...) }

func (s *Session) Exec(format string, args ...any) (rows int64) {
	if s.OK() {
		rows, s.err = s.Tx.Write(fmt.Sprintf(format, args...))
	}
	return rows
}

func (s *Session) ExecAll(statements ...string) {
	if s.OK() {
		s.err = s.Tx.Exec(statements...)
	}
}

func (s *Session) Compiles(statement string) error { return s.Tx.Compiles(statement) }

func (s *Session) Select(dest any, format string, args ...any) {
	if s.OK() {
		s.err = s.Tx.Select(dest, fmt.Sprintf(format, args...))
	}
}

func (s *Session) Int(format string, args ...any) (value int64) {
	if s.OK() {
		value, s.err = s.Tx.Int(fmt.Sprintf(format, args...))
	}
	return value
}

func (s *Session) Text(format string, args ...any) (value string) {
	if s.OK() {
		value, s.err = s.Tx.Text(fmt.Sprintf(format, args...))
	}
	return value
}

func (s *Session) Scratch(purpose, definition string) (name string) {
	if s.OK() {
		name, s.err = s.Tx.Scratch(purpose, definition)
	}
	return name
}

package schema

import "github.com/canonurl/canonurl/migrate/internal/txn"

// ReadSticky is Read for a Session. It goes when Session does.
func ReadSticky(s *txn.Session) *Schema {
	sc, err := Read(s.Tx)
	s.Fail(err)
	return sc
}

// Package sqlname holds the names of canonurl's SQL functions, and quotes other names for SQL.
// It needs no driver, so code that builds or reads SQL can use it with any.
package sqlname

import "strings"

// The SQL functions.
const (
	CanonicalURL        = "canonical_url"
	SamePage            = "same_page"
	CanonicalURLHash    = "canonical_url_hash"
	CanonicalURLExplain = "canonical_url_explain"
	CanonicalURLVersion = "canonical_url_version"
	CleanURL            = "clean_url"
	URLPattern          = "url_pattern"
	URLResolve          = "url_resolve"
	URLPart             = "url_part"
	URLParam            = "url_param"
	URLDomain           = "url_domain"
)

// Indexable reports whether name is a function that SQLite accepts in an index or a generated column.
// The result of such a function changes only with the key format. Those of the others can change in any release.
func Indexable(name string) bool {
	switch strings.ToLower(name) {
	case CanonicalURL, SamePage, CanonicalURLHash, CanonicalURLExplain, CleanURL, URLPattern, URLResolve, URLPart, URLParam:
		return true
	}
	return false
}

// Quote quotes an identifier for SQLite or PostgreSQL.
func Quote(identifier string) string { return `"` + strings.ReplaceAll(identifier, `"`, `""`) + `"` }

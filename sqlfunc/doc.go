// Package sqlfunc is a go-sqlite3 driver whose connections have these SQL functions:
//
//	canonical_url(url [, rules])          the key that all spellings of a page share
//	same_page(a, b [, rules])             canonical_url(a) = canonical_url(b)
//	canonical_url_hash(url [, rules])     the first 16 bytes of the key's SHA-256
//	canonical_url_explain(url [, rules])  JSON: the key and the rules that shaped it, or why there is none
//	canonical_url_version()               the number of the key format
//	clean_url(url [, rules])              the URL without trackers and wrappers, to store or share
//	url_pattern(url [, rules])            the route, such as https://example.com/posts/{id}
//	url_resolve(base, ref)                the absolute URL, as a browser writes it
//	url_part(url, name)                   scheme, host, port, path, query or fragment
//	url_param(url, name)                  a query value, decoded
//	url_domain(url)                       the registrable domain
//
// A value that is no URL gives NULL. rules is what [canon.ParseRules] takes; bad rules are an SQL error.
//
// Use [Open], or [DriverName] wherever a driver is named. [Driver] takes extensions and a hook as well, and
// [Register] adds only the functions to a go-sqlite3 driver of your own.
//
// Importing the package leaves the plain "sqlite3" driver as it is. Like go-sqlite3, it needs cgo; the packages modernc
// and ncruces below this one put the same functions on drivers that do not.
//
// [canon.ParseRules]: https://pkg.go.dev/github.com/canonurl/canonurl/canon#ParseRules
package sqlfunc

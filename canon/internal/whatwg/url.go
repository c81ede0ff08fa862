// Package whatwg parses URLs as the URL Standard (https://url.spec.whatwg.org) does, but on raw bytes:
// those that are not UTF-8 are percent-encoded as they are, never replaced.
package whatwg

import (
	"strings"
)

// URL is a parsed URL. A component that needed no change is a slice of the input; the others live in the
// parser's scratch space. Optional components hold their delimiter, so that absent and empty differ.
type URL struct {
	Scheme   string // "https"
	Userinfo string // "ann:secret@"
	Host     string
	Port     string // ":8080"
	Path     string
	Query    string // "?a=1"
	Fragment string // "#top"

	HasHost bool
	Opaque  bool // the path is not a list of segments, as in mailto:ann@example.com
	Kind    Kind
	Changes Change
	lacks   Marks
}

// MayHold reports false only if the path, query and fragment, as parsed, hold none of marks.
func (u *URL) MayHold(marks Marks) bool { return u.lacks&marks != marks }

// SetQuery replaces the query with one that may hold anything.
func (u *URL) SetQuery(query string) { u.Query, u.lacks = query, 0 }

// Admit takes note that text, which ends in the path and may go on to the start of the query, is new to the URL.
// It reports false if parsing might change text.
func (u *URL) Admit(text string) bool {
	marks := marksIn(text)
	if u.Fragment == "" && (u.Query == "" || strings.HasSuffix(text, u.Query)) {
		u.lacks = ^marks
	} else {
		u.lacks &^= marks
	}
	return marks&(unsafeByte|SlashPair|Percent|hash) == 0
}

// Kind groups the schemes that are parsed alike.
type Kind uint8

// All kinds but NotSpecial are the standard's special schemes.
const (
	NotSpecial Kind = iota
	Web             // http and https
	Transfer        // ftp, ws and wss
	File
)

// Change is a set of ways in which a URL differs from the text that it was parsed from.
type Change uint8

// The changes that parsing makes.
const (
	ChangedSyntax Change = 1 << iota // stray white space, backslashes, missing or extra delimiters
	ChangedCase
	ChangedHost // escapes, IDNA and IP address forms
	ChangedPort
	ChangedDots
	ChangedEncoding
)

// Failure says why text is not a URL. It is empty on success.
type Failure string

// The failures of Parse.
const (
	NoScheme    Failure = "not an absolute URL"
	NoHost      Failure = "no host"
	InvalidHost Failure = "invalid host"
	HostTooLong Failure = "international host longer than 2,048 bytes"
	InvalidIP   Failure = "invalid IP address"
	InvalidPort Failure = "invalid port"
)

// Size is the length of the serialization, give or take two bytes where there is no host.
func (u *URL) Size() int {
	return len(u.Scheme) + len("://") + len(u.Userinfo) + len(u.Host) + len(u.Port) + len(u.Path) + len(u.Query) + len(u.Fragment)
}

// Append appends the URL's serialization to dst.
func (u *URL) Append(dst []byte) []byte {
	switch {
	case u.Kind == Web && len(u.Scheme) == len("https"):
		dst = append(dst, "https://"...)
	case u.Kind == Web:
		dst = append(dst, "http://"...)
	case u.HasHost:
		dst = append(append(dst, u.Scheme...), "://"...)
	case !u.Opaque && strings.HasPrefix(u.Path, "//"):
		dst = append(append(dst, u.Scheme...), ":/."...) // or the path would read as a host
	default:
		dst = append(append(dst, u.Scheme...), ':')
	}
	if u.Userinfo != "" {
		dst = append(dst, u.Userinfo...)
	}
	dst = append(dst, u.Host...)
	if u.Port != "" {
		dst = append(dst, u.Port...)
	}
	dst = append(dst, u.Path...)
	if u.Query != "" {
		dst = append(dst, u.Query...)
	}
	if u.Fragment != "" {
		dst = append(dst, u.Fragment...)
	}
	return dst
}

func (u *URL) isSlash(c byte) bool {
	return c == '/' || c == '\\' && u.Kind != NotSpecial
}

func (u *URL) startsWithSlash(s string) bool {
	return s != "" && u.isSlash(s[0])
}

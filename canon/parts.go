package canon

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/publicsuffix"

	"github.com/canonurl/canonurl/canon/internal/whatwg"
)

// Resolve returns the absolute URL that a browser makes of ref on the page base, with no other change.
// An empty base parses ref alone.
func Resolve(base, ref string) (string, error) {
	if len(base) > MaxLength || len(ref) > MaxLength {
		return "", &Error{ref, TooLong}
	}
	url, failure := whatwg.Resolve(base, ref)
	if failure != "" {
		return "", &Error{ref, Reason(failure)}
	}
	return url, nil
}

// Part names a component of a URL.
type Part uint8

// The parts of a URL.
const (
	Scheme Part = iota
	Host
	Port
	Path
	Query
	Fragment
)

var partNames = []string{Scheme: "scheme", Host: "host", Port: "port", Path: "path", Query: "query", Fragment: "fragment"}

// ParsePart returns the part of that name, such as "host".
func ParsePart(name string) (Part, error) {
	i := slices.Index(partNames, strings.ToLower(name))
	if i < 0 {
		return 0, fmt.Errorf("unknown part %.60q: want one of %s", name, strings.Join(partNames, ", "))
	}
	return Part(i), nil
}

// String returns the name that [ParsePart] reads.
func (p Part) String() string {
	if int(p) >= len(partNames) {
		return fmt.Sprintf("Part(%d)", uint8(p))
	}
	return partNames[p]
}

// MarshalText returns [Part.String].
func (p Part) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// UnmarshalText sets p as [ParsePart] would.
func (p *Part) UnmarshalText(name []byte) error {
	part, err := ParsePart(string(name))
	if err != nil {
		return err
	}
	*p = part
	return nil
}

// Of returns this part of raw as a browser writes it, without its delimiter.
// It reports false if raw is no URL or lacks the part; a scheme's default port counts as lacking.
func (p Part) Of(raw string) (string, bool) {
	k := keyer{rules: defaultRules}
	defer k.Release()
	if k.read(raw) != "" {
		return "", false
	}
	part := [...]string{Scheme: k.Scheme, Host: k.Host, Port: k.Port, Path: k.Path, Query: k.Query, Fragment: k.Fragment}[p]
	if part == "" {
		return "", false
	}
	if p == Port || p == Query || p == Fragment {
		part = part[1:]
	}
	return strings.Clone(part), true
}

// Param returns the first value, decoded, of the query parameter of that name in raw.
// Bytes that are not UTF-8 stay escaped, as "%E9", so that the result is text and different values stay different.
func Param(raw, name string) (string, bool) {
	k := keyer{rules: defaultRules}
	defer k.Release()
	if k.read(raw) != "" {
		return "", false
	}
	for _, p := range k.splitQuery(make([]pair, 0, 8)) {
		if p.name == name {
			return escapeInvalidUTF8(k.decodeForm(p.value())), true
		}
	}
	return "", false
}

func escapeInvalidUTF8(s string) string {
	if utf8.ValidString(s) {
		return strings.Clone(s)
	}
	var b []byte
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		if r == utf8.RuneError && size == 1 {
			b = whatwg.AppendEscape(b, s[0])
		} else {
			b = append(b, s[:size]...)
		}
		s = s[size:]
	}
	return string(b)
}

// Domain returns the registrable domain of raw, such as "bbc.co.uk". An IP address has none.
// The answer follows the public suffix list, and so can change from one release to the next.
func Domain(raw string) (string, bool) {
	k := keyer{rules: defaultRules}
	defer k.Release()
	if k.read(raw) != "" || k.IsIP() {
		return "", false
	}
	domain, err := publicsuffix.EffectiveTLDPlusOne(k.Lower(strings.TrimSuffix(k.Host, ".")))
	return strings.Clone(domain), err == nil
}

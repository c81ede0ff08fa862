package whatwg

import (
	"strings"

	"github.com/canonurl/canonurl/canon/internal/ascii"
)

// The standard's percent-encode sets.
var (
	c0ControlSet    = bytesWhere(func(c byte) bool { return c < ' ' || c > '~' })
	fragmentSet     = ascii.Of(" \"<>`", c0ControlSet)
	querySet        = ascii.Of(` "#<>`, c0ControlSet)
	specialQuerySet = ascii.Of("'", querySet)
	pathSet         = ascii.Of("?^`{}", querySet)
	userinfoSet     = ascii.Of(`/:;=@[\]|`, pathSet)
)

var notASCII = bytesWhere(func(c byte) bool { return c > 0x7F })

func bytesWhere(isMember func(byte) bool) *ascii.Set {
	var set ascii.Set
	for c := range set {
		if isMember(byte(c)) {
			set[c] = 1
		}
	}
	return &set
}

func (p *Parser) encode(s string, set *ascii.Set) string {
	if !set.Any(s) {
		return s
	}
	return p.End(p.appendEncoded(p.Begin(), s, set))
}

func (p *Parser) appendEncoded(b []byte, s string, set *ascii.Set) []byte {
	size := len(b) + len(s)
	for _, c := range []byte(s) {
		if set.Has(c) {
			b = AppendEscape(b, c)
		} else {
			b = append(b, c)
		}
	}
	if len(b) != size {
		p.Changes |= ChangedEncoding
	}
	return b
}

// AppendEscape appends c as "%XX".
func AppendEscape(b []byte, c byte) []byte {
	const digits = "0123456789ABCDEF"
	return append(b, '%', digits[c>>4], digits[c&15])
}

// Unescape returns the byte that s spells, if s starts with "%XX".
func Unescape(s string) (c byte, ok bool) {
	if len(s) < 3 || s[0] != '%' || ascii.Hex[s[1]]&ascii.Hex[s[2]] == 0 {
		return 0, false
	}
	return FromHex(s[1], s[2]), true
}

// FromHex returns the byte that two hex digits spell.
func FromHex(high, low byte) byte { return (high&15+high>>6*9)<<4 | (low&15 + low>>6*9) }

// AppendUntilEscape appends s up to its first "%XX", and returns the rest.
func AppendUntilEscape(b []byte, s string) (_ []byte, rest string) {
	for i := 0; i+2 < len(s); i++ {
		if s[i] != '%' {
			skipped := strings.IndexByte(s[i:len(s)-2], '%')
			if skipped < 0 {
				break
			}
			i += skipped
		}
		if ascii.Hex[s[i+1]]&ascii.Hex[s[i+2]] != 0 {
			return append(b, s[:i]...), s[i:]
		}
	}
	return append(b, s...), ""
}

// Decode percent-decodes s. A "%" that starts no escape stays.
func Decode(scratch *ascii.Scratch, s string) string {
	if !strings.Contains(s, "%") {
		return s
	}
	b := scratch.Begin()
	for {
		if b, s = AppendUntilEscape(b, s); s == "" {
			return scratch.End(b)
		}
		b, s = append(b, FromHex(s[1], s[2])), s[len("%20"):]
	}
}

// DecodeForm decodes a name or a value of a query, where "+" is a space.
func DecodeForm(scratch *ascii.Scratch, s string) string {
	if strings.Contains(s, "+") {
		b := scratch.Begin()
		for _, c := range []byte(s) {
			if c == '+' {
				c = ' '
			}
			b = append(b, c)
		}
		s = scratch.End(b)
	}
	return Decode(scratch, s)
}

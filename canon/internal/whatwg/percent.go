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

// Decode percent-decodes s. A "%" that starts no escape stays.
func Decode(scratch *ascii.Scratch, s string) string {
	if !strings.Contains(s, "%") {
		return s
	}
	return decode(scratch, s, '+')
}

var formEscape = ascii.Of("%+")

// DecodeForm decodes a name or a value of a query, where "+" is a space.
func DecodeForm(scratch *ascii.Scratch, s string) string {
	if !formEscape.Any(s) {
		return s
	}
	return decode(scratch, s, ' ')
}

func decode(scratch *ascii.Scratch, s string, plus byte) string {
	b := scratch.Begin()
	for i := 0; i < len(s); i++ {
		c := s[i]
		if c == '+' {
			c = plus
		} else if c == '%' && i+2 < len(s) && ascii.Hex[s[i+1]]&ascii.Hex[s[i+2]] != 0 {
			c, i = FromHex(s[i+1], s[i+2]), i+2
		}
		b = append(b, c)
	}
	return scratch.End(b)
}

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
	for {
		i := set.Next(s, 0)
		b = append(b, s[:i]...)
		if i == len(s) {
			return b
		}
		for ; i < len(s) && set.Has(s[i]); i++ {
			b = AppendEscape(b, s[i])
		}
		s = s[i:]
		p.Changes |= ChangedEncoding
	}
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
	for {
		i := formEscape.Next(s, 0)
		if b, s = append(b, s[:i]...), s[i:]; s == "" {
			return scratch.End(b)
		}
		if c, ok := Unescape(s); ok {
			b, s = append(b, c), s[3:]
		} else if s[0] == '+' {
			b, s = append(b, plus), s[1:]
		} else {
			b, s = append(b, '%'), s[1:]
		}
	}
}

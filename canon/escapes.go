package canon

import (
	"strings"

	"github.com/canonurl/canonurl/canon/internal/text"
	"github.com/canonurl/canonurl/canon/internal/whatwg"
)

// The bytes that a key writes raw. Queries lack the apostrophe, which parsing always escapes there.
var (
	unreserved         = text.Of("-._~", text.Alnum)
	rawInName          = text.Of("!()*,:@", unreserved)
	rawInValue         = text.Of("/? ", rawInName)
	unreservedAndMarks = text.Of("'", rawInName)
)

func (k *keyer) normalizeEscapes(component *string, raw *text.Set) {
	if strings.IndexByte(*component, '%') >= 0 {
		k.set("escapes", component, k.End(appendNormalized(k.Begin(), *component, raw)))
	}
}

// appendNormalized decodes the escapes of the bytes in raw, a space as "+", and upper-cases the others.
func appendNormalized(b []byte, s string, raw *text.Set) []byte {
	start := len(b)
	for {
		i := 0
		if s == "" || s[0] != '%' {
			if i = strings.IndexByte(s, '%'); i < 0 {
				return append(b, s...)
			}
			b = append(b, s[:i]...)
		}
		c, isEscape := whatwg.Unescape(s[i:])
		switch {
		case !isEscape:
			b, s = append(b, '%'), s[i+1:]
			continue
		case !raw.Has(c) || text.Hex.Has(c) && endsInOpenEscape(b[start:]):
			b = whatwg.AppendEscape(b, c)
		case c == ' ':
			b = append(b, '+')
		default:
			b = append(b, c)
		}
		s = s[i+3:]
	}
}

// endsInOpenEscape reports whether a hex digit after b could turn a stray "%" into an escape.
func endsInOpenEscape(b []byte) bool {
	n := len(b)
	return n > 0 && b[n-1] == '%' || n > 1 && b[n-2] == '%' && text.Hex.Has(b[n-1])
}

func (k *keyer) decodeForm(s string) string { return whatwg.DecodeForm(&k.Scratch, s) }

package canon

import (
	"strings"

	"github.com/canonurl/canonurl/canon/internal/ascii"
	"github.com/canonurl/canonurl/canon/internal/whatwg"
)

// The bytes that a key writes raw. Queries lack the apostrophe, which parsing always escapes there.
var (
	unreserved         = ascii.Of("-._~", ascii.Alnum)
	rawInName          = ascii.Of("!()*,:@", unreserved)
	rawInValue         = ascii.Of("/? ", rawInName)
	unreservedAndMarks = ascii.Of("'", rawInName)
)

func (k *keyer) normalizeEscapes(component *string, raw *ascii.Set) {
	if s := *component; normalLength(s, raw) < len(s) {
		k.set("escapes", component, k.End(appendNormalized(k.Begin(), s, raw)))
	}
}

var upperHex = ascii.Of("ABCDEF", ascii.Digit)

// normalLength returns how much of s comes before the first "%" that may have to change.
func normalLength(s string, raw *ascii.Set) int {
	for i := 0; ; {
		skipped := strings.IndexByte(s[i:], '%')
		if skipped < 0 {
			return len(s)
		}
		for i += skipped; i < len(s) && s[i] == '%'; i += 3 {
			if i+2 >= len(s) || upperHex[s[i+1]]&upperHex[s[i+2]] == 0 || raw.Has(whatwg.FromHex(s[i+1], s[i+2])) {
				return i
			}
		}
	}
}

// appendNormalized decodes the escapes of the bytes in raw, a space as "+", and upper-cases the others.
func appendNormalized(b []byte, s string, raw *ascii.Set) []byte {
	start := len(b)
	for {
		if b, s = whatwg.AppendUntilEscape(b, s); s == "" {
			return b
		}
		switch c := whatwg.FromHex(s[1], s[2]); {
		case !raw.Has(c) || ascii.Hex.Has(c) && endsInOpenEscape(b[start:]):
			b = whatwg.AppendEscape(b, c)
		case c == ' ':
			b = append(b, '+')
		default:
			b = append(b, c)
		}
		s = s[len("%20"):]
	}
}

// endsInOpenEscape reports whether a hex digit after b could turn a stray "%" into an escape.
func endsInOpenEscape(b []byte) bool {
	n := len(b)
	return n > 0 && b[n-1] == '%' || n > 1 && b[n-2] == '%' && ascii.Hex.Has(b[n-1])
}

func (k *keyer) decodeForm(s string) string { return whatwg.DecodeForm(&k.Scratch, s) }

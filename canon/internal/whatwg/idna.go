package whatwg

import (
	"hash/maphash"
	"strings"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/idna"
	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/unicode/rangetable"
)

// maxInternationalHost bounds Punycode, which takes quadratic time. DNS allows only 253 characters.
const maxInternationalHost = 2048

var (
	uts46 = idna.New(idna.MapForLookup(), idna.BidiRule(), idna.Transitional(false),
		idna.StrictDomainName(false), idna.CheckHyphens(false))
	unicode15 = rangetable.Assigned("15.0.0")
)

// domainToASCII gives one answer on every toolchain, though x/net/idna follows the toolchain's Unicode version:
// it refuses code points newer than Unicode 15, and itself maps the older ones whose mapping has changed since.
func domainToASCII(domain string) (string, Failure) {
	if len(domain) > maxInternationalHost {
		return "", HostTooLong
	}
	if !utf8.ValidString(domain) || strings.ContainsFunc(domain, dependsOnToolchain) {
		return "", InvalidHost
	}
	ascii, err := uts46.ToASCII(strings.Map(mapAsUnicode17, domain))
	if err != nil {
		return "", InvalidHost
	}
	// A label that came as Punycode, and so with hyphens, hid its code points from the check above.
	if strings.ContainsAny(domain, "-\uFE63\uFF0D") {
		if decoded, err := idna.Punycode.ToUnicode(ascii); err != nil || strings.ContainsFunc(decoded, dependsOnToolchain) {
			return "", InvalidHost
		}
	}
	return ascii, ""
}

// domainCache remembers the ASCII forms of international domains, each of which costs several keys' time.
// A domain takes the place of any other with the same hash.
type domainCache [1024]atomic.Pointer[cachedDomain]

type cachedDomain struct{ written, ascii string }

var (
	recentDomains domainCache
	domainSeed    = maphash.MakeSeed()
)

func (c *domainCache) slot(written string) *atomic.Pointer[cachedDomain] {
	return &c[maphash.String(domainSeed, written)%uint64(len(c))]
}

// get returns "" for a domain that is not remembered.
func (c *domainCache) get(written string) string {
	if cached := c.slot(written).Load(); cached != nil && cached.written == written {
		return cached.ascii
	}
	return ""
}

func (c *domainCache) put(written, ascii string) {
	const longest = 255 // which bounds the cache's memory
	if len(written) <= longest && len(ascii) <= longest {
		c.slot(written).Store(&cachedDomain{strings.Clone(written), strings.Clone(ascii)})
	}
}

func dependsOnToolchain(r rune) bool {
	const becameValid, changedDirection = 0x1806, 0x1171E
	return r >= utf8.RuneSelf && (r == becameValid || r == changedDirection || !unicode.Is(unicode15, r))
}

func mapAsUnicode17(r rune) rune {
	switch r {
	case 0x04C0, 0x1E9E, 0x2132, 0x2183:
		return unicode.ToLower(r)
	case 0x2F868, 0x2F874, 0x2F91F, 0x2F95F, 0x2F9BF:
		ideograph, _ := utf8.DecodeRuneInString(norm.NFC.String(string(r)))
		return ideograph
	case 0x115F, 0x1160, 0x17B4, 0x17B5, 0x180E, 0x2061, 0x2062, 0x2063, 0x3164, 0xFFA0:
		return -1
	}
	switch {
	case 0x10A0 <= r && r <= 0x10C5:
		return unicode.ToLower(r)
	case 0x206A <= r && r <= 0x206F, 0x1D173 <= r && r <= 0x1D17A:
		return -1
	}
	return r
}

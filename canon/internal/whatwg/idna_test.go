package whatwg

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"testing"
	"unicode"

	"golang.org/x/net/idna"
)

// The digest is the same on Go 1.26 (Unicode 15 tables) and Go 1.27 (Unicode 17). If a toolchain changes it,
// set IDNA_SWEEP to a file name on both, and compare the files to find the code points to fix in idna.go.
func TestEveryCodePointInAHost(t *testing.T) {
	const want = "c4665a53a8f70a080e88caec22f8c3e7a85599636f3affe12cce65d39aa23e48"
	digest := sha256.New()
	var out io.Writer = digest
	if name := os.Getenv("IDNA_SWEEP"); name != "" {
		file, err := os.Create(name)
		if err != nil {
			t.Fatal(err)
		}
		defer file.Close()
		out = io.MultiWriter(digest, file)
	}
	try := func(r rune, domain string) {
		if host, failure := domainToASCII(domain); failure == "" {
			fmt.Fprintf(out, "%X %s\n", r, host)
		}
	}
	// Alone; after Latin, Hebrew and a combining mark's base; and around the joiners, which depend on their neighbours.
	contexts := []string{"%c", "a%c", "a%cb.\u05d0", "\u05d0%c", "e%c\u0301", "%c\u200d", "\u0628%c\u200c\u0628", "\u0628\u200c%c"}
	for r := rune(0x80); r <= unicode.MaxRune; r++ {
		tried := contexts
		if !unicode.Is(unicode15, r) || unicode.In(r, unicode.Co, unicode.Unified_Ideograph) {
			tried = contexts[:1]
		}
		for _, context := range tried {
			try(r, fmt.Sprintf(context, r))
		}
		if label, err := idna.Punycode.ToASCII("a" + string(r)); err == nil && r < 0x40000 {
			try(r, label+".é")
		}
	}
	if got := fmt.Sprintf("%x", digest.Sum(nil)); got != want {
		t.Errorf("digest is %s, want %s", got, want)
	}
}

package sites

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/canonurl/canonurl/canon/internal/ascii"
	"github.com/canonurl/canonurl/canon/internal/whatwg"
)

// Encoding is how a redirect wrapper writes its target.
type Encoding uint8

// The encodings.
const (
	AsWritten Encoding = iota
	Percent
	Base64
	ProofpointV2
	ProofpointV3
)

var encodingNames = []string{Percent: "percent", Base64: "base64", ProofpointV2: "proofpoint-v2", ProofpointV3: "proofpoint-v3"}

func parseEncoding(name string) (Encoding, error) {
	i := slices.Index(encodingNames, name)
	if i < 0 {
		return 0, fmt.Errorf("unknown encoding %.60q: want one of %s", name, strings.Join(encodingNames[Percent:], ", "))
	}
	return Encoding(i), nil
}

// Decode returns the target that text spells, or "" if it is malformed.
func (e Encoding) Decode(scratch *ascii.Scratch, text string) string {
	switch e {
	case Percent:
		return whatwg.Decode(scratch, text)
	case Base64:
		return decodeBase64(scratch, whatwg.Decode(scratch, text))
	case ProofpointV2:
		return whatwg.Decode(scratch, translate(scratch, text, '-', '%', '_', '/'))
	case ProofpointV3:
		return decodeProofpointV3(scratch, text)
	}
	return text
}

// translate replaces each a in text with newA, and each b with newB.
func translate(scratch *ascii.Scratch, text string, a, newA, b, newB byte) string {
	out := scratch.Begin()
	for _, c := range []byte(text) {
		switch c {
		case a:
			c = newA
		case b:
			c = newB
		}
		out = append(out, c)
	}
	return scratch.End(out)
}

// decodeBase64 reads either alphabet, with or without padding.
func decodeBase64(scratch *ascii.Scratch, text string) string {
	text = translate(scratch, strings.TrimRight(text, "="), '+', '-', '/', '_')
	decoded, err := base64.RawURLEncoding.AppendDecode(scratch.Begin(), ascii.Bytes(text))
	if err != nil {
		return ""
	}
	return scratch.End(decoded)
}

// runLengths are the digits of "**A", which stands for two bytes, up to "**_", which stands for 65.
const runLengths = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"

// decodeProofpointV3 reads "URL__;REMOVED!!signature". Each "*" in URL stands for the next character of REMOVED,
// which is in base64.
func decodeProofpointV3(scratch *ascii.Scratch, text string) string {
	end := strings.LastIndex(text, "__;")
	if end < 0 {
		return ""
	}
	encoded, _, isSigned := strings.Cut(text[end+len("__;"):], "!")
	if !isSigned {
		return ""
	}
	url, removed := text[:end], decodeBase64(scratch, encoded)
	b := scratch.Begin()
	for {
		literal, rest, found := strings.Cut(url, "*")
		if b = append(b, literal...); !found {
			break
		}
		_, size := utf8.DecodeRuneInString(removed)
		if len(rest) >= 2 && rest[0] == '*' {
			size, rest = 2+strings.IndexByte(runLengths, rest[1]), rest[2:]
		}
		if size == 0 || size > len(removed) {
			return ""
		}
		b, removed, url = append(b, removed[:size]...), removed[size:], rest
	}
	if removed != "" {
		return ""
	}
	return scratch.End(b)
}

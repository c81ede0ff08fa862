package canon

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/canonurl/canonurl/canon/internal/ascii"
	"github.com/canonurl/canonurl/canon/internal/sites"
)

// read parses text as people paste it, and tells URLs from prose.
func (k *keyer) read(raw string) Reason {
	if len(raw) > MaxLength {
		return TooLong
	}
	if raw == "" || isUnusual(raw[0]) || isUnusual(raw[len(raw)-1]) {
		return k.readPadded(raw)
	}
	k.source.url = raw
	failure := k.Parse(raw, nil)
	if failure == "" && k.HasHost && k.steps == nil {
		return ""
	}
	return k.finishReading(raw, Reason(failure))
}

func (k *keyer) readPadded(raw string) Reason {
	trimmed := strings.TrimFunc(raw, isPadding)
	if trimmed == "" {
		return Blank
	}
	k.noteChange("white-space", raw, trimmed)
	return k.finishReading(trimmed, k.parse(trimmed))
}

// finishReading takes a second look at text that has no host, and explains the parsing.
func (k *keyer) finishReading(raw string, reason Reason) Reason {
	if reason == "" && !k.HasHost && !k.isHostlessURL() {
		reason = NotAScheme
	}
	if (reason == NoScheme || reason == NotAScheme) && k.rules.general.Profile != strict && k.parseWithoutScheme(raw) {
		k.note("no-scheme", "https assumed")
		reason = ""
	}
	if reason == "" {
		k.noteParsing()
		k.source.steps = k.stepCount()
	}
	return reason
}

func isUnusual(c byte) bool { return c <= ' ' || c >= utf8.RuneSelf }

func isPadding(r rune) bool {
	const zeroWidthSpace, byteOrderMark = '\u200B', '\uFEFF'
	return r <= ' ' || unicode.IsSpace(r) || r == zeroWidthSpace || r == byteOrderMark
}

// isHostlessURL tells "mailto:ann@example.com" from "TODO:read", "About: us" and "C:\notes", which all parse.
func (k *keyer) isHostlessURL() bool {
	return sites.HostlessSchemes.Has(k.Scheme) && (k.Path != "" || k.Query != "") &&
		!strings.HasPrefix(k.Path, " ") && !strings.HasPrefix(k.Path, "%20")
}

var (
	notInBareAuthority = ascii.Of(`@\%[`)
	bareAuthorityEnd   = ascii.Of("/?#")
	labelChars         = ascii.Of("-_", ascii.Alnum)
)

// parseWithoutScheme accepts "example.com/a" and "www.example.ninja", but not "README.md", "main.py:12" or "3.14".
func (k *keyer) parseWithoutScheme(raw string) bool {
	end := bareAuthorityEnd.Next(raw, 0)
	authority := raw[:end]
	if !strings.Contains(authority, ".") || notInBareAuthority.Any(authority) || strings.ContainsFunc(raw, isPadding) ||
		k.parse(k.Join("https://", raw)) != "" {
		return false
	}
	ending, ok := domainEnding(strings.TrimSuffix(k.Host, "."))
	if !ok || sites.FileExtensions.Has(ending) {
		return false
	}
	name, port, _ := strings.Cut(authority, ":")
	hasPath := strings.HasPrefix(raw[end:], "/")
	switch {
	case strings.HasPrefix(k.Host, "www."):
		return true
	case ending == "app" && ascii.Upper.Any(name): // Safari.app/Contents
		return false
	case hasPath:
		return true
	case port == "" && isKnownSite(k.Host) && !sites.FileStems.Has(before(k.Host, '.')): // notion.so, Claude.ai
		return true
	case sites.SharedEndings.Has(ending) && k.isFileName(name, ending):
		return false
	}
	return sites.CommonEndings.Has(ending) || isServerPort(port) && !sites.SharedEndings.Has(ending)
}

func isKnownSite(host string) bool {
	known, _ := builtin.hosts.Lookup(host)
	return known != nil
}

// isFileName reports whether a name whose ending is both a file's and a domain's is written as files are.
func (k *keyer) isFileName(name, ending string) bool {
	stem := before(name, '.')
	return strings.Contains(name, "_") || strings.Count(name, ".") == 1 && sites.FileStems.Has(k.Lower(strings.TrimRight(stem, "-0123456789"))) ||
		ending != "org" && ascii.Upper.Any(stem) || ending == "pt" && ascii.Digit.Any(stem)
}

// isServerPort tells the port of "nas.lan:8080" from the line number of "App.svelte:12".
func isServerPort(port string) bool { return len(port) >= len("8080") || port == "80" || port == "443" }

// domainEnding returns the last label of name, if name is shaped like a domain.
func domainEnding(name string) (ending string, ok bool) {
	for label := range strings.SplitSeq(name, ".") {
		if !labelChars.All(label) {
			return "", false
		}
		ending = label
	}
	alphabetic := len(ending) > 1 && ascii.Letter.All(ending) || strings.HasPrefix(ending, "xn--")
	return ending, alphabetic && ending != name
}

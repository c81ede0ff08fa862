package whatwg

import (
	"strings"

	"github.com/canonurl/canonurl/canon/internal/ascii"
)

// Parser parses into its URL.
type Parser struct {
	URL
	ascii.Scratch
	// Thorough turns off the shortcuts that [Marks] allow.
	Thorough bool
}

var (
	tabOrNewline = ascii.Of("\t\n\r")
	schemeEnd    = ascii.Of("+-.", ascii.Alnum).Not()
)

// Parse is the standard's basic URL parser. base may be nil.
func (p *Parser) Parse(in string, base *URL) Failure {
	p.URL = URL{}
	if scan := ScanWeb(in); scan.HostEnd != 0 && !p.Thorough {
		p.ParseScanned(in, scan)
		return ""
	}
	trimmed := strings.TrimFunc(in, func(r rune) bool { return r <= ' ' })
	if tabOrNewline.Any(trimmed) {
		trimmed = p.withoutTabsAndNewlines(trimmed)
	}
	failure := p.parse(trimmed, base)
	if len(trimmed) != len(in) {
		p.Changes |= ChangedSyntax
	}
	return failure
}

// ParseScanned is Parse for a new Parser, where scan is that of in and not zero.
func (p *Parser) ParseScanned(in string, scan Scan) {
	p.Scheme, p.Host = in[:scan.HostStart-len("://")], in[scan.HostStart:scan.HostEnd]
	p.Kind, p.HasHost = Web, true
	p.pathWithMarks(in[scan.HostEnd:], scan.Marks)
}

func (p *Parser) withoutTabsAndNewlines(in string) string {
	b := p.Begin()
	for _, c := range []byte(in) {
		if !tabOrNewline.Has(c) {
			b = append(b, c)
		}
	}
	return p.End(b)
}

func (p *Parser) parse(in string, base *URL) Failure {
	in, found := p.scheme(in)
	switch {
	case found && p.Kind == File:
		return p.file(in, base)
	case found && len(in) > 2 && in[:2] == "//" && !p.isSlash(in[2]):
		return p.authority(in[2:])
	case found && p.Kind == NotSpecial:
		return p.pathOrAuthority(in)
	case found && (base == nil || base.Scheme != p.Scheme):
		return p.authorityIgnoringSlashes(in)
	case base == nil || base.Opaque && !strings.HasPrefix(in, "#"):
		return NoScheme
	}
	p.Scheme, p.Kind = base.Scheme, base.Kind
	if p.Kind == File {
		return p.file(in, base)
	}
	return p.relative(in, base)
}

// scheme reads a scheme and its colon, if in starts with one, and returns the rest.
func (p *Parser) scheme(in string) (rest string, found bool) {
	end := schemeEnd.Next(in, 0)
	if end == len(in) || in[end] != ':' || !ascii.Letter.Has(in[0]) {
		return in, false
	}
	p.Scheme = in[:end]
	if p.Kind = kindOf(p.Scheme); p.Kind == NotSpecial {
		p.Scheme = p.lower(p.Scheme)
		p.Kind = kindOf(p.Scheme)
	}
	return in[end+1:], true
}

func kindOf(scheme string) Kind {
	switch scheme {
	case "http", "https":
		return Web
	case "ftp", "ws", "wss":
		return Transfer
	case "file":
		return File
	}
	return NotSpecial
}

func (p *Parser) lower(s string) string {
	lower := p.Lower(s)
	if lower != s {
		p.Changes |= ChangedCase
	}
	return lower
}

func (p *Parser) pathOrAuthority(in string) Failure {
	switch {
	case strings.HasPrefix(in, "//"):
		return p.authority(in[2:])
	case strings.HasPrefix(in, "/"):
		p.pathStart(in)
	default:
		p.opaquePath(in)
	}
	return ""
}

func (p *Parser) authorityIgnoringSlashes(in string) Failure {
	p.Changes |= ChangedSyntax
	return p.authority(strings.TrimLeft(in, `/\`))
}

func (p *Parser) relative(in string, base *URL) Failure {
	if p.startsWithSlash(in) && p.startsWithSlash(in[1:]) {
		if p.Kind == NotSpecial {
			return p.authority(in[2:])
		}
		return p.authorityIgnoringSlashes(in)
	}
	p.URL = *base
	p.Query, p.Fragment, p.lacks = "", "", 0
	switch {
	case in == "" || in[0] == '#':
		p.Query = base.Query
		p.queryAndFragment(in)
	case in[0] == '?':
		p.queryAndFragment(in)
	case p.isSlash(in[0]):
		p.pathStart(in)
	default:
		p.segments(p.shorten(base.Path), in)
	}
	return ""
}

// queryAndFragment reads what follows the path: in is empty, or starts with "?" or "#".
func (p *Parser) queryAndFragment(in string) {
	if in != "" && in[0] == '?' {
		set := specialQuerySet
		if p.Kind == NotSpecial {
			set = querySet
		}
		end := set.Next(in, 1)
		p.Query = in[:end]
		if end < len(in) && in[end] != '#' {
			query, _, _ := strings.Cut(in, "#")
			p.Query, end = p.encode(query, set), len(query)
		}
		in = in[end:]
	}
	if in != "" {
		p.Fragment = p.encode(in, fragmentSet)
	}
}

// Resolve returns the serialization of ref, read on the page base. An empty base parses ref alone.
func Resolve(base, ref string) (string, Failure) {
	var p Parser
	defer p.Release()
	var on *URL
	if base != "" {
		if failure := p.Parse(base, nil); failure != "" {
			return "", failure
		}
		parsed := p.URL
		on = &parsed
	}
	if failure := p.Parse(ref, on); failure != "" {
		return "", failure
	}
	return strings.Clone(p.Text()), ""
}

// Text returns the URL's serialization, in scratch space.
func (p *Parser) Text() string {
	return p.End(p.Append(p.Begin()))
}

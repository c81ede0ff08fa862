package whatwg

import (
	"strings"

	"github.com/canonurl/canonurl/canon/internal/ascii"
)

var pathEnd = ascii.Of("?#")

// pathStart reads a path that does not depend on a base, and all that follows it.
func (p *Parser) pathStart(in string) {
	if p.Kind == File || p.Thorough {
		p.rewritePath(in)
	} else {
		p.pathWithMarks(in, marksIn(in))
	}
}

func (p *Parser) pathWithMarks(in string, marks Marks) {
	path := in
	if marks&unsafeByte != 0 && (marks&awkwardByte == awkwardByte || p.Kind == NotSpecial) {
		p.rewritePath(in)
		return
	}
	if marks&hash != 0 {
		i := strings.IndexByte(path, '#')
		path, p.Fragment = path[:i], path[i:]
	}
	if marks&question != 0 {
		if i := strings.IndexByte(path, '?'); i >= 0 {
			path, p.Query = path[:i], path[i:]
		}
	}
	if marks&(SlashPair|Percent) != 0 && mayHoldDots(path) {
		p.rewritePath(in)
		return
	}
	if path == "" && p.Kind != NotSpecial {
		path = "/"
	}
	p.Path, p.lacks = path, ^marks
	if marks&unsafeByte != 0 {
		p.Path, p.Fragment = p.encode(p.Path, pathSet), p.encode(p.Fragment, fragmentSet)
		p.Query = p.encode(p.Query, specialQuerySet)
	}
}

func mayHoldDots(path string) bool {
	return strings.Contains(path, "/.") || strings.Contains(path, "/%2")
}

func (p *Parser) rewritePath(in string) {
	switch {
	case p.startsWithSlash(in):
		if in[0] != '/' {
			p.Changes |= ChangedSyntax
		}
		p.segments("", in[1:])
	case p.Kind == NotSpecial:
		p.queryAndFragment(in)
	default:
		p.segments("", in)
	}
}

// segments is the standard's path state: it adds the segments that in starts with to those of parent.
func (p *Parser) segments(parent, in string) {
	separators := specialAuthorityEnd
	if p.Kind == NotSpecial {
		separators = authorityEnd
	}
	b := p.Begin()
	start := len(b)
	b = append(b, parent...)
	for {
		end := separators.Next(in, 0)
		segment, isLast := in[:end], end == len(in) || pathEnd.Has(in[end])
		switch dots := dotCount(segment); {
		case dots > 0:
			p.Changes |= ChangedDots
			if dots == 2 {
				b = b[:start+len(p.shorten(ascii.View(b[start:])))]
			}
			if isLast {
				b = append(b, '/')
			}
		case p.Kind == File && len(b) == start && startsWithDriveLetter(segment):
			b = append(b, '/', segment[0], ':')
		default:
			b = p.appendEncoded(append(b, '/'), segment, pathSet)
		}
		if isLast {
			p.Path = p.End(b)
			p.queryAndFragment(in[end:])
			return
		}
		if in[end] != '/' {
			p.Changes |= ChangedSyntax
		}
		in = in[end+1:]
	}
}

// dotCount is 1 for "." and 2 for "..", escaped or not, and 0 for other segments.
func dotCount(segment string) int {
	for dots := 1; dots <= 2 && segment != ""; dots++ {
		if c, _ := Unescape(segment); c == '.' {
			segment = segment[3:]
		} else if segment[0] == '.' {
			segment = segment[1:]
		} else {
			break
		}
		if segment == "" {
			return dots
		}
	}
	return 0
}

// shorten returns path without its last segment.
func (p *Parser) shorten(path string) string {
	if p.Kind == File && len(path) == len("/C:") && startsWithDriveLetter(path[1:]) {
		return path
	}
	return path[:max(strings.LastIndexByte(path, '/'), 0)]
}

func (p *Parser) opaquePath(in string) {
	end := pathEnd.Next(in, 0)
	p.Opaque, p.Path = true, p.encode(in[:end], c0ControlSet)
	if path, cut := strings.CutSuffix(p.Path, " "); cut {
		p.Path = p.Join(path, "%20")
		p.Changes |= ChangedEncoding
	}
	p.queryAndFragment(in[end:])
}

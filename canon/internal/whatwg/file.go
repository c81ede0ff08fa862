package whatwg

import "github.com/canonurl/canonurl/canon/internal/ascii"

// file covers the standard's file, file slash and file host states.
func (p *Parser) file(in string, base *URL) Failure {
	p.HasHost = true
	if p.startsWithSlash(in) && p.startsWithSlash(in[1:]) {
		return p.fileHost(in[2:])
	}
	if base == nil || base.Kind != File {
		p.pathStart(in)
		return ""
	}
	p.Host = base.Host
	switch {
	case startsWithDriveLetter(in):
		p.pathStart(in)
	case p.startsWithSlash(in) && !startsWithDriveLetter(in[1:]) && startsWithDriveLetter(base.Path[1:]):
		p.segments(base.Path[:len("/C:")], in[1:])
	default:
		return p.relative(in, base)
	}
	return ""
}

func (p *Parser) fileHost(in string) Failure {
	end := specialAuthorityEnd.Next(in, 0)
	if startsWithDriveLetter(in) {
		end = 0
	}
	if end > 0 {
		if failure := p.host(in[:end]); failure != "" {
			return failure
		}
		if p.Host == "localhost" {
			p.Host = ""
			p.Changes |= ChangedHost
		}
	}
	p.pathStart(in[end:])
	return ""
}

func startsWithDriveLetter(s string) bool {
	return len(s) >= 2 && ascii.Letter.Has(s[0]) && (s[1] == ':' || s[1] == '|') &&
		(len(s) == 2 || specialAuthorityEnd.Has(s[2]))
}

package whatwg

import (
	"strconv"
	"strings"

	"github.com/canonurl/canonurl/canon/internal/ascii"
)

var (
	authorityEnd        = ascii.Of("/?#")
	specialAuthorityEnd = ascii.Of(`\`, authorityEnd)
	notPlainHost        = ascii.Of("-._", ascii.Lower, ascii.Digit).Not()

	forbiddenInHost   = ascii.Of("\x00\t\n\r #/:<>?@[\\]^|")
	forbiddenInDomain = ascii.Of("%", forbiddenInHost, c0ControlSet)
)

// authority reads userinfo, host and port, and goes on to the path.
func (p *Parser) authority(in string) Failure {
	p.HasHost = true
	end := notPlainHost.Next(in, 0)
	p.Host = in[:end]
	if end == 0 || end < len(in) && !authorityEnd.Has(in[end]) || endsInNumber(p.Host) {
		if p.Kind == NotSpecial {
			end = authorityEnd.Next(in, end)
		} else {
			end = specialAuthorityEnd.Next(in, end)
		}
		if failure := p.splitAuthority(in[:end]); failure != "" {
			return failure
		}
	}
	p.pathStart(in[end:])
	return ""
}

func (p *Parser) splitAuthority(authority string) Failure {
	host := authority
	if at := strings.LastIndexByte(host, '@'); at >= 0 {
		p.userinfo(host[:at])
		host = host[at+1:]
	}
	if colon := strings.LastIndexByte(host, ':'); colon > strings.LastIndexByte(host, ']') {
		if failure := p.port(host[colon:]); failure != "" {
			return failure
		}
		host = host[:colon]
	}
	if host == "" && (p.Kind != NotSpecial || authority != "") {
		return NoHost
	}
	return p.host(host)
}

func (p *Parser) userinfo(in string) {
	name, password, _ := strings.Cut(in, ":")
	name, password = p.encode(name, userinfoSet), p.encode(password, userinfoSet)
	if password != "" {
		p.Userinfo = p.Join(name, ":", password, "@")
	} else if name != "" {
		p.Userinfo = p.Join(name, "@")
	}
	if len(p.Userinfo) <= len(in) {
		p.Changes |= ChangedSyntax
	}
}

var defaultPorts = map[string]uint64{"http": 80, "https": 443, "ws": 80, "wss": 443, "ftp": 21}

// port reads a colon and a number.
func (p *Parser) port(in string) Failure {
	if in != ":" {
		port, err := strconv.ParseUint(in[1:], 10, 16)
		if err != nil {
			return InvalidPort
		}
		if standard, has := defaultPorts[p.Scheme]; !has || port != standard {
			p.Port = p.End(strconv.AppendUint(append(p.Begin(), ':'), port, 10))
		}
	}
	if p.Port != in {
		p.Changes |= ChangedPort
	}
	return ""
}

// host is the standard's host parser.
func (p *Parser) host(in string) (failure Failure) {
	switch {
	case strings.HasPrefix(in, "["):
		p.Host, failure = p.ipv6(in)
	case p.Kind != NotSpecial:
		p.Host, failure = p.domain(in)
	case forbiddenInHost.Any(in):
		return InvalidHost
	default:
		p.Host = p.encode(in, c0ControlSet)
	}
	if len(p.Host) != len(in) || !strings.EqualFold(p.Host, in) {
		p.Changes |= ChangedHost
	} else if p.Host != in {
		p.Changes |= ChangedCase
	}
	return failure
}

func (p *Parser) domain(in string) (domain string, failure Failure) {
	if known := recentDomains.get(in); known != "" && !p.Thorough {
		return known, ""
	}
	domain = p.Lower(Decode(&p.Scratch, in))
	isInternational := notASCII.Any(domain)
	if isInternational {
		if domain, failure = domainToASCII(domain); failure != "" {
			return "", failure
		}
	}
	if domain == "" || forbiddenInDomain.Any(domain) {
		return "", InvalidHost
	}
	if endsInNumber(domain) {
		return p.ipv4(domain)
	}
	if isInternational {
		recentDomains.put(in, domain)
	}
	return domain, ""
}

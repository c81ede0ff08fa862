package canon

import (
	"github.com/canonurl/canonurl/canon/internal/ascii"
	"github.com/canonurl/canonurl/canon/internal/whatwg"
)

// quickKey is a shortcut for most real URLs: those with only a host and a plain path, which no page rewrites.
// Their key is the three results in a row, of which the first two may be empty. rest is empty if the URL is not one of those.
// Explain never takes a shortcut, and the tests compare its keys with these.
func (r *Rules) quickKey(raw string, scan whatwg.Scan) (scheme, host, rest string) {
	if !scan.IsBare() || len(raw) > MaxLength/2 || r.general.Profile != 0 || raw[scan.HostEnd-1] == '.' {
		return "", "", ""
	}
	raw = raw[:len(raw)-ascii.Bit(raw[len(raw)-1] == '/')]
	host, path, hasUpper := raw[scan.HostStart:scan.HostEnd], raw[scan.HostEnd:], scan.Marks&whatwg.Upper != 0
	if builtin.general.MayMove(path, hasUpper) || r.custom && (r.general.MayMove(path, hasUpper) || r.names(host)) {
		return "", "", ""
	}
	known, subdomain := builtin.hosts.Lookup(host)
	switch {
	case known == nil:
		return "", "", raw
	case !known.KeepsPaths && known.Site().MayMove(path, hasUpper):
		return "", "", ""
	case !known.Moves(host, subdomain):
		return "https://", "", raw[scan.HostStart:]
	case known.Home[0] == '*' || r.custom && r.names(known.Home):
		return "", "", ""
	case path == "":
		return "https://", "", known.Home
	}
	return "https://", known.Home, path
}

// names reports whether the user's rules have an entry for host.
func (r *Rules) names(host string) bool {
	if r.hosts == nil {
		return false
	}
	found, _ := r.hosts.Lookup(host)
	return found != nil
}

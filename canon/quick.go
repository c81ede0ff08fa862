package canon

import (
	"strings"

	"github.com/canonurl/canonurl/canon/internal/ascii"
	"github.com/canonurl/canonurl/canon/internal/sites"
	"github.com/canonurl/canonurl/canon/internal/whatwg"
)

// quickKey is a shortcut for most real URLs: those with a plain host and path that no page rewrites, and at most
// a parameter that their page keeps. Their key is "https://" if secure is set, then host, which may be empty, and rest.
// rest is empty for any other URL. Explain takes no shortcut, and the tests compare its keys with these.
func (r *Rules) quickKey(raw string, scan whatwg.Scan) (secure bool, host, rest string) {
	if !scan.IsPlain() || len(raw) > MaxLength/2 || r.general.Profile != 0 || raw[scan.HostEnd-1] == '.' {
		return false, "", ""
	}
	host = raw[scan.HostStart:scan.HostEnd]
	known, subdomain := builtin.hosts.Lookup(host)
	if !scan.IsBare() {
		if known == nil || r.custom || !keepsLonePair(known.Site(), raw[scan.HostEnd:]) {
			return false, "", ""
		}
	} else {
		raw = raw[:len(raw)-ascii.Bit(raw[len(raw)-1] == '/')]
		path, hasUpper := raw[scan.HostEnd:], scan.Marks&whatwg.Upper != 0
		if builtin.general.MayMove(path, hasUpper) || known != nil && !known.KeepsPaths && known.Site().MayMove(path, hasUpper) ||
			r.custom && (r.general.MayMove(path, hasUpper) || r.names(host)) {
			return false, "", ""
		}
	}
	switch {
	case known == nil:
		return false, "", raw
	case !known.Moves(host, subdomain):
		return true, "", raw[scan.HostStart:]
	case known.Home[0] == '*' || r.custom && r.names(known.Home):
		return false, "", ""
	case len(raw) == scan.HostEnd:
		return true, "", known.Home
	}
	return true, known.Home, raw[scan.HostEnd:]
}

// keepsLonePair reports whether the site's page for a path and one parameter, such as "/watch?v=ID", leaves both alone.
func keepsLonePair(site *sites.Site, pathAndQuery string) bool {
	if !site.HasPages() {
		return false
	}
	path := before(pathAndQuery, '?')
	name := before(pathAndQuery[len(path)+1:], '=')
	value, hint := pathAndQuery[min(len(path)+len(name)+2, len(pathAndQuery)):], sites.HintOf(name)
	page, _ := site.NextPage(path, sites.OutlineOf(path, hint.Group()), 0, nil)
	if page == nil || page.To != nil || page.IsWrapper() || strings.HasSuffix(path, "/") || sites.Signatures.MatchHinted(hint, name, "") {
		return false
	}
	for i := range page.Needs {
		if need := &page.Needs[i]; need.Name != name || !need.Accepts(value, nil) {
			return false
		}
	}
	return unreserved.All(name) && page.Judge(hint, name, value) == sites.Keep
}

// names reports whether the user's rules have an entry for host.
func (r *Rules) names(host string) bool {
	if r.hosts == nil {
		return false
	}
	found, _ := r.hosts.Lookup(host)
	return found != nil
}

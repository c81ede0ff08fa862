package canon

import (
	"strings"

	"github.com/canonurl/canonurl/canon/internal/ascii"
	"github.com/canonurl/canonurl/canon/internal/sites"
	"github.com/canonurl/canonurl/canon/internal/whatwg"
)

// shortcut finds the keys of most real URLs without a keyer: those with a plain host and path, and at most a
// parameter that stays. Explain takes no shortcut, and the tests compare its keys with these.
type shortcut struct {
	ascii.Scratch
	rewrites int
}

// key returns the key of raw: "https://" if secure is set, then host, which may be empty, and rest.
// rest is empty if there is no shortcut.
func (s *shortcut) key(r *Rules, raw string, scan whatwg.Scan) (secure bool, host, rest string) {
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
		if builtin.general.Mover(path, hasUpper, nil) != nil || r.custom && (r.general.Mover(path, hasUpper, nil) != nil || r.names(host)) {
			return false, "", ""
		}
		if known != nil && !known.KeepsPaths {
			var captures sites.Captures
			if page := known.Site().Mover(path, hasUpper, &captures); page != nil {
				captures[sites.SubdomainCapture] = subdomain
				if moved, ok := s.rewrite(page, &captures, host, path); !ok || r.custom {
					return false, "", ""
				} else if moved != "" {
					return s.key(r, moved, whatwg.ScanWeb(moved))
				}
			}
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

// rewrite returns the URL that page makes of host and path, or "" if the path stays.
func (s *shortcut) rewrite(page *sites.Page, captures *sites.Captures, host, path string) (moved string, ok bool) {
	const maxRewrites = 4
	if s.rewrites++; page.To == nil || s.rewrites > maxRewrites {
		return "", false
	}
	b := append(s.Begin(), "https://"...)
	if !page.To.HasHost {
		b = append(b, host...)
	}
	start := len(b)
	b, ok = page.To.Append(b, captures)
	if written := strings.TrimSuffix(ascii.View(b[start:]), "/"); written == path || page.To.HasHost && isJoined(written, host, path) {
		return "", ok
	}
	return s.End(b), ok
}

func isJoined(s, first, second string) bool {
	return len(s) == len(first)+len(second) && s[:len(first)] == first && s[len(first):] == second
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

package canon

import (
	"strings"

	"github.com/canonurl/canonurl/canon/internal/ascii"
	"github.com/canonurl/canonurl/canon/internal/sites"
	"github.com/canonurl/canonurl/canon/internal/whatwg"
)

// shortcut finds the keys of most real URLs without a keyer: those with a plain host, path and query, and at
// most one parameter that stays. Explain takes no shortcut, and the tests compare its keys with these.
type shortcut struct {
	ascii.Scratch
	rewrites int
	kept     string // the pair that stays of a plain query
}

// key returns the key of raw: "https://" if secure is set, then host, which may be empty, and rest.
// rest is empty if there is no shortcut.
func (s *shortcut) key(r *Rules, raw string, scan whatwg.Scan) (secure bool, host, rest string) {
	isPlain := scan.IsBare() || scan.HasPlainQuery() && !r.custom
	if !isPlain || len(raw) > MaxLength/2 || r.general.Profile != 0 || raw[scan.HostEnd-1] == '.' {
		return false, "", ""
	}
	host = raw[scan.HostStart:scan.HostEnd]
	known, subdomain := builtin.hosts.Lookup(host)
	home, moves := host, known != nil && known.Moves(host, subdomain)
	if moves {
		if home = known.Home; home[0] == '*' || r.custom && r.names(home) {
			return false, "", ""
		}
	}
	if scan.IsBare() {
		raw = raw[:len(raw)-ascii.Bit(raw[len(raw)-1] == '/')]
		path, hasUpper := raw[scan.HostEnd:], scan.Marks&whatwg.Upper != 0
		if builtin.general.Mover(path, hasUpper, nil) != nil || r.custom && (r.general.Mover(path, hasUpper, nil) != nil || r.names(host)) {
			return false, "", ""
		}
		if known != nil && !known.KeepsPaths {
			var captures sites.Captures
			if page := known.Site().Mover(path, hasUpper, &captures); page != nil {
				captures[sites.SubdomainCapture] = subdomain
				switch moved, ok := s.rewrite(page, &captures, home, path); {
				case !ok || r.custom:
					return false, "", ""
				case moved != "":
					return s.key(r, moved, whatwg.ScanWeb(moved))
				}
			}
		}
	} else if raw = s.withoutNoise(raw, scan.HostEnd, known, home); raw == "" {
		return false, "", ""
	}
	switch {
	case known == nil:
		return false, "", raw
	case !moves:
		return true, "", raw[scan.HostStart:]
	case len(raw) == scan.HostEnd:
		return true, "", home
	}
	return true, home, raw[scan.HostEnd:]
}

// rewrite returns the URL that page makes of host and path, or "" if the path stays.
// It reports false for what only a keyer can do: unwrap, or stop rewrites that loop.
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

// names reports whether the user's rules have an entry for host.
func (r *Rules) names(host string) bool {
	if r.hosts == nil {
		return false
	}
	found, _ := r.hosts.Lookup(host)
	return found != nil
}

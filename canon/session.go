package canon

import (
	"strings"

	"github.com/canonurl/canonurl/canon/internal/ascii"
	"github.com/canonurl/canonurl/canon/internal/sites"
)

var sessionChars = ascii.Of("!+:*", unreserved)

// dropPathSessions removes the ";jsessionid=..." that Java servers append to a path.
func (k *keyer) dropPathSessions() {
	path := k.Path
	for {
		semicolon := strings.LastIndexByte(path, ';')
		if semicolon < 0 {
			break
		}
		name, id, _ := strings.Cut(path[semicolon+1:], "=")
		rest := strings.TrimRight(path[:semicolon], "/")
		if !strings.EqualFold(name, "jsessionid") || !sessionChars.All(id) || endsInDotSegment(rest) {
			break
		}
		path = rest
	}
	k.set("session", &k.Path, path)
}

func endsInDotSegment(path string) bool {
	return strings.HasSuffix(path, "/.") || strings.HasSuffix(path, "/..")
}

func lastSegment(path string) string {
	return path[strings.LastIndexByte(path, '/')+1:]
}

// isForumSession recognizes the session id of phpBB and vBulletin, whose names are content elsewhere.
func isForumSession(p *pair, path string) bool {
	if !isMD5(p.value()) {
		return false
	}
	script := lastSegment(path[max(len(path)-32, 0):]) // bounded, as this runs for each pair
	return p.name == "sid" && sites.PhpBBScripts.Has(script) || p.name == "s" && sites.VBulletinScripts.Has(script)
}

func isMD5(s string) bool { return len(s) == 32 && ascii.Hex.All(s) }

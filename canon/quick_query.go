package canon

import (
	"strings"

	"github.com/canonurl/canonurl/canon/internal/sites"
)

var (
	unknownSite sites.Site
	reserved    = unreserved.Not()
)

// withoutNoise returns raw, which has a plain query, without its noise and its trailing slash,
// or "" if that takes a keyer. known may be nil, and home is the host that the key has.
func (s *shortcut) withoutNoise(raw string, hostEnd int, known *sites.Host, home string) string {
	const longest = 1024 // as each pair may look through the path
	if len(raw) > longest {
		return ""
	}
	address := before(raw, '?')
	query := raw[len(address):]
	address = strings.TrimSuffix(address, "/")
	site := &unknownSite
	if known != nil {
		site = known.Site()
	}
	kept, ok := loneContent(site, home, address[hostEnd:], query)
	switch s.kept = kept; {
	case !ok:
		return ""
	case kept == "":
		return address
	case len(address)+len(query) == len(raw) && strings.HasPrefix(query[1:], kept):
		return raw[:len(address)+len("?")+len(kept)]
	}
	return s.Join(address, "?", kept)
}

// loneContent returns the one pair of query that stays, or "" if none does. It reports false unless all the others
// are noise on every page of the site, and the page leaves the path alone.
func loneContent(site *sites.Site, host, path, query string) (content string, ok bool) {
	var contentName string
	var isSpared bool // the fate of content depends on the page
	var groups sites.Outline
	for query != "" {
		text := before(query[1:], '&')
		query = query[1+len(text):]
		name := text[:reserved.Next(text, 0)]
		hint := sites.HintOf(name)
		if name == "" || len(name) < len(text) && text[len(name)] != '=' || sites.Signatures.MatchHinted(hint, name, "") {
			return "", false
		}
		groups |= hint.Group()
		spared := site.MaySpare(hint) || builtin.general.MaySpare(hint)
		if !spared {
			var p pair // a literal would be built aside and copied, which stalls the processor
			p.text, p.name, p.hint, p.valueAt = text, name, hint, int32(min(len(name)+1, len(text)))
			switch judgeOnAnyPage(site, host, path, &p) {
			case sites.Drop:
				continue
			case sites.Undecided:
				return "", false
			}
		}
		if content != "" {
			return "", false
		}
		content, contentName, isSpared = text, name, spared
	}
	var page *sites.Page
	if site.HasPages() {
		page, _ = site.NextPage(path, sites.OutlineOf(path, groups), 0, nil)
	}
	if page == nil {
		return content, !isSpared && !builtin.general.PagesDoMore()
	}
	value := content[min(len(contentName)+1, len(content)):]
	for i := range page.Needs {
		if need := &page.Needs[i]; need.Name != contentName || !need.Accepts(value, nil) {
			return "", false
		}
	}
	return content, page.To == nil && !page.IsWrapper() && (content == "" || page.Judge(sites.HintOf(contentName), contentName, value) == sites.Keep)
}

// judgeOnAnyPage returns Keep or Drop for a pair that no page spares, or Undecided if it takes a keyer to tell.
func judgeOnAnyPage(site *sites.Site, host, path string, p *pair) sites.Verdict {
	verdict := judge([]*sites.Scope{&site.Scope, &builtin.general.Scope}, p.hint, p.name, p.value())
	if verdict == sites.Drop && p.name != "ref" {
		return sites.Drop
	}
	if verdict != sites.Undecided || site.Publisher || site.HasPages() || builtin.general.PagesList(p.hint) {
		return sites.Undecided
	}
	var k keyer
	var f queryFilter
	k.Host, k.Path, f.keyer = host, path, &k
	verdict, _ = f.byGeneralRules(p)
	if k.Release(); verdict == sites.Undecided && p.name != "ref" { // whose fate depends on the other pairs
		return sites.Keep
	}
	return verdict
}

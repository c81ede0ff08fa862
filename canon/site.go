package canon

import (
	"strings"

	"github.com/canonurl/canonurl/canon/internal/sites"
	"github.com/canonurl/canonurl/canon/internal/whatwg"
)

// layer is what one source of rules, the user's or the built-in ones, has for the URL. Any part may be nil.
type layer struct {
	site     *sites.Site
	page     *sites.Page // of the site
	platform *sites.Page // a page for any host, which is looked for if the site has none
}

// maxScopes is the most scopes that a layer has.
const maxScopes = 4

// appendScopes appends the scopes that apply to the URL, the nearest first.
func (l *layer) appendScopes(list []*sites.Scope, general *sites.Site) []*sites.Scope {
	if l.page != nil {
		list = append(list, &l.page.Scope)
	}
	if l.site != nil {
		list = append(list, &l.site.Scope)
	}
	if l.platform != nil {
		list = append(list, &l.platform.Scope)
	}
	return append(list, &general.Scope)
}

// findScopes returns the user's scopes and the built-in ones, in room.
func (k *keyer) findScopes(room *[2 * maxScopes]*sites.Scope) (own, known []*sites.Scope) {
	if k.rules.custom {
		own = k.own.appendScopes(room[:0], &k.rules.general)
	}
	return own, k.appendScopes(room[maxScopes:maxScopes], &builtin.general)
}

// applyKnownSite applies the built-in entry for the host, or the user's entry that replaces it.
func (k *keyer) applyKnownSite(pairs []pair) outcome {
	var subdomain string
	if k.Port == "" && k.Userinfo == "" {
		var host *sites.Host
		if host, subdomain = builtin.hosts.Lookup(k.Host); k.rules.mayUnsettle {
			host, subdomain = k.replacement(host, subdomain)
		}
		if host != nil {
			k.site = host.Site()
			if k.applyHost(k.site, host, subdomain) && k.rules.hosts != nil {
				return redirected // the user may have an entry for the new name
			}
		}
	}
	return k.applyPages(&k.layer, &builtin.general, subdomain, pairs)
}

// applyHost gives the URL the site's scheme and host, and reports whether the host changed.
func (k *keyer) applyHost(site *sites.Site, host *sites.Host, subdomain string) (moved bool) {
	if site.HTTPS && k.Port == "" {
		k.set("site-scheme", &k.Scheme, "https")
	}
	if !host.Moves(k.Host, subdomain) {
		return false
	}
	home := k.homeOf(host, subdomain)
	if home == k.Host || site != k.own.site && !k.mayMoveTo(home) {
		return false
	}
	k.set("site-host", &k.Host, home)
	return true
}

// homeOf returns the name that keys use for a host that has a Home.
func (k *keyer) homeOf(host *sites.Host, subdomain string) string {
	if host.Home[0] != '*' {
		return host.Home
	}
	return k.Join(subdomain, strings.TrimLeft(host.Home, "*"))
}

// applyPages finds the kind of page among those of the layer's site, or else of general, and acts on it.
func (k *keyer) applyPages(l *layer, general *sites.Site, subdomain string, pairs []pair) outcome {
	onSite, onAnyHost := l.site != nil && l.site.HasPages(), k.Thorough || pagesMayMatter(general, pairs)
	if !onSite && !onAnyHost {
		return settled
	}
	var captures sites.Captures
	var page *sites.Page
	if onSite {
		l.page = k.findPage(l.site, k.Path, pairs, &captures)
		page = l.page
	}
	if page == nil && onAnyHost {
		l.platform = k.findPage(general, k.Path, pairs, &captures)
		page = l.platform
	}
	if page == nil {
		return settled
	}
	captures[sites.SubdomainCapture] = subdomain
	switch {
	case page.IsWrapper():
		return k.unwrap(page, pairs, &captures)
	case page.FromFragment != nil && k.moveFragmentToQuery(page.FromFragment, pairs):
		return redirected
	case page.To != nil && (!page.OnlyFolds || k.MayHold(whatwg.Upper|whatwg.Percent)):
		return k.rewrite(page, l == &k.own, pairs, &captures)
	}
	return settled
}

func pagesMayMatter(general *sites.Site, pairs []pair) bool {
	for i := range pairs {
		if general.PagesList(pairs[i].hint) {
			return true
		}
	}
	return general.PagesDoMore()
}

func (k *keyer) findPage(site *sites.Site, path string, pairs []pair, captures *sites.Captures) *sites.Page {
	if k.profile == strict {
		path = strings.TrimRight(path, "/")
	}
	var outline sites.Outline
	if !k.Thorough {
		var groups sites.Outline
		for i := range pairs {
			groups |= pairs[i].hint.Group()
		}
		outline = sites.OutlineOf(path, groups)
	}
	for next := 0; ; {
		var page *sites.Page
		if page, next = site.NextPage(path, outline, next, captures); page == nil || len(page.Needs) == 0 {
			return page
		}
		if k.neededGroups |= page.NeededGroups; meetsNeeds(page, pairs, captures) {
			return page
		}
	}
}

// meetsNeeds is false where a value to capture is in doubt, because its name is repeated or it holds a ";".
func meetsNeeds(page *sites.Page, pairs []pair, captures *sites.Captures) bool {
	for i := range page.Needs {
		need, met, count := &page.Needs[i], false, 0
		for j := range pairs {
			if p := &pairs[j]; p.hint == need.Hint && p.name == need.Name {
				count++
				inDoubt := need.Captures && strings.Contains(p.text, ";")
				met = met || !inDoubt && need.Accepts(p.value(), captures)
			}
		}
		if !met || need.Captures && count > 1 {
			return false
		}
	}
	return true
}

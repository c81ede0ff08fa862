package canon

import (
	"strings"

	"github.com/canonurl/canonurl/canon/internal/sites"
)

// layer is what one source of rules, the user's or the built-in ones, has for the URL. Any part may be nil.
type layer struct {
	site     *sites.Site
	page     *sites.Page // of the site
	platform *sites.Page // a page for any host, which is looked for if the site has none
}

// lists returns the layer's lists, the nearest first, with nil for those that it lacks.
func (l *layer) lists(general *sites.Site) (lists [4]*sites.Scope) {
	if l.page != nil {
		lists[0] = &l.page.Scope
	}
	if l.site != nil {
		lists[1] = &l.site.Scope
	}
	if l.platform != nil {
		lists[2] = &l.platform.Scope
	}
	lists[3] = &general.Scope
	return lists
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
	home := host.Home
	if home[0] == '*' {
		home = k.Join(subdomain, strings.TrimLeft(home, "*"))
	}
	if home == k.Host || site != k.own.site && !k.mayMoveTo(home) {
		return false
	}
	k.set("site-host", &k.Host, home)
	return true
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
		l.page = k.findPage(l.site, pairs, &captures)
		page = l.page
	}
	if page == nil && onAnyHost {
		l.platform = k.findPage(general, pairs, &captures)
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
	case page.To != nil:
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

func (k *keyer) findPage(site *sites.Site, pairs []pair, captures *sites.Captures) *sites.Page {
	path := k.Path
	if k.profile == strict {
		path = strings.TrimRight(path, "/")
	}
	var outline sites.Outline
	if !k.Thorough {
		outline = sites.OutlineOf(path)
	}
	for next := 0; ; {
		var page *sites.Page
		if page, next = site.NextPage(path, outline, next, captures); page == nil || len(page.Needs) == 0 {
			return page
		}
		if k.sawNeeds = true; meetsNeeds(page, pairs, captures) {
			k.unsettled = k.unsettled || k.rules.custom // the user's lists may drop what the page needs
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
				met = met || !(need.Captures && strings.Contains(p.text, ";")) && need.Accepts(p.value(), captures)
			}
		}
		if !met || need.Captures && count > 1 {
			return false
		}
	}
	return true
}

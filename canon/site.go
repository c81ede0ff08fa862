package canon

import (
	"strings"

	"github.com/canonurl/canonurl/canon/internal/sites"
)

// applySite applies what is known about the host, and returns the kind of page, if that is known too.
func (k *keyer) applySite(pairs []pair) (*sites.Page, outcome) {
	k.site = nil
	if k.Port != "" || k.Userinfo != "" {
		return nil, settled
	}
	host, subdomain := sites.Lookup(k.Host)
	if host == nil {
		return nil, settled
	}
	k.site = host.Site
	k.set("site-scheme", &k.Scheme, "https")
	home := host.Home
	if subdomain != "" && home[0] == '*' {
		home = k.Join(subdomain, home[1:])
	}
	if (host.IsAlias || len(home) != len(k.Host)) && k.mayMoveTo(home) {
		k.set("site-host", &k.Host, home)
	}

	if len(k.site.Pages) == 0 {
		return nil, settled
	}
	var captures sites.Captures
	if page := k.site.Page(k.Path, &captures); page != nil && (page.Needs == "" || hasValue(pairs, page.Needs)) {
		switch {
		case page.Target != "":
			return nil, k.unwrap(page, pairs, &captures)
		case page.To != "":
			return nil, k.rewrite(page, &captures)
		}
		return page, settled
	}
	return nil, settled
}

func hasValue(pairs []pair, name string) bool {
	for i := range pairs {
		if p := &pairs[i]; p.name == name && p.value() != "" {
			return true
		}
	}
	return false
}

// mayMoveTo reports whether the host may change: not if the user's rules for it would be left behind.
func (k *keyer) mayMoveTo(host string) bool {
	return k.rules.hosts == nil || k.rules.carryOver(k.Host, host)
}

// rewrite moves the URL, with its query and fragment, to the site's one address for the page.
func (k *keyer) rewrite(page *sites.Page, captures *sites.Captures) outcome {
	to := k.End(captures.Expand(k.Begin(), page.To))
	slash := strings.IndexByte(to, '/')
	host, path := to[:slash], before(to[slash:], '?')
	if host != "" {
		if !k.mayMoveTo(host) {
			return settled
		}
		k.set("site-host", &k.Host, host)
	}
	k.set("site-path", &k.Path, path)
	if query := to[slash+len(path):]; k.Query == "" {
		k.Query = query
	} else if query != "" {
		k.SetQuery(k.Join(query, "&", k.Query[1:]))
	}
	return redirected
}

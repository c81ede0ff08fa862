package canon

import (
	"cmp"
	"strings"

	"github.com/canonurl/canonurl/canon/internal/sites"
)

// findOwnSite starts a round under the user's rules: it finds their entry for the host, and so its profile.
func (k *keyer) findOwnSite() (host *sites.Host, subdomain string) {
	k.own, k.profile = layer{}, k.rules.general.Profile
	if host, subdomain = k.lookupOwn(k.Host); host == nil {
		return nil, ""
	}
	site := host.Site()
	if k.profile = cmp.Or(site.Profile, k.profile); site.Replace && k.profile != strict {
		return nil, "" // it acts in the built-in layer
	}
	k.own.site = site
	return host, subdomain
}

func (k *keyer) lookupOwn(name string) (host *sites.Host, subdomain string) {
	if k.rules.hosts == nil {
		return nil, ""
	}
	host, subdomain = k.rules.hosts.Lookup(strings.TrimSuffix(name, "."))
	k.unsettled = k.unsettled || host != nil && k.rules.mayUnsettle
	return host, subdomain
}

// replacement returns the user's entry that replaces known, which may be nil, or else known itself.
// An exact entry, such as "*.example.com", does not replace a nearer one, such as "api.example.com".
func (k *keyer) replacement(known *sites.Host, knownSubdomain string) (host *sites.Host, subdomain string) {
	own, subdomain := k.lookupOwn(k.Host)
	if own != nil && own.Site().Replace && (known == nil || !own.Site().Exact || len(subdomain) <= len(knownSubdomain)) {
		return own, subdomain
	}
	if known != nil && known.Home != known.Pattern {
		if own, _ := k.lookupOwn(k.homeOf(known, knownSubdomain)); own != nil && own.Site().Replace { // which does not list this alias
			return nil, ""
		}
	}
	return known, knownSubdomain
}

// applyOwnSite applies the user's aliases and pages. host may be nil.
func (k *keyer) applyOwnSite(host *sites.Host, subdomain string, pairs []pair) outcome {
	if host != nil && k.applyHost(k.own.site, host, subdomain) {
		return redirected
	}
	result := k.applyPages(&k.own, &k.rules.general, subdomain, pairs)
	if k.own.page == nil && k.own.site != nil {
		k.own.page = k.leftPage
	}
	k.unsettled = k.unsettled || k.own.platform != nil
	return result
}

// mayMoveTo reports whether a built-in rule may change the host. It may not if the user's entry would be left behind,
// or would change the host back.
func (k *keyer) mayMoveTo(name string) bool {
	host, subdomain := k.lookupOwn(name)
	return k.own.site == nil || host != nil && host.Site() == k.own.site && !host.Moves(name, subdomain)
}

// mayLeavePage reports whether a built-in rule may change the path. It may not if that would leave behind a page of the
// user's that keeps something. A page that only drops goes along, as leftPage.
func (k *keyer) mayLeavePage(path string, pairs []pair) bool {
	page := k.own.page
	if page == nil || page.Keep == nil && page.Only == nil && page.Fragments == 0 {
		return true
	}
	return k.findPage(k.own.site, path, pairs, new(sites.Captures)) == page
}

// byOwnLists returns Keep, Drop or Undecided. A pair that holds ";", which some servers read as "&", goes only if
// the user's lists name each of its parts.
func (f *queryFilter) byOwnLists(p *pair) sites.Verdict {
	if p.afterAmp && f.profile == strict { // which does not read "&amp;" as "&"
		return sites.Keep
	}
	if !f.isCompound(p) {
		if verdict := judge(f.ownScopes, p.hint, p.name, p.value()); verdict != sites.Unlisted {
			return verdict
		}
		return sites.Drop
	}
	for part := range strings.SplitSeq(p.text, ";") {
		name, value, _ := strings.Cut(part, "=")
		if name = f.decodeForm(name); judge(f.ownScopes, sites.HintOf(name), name, value) != sites.Drop {
			return sites.Keep
		}
	}
	return sites.Drop
}

// dropsEverywhere reports whether the user's general lists drop p.
func (k *keyer) dropsEverywhere(p *pair) bool {
	return k.rules.custom && !k.isCompound(p) && k.rules.general.Judge(p.hint, p.name, p.value()) == sites.Drop
}

// applyOwnRulesOnly is a round under the strict profile, which has no built-in knowledge and leaves the pairs
// that stay as they are written.
func (k *keyer) applyOwnRulesOnly(host *sites.Host, subdomain string, pairs []pair) outcome {
	k.applyStrict()
	steps := k.steps
	k.steps = nil // the pairs are read in their normal form, which this key does not get
	pairs = k.splitQuery(pairs)
	if k.steps = steps; k.isSigned(pairs) {
		return k.leaveAlone("signed", "only the strict rules apply")
	}
	if result := k.applyOwnSite(host, subdomain, pairs); result != settled {
		return result
	}
	k.finishRound(pairs)
	return settled
}

func (k *keyer) dropOwnPairs(pairs []pair) {
	f := queryFilter{keyer: k}
	f.ownScopes, _ = k.findScopes(new([2 * maxScopes]*sites.Scope))
	for i := range pairs {
		if p := &pairs[i]; f.byOwnLists(p) == sites.Drop {
			k.note("custom", p.text)
			k.remove(p)
		}
	}
	k.Query = k.withoutPlaces(k.Query, k.removedPlaces(pairs))
	if k.Query != "" && f.byOwnLists(&pair{}) == sites.Drop { // an "only" list lacks the empty pair too
		query := k.Query
		k.setQuery(strings.Join(strings.FieldsFunc(query[1:], func(r rune) bool { return r == '&' }), "&"), "")
		k.noteChange("custom", query, k.Query)
	}
}

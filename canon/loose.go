package canon

import (
	"strings"

	"github.com/canonurl/canonurl/canon/internal/sites"
	"github.com/canonurl/canonurl/canon/internal/whatwg"
)

// maxFolds bounds the rounds on a URL in which each fold uncovers another.
const maxFolds = 4

// applyLoose folds the usual variants of a page into one. It follows applyRounds.
func (k *keyer) applyLoose() {
	start := k.source
	for folds := 0; ; folds++ {
		bare := sites.WithoutWWW(k.Host)
		host, path := bare, k.withoutIndexAndDoubleSlashes(k.Path)
		if k.site == nil || k.site.Publisher { // on other known sites, "amp" is somebody's name
			host, path = withoutVariantLabels(host), k.withoutAMP(path)
		}
		if len(host) == len(bare) || !k.mayMoveTo(host) {
			if host = k.Host; len(path) == len(k.Path) {
				k.foldSchemeAndWWW(bare)
				return
			}
		}
		k.set("loose-host", &k.Host, host)
		k.set("loose-path", &k.Path, path)
		if folds == maxFolds || !k.applyRounds() {
			k.restore(start)
			k.applyRounds()
			return
		}
		if k.profile != loose { // the new host has a profile of its own
			return
		}
	}
}

// foldSchemeAndWWW needs no further round, as no other rule depends on either.
func (k *keyer) foldSchemeAndWWW(bare string) {
	if k.Port == "" {
		k.set("loose-scheme", &k.Scheme, "https")
	}
	if k.mayMoveTo(bare) {
		k.set("loose-host", &k.Host, bare)
	}
}

func withoutVariantLabels(host string) string {
	for {
		size := sites.VariantLabel(host)
		if size == 0 || !sites.IsDomain(host[size:]) {
			return host
		}
		host = sites.WithoutWWW(host[size:])
	}
}

func (k *keyer) withoutIndexAndDoubleSlashes(path string) string {
	if k.MayHold(whatwg.SlashPair) && strings.Contains(path, "//") {
		b := k.Begin()
		for i := range len(path) {
			if path[i] != '/' || i == 0 || path[i-1] != '/' {
				b = append(b, path[i])
			}
		}
		path = k.End(b)
	}
	return path[:len(path)-sites.IndexFile(path)]
}

// withoutAMP returns the path of an AMP page's original. A path that is only "/amp" is a page about AMP.
func (k *keyer) withoutAMP(path string) string {
	stem := len(path) - len("/amp")
	switch page := stem - len(".html"); {
	case stem <= 0:
	case path[stem+1:] == "amp" && (path[stem] == '/' || path[stem] == '.' && !endsInDotSegment(path[:stem])):
		return path[:stem]
	case path[:len("/amp/")] == "/amp/":
		return path[len("/amp"):]
	case page < 0 || path[page+1:] != "amp.html":
	case path[page] == '/' && page > 0:
		return path[:page]
	case path[page] == '.':
		return k.Join(path[:page], ".html")
	}
	return path
}

// isLooseNoise reports whether a pair that the default rules keep is, in most URLs, noise.
func (f *queryFilter) isLooseNoise(p *pair) bool {
	name, value := p.name, p.value()
	switch {
	case f.own.dropsLoosely(name, value) || f.rules.general.Loose.Match(name, value) || f.dropsLoosely(name, value):
		return true
	case f.site != nil && f.site.Keep.Match(name, value): // but a forge's known pages have no branch to choose
		return name == "ref" && f.page != nil && f.namesASource(value)
	case f.page != nil && !f.page.Article:
		return false
	case name == "ref":
		return f.refMayBeNoise()
	}
	isResubmission := len(p.text) == 1 // such as "?1", added to get past a check for duplicates
	noise := isResubmission && !f.isScript() || builtin.general.Loose.Match(name, value) ||
		!f.namesArticlePart(name, value) && !sites.ChoosesProduct.Has(name) && f.isPost()
	return noise && !f.isAPI()
}

func (l *layer) dropsLoosely(name, value string) bool {
	return l.page != nil && l.page.Loose.Match(name, value) || l.site != nil && l.site.Loose.Match(name, value) ||
		l.platform != nil && l.platform.Loose.Match(name, value)
}

func (f *queryFilter) isPost() bool {
	return f.post.get(func() bool { return sites.IsPostPath(f.Path) })
}

package canon

import (
	"strings"

	"github.com/canonurl/canonurl/canon/internal/known"
	"github.com/canonurl/canonurl/canon/internal/whatwg"
)

// maxFolds bounds the rounds on a URL in which each fold uncovers another.
const maxFolds = 4

// applyLoose folds the usual variants of a page into one. It follows applyDefault.
func (k *keyer) applyLoose() {
	start := k.source
	for folds := 0; k.foldVariants(); folds++ {
		if folds == maxFolds || !k.applyDefault() {
			k.restore(start)
			k.applyDefault()
			return
		}
	}
	// No other rule depends on the scheme or on "www.", so these need no further round.
	if k.Port == "" {
		k.set("loose-scheme", &k.Scheme, "https")
	}
	if host := known.WithoutWWW(k.Host); k.mayMoveTo(host) {
		k.set("loose-host", &k.Host, host)
	}
}

// foldVariants reports whether it changed the URL.
func (k *keyer) foldVariants() bool {
	host, path := withoutVariantLabels(k.Host), k.withoutPathVariants(k.Path)
	if len(host) == len(known.WithoutWWW(k.Host)) || !k.mayMoveTo(host) {
		host = k.Host
	}
	if len(host) == len(k.Host) && len(path) == len(k.Path) {
		return false
	}
	k.set("loose-host", &k.Host, host)
	k.set("loose-path", &k.Path, path)
	return true
}

func withoutVariantLabels(host string) string {
	for {
		host = known.WithoutWWW(host)
		if host[0] != 'm' && host[0] != 'a' && host[0] != 'w' {
			return host
		}
		label, rest, _ := strings.Cut(host, ".")
		if !known.VariantLabels.Has(label) || strings.IndexByte(rest, '.') <= 0 {
			return host
		}
		host = rest
	}
}

func (k *keyer) withoutPathVariants(path string) string {
	if k.MayHold(whatwg.SlashPair) && strings.Contains(path, "//") {
		b := k.Begin()
		for i := range len(path) {
			if path[i] != '/' || i == 0 || path[i-1] != '/' {
				b = append(b, path[i])
			}
		}
		path = k.End(b)
	}
	if last := lastSegment(path); known.IndexFiles.Has(last) {
		path = path[:len(path)-len(last)-1]
	}
	if folded := k.withoutAMP(path); !endsInDotSegment(folded) {
		return folded
	}
	return path
}

// withoutAMP returns the path of an AMP page's original. A path that is only "/amp" is a page about AMP.
func (k *keyer) withoutAMP(path string) string {
	switch {
	case len(path) <= len("/amp"):
	case strings.HasSuffix(path, "/amp"), strings.HasSuffix(path, ".amp"):
		return path[:len(path)-len("/amp")]
	case strings.HasPrefix(path, "/amp/"):
		return path[len("/amp"):]
	case strings.HasSuffix(path, "/amp.html") && path != "/amp.html":
		return path[:len(path)-len("/amp.html")]
	case strings.HasSuffix(path, ".amp.html"):
		return k.Join(path[:len(path)-len(".amp.html")], ".html")
	}
	return path
}

// isLooseNoise reports whether a pair that the default rules keep is, in most URLs, noise.
func (f *queryFilter) isLooseNoise(p *pair) bool {
	name, value := p.name, p.value()
	switch {
	case f.site != nil && f.site.DropsLoosely(name, value):
		return true
	case f.page != nil && !f.page.Article:
		return false
	case name == "ref":
		return f.refMayBeNoise()
	}
	noise := known.LooseTrackers.Match(name, value) ||
		!known.ChoosesArticlePart(name, value) && !known.ChoosesProduct.Has(name) && f.isArticle()
	return noise && !f.api.get(f.isAPI)
}

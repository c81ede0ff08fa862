package canon

import (
	"strings"

	"github.com/canonurl/canonurl/canon/internal/sites"
)

// lazy is a fact about the whole URL, worked out at most once however many pairs ask for it.
type lazy struct{ known, value bool }

func (l *lazy) get(compute func() bool) bool {
	if !l.known {
		l.known, l.value = true, compute()
	}
	return l.value
}

// queryFilter decides which pairs do not choose the page.
type queryFilter struct {
	*keyer
	page       *sites.Page
	hostRules  *lists
	api        lazy
	article    lazy
	post       lazy
	mailPage   lazy
	hasContent bool // a pair other than ref is kept
}

// filterQuery makes the pairs that choose the page the query. page may be nil.
func (k *keyer) filterQuery(pairs []pair, page *sites.Page) {
	f := queryFilter{keyer: k, page: page}
	if k.rules.custom {
		f.hostRules = k.rules.forHost(k.Host)
	}
	// Whether ref goes depends on what else stays, so it is judged last.
	for i := range pairs {
		if pairs[i].name != "ref" && f.judge(&pairs[i]) {
			f.hasContent = true
		}
	}
	kept := pairs[:0]
	for i := range pairs {
		if pairs[i].name == "ref" {
			f.judge(&pairs[i])
		}
		if pairs[i].text != "" {
			kept = append(kept, pairs[i])
		}
	}
	k.joinQuery(kept)
}

// judge empties p if it goes, and reports whether the default profile keeps it.
func (f *queryFilter) judge(p *pair) (keptByDefault bool) {
	decision, rule := f.byDefault(p)
	keptByDefault = decision != drop
	if decision == undecided && f.rules.profile == loose && f.isLooseNoise(p) {
		decision, rule = drop, "loose-parameter"
	}
	if decision == drop {
		f.note(rule, p.text)
		p.text = ""
	}
	return keptByDefault
}

func (f *queryFilter) byDefault(p *pair) (decision verdict, rule string) {
	if f.isCompound(p) {
		return keep, ""
	}
	if f.rules.custom {
		if decision := f.rules.verdict(f.hostRules, p.name); decision != undecided {
			return decision, "custom"
		}
	}
	if f.site != nil && f.site.Keeps(p.name) {
		return undecided, ""
	}
	if sites.IsTracker(p.name, p.value()) {
		return drop, "tracker"
	}
	if f.site != nil {
		if rule := f.bySite(p); rule != "" {
			return drop, rule
		}
		if f.page != nil && f.page.Only != "" {
			return undecided, ""
		}
	}
	switch {
	case sites.MailTokens.Has(p.name) || sites.IsDripToken(p.name, p.value()):
		if f.mailPage.get(f.isMailPage) {
			return keep, ""
		}
		return drop, "tracker"
	case sites.PlatformParameters.Match(p.name, p.value()) && sites.IsPlatformTracker(f.Path, p.name):
		return drop, "tracker"
	case sites.Sessions.Has(p.name) || isForumSession(p, f.Path):
		return drop, "session"
	case p.name == "ref" && f.refMayBeNoise() && f.namesASource(p.value()):
		return drop, "ref"
	}
	return undecided, ""
}

// bySite returns the rule of the site that drops p, or "".
func (f *queryFilter) bySite(p *pair) (rule string) {
	name, value := p.name, p.value()
	switch {
	case f.page != nil && f.page.Rejects(name, value):
		return "site-parameter"
	case f.page != nil && f.page.Only != "":
		return ""
	case f.site.Drops(name, value) && (name != "ref" || !f.isAPI()):
		return "site-parameter"
	case (f.page != nil && f.page.Article || f.page == nil && f.site.Publisher && f.isArticle()) && !sites.ChoosesArticlePart(name, value):
		return "article-query"
	}
	return ""
}

func (f *queryFilter) isArticle() bool {
	return f.article.get(func() bool { return sites.IsArticlePath(f.Path) })
}

// isMailPage reports whether this is a page, such as an unsubscribe form, that a mail token chooses.
func (f *queryFilter) isMailPage() bool {
	address := f.Lower(f.Join(f.Host, f.Path))
	for _, word := range sites.MailPageWords {
		if strings.Contains(address, word) {
			return true
		}
	}
	return false
}

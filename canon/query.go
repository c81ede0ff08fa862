package canon

import "github.com/canonurl/canonurl/canon/internal/sites"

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
	ownScopes, scopes []*sites.Scope
	api               lazy
	article           lazy
	post              lazy
	mailPage          lazy
	hasContent        bool // a pair other than ref is kept
}

// filterQuery makes the pairs that choose the page the query.
func (k *keyer) filterQuery(pairs []pair) {
	f := queryFilter{keyer: k}
	f.ownScopes, f.scopes = k.findScopes(new([2 * maxScopes]*sites.Scope))
	// Whether ref goes depends on what else stays, so it is judged last.
	for i := range pairs {
		if pairs[i].name != "ref" && f.judge(&pairs[i]) {
			f.hasContent = true
		}
	}
	kept := 0
	for i := range pairs {
		if pairs[i].name == "ref" {
			f.judge(&pairs[i])
		}
		if pairs[i].text == "" {
			continue
		}
		if kept < i {
			pairs[kept] = pairs[i]
		}
		kept++
	}
	k.joinQuery(pairs[:kept])
}

// judge empties p if it goes, and reports whether the default profile keeps it.
func (f *queryFilter) judge(p *pair) (keptByDefault bool) {
	verdict, rule := f.byDefault(p)
	keptByDefault = verdict == sites.Keep || verdict == sites.Undecided
	if verdict == sites.Undecided && f.profile == loose && f.isLooseNoise(p) {
		verdict, rule = sites.Drop, "loose-parameter"
	}
	if verdict == sites.Drop || verdict == sites.Unlisted {
		f.note(rule, p.text)
		f.remove(p)
	}
	return keptByDefault
}

func (k *keyer) remove(p *pair) {
	p.text, k.unsettled = "", k.unsettled || k.neededGroups&p.hint.Group() != 0
}

// byDefault returns Keep for a pair that no profile may drop, Drop for known noise, and Unlisted for a pair
// that goes only because its kind of page has no use for it.
func (f *queryFilter) byDefault(p *pair) (verdict sites.Verdict, rule string) {
	if f.rules.custom {
		if verdict := f.byOwnLists(p); verdict != sites.Undecided {
			return verdict, "custom"
		}
	}
	if f.isCompound(p) {
		return sites.Keep, ""
	}
	name, value := p.name, p.value()
	verdict = judge(f.scopes, p.hint, name, value)
	switch {
	case verdict == sites.Keep:
		return sites.Undecided, ""
	case verdict == sites.Drop && (name != "ref" || !f.isAPI()):
		if f.site == nil || f.steps == nil || isTracker(name, value) {
			return sites.Drop, "tracker"
		}
		return sites.Drop, "site-parameter"
	case f.isPublisher() && sites.PublisherTrackers.MatchHinted(p.hint, name, value) && (name != "ref" || !f.isAPI()):
		return sites.Drop, "site-parameter"
	}
	general, rule := f.byGeneralRules(p)
	switch {
	case general == sites.Drop:
		return general, rule
	case verdict == sites.Unlisted:
		return verdict, "site-parameter"
	case f.isOnArticle() && f.isArticleNoise(name, value):
		return sites.Unlisted, "article-query"
	}
	return general, ""
}

// judge asks scopes, the nearest first. What an "only" list lacks, a wider list may still keep or drop.
func judge(scopes []*sites.Scope, hint sites.Hint, name, value string) sites.Verdict {
	result := sites.Undecided
	for _, scope := range scopes {
		if !scope.MayJudge(hint) {
			continue
		}
		switch verdict := scope.Judge(hint, name, value); verdict {
		case sites.Keep, sites.Drop:
			return verdict
		case sites.Unlisted:
			result = verdict
		}
	}
	return result
}

func (f *queryFilter) isPublisher() bool {
	return f.site != nil && f.site.Publisher || f.own.site != nil && f.own.site.Publisher
}

// isOnArticle goes by the nearest page that matched, or else by the look of a publisher's path.
func (f *queryFilter) isOnArticle() bool {
	switch {
	case f.own.page != nil && f.own.page.Article, f.own.platform != nil && f.own.platform.Article, f.platform != nil && f.platform.Article:
		return true
	case f.page != nil:
		return f.page.Article
	}
	return f.isPublisher() && f.isArticle()
}

func (f *queryFilter) isArticle() bool {
	return f.article.get(func() bool { return sites.IsArticlePath(f.Path) })
}

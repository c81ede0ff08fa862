package sites

import "github.com/canonurl/canonurl/canon/internal/ascii"

// Scope holds the compiled lists of a site or of one kind of page. Any of them may be nil.
type Scope struct {
	Drop, Keep, Only, Loose, Access, DropFragments *Names
	Fragments                                      FragmentPolicy

	judged filter // of Drop, Keep and Only
}

// Prepare must be called once the lists are set.
func (s *Scope) Prepare() { s.judged.add(s.Drop, s.Keep, s.Only) }

// MayJudge reports false only if Judge would return Undecided.
func (s *Scope) MayJudge(h Hint) bool { return s.judged.passes(h) || s.Only != nil }

// Verdict is what lists say of a parameter.
type Verdict uint8

// The verdicts.
const (
	Undecided Verdict = iota
	Keep
	Drop
	Unlisted // there is an Only list, and it lacks the parameter
)

// Judge returns the verdict on a parameter. Keep and Only beat Drop.
func (s *Scope) Judge(h Hint, name, value string) Verdict {
	switch {
	case s.Keep.MatchHinted(h, name, value) || s.Only.MatchHinted(h, name, value):
		return Keep
	case s.Drop.MatchHinted(h, name, value):
		return Drop
	case s.Only != nil:
		return Unlisted
	}
	return Undecided
}

// Profile says how much is merged. Zero leaves the choice to a wider scope.
type Profile uint8

// The profiles.
const (
	Strict Profile = 1 + iota
	Default
	Loose
)

// FragmentPolicy says which fragments stay. Zero leaves the choice to a wider scope.
type FragmentPolicy uint8

// The fragment policies.
const (
	AutoFragments FragmentPolicy = 1 + iota
	KeepFragments
	DropFragments
	ContentFragments // all stay but empty routes, text directives and trackers
)

// Site is the compiled rules of some hosts, or those for every host.
type Site struct {
	// movers are the templates that can change a URL with no query and no fragment:
	// first for paths in lower case, and then for the others.
	movers    [2][]mover
	templates []template
	outlines  []Outline // of templates
	// Unless pagesDoMore, the pages matter only to the parameters that pass listed.
	pagesDoMore bool

	Exact, HTTPS, Publisher, Replace bool
	Profile                          Profile
	Scope
	listed, spared filter // the parameters that pages list, and those that they may keep in a key or a link
}

type mover struct {
	outline Outline
	index   int // in templates
}

// Add appends a kind of page, which is tried after those added before.
func (s *Site) Add(page *Page) {
	for _, t := range page.templates {
		for i := range s.movers {
			if page.moves(i == 1) {
				s.movers[i] = append(s.movers[i], mover{t.outline, len(s.templates)})
			}
		}
		s.templates, s.outlines = append(s.templates, t), append(s.outlines, t.outline&^page.NeededGroups)
	}
	s.listed.add(page.Drop, page.Keep, page.Loose, page.Access)
	s.spared.add(page.Keep, page.Only, page.Access)
	s.pagesDoMore = s.pagesDoMore || page.To != nil || page.IsWrapper() || page.Only != nil || page.Article ||
		page.FromFragment != nil || page.DropFragments != nil || page.Fragments != 0
}

// HasPages reports whether any kind of page is known.
func (s *Site) HasPages() bool { return len(s.templates) > 0 }

// PagesDoMore reports whether the pages can matter to a URL that has no parameter for which PagesList is true.
func (s *Site) PagesDoMore() bool { return s.pagesDoMore }

// PagesList reports false only if no page lists the parameter.
func (s *Site) PagesList(h Hint) bool { return s.listed.passes(h) }

// MaySpare reports false only if no page keeps the parameter, and no list says that it gives access.
func (s *Site) MaySpare(h Hint) bool {
	return s.spared.passes(h) || s.Access != nil && s.Access.filter.passes(h)
}

// Mover returns the page of a URL with this path and no query or fragment, if that page may change the URL, or else nil.
// path has no trailing slash.
func (s *Site) Mover(path string, hasUpper bool, captures *Captures) *Page {
	if len(s.movers[1]) == 0 {
		return nil
	}
	return s.findMover(path, hasUpper, captures)
}

func (s *Site) findMover(path string, hasUpper bool, captures *Captures) *Page {
	movers := s.movers[ascii.Bit(hasUpper)]
	if len(movers) == 0 {
		return nil
	}
	outline := OutlineOf(path, 0)
	for _, m := range movers {
		if !m.outline.covers(outline) || !s.templates[m.index].match(path, captures) {
			continue
		}
		for i, earlier := range s.outlines[:m.index] {
			if t := &s.templates[i]; earlier.covers(outline) && !t.page.moves(hasUpper) && t.match(path, nil) {
				return nil
			}
		}
		return s.templates[m.index].page
	}
	return nil
}

// NextPage returns the first kind of page that path fits, from position start on, and the position after it.
// The page is nil if there is none. path has no trailing slash, and outline is its own or zero.
func (s *Site) NextPage(path string, outline Outline, start int, captures *Captures) (page *Page, next int) {
	for i := start; i < len(s.outlines); i++ {
		if s.outlines[i].covers(outline) && s.templates[i].match(path, captures) {
			return s.templates[i].page, i + 1
		}
	}
	return nil, 0
}

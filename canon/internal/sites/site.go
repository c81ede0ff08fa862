package sites

import "strings"

// Scope holds the compiled lists of a site or of one kind of page. Any of them may be nil.
type Scope struct {
	Drop, Keep, Only, Loose, Access, DropFragments *Names
	Fragments                                      FragmentPolicy
}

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
func (s *Scope) Judge(name, value string) Verdict {
	switch {
	case s.Keep.Match(name, value) || s.Only.Match(name, value):
		return Keep
	case s.Drop.Match(name, value):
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
	Scope
	Profile                   Profile
	HTTPS, Publisher, Replace bool

	templates []template
	// The first forBareURLs templates are all that can change a URL with no query and no fragment.
	forBareURLs int
}

// Add appends a kind of page, which is tried after those added before.
func (s *Site) Add(page *Page) {
	s.templates = append(s.templates, page.templates...)
	if len(page.Needs) == 0 && (page.To != nil || page.IsWrapper()) {
		s.forBareURLs = len(s.templates)
	}
}

// HasPages reports whether any of the site's pages can change a URL. A bare one has no query and no fragment.
func (s *Site) HasPages(bare bool) bool { return s.forBareURLs > 0 || !bare && len(s.templates) > 0 }

// NextPage returns the first kind of page that path fits, from position start on, and the position after it.
// The page is nil if there is none. path has no trailing slash.
func (s *Site) NextPage(path string, bare bool, start int, captures *Captures) (page *Page, next int) {
	templates := s.templates
	if bare {
		templates = templates[:s.forBareURLs]
	}
	depth := strings.Count(path, "/")
	for i := start; i < len(templates); i++ {
		if t := &templates[i]; (depth == t.depth || t.open && depth > t.depth) && t.match(path, captures) {
			return t.page, i + 1
		}
	}
	return nil, 0
}

package canon

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/canonurl/canonurl/canon/internal/sites"
)

// Compile checks the rules and makes them usable. It does not change s.
func (s Spec) Compile() (*Rules, error) {
	rules, err := s.compile()
	if err != nil {
		return nil, invalidRules(err)
	}
	return rules, nil
}

// compile also puts s in normal form, as do the other compile methods. They replace slices and maps and never
// write to them, as the caller of Compile shares those.
func (s *Spec) compile() (r *Rules, err error) {
	r = &Rules{}
	if r.hosts, err = s.compileHosts(); err != nil {
		return nil, fmt.Errorf("hosts: %w", err)
	}
	s.blankDefaults()
	if r.general, err = s.compileGeneral(); err != nil {
		return nil, err
	}
	if r.pattern, err = s.compilePatterns(); err != nil {
		return nil, err
	}
	r.custom = r.general.Scope != sites.Scope{} || len(s.Pages)+len(s.Hosts) > 0
	r.mayUnsettle = len(s.Pages) > 0
	for name, host := range s.Hosts {
		r.mayUnsettle = r.mayUnsettle || !host.isOnlyLists() || strings.Contains(name, "*")
	}
	if r.custom || s.Placeholder != nil || len(s.Routes) > 0 {
		normal, err := json.Marshal(s)
		if err != nil {
			return nil, err
		}
		r.text = string(normal)
	}
	return r, nil
}

// blankDefaults leaves out the settings that say what would hold anyway.
func (s *Spec) blankDefaults() {
	if s.Profile == profileNames[standard] {
		s.Profile = ""
	}
	for _, host := range s.Hosts {
		if host.Profile != "" { // the default policy for fragments then differs from host to host
			return
		}
	}
	usual := autoFragments
	if s.Profile == profileNames[strict] {
		usual = keepFragments
	}
	if s.Fragments == fragmentPolicyNames[usual] {
		s.Fragments = ""
	}
}

func (s *Spec) compileGeneral() (sites.Site, error) {
	general := HostSpec{Profile: s.Profile, Fragments: s.Fragments, Params: s.Params, Pages: s.Pages}
	site, err := general.compile()
	s.Params, s.Pages, s.Comments = general.Params, general.Pages, Comments{}
	return site, err
}

// compile compiles all of h but its names.
func (h *HostSpec) compile() (site sites.Site, err error) {
	site = sites.Site{Exact: h.Exact, HTTPS: h.HTTPS, Publisher: h.Publisher, Replace: h.Replace}
	if site.Profile, err = choose[sites.Profile]("profile", h.Profile, profileNames); err != nil {
		return site, err
	}
	if site.Scope, err = h.compileLists(h.Fragments); err != nil {
		return site, err
	}
	h.Pages, h.Comments = slices.Clone(h.Pages), Comments{}
	for i := range h.Pages {
		page, err := h.Pages[i].compile()
		if err != nil {
			return site, fmt.Errorf("page %d: %w", i+1, err)
		}
		site.Add(page)
	}
	return site, nil
}

func (h *HostSpec) isOnlyLists() bool {
	return len(h.Aliases)+len(h.Pages) == 0 && h.Profile == "" && !h.Exact && !h.WWW && !h.Replace && !h.Publisher
}

func (p *PageSpec) compile() (*sites.Page, error) {
	page, err := sites.NewPage(p.Path, p.Needs, escapeLiteral)
	if err != nil {
		return nil, err
	}
	switch isWrapper := len(p.Target) > 0 || p.Encoding != ""; {
	case isWrapper && p.To != "":
		err = errors.New(`a page has "to" or "target", not both`)
	case isWrapper:
		err = page.Wrap(slices.Clone(p.Target), p.Encoding)
	case p.To != "":
		err = page.RewriteTo(p.To, escapeLiteral)
	}
	if err != nil {
		return nil, err
	}
	if page.FromFragment, err = compileNames(&p.FromFragment, p.AnyCase); err != nil {
		return nil, err
	}
	page.Article, p.Comments = p.Article, Comments{}
	page.Scope, err = p.compileLists(p.Fragments)
	return page, err
}

func (p *Params) compileLists(fragments string) (l sites.Scope, err error) {
	for _, list := range []struct {
		names    *[]string
		compiled **sites.Names
	}{
		{&p.Drop, &l.Drop}, {&p.Keep, &l.Keep}, {&p.Only, &l.Only},
		{&p.Loose, &l.Loose}, {&p.Access, &l.Access}, {&p.DropFragments, &l.DropFragments},
	} {
		if *list.compiled, err = compileNames(list.names, p.AnyCase); err != nil {
			return l, err
		}
	}
	if p.Only != nil && l.Only == nil {
		l.Only = sites.NewNames(nil, false)
	}
	l.Prepare()
	l.Fragments, err = choose[sites.FragmentPolicy]("fragments", fragments, fragmentPolicyNames)
	return l, err
}

// compileNames returns nil for an empty list.
func compileNames(list *[]string, anyCase bool) (*sites.Names, error) {
	if len(*list) == 0 {
		return nil, nil
	}
	*list = sortedSet(*list)
	for _, entry := range *list {
		name, value, _ := strings.Cut(entry, "=")
		if name == "" || strings.Contains(strings.TrimSuffix(name, "*"), "*") || strings.Contains(strings.TrimSuffix(value, "*"), "*") {
			return nil, fmt.Errorf(`%.60q is not a parameter's name, a prefix such as "ga_*", or name=value`, entry)
		}
	}
	return sites.NewNames(*list, anyCase), nil
}

func sortedSet(list []string) []string {
	list = slices.Clone(list)
	slices.Sort(list)
	return slices.Compact(list)
}

// choose returns the index of name in names, whose first is empty.
func choose[T ~uint8](field, name string, names []string) (T, error) {
	i := slices.Index(names, name)
	if i < 0 {
		return 0, fmt.Errorf("unknown %s %.60q: want one of %s", field, name, strings.Join(names[1:], ", "))
	}
	return T(i), nil
}

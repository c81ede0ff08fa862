package sites

import "strings"

// Site is what is known of some hosts. Each serves the same pages over http and https, with or without "www.".
type Site struct {
	// Hosts lists the hosts that share these rules. "a=b=c" makes b and c aliases of a, which keys use.
	// "*" stands for one label.
	Hosts string
	// Drop, Keep and Loose list parameters: those that are noise on every path, those that stay whatever other
	// rules say, and those that only the loose profile drops.
	Drop, Keep, Loose string
	// Publisher drops the query of article paths, and publisherTrackers everywhere.
	Publisher bool
	// Fragments keeps every fragment.
	Fragments bool
	// Pages are tried in order. A path that matches none gets the generic rules.
	Pages []Page

	drop, keep, loose *Names
	templates         []template
}

// Page is one kind of page on a site. One with only a Path shields that path from the pages after it.
type Page struct {
	// Path lists templates. A segment is a literal, "*" for any one, or a shape such as "{n}", which is captured.
	// A last "**" is any rest, and "{rest}" captures it.
	Path string
	// Needs names a parameter without which the page gets the generic rules.
	Needs string
	// Only lists the parameters that matter, and None says that none does. Drop lists those that do not,
	// and Loose those that only the loose profile drops.
	Only, Drop, Loose string
	// Article drops the query but for ChoosesArticlePart.
	Article bool
	// To is the page's one address, as "/path" or "host/path?query"; $1 is the first capture.
	To string
	// Target makes this a redirect wrapper. It lists the parameters that can hold the target,
	// or is WholeQuery or RestOfPath. Drop then lists the wrapper's other parameters.
	Target string
	// Example is a URL, a space and its key. It runs as a test.
	Example string

	only, drop, loose *Names
}

// Values of a Page's Only and Target.
const (
	None       = " "
	WholeQuery = "?"
	RestOfPath = "/"
)

// Keeps reports whether a parameter is content on this site, whatever its name suggests.
func (s *Site) Keeps(name string) bool { return s.keep.Has(name) }

// Drops reports whether a parameter is noise on all of this site.
func (s *Site) Drops(name, value string) bool {
	return s.drop.Match(name, value) || s.Publisher && publisherTrackers.Match(name, value)
}

// DropsLoosely reports whether the loose profile drops a parameter on this site.
func (s *Site) DropsLoosely(name, value string) bool { return s.loose.Match(name, value) }

// Rejects reports whether a parameter is noise on this kind of page.
func (p *Page) Rejects(name, value string) bool {
	return p.drop.Match(name, value) || p.only != nil && !p.only.Match(name, value)
}

// DropsLoosely reports whether the loose profile drops a parameter on this kind of page.
func (p *Page) DropsLoosely(name, value string) bool { return p.loose.Match(name, value) }

// Page returns the first kind of page that path, which has no trailing slash, fits, or nil.
func (s *Site) Page(path string, captures *Captures) *Page {
	depth := strings.Count(path, "/")
	for i := range s.templates {
		if t := &s.templates[i]; (depth == t.depth || t.open && depth > t.depth) && t.match(path, captures) {
			return t.page
		}
	}
	return nil
}

// Sites returns every known site.
func Sites() (all []*Site) {
	for _, group := range [][]Site{videoAndMusic, social, shops, reference, google, wrappers, publishers, plainSites} {
		for i := range group {
			all = append(all, &group[i])
		}
	}
	return all
}

func (s *Site) compile() {
	s.drop, s.keep, s.loose = optional(s.Drop), optional(s.Keep), optional(s.Loose)
	for i := range s.Pages {
		page := &s.Pages[i]
		page.only, page.drop, page.loose = optional(page.Only), optional(page.Drop), optional(page.Loose)
		for path := range strings.FieldsSeq(page.Path) {
			s.templates = append(s.templates, parseTemplate(path, page))
		}
	}
}

func optional(list string) *Names {
	if list == "" {
		return nil
	}
	return words(list)
}

// forEach repeats hosts for each of the endings, which "%" stands for.
func forEach(hosts, endings string) string {
	var all strings.Builder
	for ending := range strings.FieldsSeq(endings) {
		all.WriteString(strings.ReplaceAll(hosts, "%", ending) + " ")
	}
	return all.String()
}

// forEachAlias is forEach for aliases of the host before it.
func forEachAlias(host, endings string) string {
	return strings.ReplaceAll(forEach("="+host, endings), " ", "")
}

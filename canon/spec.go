package canon

// Spec is rules as data, and has the JSON form that [ParseRules] reads. [Spec.Compile] makes them usable.
// The built-in knowledge of sites is written in the same form. The zero value is the default rules.
//
// The nearest setting wins: a page's, then its host's, then that of a page for any host, then the general one.
// All of them beat the built-in ones.
type Spec struct {
	// Profile is "strict", "default" or "loose". Empty is "default".
	Profile string `json:"profile,omitempty"`
	Params
	// Fragments is "auto", "keep", "drop", or "content" to keep all but empty routes and trackers.
	// Empty is "keep" under the strict profile, and "auto" under the others.
	Fragments string `json:"fragments,omitempty"`
	// Pages apply on any host whose own pages do not match.
	Pages []PageSpec `json:"pages,omitempty"`
	// Hosts has an entry for each host, which covers its subdomains too. Only the nearest entry applies.
	// In a name, "(a|b)" lists alternatives, a first "*." stands for one label, and "**." for one or more.
	Hosts map[string]HostSpec `json:"hosts,omitempty"`
	// Placeholder is what a pattern has in place of an id. Nil is "{id}".
	Placeholder *string `json:"placeholder,omitempty"`
	// Routes are templates for patterns, such as "/users/{name}".
	Routes []string `json:"routes,omitempty"`
	Comments
}

// Params lists query parameters. An entry is a decoded name or "name=value", and either may end in "*"
// to match all that starts with it.
type Params struct {
	// Drop lists parameters that do not choose the page.
	Drop []string `json:"drop,omitempty"`
	// Keep lists parameters that do. It beats Drop.
	Keep []string `json:"keep,omitempty"`
	// Only drops all other parameters, but for those that a wider Keep lists. If empty and not nil, it drops all.
	Only []string `json:"only,omitzero"`
	// Loose lists parameters that only the loose profile drops.
	Loose []string `json:"loose,omitempty"`
	// Access lists parameters, such as a gift token, that [Rules.Clean] leaves in even if keys drop them.
	Access []string `json:"access,omitempty"`
	// DropFragments lists whole fragments, without their "#", that do not choose the page.
	DropFragments []string `json:"drop_fragments,omitempty"`
	// AnyCase makes the names in these lists match in any letter case.
	AnyCase bool `json:"any_case,omitempty"`
}

// HostSpec is the rules of a host. They add to what is built in for it, unless Replace is set.
type HostSpec struct {
	// Also lists more hosts with the same rules.
	Also []string `json:"also,omitempty"`
	// Aliases are other names of the host, which keys do not use. They do not cover their subdomains.
	// "{same}" stands for the alternative that the host's name has.
	Aliases []string `json:"aliases,omitempty"`
	// Exact leaves out the host's subdomains.
	Exact bool `json:"exact,omitempty"`
	// HTTPS says that http serves the same pages as https, which keys then use.
	HTTPS bool `json:"https,omitempty"`
	// WWW says that each name is the same with and without "www.". Keys spell it as the entry does.
	WWW bool `json:"www,omitempty"`
	// Replace puts the entry in the place of the built-in one.
	Replace bool `json:"replace,omitempty"`
	// Publisher makes every path that looks like an article's an Article, and drops the usual trackers of news sites.
	Publisher bool `json:"publisher,omitempty"`
	// Profile and Fragments are as in [Spec], for this host alone.
	Profile   string `json:"profile,omitempty"`
	Fragments string `json:"fragments,omitempty"`
	Params
	// Pages are tried in order, and the first that matches applies.
	Pages []PageSpec `json:"pages,omitempty"`
	Comments
}

// PageSpec is the rules of one kind of page. With only a Path, it shields that path from the pages after it.
type PageSpec struct {
	// Path lists templates such as "/item/{id:digits}/*". "*" is any text within a segment, a last "**" is any
	// further segments, "(a|b)" lists alternatives, and "{name}" or "{name:shape}" captures text for To and Target.
	Path []string `json:"path"`
	// Needs lists parameters that the URL must have, as "name" or as "name=template".
	Needs []string `json:"needs,omitempty"`
	// To is the page's one address, such as "/item/{id}" or "example.com/item?id={id|lower}".
	// The query goes along, without the parameters that Needs captured.
	To string `json:"to,omitempty"`
	// Target makes the page a redirect wrapper. It lists the parameters that can hold the target, or is one template.
	Target []string `json:"target,omitempty"`
	// Encoding is how the target is written: "percent", "base64", "proofpoint-v2" or "proofpoint-v3".
	// Empty is "percent" for parameters, and none for a template.
	Encoding string `json:"encoding,omitempty"`
	// Article drops the parameters that cannot choose a part of an article.
	Article bool `json:"article,omitempty"`
	// FromFragment lists parameters that the site reads from a fragment such as "#t=90" as from the query.
	FromFragment []string `json:"from_fragment,omitempty"`
	// Fragments is as in [Spec], for this kind of page alone.
	Fragments string `json:"fragments,omitempty"`
	Params
	Comments
}

// Comments explain rules and have no effect on keys.
type Comments struct {
	Note string `json:"note,omitempty"`
	// Examples are what [Spec.Check] tests: "URL -> KEY", "URL == URL" or "URL != URL".
	Examples []string `json:"examples,omitempty"`
}

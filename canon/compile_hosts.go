package canon

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/canonurl/canonurl/canon/internal/sites"
)

// compileHosts returns nil if there are no hosts.
func (s *Spec) compileHosts() (*sites.Index, error) {
	if len(s.Hosts) == 0 {
		return nil, nil
	}
	var hosts []sites.Host
	normal := make(map[string]HostSpec, len(s.Hosts))
	for _, written := range slices.Sorted(maps.Keys(s.Hosts)) {
		spec := s.Hosts[written]
		name, err := normalHost(written)
		if err != nil {
			return nil, err
		}
		if _, repeated := normal[name]; repeated {
			return nil, fmt.Errorf("%q is named twice", name)
		}
		site, err := spec.compile()
		if err == nil {
			err = spec.normalizeNames()
		}
		if err == nil {
			hosts, err = spec.appendHosts(hosts, &sites.Entry{Name: name, Compile: func() *sites.Site { return &site }})
		}
		if err != nil {
			return nil, fmt.Errorf("%.100s: %w", name, err)
		}
		normal[name] = spec
	}
	s.Hosts = normal
	return sites.NewIndex(hosts)
}

func (h *HostSpec) normalizeNames() (err error) {
	for _, list := range []*[]string{&h.Also, &h.Aliases} {
		names := slices.Clone(*list)
		for i := range names {
			if names[i], err = normalHost(names[i]); err != nil {
				return err
			}
		}
		*list = sortedSet(names)
	}
	return nil
}

// sameAlternative stands, in an alias, for the alternative that the name of its host has.
const sameAlternative = "{same}"

// normalHost spells the pattern of a host as keys spell hosts.
func normalHost(pattern string) (string, error) {
	if !strings.Contains(pattern, "|") {
		return normalPlainHost(pattern)
	}
	pattern = strings.ToLower(pattern)
	names, err := sites.Alternatives(pattern)
	if err != nil {
		return "", fmt.Errorf("%.60q: %w", pattern, err)
	}
	for _, name := range names {
		normal, err := normalPlainHost(name)
		if err != nil {
			return "", err
		}
		if normal != name {
			return "", fmt.Errorf("among alternatives, write %.60q as %q", name, normal)
		}
	}
	return pattern, nil
}

func normalPlainHost(pattern string) (string, error) {
	name := strings.TrimPrefix(pattern, "*.")
	if name == pattern {
		name = strings.TrimPrefix(pattern, "**.")
	}
	host, ok := Host.Of("https://" + name)
	host = strings.TrimSuffix(host, ".")
	if !ok || host == "" || host[0] == '.' || strings.ContainsAny(name+host, `/\?#@*`) || name[0] != '[' && strings.Contains(name, ":") {
		return "", fmt.Errorf("%.60q is not a host name such as example.com, which covers its subdomains too", pattern)
	}
	return pattern[:len(pattern)-len(name)] + host, nil
}

// appendHosts appends each name under which h is found. Its names must be in normal form.
func (h *HostSpec) appendHosts(hosts []sites.Host, entry *sites.Entry) ([]sites.Host, error) {
	start := len(hosts)
	hosts, err := h.appendAliases(hosts, entry)
	if err != nil {
		return nil, err
	}
	wildAliases := map[string]bool{}
	for _, alias := range hosts[start:] {
		if parent := strings.TrimLeft(alias.Pattern, "*"); parent != alias.Pattern && !h.Exact {
			wildAliases[parent] = true
		}
	}
	for _, pattern := range append([]string{entry.Name}, h.Also...) {
		names, err := sites.Alternatives(pattern)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			switch {
			case h.Exact:
			case name[0] == '*':
				name = "**" + strings.TrimLeft(name, "*")
			case !wildAliases["."+name]:
				hosts = append(hosts, sites.Host{Entry: entry, Pattern: "**." + name})
			}
			host := sites.Host{Entry: entry, Pattern: name, WWW: h.WWW}
			if h.WWW {
				host.Home = name
			}
			hosts = append(hosts, host)
		}
	}
	return hosts, nil
}

func (h *HostSpec) appendAliases(hosts []sites.Host, entry *sites.Entry) ([]sites.Host, error) {
	const maxAliases = 10_000
	start := len(hosts)
	before, choices, after, hasChoices := sites.CutAlternatives(entry.Name)
	if !hasChoices {
		choices = []string{""}
	}
	for _, pattern := range h.Aliases {
		if strings.Contains(pattern, sameAlternative) != hasChoices || strings.Contains(after, "|") {
			return nil, fmt.Errorf(`alias %.60q: want %s in it if, and only if, the host's name has one "(a|b)"`, pattern, sameAlternative)
		}
		for _, choice := range choices {
			home := before + choice + after
			names, err := sites.Alternatives(strings.ReplaceAll(pattern, sameAlternative, choice))
			if err != nil {
				return nil, err
			}
			if len(hosts)-start+len(names) > maxAliases {
				return nil, fmt.Errorf("more than %d aliases", maxAliases)
			}
			for _, name := range names {
				if name == "" || home[0] == '*' && name[0] != '*' {
					return nil, fmt.Errorf("alias %.60q: it lacks the label for the host's wildcard", pattern)
				}
				hosts = append(hosts, sites.Host{Entry: entry, Pattern: name, Home: home, WWW: h.WWW})
			}
		}
	}
	return hosts, nil
}

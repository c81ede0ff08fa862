package canon

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/canonurl/canonurl/canon/internal/route"
)

const (
	usualPlaceholder = "{id}"
	maxPlaceholder   = 64 // bytes; a pattern can hold a million of them
)

// patternRules is the part of Rules that bears on patterns. Its zero value is the default.
type patternRules struct {
	placeholder string
	routes      map[authority]*route.Tree
}

// authority is where a route applies. An empty part stands for any.
type authority struct{ host, port string }

// compilePatterns also puts the placeholder and the routes of s in normal form.
func (s *Spec) compilePatterns() (p patternRules, err error) {
	if s.Placeholder != nil {
		p.placeholder = *s.Placeholder
		if p.placeholder == "" || len(p.placeholder) > maxPlaceholder {
			return p, fmt.Errorf("placeholder: want 1 to %d bytes", maxPlaceholder)
		}
		if p.placeholder == usualPlaceholder {
			s.Placeholder = nil
		}
	}
	if len(s.Routes) > 0 {
		p.routes = map[authority]*route.Tree{}
	}
	var normal []string
	for _, text := range s.Routes {
		at, template, err := parseRoute(text)
		if err != nil {
			return p, fmt.Errorf("routes: %.100q: %w", text, err)
		}
		if p.routes[at] == nil {
			p.routes[at] = &route.Tree{}
		}
		if p.routes[at].Add(template) {
			normal = append(normal, at.spell(template))
		}
	}
	slices.Sort(normal)
	s.Routes = normal
	return p, nil
}

// parseRoute reads "/users/{name}", or the same after "example.com", "https://example.com" or "//intranet".
func parseRoute(text string) (at authority, template route.Template, err error) {
	origin, path := splitOrigin(strings.TrimSpace(text))
	if origin != "" || path == "" {
		if at, err = parseOrigin(origin); err != nil {
			return at, template, err
		}
	}
	template, err = route.Parse(path, escapeLiteral)
	return at, template, err
}

func splitOrigin(text string) (origin, path string) {
	end := strings.IndexByte(text+"/", '/')
	if strings.HasPrefix(text[end:], "//") && (end == 0 || text[end-1] == ':') {
		end += len("//")
		end += strings.IndexByte(text[end:]+"/", '/')
	}
	return text[:end], text[end:]
}

func parseOrigin(origin string) (authority, error) {
	if !strings.Contains(origin, "//") {
		if !strings.ContainsAny(origin, ".:") {
			return authority{}, errors.New("want a slash or a host such as example.com or //intranet at the start")
		}
		origin = "//" + origin
	}
	k := keyer{rules: defaultRules}
	defer k.Release()
	if strings.ContainsAny(origin, `{}*?#@\`) || k.Parse(origin, root) != "" || k.Host == "" {
		return authority{}, errors.New("want one host, such as example.com")
	}
	k.trimHostDot()
	return authority{strings.Clone(k.Host), strings.Clone(k.Port)}, nil
}

// escapeLiteral spells part of a segment as a pattern's path does.
func escapeLiteral(literal string) string {
	k := keyer{rules: defaultRules}
	defer k.Release()
	k.Parse("/x"+literal+"x", root) // between letters it is neither trimmed nor a dot segment
	k.normalizeEscapes(&k.Path, unreservedAndMarks)
	return strings.Clone(k.Path[len("/x") : len(k.Path)-len("x")])
}

// spell writes a route so that parseRoute reads it back.
func (at authority) spell(template route.Template) string {
	origin := at.host + at.port
	switch {
	case origin == "" && template.String() == "":
		return "/"
	case at.port == ":443":
		origin = "http://" + origin
	case origin != "" && !strings.ContainsAny(origin, ".:"):
		origin = "//" + origin
	}
	return origin + template.String()
}

// match tries the routes of this host and port, then of this host, then of every host.
func (p *patternRules) match(at authority, path string) *route.Template {
	for {
		if template := p.routes[at].Match(path); template != nil || at.host == "" {
			return template
		}
		if at.port == "" {
			at.host = ""
		}
		at.port = ""
	}
}

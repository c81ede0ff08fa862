package sites

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/canonurl/canonurl/canon/internal/ascii"
	"github.com/canonurl/canonurl/canon/internal/whatwg"
)

// Page is one kind of page, compiled.
type Page struct {
	Scope
	Article      bool
	FromFragment *Names
	Needs        []Need
	NeededGroups Outline // of the hints of Needs
	OnlyFolds    bool    // To changes nothing but the case of letters
	To           *Output // the page's one address, or nil
	// A redirect wrapper has its target in one of TargetNames, or else builds it by Target.
	TargetNames []string
	Target      *Output
	Encoding    Encoding

	templates []template
	captures  captureNames
}

// Need is a parameter that a page must have.
type Need struct {
	Name     string
	Hint     Hint
	Captures bool // part of its value is captured
	value    segment
}

// Accepts reports whether the need is met by this value of its parameter.
func (n *Need) Accepts(value string, captures *Captures) bool { return n.value.match(value, captures) }

// IsWrapper reports whether the page only redirects to a URL that it carries.
func (p *Page) IsWrapper() bool { return p.Target != nil || p.TargetNames != nil }

// moves reports whether the page can change a URL that has no query and no fragment.
func (p *Page) moves(hasUpper bool) bool {
	return len(p.Needs) == 0 && (p.IsWrapper() || p.To != nil && (hasUpper || !p.OnlyFolds))
}

// RestoreSlash adds to the capture of a last "**" the trailing slash that a path loses before it is matched.
func (p *Page) RestoreSlash(scratch *ascii.Scratch, captures *Captures) {
	if rest := p.templates[0].rest; rest != noCapture && captures[rest] != "" {
		captures[rest] = scratch.Join(captures[rest], "/")
	}
}

// NewPage compiles what a page is recognized by. spell writes literal text as a key's path does.
func NewPage(paths, needs []string, spell func(string) string) (*Page, error) {
	page := &Page{}
	if len(paths) == 0 {
		return nil, errors.New(`"path" is missing`)
	}
	for _, pattern := range paths {
		if err := page.addPath(pattern, spell); err != nil {
			return nil, fmt.Errorf("path %.100q: %w", pattern, err)
		}
	}
	for _, text := range needs {
		if err := page.addNeed(text); err != nil {
			return nil, fmt.Errorf("needs %.100q: %w", text, err)
		}
	}
	return page, nil
}

const maxPathPattern = 2048

func (p *Page) addPath(pattern string, spell func(string) string) error {
	if len(pattern) > maxPathPattern {
		return fmt.Errorf("longer than %d bytes", maxPathPattern)
	}
	paths, err := Alternatives(pattern)
	if err != nil {
		return err
	}
	for _, path := range paths {
		p.captures.bound = 0
		t, err := parseTemplate(path, &p.captures, spell)
		if err != nil {
			return err
		}
		t.page, t.bound = p, p.captures.bound
		p.templates = append(p.templates, t)
	}
	return nil
}

func (p *Page) addNeed(text string) error {
	name, value, hasValue := strings.Cut(text, "=")
	if name == "" || strings.ContainsAny(name, "*{") {
		return errors.New(`want a parameter's name, or name=value`)
	}
	if !hasValue {
		value = "*"
	}
	inPath := len(p.captures.names)
	p.captures.bound = 1<<(firstNamed+inPath) - 1 // so that no name is used again
	pattern, err := parseSegment(value, &p.captures, func(s string) string { return s })
	if err != nil {
		return err
	}
	p.captures.inQuery |= p.captures.bound &^ (1<<(firstNamed+inPath) - 1)
	p.NeededGroups |= HintOf(name).Group()
	p.Needs = append(p.Needs, Need{name, HintOf(name), len(p.captures.names) > inPath, pattern})
	return nil
}

// RewriteTo gives the page its one address: "/path" or "host/path", with or without "?query".
func (p *Page) RewriteTo(address string, spell func(string) string) (err error) {
	if !strings.Contains(address, "/") || strings.Contains(address, "//") || strings.Contains(address, "#") {
		return fmt.Errorf(`to %.100q: want "/path" or "host/path", with no scheme and no fragment`, address)
	}
	if p.To, err = p.parseOutput(address, inHost, spell); err != nil {
		return fmt.Errorf("to %.100q: %w", address, err)
	}
	if host, _, _ := strings.Cut(address, "/"); host != "" && !p.To.BuildsHost {
		if url, _ := whatwg.Resolve("", "https://"+host); url != "https://"+strings.ToLower(host)+"/" {
			return fmt.Errorf("to %.100q: write the host as a key spells it", address)
		}
	}
	p.OnlyFolds = p.captures.inQuery == 0
	for i := range p.templates {
		p.OnlyFolds = p.OnlyFolds && p.To.onlyFolds(&p.templates[i])
	}
	return nil
}

// Wrap makes the page a redirect wrapper. target holds the names of parameters, or one template.
func (p *Page) Wrap(target []string, encoding string) (err error) {
	isTemplate := slices.ContainsFunc(target, func(s string) bool { return strings.Contains(s, "{") })
	switch {
	case len(target) == 0 || isTemplate && len(target) > 1 || slices.Contains(target, ""):
		return errors.New(`target: want the names of parameters, or one template such as "https://{rest}"`)
	case isTemplate:
		if p.Target, err = p.parseOutput(target[0], inTarget, nil); err != nil {
			return fmt.Errorf("target %.100q: %w", target[0], err)
		}
	default:
		p.TargetNames = target
		if encoding == "" {
			encoding = "percent"
		}
	}
	p.Encoding, err = parseEncoding(encoding)
	return err
}

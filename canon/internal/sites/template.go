package sites

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

// Captures holds what the placeholders of a page matched.
type Captures [firstNamed + maxNamed]string

// The captures that every page has. Those that its placeholders name follow.
const (
	SubdomainCapture = iota // what the wildcard of the host stood for
	QueryCapture            // the query, with its "?"
	firstNamed
	maxNamed = 8
)

// captureNames gives each name in a page's placeholders a position in Captures.
type captureNames struct {
	names []string
	// bound and inQuery have a bit for each position: those filled by the text being parsed, and by parameters.
	bound, inQuery uint16
}

func (c *captureNames) bind(name string) (position int, err error) {
	if name == "" {
		return noCapture, nil
	}
	if !idChars.All(name) || name == "subdomain" || name == "query" {
		return 0, fmt.Errorf("%.60q cannot name a placeholder", name)
	}
	if !slices.Contains(c.names, name) {
		c.names = append(c.names, name)
	}
	position = firstNamed + slices.Index(c.names, name)
	switch {
	case len(c.names) > maxNamed:
		return 0, fmt.Errorf("a page has at most %d named placeholders", maxNamed)
	case c.bound&(1<<position) != 0:
		return 0, fmt.Errorf("{%s} is named twice", name)
	}
	c.bound |= 1 << position
	return position, nil
}

const noCapture = -1

// Outline rules out most templates at a glance. That of a URL has a bit for its number of segments, one for the
// first letter of its path, and one for each group of parameters that it lacks. That of a template has the bits of
// all the URLs that it can match.
type Outline uint64

const (
	anyDepth       Outline = 1<<8 - 1
	anyFirstLetter Outline = (1<<32 - 1) << 8
	noParameters           = ^(anyDepth | anyFirstLetter)
)

// OutlineOf returns the outline of a URL. groups is the union of the groups of its parameters.
func OutlineOf(path string, groups Outline) Outline {
	if len(path) < len("/a") {
		return depthBit(0) | noParameters&^groups
	}
	return depthBit(strings.Count(path, "/")) | letterBit(path[1]) | noParameters&^groups
}

// Group returns the bit that the name shares with some others.
func (h Hint) Group() Outline { return 1 << (40 + h.bucket()%24) }

func depthBit(segments int) Outline { return 1 << min(segments, 7) }
func letterBit(c byte) Outline      { return 1 << (8 + c%32) }

func (o Outline) covers(path Outline) bool { return o&path == path }

// template matches a path.
type template struct {
	outline Outline
	steps   []step
	end     string // the literal text after the last step
	open    bool   // more segments may follow
	rest    int    // the capture for the segments that follow
	bound   uint16 // see captureNames
	page    *Page
}

// step is literal text that ends in a slash, and the segment after it.
type step struct {
	literal string
	segment segment
}

func parseTemplate(path string, names *captureNames, spell func(string) string) (t template, err error) {
	if !strings.HasPrefix(path, "/") || strings.ContainsAny(path, `?#|`) {
		return t, errors.New(`want a path such as "/item/{id}", with no query or fragment, and "|" only in "(a|b)"`)
	}
	t.rest = noCapture
	segments := strings.Split(strings.TrimRight(path, "/"), "/")[1:]
	t.outline = noParameters | anyFirstLetter | depthBit(len(segments))
	for i, text := range segments {
		if name, isRest := restName(text); isRest && i == len(segments)-1 {
			t.open = true
			t.outline |= -depthBit(i) & anyDepth // and all above
			t.rest, err = names.bind(name)
			return t, err
		}
		s, err := parseSegment(text, names, spell)
		if err != nil {
			return t, err
		}
		if i == 0 && s.prefix != "" {
			t.outline = t.outline&^anyFirstLetter | letterBit(s.prefix[0])
		}
		if s.first == nil {
			t.end += "/" + s.prefix
		} else {
			t.steps, t.end = append(t.steps, step{t.end + "/", s}), ""
		}
	}
	return t, nil
}

// restName recognizes "**" and "{name:**}".
func restName(segment string) (name string, ok bool) {
	if name, ok = strings.CutSuffix(segment, ":**}"); !ok {
		return "", segment == "**"
	}
	return strings.CutPrefix(name, "{")
}

// match fills captures, unless that is nil.
func (t *template) match(path string, captures *Captures) bool {
	for i := range t.steps {
		step := &t.steps[i]
		if !startsWith(path, step.literal) {
			return false
		}
		segment := path[len(step.literal):]
		if end := strings.IndexByte(segment, '/'); end >= 0 {
			segment, path = segment[:end], segment[end:]
		} else {
			path = ""
		}
		if s := &step.segment; s.takesAny && segment != "" {
			s.first.keep(segment, captures)
		} else if !s.match(segment, captures) {
			return false
		}
	}
	if !startsWith(path, t.end) {
		return false
	}
	if path = path[len(t.end):]; t.rest != noCapture && captures != nil {
		captures[t.rest] = strings.TrimPrefix(path, "/")
	}
	return path == "" || t.open && path[0] == '/'
}

// segment matches a segment of a path, or a parameter's value: literal text around at most two placeholders.
// With no more than two, matching takes linear time.
type segment struct {
	prefix, middle, suffix string
	first, second          *placeholder
	takesAny               bool // it is one placeholder of no particular shape, as most are
}

type placeholder struct {
	shape
	capture int
}

func parseSegment(text string, names *captureNames, spell func(string) string) (s segment, err error) {
	var literals []string
	var placeholders []*placeholder
	for {
		start := strings.IndexAny(text, "{*")
		if start < 0 {
			literals = append(literals, spell(text))
			break
		}
		p, rest, err := parsePlaceholder(text[start:], names)
		if err != nil {
			return s, err
		}
		literals, placeholders, text = append(literals, spell(text[:start])), append(placeholders, p), rest
	}
	switch {
	case len(placeholders) == 0:
		return segment{prefix: literals[0]}, nil
	case len(placeholders) == 1:
		p := placeholders[0]
		takesAny := literals[0]+literals[1] == "" && p.chars == nil && p.min == 1 && p.max == math.MaxInt
		return segment{prefix: literals[0], first: p, suffix: literals[1], takesAny: takesAny}, nil
	case len(placeholders) == 2 && literals[1] != "":
		return segment{literals[0], literals[1], literals[2], placeholders[0], placeholders[1], false}, nil
	}
	return s, errors.New(`a segment holds at most two placeholders, with text between them, and "**" comes last`)
}

// parsePlaceholder reads the "*", "{name}" or "{name:shape}" that text starts with.
func parsePlaceholder(text string, names *captureNames) (p *placeholder, rest string, err error) {
	if text[0] == '*' {
		return &placeholder{shapes[""], noCapture}, text[1:], nil
	}
	inside, rest, closed := strings.Cut(text[1:], "}")
	if strings.Contains(inside, "{") { // a length, as in {id:hex{32}}
		inside += "}"
		rest, closed = strings.CutPrefix(rest, "}")
	}
	if !closed {
		return nil, "", errors.New(`a "{" is not closed`)
	}
	name, shapeText, _ := strings.Cut(inside, ":")
	p = &placeholder{}
	if p.shape, err = parseShape(shapeText); err != nil {
		return nil, "", err
	}
	p.capture, err = names.bind(name)
	return p, rest, err
}

func (s *segment) match(text string, captures *Captures) bool {
	if s.first == nil {
		return text == s.prefix
	}
	end := len(text) - len(s.suffix)
	if end < len(s.prefix) || !startsWith(text, s.prefix) || !startsWith(text[end:], s.suffix) {
		return false
	}
	text = text[len(s.prefix):end]
	if s.second == nil {
		return s.first.match(text, captures)
	}
	// The first placeholder takes as much as it can.
	from := max(s.first.min, len(text)-s.second.longestSuffix(text)-len(s.middle))
	to := min(s.first.longestPrefix(text)+len(s.middle), len(text)-s.second.min)
	if from > to {
		return false
	}
	middle := strings.LastIndex(text[from:to], s.middle)
	return middle >= 0 && s.first.match(text[:from+middle], captures) && s.second.match(text[from+middle+len(s.middle):], captures)
}

func (p *placeholder) match(text string, captures *Captures) bool {
	if !p.accepts(text) {
		return false
	}
	p.keep(text, captures)
	return true
}

func (p *placeholder) keep(text string, captures *Captures) {
	if p.capture != noCapture && captures != nil {
		captures[p.capture] = text
	}
}

package sites

import (
	"errors"
	"fmt"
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

// Outline rules out most templates at a glance. That of a path has one bit for its number of segments and one for
// its first letter; that of a template has the bits of all the paths that it can match.
type Outline uint64

const anyFirstLetter Outline = (1<<32 - 1) << 32

// OutlineOf returns the outline of a path.
func OutlineOf(path string) Outline {
	if len(path) < len("/a") {
		return 1
	}
	return depthBit(strings.Count(path, "/")) | letterBit(path[1])
}

func depthBit(segments int) Outline { return 1 << min(segments, 31) }
func letterBit(c byte) Outline      { return 1 << (32 + c%32) }

func (o Outline) covers(path Outline) bool { return o&path == path }

// template matches a path.
type template struct {
	outline Outline
	steps   []step
	end     string // the literal text after the last step
	open    bool   // more segments may follow
	rest    int    // the capture for the segments that follow
	bound   uint16 // see captureNames
	// onlyFolds says that the page's To differs from this template in letter case alone.
	onlyFolds bool
	page      *Page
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
	t.outline = anyFirstLetter | depthBit(len(segments))
	for i, text := range segments {
		if name, isRest := restName(text); isRest && i == len(segments)-1 {
			t.open = true
			t.outline |= -depthBit(i) &^ anyFirstLetter // and all above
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
		if !step.segment.match(segment, captures) {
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
		return segment{prefix: literals[0], first: placeholders[0], suffix: literals[1]}, nil
	case len(placeholders) == 2 && literals[1] != "":
		return segment{literals[0], literals[1], literals[2], placeholders[0], placeholders[1]}, nil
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
	if p.capture != noCapture && captures != nil {
		captures[p.capture] = text
	}
	return true
}

package sites

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/canonurl/canonurl/canon/internal/ascii"
	"github.com/canonurl/canonurl/canon/internal/whatwg"
)

// Output builds an address from literal text and captures.
type Output struct {
	HasHost    bool
	BuildsHost bool // from a capture
	parts      []outputPart
	end        string // the literal text after the last part
}

// outputPart is literal text and the capture that follows it.
type outputPart struct {
	literal string
	capture int
	filters filters
	place   place
	escape  *ascii.Set // the bytes that would be delimiters in the capture's new place, or nil
}

// place is the component of an address in which text is written.
type place uint8

const (
	inHost place = iota
	inPath
	inQuery
	inTarget // the whole URL that a wrapper carries
)

type filters uint8

const (
	lowerCase   filters = 1 << iota
	dashes              // a run of "-", "_" and "." becomes one dash, as in the name of a Python package
	slashes             // "%2F" becomes "/"
	withoutMark         // the query loses its "?"
)

var filterNames = map[string]filters{"lower": lowerCase, "dashes": dashes, "slashes": slashes}

var (
	hostChars         = ascii.Of(".", idChars)
	dashLike          = ascii.Of("-_.")
	delimitersInPath  = ascii.Of("/?+") // a value's "+" is a space
	delimitersInQuery = ascii.Of("&+;")
)

func (p *Page) parseOutput(text string, at place, spell func(string) string) (*Output, error) {
	o := &Output{HasHost: !strings.HasPrefix(text, "/")}
	var uses [len(Captures{})]int
	for {
		literal, rest, found := strings.Cut(text, "{")
		literal, at = spellLiteral(literal, at, spell)
		if at == inHost && literal != "" && !hostChars.All(literal) {
			return nil, errors.New("want a host in ASCII, with no port")
		}
		if !found {
			o.end = literal
			return o, nil
		}
		reference, rest, closed := strings.Cut(rest, "}")
		if !closed {
			return nil, errors.New(`a "{" is not closed`)
		}
		part, err := p.parseReference(reference, at)
		if err != nil {
			return nil, err
		}
		if uses[part.capture]++; uses[part.capture] > 2 { // which bounds how fast an address can grow
			return nil, fmt.Errorf("{%s} is used more than twice", reference)
		}
		part.literal, o.BuildsHost = literal, o.BuildsHost || at == inHost
		o.parts, text = append(o.parts, part), rest
	}
}

// spellLiteral writes text, which starts in the place at, as a key does, and returns the place in which it ends.
func spellLiteral(text string, at place, spell func(string) string) (string, place) {
	var host string
	if slash := strings.IndexByte(text, '/'); at == inHost && slash >= 0 {
		host, text, at = strings.ToLower(text[:slash]), text[slash:], inPath
	}
	if at != inPath {
		return text, at
	}
	path, query, hasQuery := strings.Cut(text, "?")
	if hasQuery {
		return host + spell(path) + "?" + query, inQuery
	}
	return host + spell(path), inPath
}

// parseReference reads "name" or "name|filter|filter".
func (p *Page) parseReference(text string, at place) (outputPart, error) {
	words := strings.Split(text, "|")
	part := outputPart{place: at}
	for _, word := range words[1:] {
		if filterNames[word] == 0 {
			return part, fmt.Errorf("unknown filter %.60q: want lower, dashes or slashes", word)
		}
		part.filters |= filterNames[word]
	}
	switch name := words[0]; {
	case name == "subdomain":
		part.capture = SubdomainCapture
	case name == "?query" && at == inTarget:
		part.capture = QueryCapture
	case name == "query" && at == inTarget:
		part.capture, part.filters = QueryCapture, part.filters|withoutMark
	default:
		part.capture = firstNamed + slices.Index(p.captures.names, name)
		bit := uint16(1) << part.capture
		fromQuery := p.captures.inQuery&bit != 0
		if !fromQuery && slices.ContainsFunc(p.templates, func(t template) bool { return t.bound&bit == 0 }) {
			return part, fmt.Errorf("{%.60s} must be in every path of the page, or in its needs", name)
		}
		if fromQuery && at == inPath {
			part.escape = delimitersInPath
		} else if !fromQuery && at == inQuery {
			part.escape = delimitersInQuery
		}
	}
	return part, nil
}

// onlyFolds reports whether the output writes again what t matched, but for lowering the case of captures.
func (o *Output) onlyFolds(t *template) bool {
	var markers Captures
	for i := range markers {
		markers[i] = fmt.Sprint("{", i, "}")
	}
	marker := func(p *placeholder) string {
		switch {
		case p == nil:
			return ""
		case p.capture == noCapture:
			return "{lost}"
		}
		return markers[p.capture]
	}
	var matched string
	for _, step := range t.steps {
		s := step.segment
		matched += step.literal + s.prefix + marker(s.first) + s.middle + marker(s.second) + s.suffix
	}
	if matched += t.end; t.open {
		matched += "/" + marker(&placeholder{capture: t.rest})
	}
	written, _ := o.Append(nil, &markers)
	return string(written) == matched && !slices.ContainsFunc(o.parts, func(part outputPart) bool { return part.filters&^lowerCase != 0 })
}

// Append appends the address. It reports false if a capture that belongs in the host cannot be part of one.
func (o *Output) Append(b []byte, captures *Captures) ([]byte, bool) {
	for i := range o.parts {
		part := &o.parts[i]
		text := captures[part.capture]
		if part.place == inHost && !hostChars.All(text) {
			return b, false
		}
		if b = append(b, part.literal...); part.filters == 0 && part.escape == nil {
			b = append(b, text...)
		} else {
			b = part.appendFiltered(b, text)
		}
	}
	return append(b, o.end...), true
}

func (p *outputPart) appendFiltered(b []byte, text string) []byte {
	if p.filters&withoutMark != 0 {
		text = strings.TrimPrefix(text, "?")
	}
	if p.filters == lowerCase && p.escape == nil && !ascii.Upper.Any(text) {
		return append(b, text...)
	}
	for i := 0; i < len(text); i++ {
		c := text[i]
		switch escaped, isEscape := whatwg.Unescape(text[i:]); {
		case isEscape && escaped == '/' && p.filters&slashes != 0:
			b, i = append(b, '/'), i+2
		case isEscape:
			b, i = append(b, text[i:i+3]...), i+2
		case p.filters&dashes != 0 && dashLike.Has(c):
			if i == 0 || !dashLike.Has(text[i-1]) {
				b = append(b, '-')
			}
		case p.escape == delimitersInPath && c == '+':
			b = append(b, "%20"...)
		case p.escape != nil && p.escape.Has(c) && (c != '/' || p.filters&slashes == 0):
			b = whatwg.AppendEscape(b, c)
		case p.filters&lowerCase != 0:
			b = append(b, ascii.ToLower(c))
		default:
			b = append(b, c)
		}
	}
	return b
}

package route

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/canonurl/canonurl/canon/internal/ids"
)

// Template is a path with placeholders, such as /users/{name}/files/{path...}.
type Template struct {
	text     string
	segments []shape
	hasRest  bool // whether a last placeholder, not among segments, takes all that follows
}

// shape is the text around the placeholders of one segment: v{n}.json is "v" and ".json".
type shape []string

var (
	placeholder     = regexp.MustCompile(`\{[\w-]+(\.[\w-]+)*\}`)
	restPlaceholder = regexp.MustCompile(`^\{[\w-]+\.\.\.\}$`)
)

// Parse reads a path that is empty or starts with a slash. It spells literal text as escape does.
func Parse(path string, escape func(literal string) string) (Template, error) {
	var (
		t    Template
		text strings.Builder
	)
	if strings.ContainsAny(path, `?#\`) || strings.ContainsFunc(path, unicode.IsControl) {
		return t, errors.New("a route has no query, fragment, backslash or control character")
	}
	for _, segment := range strings.Split(strings.TrimRight(path, "/"), "/")[1:] {
		text.WriteByte('/')
		switch {
		case t.hasRest:
			return t, errors.New("{name...} must come last")
		case restPlaceholder.MatchString(segment):
			t.hasRest = true
			text.WriteString(segment)
			continue
		case ids.IsForeignPlaceholder(escape(segment)): // as a literal, it would silently match nothing
			return t, fmt.Errorf("for %s write {name}, or {name...} for the rest of the path", segment)
		}
		literals, names := placeholder.Split(segment, -1), append(placeholder.FindAllString(segment, -1), "")
		for i, literal := range literals {
			if strings.ContainsAny(literal, "{}") {
				return t, fmt.Errorf("%s: a placeholder is a name of letters, digits, _ and - in braces", segment)
			}
			literals[i] = escape(literal)
			text.WriteString(literals[i] + names[i])
		}
		t.segments = append(t.segments, literals)
	}
	t.text = text.String()
	return t, nil
}

// matches reports whether segment has this shape, with at least one byte for each placeholder.
// The caller has compared the text before the first placeholder.
func (s shape) matches(segment string) bool {
	rest := segment[len(s[0]):]
	for _, literal := range s[1 : len(s)-1] {
		if len(rest) == 0 {
			return false
		}
		_, after, found := strings.Cut(rest[1:], literal)
		if !found {
			return false
		}
		rest = after
	}
	suffix := s[len(s)-1]
	return len(rest) > len(suffix) && strings.HasSuffix(rest, suffix)
}

// compare puts the more exact of two shapes first.
func (s shape) compare(other shape) int {
	length := func(s shape) int { return len(strings.Join(s, "/")) }
	return cmp.Or(length(other)-length(s), slices.Compare(s, other))
}

// String returns the template with its literal text escaped and no trailing slash.
func (t Template) String() string { return t.text }

package known

import (
	"strings"

	"github.com/canonurl/canonurl/canon/internal/text"
)

// Captures holds what the shapes of a template matched.
type Captures [3]string

// Expand appends to, with $1, $2 and $3 replaced.
func (c *Captures) Expand(b []byte, to string) []byte {
	for {
		literal, rest, found := strings.Cut(to, "$")
		if b = append(b, literal...); !found {
			return b
		}
		b, to = append(b, c[rest[0]-'1']...), rest[1:]
	}
}

// template is a path as literal text and shapes, in turn.
type template []piece

type piece struct {
	literal string
	shape   shape  // nil in the last piece
	suffix  string // what follows the shape within its segment
	rest    bool   // the shape takes the rest of the path, not a segment
	capture bool
}

// shape returns the part of a segment that identifies a page, or "" if the segment has another shape.
type shape func(segment string) string

func parseTemplate(path string) (t template) {
	for path = strings.TrimSuffix(path, "/"); ; {
		start := strings.IndexAny(path, "{*")
		if start < 0 {
			return append(t, piece{literal: path})
		}
		segment, _, _ := strings.Cut(path[start:], "/")
		if segment == "**" || segment == "{rest}" {
			return append(t, piece{literal: path[:start-1], rest: true, capture: segment != "**"})
		}
		name, suffix, capture := strings.Cut(segment, "}")
		matcher, ok := shapes[strings.TrimPrefix(name, "{")]
		if !ok {
			panic("unknown shape in " + path)
		}
		t = append(t, piece{literal: path[:start], shape: matcher, suffix: suffix, capture: capture})
		path = path[start+len(segment):]
	}
}

func (t template) match(path string, captures *Captures) bool {
	captured := 0
	for i := range t {
		p := &t[i]
		if !strings.HasPrefix(path, p.literal) {
			return false
		}
		path = path[len(p.literal):]
		if p.shape == nil {
			if p.capture {
				captures[captured] = path
			}
			return path == "" || p.rest && path[0] == '/'
		}
		segment, _, _ := strings.Cut(path, "/")
		path = path[len(segment):]
		segment, ok := strings.CutSuffix(segment, p.suffix)
		if segment = p.shape(segment); !ok || segment == "" {
			return false
		}
		if p.capture {
			captures[captured] = segment
			captured++
		}
	}
	return false
}

var (
	base36   = text.Of("", text.Lower, text.Digit)
	asin     = text.Of("", text.Upper, text.Digit)
	lowerHex = text.Of("abcdef", text.Digit)
	base64   = text.Of("-_", text.Alnum)
)

var shapes = map[string]shape{
	"*":      func(s string) string { return s },
	"slug":   when(func(s string) bool { return !strings.Contains(s, ".") }), // not "x.json"
	"n":      when(text.Digit.All),
	"id":     when(base64.All),
	"base36": when(base36.All),
	"year":   when(isYear),
	"uuid":   when(isUUID),
	"asin":   when(func(s string) bool { return len(s) == 10 && asin.All(s) }),
	"video": when(func(s string) bool { // two of YouTube's own pages are as long as an id
		return len(s) == 11 && base64.All(s) && s != "videoseries" && s != "live_stream"
	}),
	"n-slug": func(s string) string { return when(text.Digit.All)(s[:slugStart.Next(s, 0)]) },
	"slug-n": func(s string) string { return when(text.Digit.All)(s[strings.LastIndexByte(s, '-')+1:]) },
	"medium": func(s string) string {
		id := s[strings.LastIndexByte(s, '-')+1:]
		if len(id) != 12 || !lowerHex.All(id) || s[0] == '@' || isUUID(s) {
			return ""
		}
		return id
	},
}

var slugStart = text.Of("-._")

func when(accepts func(string) bool) shape {
	return func(segment string) string {
		if accepts(segment) {
			return segment
		}
		return ""
	}
}

func isYear(s string) bool {
	return len(s) == 4 && text.Digit.All(s) && (s[:2] == "19" || s[:2] == "20")
}

var uuidChars = text.Of("-", text.Hex)

func isUUID(s string) bool { return len(s) == 36 && s[8] == '-' && uuidChars.All(s) }

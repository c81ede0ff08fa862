package sites

import (
	"strings"

	"github.com/canonurl/canonurl/canon/internal/ascii"
)

// Captures holds what the shapes of a template matched.
type Captures [3]string

// Expand appends to, with $1, $2 and $3 replaced.
func (c *Captures) Expand(b []byte, to string) []byte {
	for {
		i := strings.IndexByte(to, '$')
		if i < 0 {
			return append(b, to...)
		}
		b, to = append(append(b, to[:i]...), c[to[i+1]-'1']...), to[i+2:]
	}
}

// template is a path as literal text and shapes, in turn.
type template struct {
	page   *Page
	pieces []piece
	end    string // the literal after the last piece
	depth  int    // the number of segments
	open   bool   // more segments may follow
	rest   bool   // and they are captured
}

type piece struct {
	literal string
	shape   shape
	suffix  string // what follows the shape within its segment
	capture bool
}

// shape returns the part of a segment that identifies a page, or "" if the segment has another shape.
type shape func(segment string) string

func parseTemplate(path string, page *Page) template {
	t := template{page: page}
	path, t.rest = strings.CutSuffix(path, "/{rest}")
	path, t.open = strings.CutSuffix(strings.TrimSuffix(path, "/"), "/**")
	t.open, t.depth = t.open || t.rest, strings.Count(path, "/")
	for {
		start := strings.IndexAny(path, "{*")
		if start < 0 {
			t.end = path
			return t
		}
		segment, _, _ := strings.Cut(path[start:], "/")
		name, suffix, capture := strings.Cut(segment, "}")
		matcher, ok := shapes[strings.TrimPrefix(name, "{")]
		if !ok {
			panic("unknown shape in " + path)
		}
		t.pieces = append(t.pieces, piece{path[:start], matcher, suffix, capture})
		path = path[start+len(segment):]
	}
}

func (t *template) match(path string, captures *Captures) bool {
	captured := 0
	for i := range t.pieces {
		p := &t.pieces[i]
		if !startsWith(path, p.literal) {
			return false
		}
		segment := path[len(p.literal):]
		if end := strings.IndexByte(segment, '/'); end >= 0 {
			segment, path = segment[:end], segment[end:]
		} else {
			path = ""
		}
		if p.suffix != "" && !strings.HasSuffix(segment, p.suffix) {
			return false
		}
		if segment = p.shape(segment[:len(segment)-len(p.suffix)]); segment == "" {
			return false
		}
		if p.capture {
			captures[captured] = segment
			captured++
		}
	}
	if !startsWith(path, t.end) {
		return false
	}
	if path = path[len(t.end):]; t.rest {
		captures[captured] = path
	}
	return path == "" || t.open && path[0] == '/'
}

// startsWith is strings.HasPrefix, without a call for the few bytes that it usually takes to tell.
func startsWith(s, prefix string) bool {
	if len(s) < len(prefix) {
		return false
	}
	for i := range len(prefix) {
		if s[i] != prefix[i] {
			return false
		}
	}
	return true
}

var (
	base36   = ascii.Of("", ascii.Lower, ascii.Digit)
	asin     = ascii.Of("", ascii.Upper, ascii.Digit)
	lowerHex = ascii.Of("abcdef", ascii.Digit)
	base64   = ascii.Of("-_", ascii.Alnum)
)

var shapes = map[string]shape{
	"*":      func(s string) string { return s },
	"slug":   when(func(s string) bool { return !strings.Contains(s, ".") }), // not "x.json"
	"n":      when(ascii.Digit.All),
	"id":     when(base64.All),
	"base36": when(base36.All),
	"year":   when(isYear),
	"uuid":   when(isUUID),
	"asin":   when(func(s string) bool { return len(s) == 10 && asin.All(s) }),
	"video": when(func(s string) bool { // two of YouTube's own pages are as long as an id
		return len(s) == 11 && base64.All(s) && s != "videoseries" && s != "live_stream"
	}),
	"n-slug": func(s string) string { return when(ascii.Digit.All)(s[:slugStart.Next(s, 0)]) },
	"slug-n": func(s string) string { return when(ascii.Digit.All)(s[strings.LastIndexByte(s, '-')+1:]) },
	"medium": mediumID,
}

// mediumID returns the id that ends a post's slug: 12 hex digits, less leading zeros.
func mediumID(segment string) string {
	id := segment[strings.LastIndexByte(segment, '-')+1:]
	isID := len(id) == 12 || len(id) == 11 && ascii.Letter.Any(id) && ascii.Digit.Any(id)
	if !isID || !lowerHex.All(id) || segment[0] == '@' || isUUID(segment) {
		return ""
	}
	return id
}

var slugStart = ascii.Of("-._")

func when(accepts func(string) bool) shape {
	return func(segment string) string {
		if accepts(segment) {
			return segment
		}
		return ""
	}
}

func isYear(s string) bool {
	return len(s) == 4 && ascii.Digit.All(s) && (s[:2] == "19" || s[:2] == "20")
}

var uuidChars = ascii.Of("-", ascii.Hex)

func isUUID(s string) bool { return len(s) == 36 && s[8] == '-' && uuidChars.All(s) }

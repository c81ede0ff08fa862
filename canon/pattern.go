package canon

import (
	"strings"

	"github.com/canonurl/canonurl/canon/internal/text"
	"github.com/canonurl/canonurl/canon/internal/whatwg"
)

// patternRules is the part of Rules that bears on patterns. Its zero value is the default.
type patternRules struct {
	placeholder *string
}

func newPatternRules(placeholder *string, _ []string) (patternRules, error) {
	return patternRules{placeholder}, nil
}

// Pattern returns the route of raw under the default rules. See [Rules.Pattern].
func Pattern(raw string) string { return defaultRules.Pattern(raw) }

// AppendPattern appends the route of raw under the default rules. See [Rules.AppendPattern].
func AppendPattern(dst []byte, raw string) ([]byte, error) {
	return defaultRules.AppendPattern(dst, raw)
}

// Pattern returns the route of raw, such as "https://example.com/posts/{id}", or "" if raw is no URL or path.
func (r *Rules) Pattern(raw string) string {
	route, _ := r.AppendPattern(make([]byte, 0, usualLength), raw)
	return string(route)
}

// pathBase lets the parser read a path alone.
var pathBase = &whatwg.URL{Scheme: "https", Kind: whatwg.Web, HasHost: true, Path: "/"}

// AppendPattern appends the route of raw to dst. If there is none, it returns dst and an [*Error].
func (r *Rules) AppendPattern(dst []byte, raw string) ([]byte, error) {
	k := keyer{rules: r}
	defer k.Release()
	reason := k.read(raw)
	if reason == NoScheme && strings.HasPrefix(raw, "/") {
		reason = Reason(k.Parse(raw, pathBase))
	}
	if reason != "" {
		return dst, &Error{raw, reason}
	}
	k.tidyPath()
	path := k.Path
	if k.Host != "" {
		k.Userinfo, k.Path, k.Query, k.Fragment = "", "", "", ""
		dst = k.Append(dst)
	}
	for i, segment := range strings.Split(path, "/") {
		if i > 0 {
			dst = append(dst, '/')
		}
		if text.Digit.All(segment) {
			if segment = "{id}"; r.pattern.placeholder != nil {
				segment = *r.pattern.placeholder
			}
		}
		dst = append(dst, segment...)
	}
	return dst, nil
}

package canon

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/canonurl/canonurl/canon/internal/ids"
	"github.com/canonurl/canonurl/canon/internal/whatwg"
)

// Pattern returns the route of raw under the default rules. See [Rules.Pattern].
func Pattern(raw string) string { return defaultRules.Pattern(raw) }

// AppendPattern appends the route of raw under the default rules. See [Rules.AppendPattern].
func AppendPattern(dst []byte, raw string) ([]byte, error) {
	return defaultRules.AppendPattern(dst, raw)
}

// Pattern returns the route of raw, such as "https://example.com/posts/{id}", or "" if raw is no URL or path.
// Ids and articles' titles become the placeholder; a name needs a route.
// Of the rules, only "placeholder" and "routes" bear on it.
func (r *Rules) Pattern(raw string) string {
	pattern, _ := r.pattern.append(make([]byte, 0, usualLength), raw)
	if n := len(pattern); n <= len(raw) && raw[:n] == string(pattern) {
		return raw[:n]
	}
	return string(pattern)
}

// AppendPattern appends the route of raw to dst. If there is none, it returns dst and an [*Error].
// With room in dst, a pattern for an ASCII host costs no allocation.
func (r *Rules) AppendPattern(dst []byte, raw string) ([]byte, error) {
	dst, reason := r.pattern.append(dst, raw)
	if reason != "" {
		return dst, &Error{raw, reason}
	}
	return dst, nil
}

func (p *patternRules) append(dst []byte, raw string) ([]byte, Reason) {
	if len(raw) > MaxLength {
		return dst, TooLong
	}
	// Most URLs and paths need no parser, as all before their query is in normal form.
	start := before(raw, '?')
	scan := whatwg.ScanWeb(start)
	if scan.HostEnd == 0 && len(start) > len("/") && whatwg.IsPlainPath(start) {
		return p.appendPath(dst, authority{}, strings.TrimSuffix(start, "/")), ""
	}
	if !scan.IsBare() || start[scan.HostEnd-1] == '.' {
		return p.appendParsed(dst, raw)
	}
	path := strings.TrimSuffix(start[scan.HostEnd:], "/")
	return p.appendPath(append(dst, start[:scan.HostEnd]...), authority{host: start[scan.HostStart:scan.HostEnd]}, path), ""
}

func (p *patternRules) appendParsed(dst []byte, raw string) ([]byte, Reason) {
	k := keyer{rules: defaultRules}
	defer k.Release()
	if reason := k.readReference(raw); reason != "" {
		return dst, reason
	}
	k.trimHostDot()
	k.tidyPath()
	path := k.Path
	if isRelative := k.Host == "" && k.Kind == whatwg.Web; !isRelative {
		k.Userinfo, k.Path, k.Query, k.Fragment = "", "", "", ""
		dst = k.Append(dst)
	} else if path == "" {
		return append(dst, '/'), ""
	}
	if k.Opaque { // no route matches
		return ids.AppendMasked(dst, path, cmp.Or(p.placeholder, usualPlaceholder)), ""
	}
	return p.appendPath(dst, authority{k.Host, k.Port}, path), ""
}

// appendPath appends the route that a path matches, or else the path without its ids.
func (p *patternRules) appendPath(dst []byte, at authority, path string) []byte {
	if p.routes != nil {
		if template := p.match(at, path); template != nil {
			return append(dst, template.String()...)
		}
	}
	return ids.AppendMasked(dst, path, cmp.Or(p.placeholder, usualPlaceholder))
}

// root is the base of relative references, which so get no host unless they name one.
var root = &whatwg.URL{Scheme: "https", Kind: whatwg.Web, HasHost: true, Path: "/"}

// innerHost is the start of a URL without a scheme, as logs have it for a host that is no domain.
var innerHost = regexp.MustCompile(`^(localhost|\d+(\.\d+){3}(:\d+)?|[a-z][\w-]+:\d+)/`)

// readReference is read that also takes "/posts/42" and "posts/42", but no lone word or sentence.
func (k *keyer) readReference(raw string) Reason {
	isPath := strings.HasPrefix(raw, "/")
	if query := strings.IndexByte(raw, '?'); query >= 0 && (isPath || strings.HasPrefix(raw, "http:") || strings.HasPrefix(raw, "https:")) {
		raw = raw[:query+1] // patterns have no use for it
	}
	if isPath && !isUnusual(raw[len(raw)-1]) {
		return Reason(k.Parse(raw, root))
	}
	reason := k.read(raw)
	if reason != NoScheme && reason != NotAScheme {
		return reason
	}
	raw = strings.TrimFunc(raw, isPadding)
	if innerHost.MatchString(raw) {
		return Reason(k.Parse(k.Join("//", raw), root))
	}
	first, _, hasSlash := strings.Cut(raw, "/")
	if !hasSlash || strings.Contains(first, ":") || first != "" && strings.ContainsFunc(raw, isPadding) {
		return reason
	}
	return Reason(k.Parse(raw, root))
}

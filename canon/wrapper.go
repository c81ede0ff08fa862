package canon

import (
	"slices"
	"strings"

	"github.com/canonurl/canonurl/canon/internal/sites"
	"github.com/canonurl/canonurl/canon/internal/whatwg"
)

// unwrap replaces a redirect wrapper with its target.
func (k *keyer) unwrap(page *sites.Page, pairs []pair, captures *sites.Captures) outcome {
	var target string
	switch page.Target {
	case sites.WholeQuery:
		target = strings.TrimPrefix(k.Query, "?")
		k.normalizeEscapes(&target, unreserved)
	case sites.RestOfPath:
		target = k.Join("https:/", captures[0], k.Query)
	default:
		target = k.targetIn(pairs, page)
	}
	if !startsAsWebURL(target) {
		return untouchable
	}
	if k.Fragment != "" && !strings.Contains(target, "#") { // as browsers do on a redirect
		target = k.Join(target, k.Fragment)
	}
	k.note("wrapper", k.Host)
	if k.parse(target) != "" {
		return untouchable
	}
	return redirected
}

// targetIn returns the one value that holds a URL under a name of the page's Target, or "" if that is in doubt.
func (k *keyer) targetIn(pairs []pair, page *sites.Page) (target string) {
	for name := range strings.FieldsSeq(page.Target) {
		seen := false
		for i := range pairs {
			if pairs[i].name != name {
				continue
			}
			if seen {
				return ""
			}
			seen = true
			value := pairs[i].value()
			decoded := whatwg.Decode(&k.Scratch, value)
			if !startsAsWebURL(decoded) {
				continue
			}
			if target != "" && target != decoded || isUnclear(value, pairs[i+1:], page) {
				return ""
			}
			target = decoded
		}
	}
	return target
}

// isUnclear reports whether a target that was not escaped can be read two ways: a "+" in its path may be a space,
// and if it has a query, the pairs after it may be its own.
func isUnclear(target string, after []pair, page *sites.Page) bool {
	isForeign := func(p pair) bool { return !page.Rejects(p.name, p.value()) }
	return strings.Contains(before(target, '?'), "+") || strings.Contains(target, "=") && slices.ContainsFunc(after, isForeign)
}

func startsAsWebURL(s string) bool {
	scheme, _, found := strings.Cut(s[:min(len(s), len("https://"))], "://")
	return found && (strings.EqualFold(scheme, "https") || strings.EqualFold(scheme, "http"))
}

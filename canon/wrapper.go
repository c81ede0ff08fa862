package canon

import (
	"strings"

	"github.com/canonurl/canonurl/canon/internal/known"
	"github.com/canonurl/canonurl/canon/internal/whatwg"
)

// unwrap replaces a redirect wrapper with its target.
func (k *keyer) unwrap(page *known.Page, pairs []pair, captures *known.Captures) outcome {
	var target string
	switch page.Target {
	case known.WholeQuery:
		target = strings.TrimPrefix(k.Query, "?")
		k.normalizeEscapes(&target, unreserved)
	case known.RestOfPath:
		target = k.Join("https:/", captures[0], k.Query)
	default:
		if len(pairs) == 1 || !page.Unescaped {
			target = k.targetIn(pairs, page.Target)
		}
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

// targetIn returns the one value that holds a URL under any of names, or "" if that is in doubt.
func (k *keyer) targetIn(pairs []pair, names string) (target string) {
	for name := range strings.FieldsSeq(names) {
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
			// In the target's path, "+" could be itself or a space.
			if target != "" && target != decoded || strings.Contains(before(value, '?'), "+") {
				return ""
			}
			target = decoded
		}
	}
	return target
}

func startsAsWebURL(s string) bool {
	scheme, _, found := strings.Cut(s[:min(len(s), len("https://"))], "://")
	return found && (strings.EqualFold(scheme, "https") || strings.EqualFold(scheme, "http"))
}

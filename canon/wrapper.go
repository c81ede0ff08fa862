package canon

import (
	"slices"
	"strings"

	"github.com/canonurl/canonurl/canon/internal/sites"
)

// unwrap replaces a redirect wrapper with its target.
func (k *keyer) unwrap(page *sites.Page, pairs []pair, captures *sites.Captures) outcome {
	var target string
	if page.Target != nil {
		captures[sites.QueryCapture] = k.End(appendNormalized(k.Begin(), k.Query, unreserved))
		if k.cleaning {
			k.captureAsWritten(page, captures)
		}
		b, _ := page.Target.Append(k.Begin(), captures)
		target = page.Encoding.Decode(&k.Scratch, k.End(b))
	} else {
		target = k.targetIn(pairs, page)
	}
	if startsAsWebURL(target) && len(target) <= MaxLength {
		if k.Fragment != "" && !strings.Contains(target, "#") { // as browsers do on a redirect
			target = k.Join(target, k.Fragment)
		}
		if k.note("wrapper", k.Host); k.parse(target) == "" {
			return redirected
		}
	}
	return k.leaveAlone("wrapper", "no single http or https target, so only the strict rules apply")
}

// targetIn returns the one value that holds a URL under a name of the page's Target, or "" if that is in doubt.
func (k *keyer) targetIn(pairs []pair, page *sites.Page) (target string) {
	for _, name := range page.TargetNames {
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
			decoded := page.Encoding.Decode(&k.Scratch, value)
			if !startsAsWebURL(decoded) {
				continue
			}
			if target != "" && target != decoded || page.Encoding == sites.Percent && isUnclear(value, pairs[i+1:], page) {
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
	isForeign := func(p pair) bool { return !page.Drop.Match(p.name, p.value()) }
	return strings.Contains(before(target, '?'), "+") || strings.Contains(target, "=") && slices.ContainsFunc(after, isForeign)
}

func startsAsWebURL(s string) bool {
	if strings.HasPrefix(s, "https://") || strings.HasPrefix(s, "http://") {
		return true
	}
	scheme, _, found := strings.Cut(s[:min(len(s), len("https://"))], "://")
	return found && (strings.EqualFold(scheme, "https") || strings.EqualFold(scheme, "http"))
}

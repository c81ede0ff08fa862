package canon

import (
	"cmp"
	"slices"
	"strings"

	"github.com/canonurl/canonurl/canon/internal/sites"
)

// rewrite moves the URL, with its query and fragment, to the one address of its page.
// The user's own pages may leave the user's hosts; built-in ones may not.
func (k *keyer) rewrite(page *sites.Page, isOwn bool, pairs []pair, captures *sites.Captures) outcome {
	b, ok := page.To.Append(k.Begin(), captures)
	if !ok {
		return settled
	}
	written := k.End(b)
	address := before(written, '?')
	host := before(address, '/')
	path, added := strings.TrimRight(address[len(host):], "/"), strings.TrimPrefix(written[len(address):], "?")
	host, oldPath := cmp.Or(host, k.Host), strings.TrimRight(k.Path, "/")
	rest, captured := k.withoutCaptured(page, pairs)
	if host == k.Host && path == oldPath && added == captured {
		return settled
	}
	if !isOwn && k.rules.custom {
		if host != k.Host && !k.mayMoveTo(host) || !k.mayLeavePage(path, pairs) {
			return settled
		}
		k.leftPage = k.own.page
	}
	if added != captured && (captured != "" || path == oldPath) {
		k.noteChange("site-query", captured, added)
	}
	if slashes := k.Path[len(oldPath):]; slashes != "" { // which only the strict profile has left
		path = k.Join(path, slashes)
	}
	k.set("site-host", &k.Host, host)
	k.set("site-path", &k.Path, path)
	k.setQuery(added, rest)
	// A capture can bring any bytes, such as "..", so the new URL is parsed like any other, unless it is plain.
	isPlain := !k.Thorough && k.profile != strict && k.Path != "" && !page.To.BuildsHost && k.Admit(written)
	if k.Size() > MaxLength || !isPlain && k.Parse(k.Text(), nil) != "" {
		return k.leaveAlone("site-path", "the new address is no usable URL, so only the strict rules apply")
	}
	return redirected
}

// setQuery joins two lists of pairs, either of which may be empty.
func (k *keyer) setQuery(first, second string) {
	switch {
	case first != "" && second != "":
		k.SetQuery(k.Join("?", first, "&", second))
	case first != "" || second != "":
		k.SetQuery(k.Join("?", first, second))
	default:
		k.Query = ""
	}
}

// withoutCaptured splits the query, less its "?", into the pairs that the page's needs captured and the rest.
func (k *keyer) withoutCaptured(page *sites.Page, pairs []pair) (rest, captured string) {
	isCaptured := func(i int) bool {
		return slices.ContainsFunc(page.Needs, func(need sites.Need) bool { return need.Captures && need.Name == pairs[i].name })
	}
	for i := range page.Needs {
		if need := &page.Needs[i]; need.Captures {
			captured = k.Join(captured, "&", pairs[slices.IndexFunc(pairs, func(p pair) bool { return p.name == need.Name })].text)
		}
	}
	if rest = k.Query; captured != "" {
		rest = k.withoutPlaces(rest, k.placesOf(pairs, isCaptured))
	}
	return strings.TrimPrefix(rest, "?"), strings.TrimPrefix(captured, "&")
}

// moveFragmentToQuery makes a fragment such as "#t=90" a parameter, unless the query gives that name another value.
func (k *keyer) moveFragmentToQuery(names *sites.Names, pairs []pair) (moved bool) {
	if k.Fragment == "" {
		return false
	}
	text := k.End(appendNormalized(k.Begin(), k.Fragment[1:], unreserved))
	name, value, _ := strings.Cut(text, "=")
	if !unreserved.All(value) || !names.Match(name, value) || !unreserved.All(name) {
		return false
	}
	for i := range pairs {
		if pairs[i].name == name && pairs[i].text != text {
			k.neededGroups |= pairs[i].hint.Group()
			return false
		}
	}
	if !slices.ContainsFunc(pairs, func(p pair) bool { return p.name == name }) {
		k.setQuery(strings.TrimPrefix(k.Query, "?"), text)
	}
	k.note("site-fragment", k.Fragment)
	k.Fragment = ""
	return true
}

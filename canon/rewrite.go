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
	added := written[min(len(address)+1, len(written)):]
	host := before(address, '/')
	path, oldPath := strings.TrimRight(address[len(host):], "/"), strings.TrimRight(k.Path, "/")
	oldHost := k.Host
	host = cmp.Or(host, oldHost)
	rest, captured := k.withoutCaptured(page, pairs)
	if host == k.Host && path == oldPath && added == captured || host != k.Host && !isOwn && !k.mayMoveTo(host) {
		return settled
	}
	if captured != "" || path == oldPath {
		k.noteChange("site-query", captured, added)
	}
	if slashes := k.Path[len(oldPath):]; slashes != "" { // which only the strict profile has left
		path = k.Join(path, slashes)
	}
	k.set("site-host", &k.Host, host)
	k.set("site-path", &k.Path, path)
	switch {
	case added == "" && captured == "" && rest != "":
	case added != "" && rest != "":
		k.SetQuery(k.Join("?", added, "&", rest))
	case added != "" || rest != "":
		k.Query = k.Join("?", added, rest)
	default:
		k.Query = ""
	}
	if !k.Thorough && k.Size() <= MaxLength && k.Path != "" && host == oldHost && k.Admit(written) {
		return redirected
	}
	// A capture can bring any bytes, such as "..", so the new URL is parsed like any other.
	if k.Size() > MaxLength || k.Parse(k.Text(), nil) != "" {
		return k.leaveAlone("site-path", "the new address is no usable URL, so only the strict rules apply")
	}
	return redirected
}

// withoutCaptured splits the query, less its "?", into the pairs that the page's needs captured and the rest.
func (k *keyer) withoutCaptured(page *sites.Page, pairs []pair) (rest, captured string) {
	rest = strings.TrimPrefix(k.Query, "?")
	places := make([]int32, 0, len(sites.Captures{}))
	for i := range page.Needs {
		if need := &page.Needs[i]; need.Captures {
			p := pairs[slices.IndexFunc(pairs, func(p pair) bool { return p.name == need.Name })]
			places, captured = append(places, p.place), k.Join(captured, "&", p.text)
		}
	}
	if len(places) == 0 {
		return rest, ""
	}
	return k.withoutPlaces(rest, func(place int32) bool { return slices.Contains(places, place) }), captured[1:]
}

// withoutPlaces returns query, which has no "?", without the pairs at some places. The others stay as written.
func (k *keyer) withoutPlaces(query string, goes func(place int32) bool) string {
	b, place := k.Begin(), int32(0)
	for whole := range strings.SplitSeq(query, "&") {
		if !goes(place) {
			b = append(append(b, '&'), whole...)
		}
		place++
	}
	return strings.TrimPrefix(k.End(b), "&")
}

// moveFragmentToQuery makes a fragment such as "#t=90" a parameter, unless the query gives that name another value.
func (k *keyer) moveFragmentToQuery(names *sites.Names, pairs []pair) (moved bool) {
	if k.Fragment == "" {
		return false
	}
	k.sawNeeds = true
	text := k.End(appendNormalized(k.Begin(), k.Fragment[1:], unreserved))
	name, value, _ := strings.Cut(text, "=")
	if !unreserved.All(value) || !names.Match(name, value) || !unreserved.All(name) {
		return false
	}
	present := false
	for i := range pairs {
		if pairs[i].name == name && pairs[i].text != text {
			return false
		}
		present = present || pairs[i].name == name
	}
	switch {
	case len(k.Query) <= len("?"):
		k.SetQuery(k.Join("?", text))
	case !present:
		k.SetQuery(k.Join(k.Query, "&", text))
	}
	k.note("site-fragment", k.Fragment)
	k.Fragment = ""
	return true
}

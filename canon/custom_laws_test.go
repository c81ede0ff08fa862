package canon_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/canonurl/canonurl/canon"
)

// ruleMaker makes rules and URLs from few names, so that they collide with each other and with built-in sites.
type ruleMaker struct{ *rand.Rand }

const (
	someHosts = "example.com www.example.com m.example.com a.example.com example.org youtube.com www.youtube.com m.youtube.com youtu.be x.com twitter.com href.li"
	someNames = "a b v t id ref url utm_source source feature sig* * a=1 B"
)

func (m ruleMaker) one(choices string) string {
	words := strings.Fields(choices)
	return strings.Trim(words[m.IntN(len(words))], "_") // "_" is the empty choice
}

func (m ruleMaker) rarely() bool { return m.IntN(4) == 0 }

func (m ruleMaker) some(choices string) (list []string) {
	for m.rarely() {
		list = append(list, m.one(choices))
	}
	return list
}

func (m ruleMaker) params() canon.Params {
	return canon.Params{Drop: m.some(someNames), Keep: m.some(someNames), Only: m.some(someNames), Loose: m.some(someNames),
		Access: m.some(someNames), DropFragments: m.some("t=1 /b x*"), AnyCase: m.rarely()}
}

func (m ruleMaker) fragments() string { return m.one("_ _ _ _ auto keep drop content") }

func (m ruleMaker) pages() (pages []canon.PageSpec) {
	for m.IntN(2) == 0 {
		page := canon.PageSpec{
			Path:  []string{m.one("/{x} /a/{x} /{x}/** /{x:**} /(a|b)/{x:digits}(|-*) /*-{x} /{x}/amp /{x:[a-z]{5}}")},
			Needs: m.some("v a=1 id={y} t={:digits}s"), Article: m.rarely(), FromFragment: m.some("t a"), Fragments: m.fragments(), Params: m.params(),
		}
		switch m.IntN(4) {
		case 0, 1:
			page.To = m.one("_ _ _ {x}.example.com "+someHosts) + m.one("/ /{x} /a/{x} /b/{x|lower}/ /{x}/{x} /{x|dashes|slashes} /watch?v={x} /{y} /{x}?id={y|lower} /{x}?a=1 /{x}/amp")
		case 2:
			page.Target, page.Encoding = []string{m.one("url https://{x}{?query} https://example.com/{x} {query} {y}")}, m.one("_ _ _ percent base64 proofpoint-v2 proofpoint-v3")
		}
		pages = append(pages, page)
	}
	return pages
}

func (m ruleMaker) spec() canon.Spec {
	spec := canon.Spec{Profile: m.one("_ _ strict loose"), Fragments: m.fragments(), Params: m.params(), Hosts: map[string]canon.HostSpec{}}
	if m.rarely() {
		spec.Pages = m.pages()
	}
	for range m.IntN(4) {
		host := canon.HostSpec{Params: m.params(), HTTPS: m.rarely(), Fragments: m.fragments()}
		if !m.rarely() {
			host.Aliases, host.Also, host.Pages, host.Profile = m.some("*.example.org "+someHosts), m.some(someHosts), m.pages(), m.one("_ _ _ strict default loose")
			host.Exact, host.WWW, host.Replace, host.Publisher = m.rarely(), m.rarely(), m.rarely(), m.rarely()
		}
		spec.Hosts[m.one("*.example.com example.(com|org) "+someHosts)] = host
	}
	return spec
}

func (m ruleMaker) url() string {
	url := m.one("http:// https://") + m.one(someHosts) + m.one("_ _ _ _ _ . :8080") +
		m.one("_ / /a /Ab/ /a/1 /b/2-x /watch /AAAAbbbb111 /a-.. /a/amp /ann/status/20 /example.org /2020/on-tides /a%2Fb_.c")
	for delimiter := "?"; m.IntN(3) > 0; delimiter = "&" {
		url += delimiter + m.one("a=1 A=2 b v=AAAAbbbb111 t=5s t=1 id=Q id=../a%3Fb+c ref=hn url=https://example.org/a utm_source=x source=x feature=y")
	}
	if url += m.one("_ _ _ #top #t=1 #/b #utm_source=x #"); m.rarely() {
		return mutate(m.Rand, url)
	}
	return url
}

func checkGeneratedRules(t *testing.T, seed uint64) (compiled bool) {
	m := ruleMaker{rand.New(rand.NewPCG(seed, 4))}
	rules, err := m.spec().Compile()
	if err != nil {
		return false
	}
	reread, strict := mustRules(t, rules.String()), mustRules(t, "strict")
	if reread.String() != rules.String() {
		t.Fatalf("the normal form %s reads back as %s", rules, reread)
	}
	for range 40 {
		raw := m.url()
		key := checkKey(t, rules, raw)
		if other, _ := reread.URL(raw); other != key {
			t.Fatalf("%s: %q has the key %q, and under the normal form %q", rules, raw, key, other)
		}
		if strictKey, err := strict.URL(raw); err == nil && !rules.SamePage(raw, strictKey) {
			t.Fatalf("%s: %q and its strict key %q differ", rules, raw, strictKey)
		}
	}
	return true
}

func TestLawsUnderGeneratedRules(t *testing.T) {
	const tries = 3000
	compiled := 0
	for seed := range uint64(tries) {
		if checkGeneratedRules(t, seed) {
			compiled++
		}
	}
	if compiled < tries/2 {
		t.Errorf("only %d of %d generated rules are valid", compiled, tries)
	}
}

func FuzzLawsUnderGeneratedRules(f *testing.F) {
	f.Add(uint64(0))
	f.Fuzz(func(t *testing.T, seed uint64) { checkGeneratedRules(t, seed) })
}

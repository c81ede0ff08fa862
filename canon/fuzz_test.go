package canon_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/canonurl/canonurl/canon"
)

func mustRules(t testing.TB, spec string) *canon.Rules {
	t.Helper()
	rules, err := canon.ParseRules(spec)
	if err != nil {
		t.Fatal(err)
	}
	return rules
}

// laws checks what must hold for any text.
type laws struct {
	profiles []*canon.Rules // from strict to loose
	custom   []*canon.Rules
}

func newLaws(t testing.TB) laws {
	var l laws
	for _, profile := range []string{"strict", "default", "loose"} {
		l.profiles = append(l.profiles, mustRules(t, profile))
		l.custom = append(l.custom,
			mustRules(t, `{"profile":"`+profile+`","drop":["v","sig*"],"keep":["ref"],"fragments":"auto"}`),
			mustRules(t, `{"profile":"`+profile+`","fragments":"drop","hosts":{"example.com":{"only":["id"]},`+
				`"m.example.com":{"keep":["a"]},"youtu.be":{"keep":["si"]},"www.youtube.com":{"drop":["t"]}}}`))
	}
	return l
}

func (l laws) check(t *testing.T, raw string) {
	t.Helper()
	for _, rules := range l.custom {
		checkKey(t, rules, raw)
	}
	stricter := ""
	for _, rules := range l.profiles {
		key := checkKey(t, rules, raw)
		// So whatever shares the stricter key shares this one.
		if viaStricter, _ := rules.URL(stricter); stricter != "" && viaStricter != key {
			t.Fatalf("%s: %q has the key %q, but its stricter key %q has %q", rules, raw, key, stricter, viaStricter)
		}
		stricter = key
	}
}

func checkKey(t *testing.T, rules *canon.Rules, raw string) string {
	t.Helper()
	key, err := rules.URL(raw)
	// Explain takes no shortcut, so this compares each of them with the long way.
	if explained := rules.Explain(raw); explained.Key != key || err == nil && key != raw && len(explained.Steps) == 0 && !gainsOnlyRoot(raw, key) {
		t.Fatalf("%s: %q has the key %q, but is explained as %s", rules, raw, key, explained.JSON())
	}
	if checkClean(t, rules, raw, key); err != nil {
		return ""
	}
	if again, _ := rules.URL(key); again != key {
		t.Fatalf("%s: %q has the key %q, whose key is %q", rules, raw, key, again)
	}
	if _, err := canon.Resolve("", key); err != nil || strings.ContainsFunc(key, func(r rune) bool { return r < ' ' || r >= utf8.RuneSelf }) {
		t.Fatalf("%s: %q has the key %q, which is not an ASCII URL: %v", rules, raw, key, err)
	}
	return key
}

// gainsOnlyRoot allows for what parsing adds with no rule behind it, as in "http://a" and "file:a".
func gainsOnlyRoot(raw, key string) bool {
	return strings.HasPrefix(key, "file:") || strings.ReplaceAll(raw, "/", "") == strings.ReplaceAll(key, "/", "")
}

func seeds(t testing.TB) []string {
	urls := readLines(t, "../testdata/links.txt")
	for _, line := range readLines(t, "../testdata/pairs.tsv")[1:] {
		urls = append(urls, strings.Split(line, "\t")[1:3]...)
	}
	for _, spec := range siteFiles(t) {
		for _, example := range examplesOf(spec) {
			words := strings.Fields(example)
			urls = append(urls, words[0], words[2])
		}
	}
	return urls
}

// splinters are the pieces on which rules interact.
var splinters = append(strings.Fields(`
	% %% %4 %34 %31 %2e %2E %2f %2F %3b %3B %3d %26 %23 %25 %20 %21 %27 %3A %61 %6D %7e + ' . .. / // /. /.. \ ? # & && = ; : @ ! [ ] | ^
	&amp; amp; amp%3b [] %61mp; ;jsessionid=A1 ;JSESSIONID=b :~: #/ #! #_=_ #xtor=1 #utm_source=a www. m. amp. mobile. .amp /amp /amp.html .amp.html
	/index.html /index.php /showthread.php /api/ /unsubscribe /a-b-c-d /2020/ &ref=home &ref=a.com &ref=7 &utm_source=x &mkt_tok=1
	&s=0123456789abcdef0123456789abcdef &sid=0123456789abcdef0123456789abcdef &sig=1 &sv=1 &Signature=1 &v=AAAAbbbb111 &id=1 &a &source=x &page=2
	&url=https://example.com/ https://href.li/? https://www.google.com/url?q= https://www.google.com/amp/s/ http:// https:// file:/// C| mailto:
	:80 :443 é ẞ 。 xn-- 0x7f 1.2`), " ", "\t", "\n", "\x00", "\xff", "\u00a0")

// mutate splices splinters into raw, mostly at delimiters and at the end.
func mutate(random *rand.Rand, raw string) string {
	for range 1 + random.IntN(5) {
		at := random.IntN(len(raw) + 1)
		if next := strings.IndexAny(raw[at:], "/?&#"); random.IntN(4) > 0 {
			if at += next + random.IntN(2); next < 0 {
				at = len(raw)
			}
		}
		raw = raw[:at] + splinters[random.IntN(len(splinters))] + raw[at:]
	}
	return raw
}

func TestLawsOnMutatedURLs(t *testing.T) {
	l, urls, random := newLaws(t), seeds(t), rand.New(rand.NewPCG(1, 1))
	for range 20_000 {
		l.check(t, mutate(random, urls[random.IntN(len(urls))]))
	}
}

// Mutation seldom leaves a query plain, and plain ones have a shortcut of their own.
func TestLawsOnPlainQueries(t *testing.T) {
	urls, random := seeds(t), rand.New(rand.NewPCG(4, 4))
	var pairs []string
	for _, raw := range urls {
		if _, query, _ := strings.Cut(raw, "?"); query != "" && !strings.ContainsAny(query, "%#;") {
			pairs = append(pairs, strings.Split(query, "&")...)
		}
	}
	usual := strings.Fields("utm_source=x utm_medium=ios ref=home ref=7 mkt_tok=1 gaa_at=1 PHPSESSID=a id=1")
	for range 100_000 {
		raw := urls[random.IntN(len(urls))]
		if address, _, _ := strings.Cut(raw, "?"); random.IntN(2) == 0 {
			raw = address + strings.Repeat("/", random.IntN(2))
		}
		for range 1 + random.IntN(2) {
			from, delimiter := [][]string{pairs, usual}[random.IntN(2)], "?"
			if strings.Contains(raw, "?") {
				delimiter = "&"
			}
			raw += delimiter + from[random.IntN(len(from))]
		}
		checkKey(t, canon.Default(), raw)
	}
}

func TestLawsOnRealLinks(t *testing.T) {
	l := newLaws(t)
	for i, raw := range append(corpus(t, "urls-reddit.txt"), corpus(t, "urls-newsletter.txt")...) {
		if i%10 == 0 {
			l.check(t, raw)
		}
	}
}

func FuzzLaws(f *testing.F) {
	for i, raw := range seeds(f) {
		f.Add(raw, uint64(i))
	}
	l := newLaws(f)
	f.Fuzz(func(t *testing.T, raw string, seed uint64) {
		l.check(t, raw)
		l.check(t, mutate(rand.New(rand.NewPCG(seed, 0)), raw))
	})
}

// randomPairs returns a page and content pairs with distinct names.
func randomPairs(random *rand.Rand) (page string, pairs []string) {
	pages := []string{"https://example.com", "http://shop.example.net/a/b.php", "https://www.nytimes.com/search", "https://github.com/ann/tool/issues"}
	values := []string{"1", "2", "a+b", "%26", "%E9", "x;y", "é", "", "https://a.example/?b"}
	names := strings.Fields("id q page t s sid from si source k[] N n utm tag")
	for _, i := range random.Perm(len(names))[:1+random.IntN(9)] {
		pairs = append(pairs, names[i]+"="+values[random.IntN(len(values))])
	}
	return pages[random.IntN(len(pages))] + "?", pairs
}

func TestTrackersAndOrderKeepTheKeyAndContentChangesIt(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	trackers := strings.Fields("utm_source=x fbclid=1 gclid= mtm_campaign=a%20b mc_eid=9 PHPSESSID=ab _ga=1.2")
	for range 5000 {
		page, pairs := randomPairs(random)
		raw := page + strings.Join(pairs, "&")

		noisy := append(pairs[:len(pairs):len(pairs)], trackers[random.IntN(len(trackers))])
		random.Shuffle(len(noisy), func(i, j int) { noisy[i], noisy[j] = noisy[j], noisy[i] })
		if other := page + strings.Join(noisy, "&"); !canon.SamePage(raw, other) {
			t.Fatalf("%q and %q differ", raw, other)
		}
		pairs[random.IntN(len(pairs))] += "7"
		if other := page + strings.Join(pairs, "&"); canon.SamePage(raw, other) {
			t.Fatalf("%q and %q merge", raw, other)
		}
	}
}

package learn_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/canonurl/canonurl/canon"
	"github.com/canonurl/canonurl/canon/learn"
)

type visit struct{ url, value string }

// visits repeats lines of a URL, a space and a value, with N standing for 1 to n.
func visits(n int, lines ...string) (all []visit) {
	for i := 1; i <= n; i++ {
		for _, line := range lines {
			url, value, _ := strings.Cut(strings.ReplaceAll(line, "N", fmt.Sprint(i)), " ")
			if strings.HasPrefix(url, "/") {
				url = "https://a.example" + url
			}
			all = append(all, visit{url, value})
		}
	}
	return all
}

func suggest(t testing.TB, base string, groups ...[]visit) learn.Suggestion {
	t.Helper()
	rules, err := canon.ParseRules(base)
	if err != nil {
		t.Fatal(err)
	}
	s := learn.NewSuggester(rules)
	defer s.Close()
	for _, group := range groups {
		for _, v := range group {
			if _, err := s.Add(v.url, []byte(v.value)); err != nil {
				t.Fatal(err)
			}
		}
	}
	suggestion, err := s.Suggest(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return suggestion
}

func listed(evidence []learn.Evidence) string {
	var names []string
	for _, e := range evidence {
		names = append(names, strings.TrimPrefix(e.String(), "a.example"))
	}
	return strings.Join(names, "; ")
}

func TestSuggestedRules(t *testing.T) {
	noisy := visits(20, "/p/N pN", "/p/N?via=aN pN", "/p/N?via=bN pN")
	for name, test := range map[string]struct {
		visits [][]visit
		want   string
	}{
		"a parameter that never matters": {[][]visit{noisy}, ": drop via"},
		"too few pages":                  {[][]visit{noisy[:6]}, ""},
		"two that only change together":  {[][]visit{visits(9, "/p/N?s=aN&t=bN pN", "/p/N?s=cN&t=dN pN")}, ": drop s; : drop t"},
		"pairs joined by a semicolon":    {[][]visit{visits(9, "/d/N dN", "/d/N?c=a;o=b dN", "/d/N?c=b;o=a dN")}, ": drop c;o"},
		"a flag":                         {[][]visit{visits(9, "/p/N pN", "/p/N?nocache pN")}, ": drop nocache"},
		"one value alone":                {[][]visit{visits(9, "/p/N pN", "/p/N?lang=en pN")}, ": drop lang=en"},
		"a default value":                {[][]visit{visits(9, "/p/N pN", "/p/N?lang=en pN", "/p/N?lang=de dN")}, ": drop lang=en"},
		"one counterexample":             {[][]visit{noisy, visits(1, "/p/1?via=x other")}, ""},
		"content on another path":        {[][]visit{noisy, visits(2, "/route?via=N rN")}, "/p/*: drop via"},
		"content beside the ids":         {[][]visit{noisy, visits(2, "/p/search?via=N rN")}, ""},
		"content on another host":        {[][]visit{noisy, visits(2, "https://sub.a.example/p/1?via=N rN")}, ": drop via"},
		"noise beside content": {[][]visit{visits(9, "/list/N?s=aN first-N", "/list/N?s=bN&sort=new first-N", "/list/N?s=cN&sort=old second-N")},
			": drop s; : drop sort=new"},
		"either of two names the page": {[][]visit{visits(9, "/v?doc=dN&slug=sN pN", "/v?doc=dN pN", "/v?slug=sN pN")}, ""},
		"error pages do not veto":      {[][]visit{noisy, visits(5, "/p/N?via=cN 503")}, ": drop via"},
		"nor on a site with one path": {[][]visit{visits(40, "/x?doc=N pN", "/x?doc=N&via=aN pN"), visits(15, "/x?doc=N&via=bN 503")},
			": drop via"},
		"a site's name is no evidence": {[][]visit{visits(20, "/p/N?doc=a Site", "/p/N?doc=b Site")}, ""},
		"a login page is no evidence":  {[][]visit{visits(50, "/x?doc=N Log in")}, ""},
		"a value that asks for the login page": {[][]visit{visits(9, "/p/N pN", "/p/N?do=show pN", "/p/N?do=view pN", "/p/N?do=login Log in")},
			": drop do=show; : drop do=view"},
		"a key that the page needs":    {[][]visit{visits(9, "/p/N?k=aN pN", "/p/N?k=bN pN", "/p/N Forbidden")}, ""},
		"a page that changed":          {[][]visit{noisy, visits(1, "/p/1 edited", "/p/1?via=z edited")}, ": drop via"},
		"blank values":                 {[][]visit{noisy, visits(9, "/p/N?via=z", "/q/N?x=1", "/q/N?x=2")}, ": drop via"},
		"pages of a list have a title": {[][]visit{visits(9, "/l/N lN", "/l/N?page=1 lN", "/l/N?page=2 lN", "/l/N?seite=3 lN", "/l/N?seite=4 lN")}, ""},
		"the first page":               {[][]visit{visits(9, "/l/N lN", "/l/N?page=1 lN", "/l/N?page=2 mN")}, ": drop page=1"},
		"scheme and www": {[][]visit{visits(9, "/p/N pN", "http://a.example/p/N pN", "http://www.a.example/p/N?via=N pN")},
			": http is https; : alias www.a.example; : drop via"},
		"a mirror":                  {[][]visit{visits(9, "/p/N pN", "https://mirror.example/p/N pN")}, ": alias mirror.example"},
		"a mirror that differs":     {[][]visit{visits(9, "/p/N pN", "https://mirror.example/p/N pN", "/ home", "https://mirror.example/ other")}, ""},
		"sites that share a few":    {[][]visit{visits(4, "/p/N pN", "https://other.example/p/N pN")}, ""},
		"http serves something old": {[][]visit{visits(9, "/p/N pN", "http://a.example/p/N pN"), visits(1, "/ new", "http://a.example/ old")}, ""},
		"names that are no rule":    {[][]visit{visits(9, "/p/N pN", "/p/N?*=aN pN", "/p/N?*=bN pN", "/p/N?=N pN")}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			if got := listed(suggest(t, "", test.visits...).Accepted); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestSuggestedRulesAddToTheBase(t *testing.T) {
	rules := suggest(t, `{"drop": ["x"], "hosts": {"a.example": {"drop": ["y"]}}}`, visits(9, "/p/N pN", "/p/N?via=N&x=1&y=1 pN")).Rules
	if key, _ := rules.URL("https://a.example/new?x=1&y=2&via=3&z=4"); key != "https://a.example/new?z=4" {
		t.Errorf("%s gives %s", rules, key)
	}
}

// randomSite has parameters that choose the page on some paths.
func randomSite(random *rand.Rand, host string) (all []visit) {
	names, folders := []string{"a", "b", "c", "d"}, []string{"/", "/x", "/x/7", "/x/y", "/z/8", "/z/9", "/z/9/w"}
	matters := map[string]bool{}
	for _, folder := range folders {
		for _, name := range names {
			matters[folder+name] = random.IntN(5) == 0
		}
	}
	for range 50 + random.IntN(400) {
		folder, doc := folders[random.IntN(len(folders))], random.IntN(8)
		v := visit{fmt.Sprintf("%s://%s%s%s?doc=%d", []string{"http", "https"}[random.IntN(2)], []string{"", "www."}[random.IntN(2)], host, folder, doc), fmt.Sprint(host, folder, doc)}
		for _, name := range names {
			if value := random.IntN(6); value < 3 {
				if v.url += fmt.Sprintf("&%s=v%d", name, value); matters[folder+name] && value > 0 {
					v.value += fmt.Sprint(name, value)
				}
			}
		}
		all = append(all, v)
	}
	return all
}

func TestSuggestedRulesMergeNoDifferentPages(t *testing.T) {
	merged := 0
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 1))
		site := append(randomSite(random, "a.example"), randomSite(random, "b.example")...)
		suggestion := suggest(t, "", site)
		oldKeys, values := map[string]bool{}, map[string]string{}
		for _, v := range site {
			old, _ := canon.URL(v.url)
			key, _ := suggestion.Rules.URL(v.url)
			if other, seen := values[key]; seen && other != v.value {
				t.Fatalf("seed %d: %s merges %s and %s", seed, suggestion.Rules, other, v.value)
			}
			oldKeys[old], values[key] = true, v.value
		}
		if want := len(oldKeys) - len(values); suggestion.Merges != want {
			t.Errorf("seed %d: %d merges are reported, and %d made", seed, suggestion.Merges, want)
		}
		merged += suggestion.Merges
		random.Shuffle(len(site), func(i, j int) { site[i], site[j] = site[j], site[i] })
		if diff := cmp.Diff(suggestion.Accepted, suggest(t, "", site).Accepted); diff != "" {
			t.Errorf("seed %d: the order matters:\n%s", seed, diff)
		}
	}
	if merged < 500 {
		t.Errorf("only %d merges", merged)
	}
}

func TestSuggestBeyondMemory(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	long := "/p/N?pad=" + strings.Repeat("a", 2000)
	suggestion := suggest(t, "", visits(6000, long+"&x=a&y=a pN", long+"&x=b&y=a pN", long+"&x=cN&y=cN pN"), visits(1, strings.Replace(long, "N", "77", 1)+"&x=a&y=other other"))
	if got, want := listed(suggestion.Accepted), ": drop x"; got != want || suggestion.Merges != 6000 {
		t.Errorf("got %q with %d merges, want %q with 6000", got, suggestion.Merges, want)
	}
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestSuggestEndsWithItsContext(t *testing.T) {
	s := learn.NewSuggester(nil)
	defer s.Close()
	for _, v := range visits(5000, "/p/N pN") {
		if _, err := s.Add(v.url, []byte(v.value)); err != nil {
			t.Fatal(err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := s.Suggest(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func ExampleSuggester() {
	s := learn.NewSuggester(nil)
	defer s.Close()
	for _, page := range [][2]string{
		{"https://shop.example/item?sku=1", "Kettle"}, {"https://shop.example/item?sku=1&via=home", "Kettle"},
		{"https://shop.example/item?sku=2", "Teapot"}, {"https://shop.example/item?sku=2&via=menu", "Teapot"},
		{"https://shop.example/item?sku=3", "Cup"}, {"https://shop.example/item?sku=3&via=mail", "Cup"},
	} {
		if _, err := s.Add(page[0], []byte(page[1])); err != nil {
			panic(err)
		}
	}
	suggestion, err := s.Suggest(context.Background())
	if err != nil {
		panic(err)
	}
	fmt.Println(suggestion.Accepted[0].Rule)
	fmt.Println(suggestion.Rules.URL("https://shop.example/item?sku=9&via=ad"))
	// Output:
	// shop.example: drop via
	// https://shop.example/item?sku=9 <nil>
}

// BenchmarkSuggest takes a million rows: 1,000 hosts with noise, a default value and a parameter that matters.
func BenchmarkSuggest(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 1))
	all := make([]visit, 1_000_000)
	for i := range all {
		host, page, order := random.IntN(1000), random.IntN(100), random.IntN(3)
		all[i] = visit{
			fmt.Sprintf("https://site%d.example/articles/%d?visit=%x%s", host, page, random.Uint32(), []string{"", "&sort=new", "&sort=old"}[order]),
			fmt.Sprint(host, page, order/2),
		}
	}
	for b.Loop() {
		if n := len(suggest(b, "", all).Accepted); n != 2000 {
			b.Fatalf("%d rules", n)
		}
	}
}

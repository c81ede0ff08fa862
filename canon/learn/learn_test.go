package learn

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/canonurl/canonurl/canon"
)

// word returns the i-th of many distinct words that canon.Pattern leaves alone.
func word(i int) string {
	syllables := strings.Fields("ba do fi ka le mo na pe ri so tu va")
	text := "an"
	for ; i > 0; i /= len(syllables) {
		text += syllables[i%len(syllables)]
	}
	return text
}

// expand writes each template n times, with the i-th word for NAME and i for NUMBER.
func expand(n int, templates ...string) (urls []string) {
	for i := range n {
		for _, template := range templates {
			urls = append(urls, strings.NewReplacer("NAME", word(i), "NUMBER", fmt.Sprint(i)).Replace(template))
		}
	}
	return urls
}

// zipf is expand with the i-th word n/i times.
func zipf(n int, templates ...string) (urls []string) {
	for i := range n {
		urls = append(urls, expand(n/(i+1), templates...)...)
	}
	return urls
}

func learnFrom(t *testing.T, l *Learner, urls []string) []string {
	t.Helper()
	defer l.Close()
	for _, url := range urls {
		if ok, err := l.Add(url); !ok || err != nil {
			t.Fatalf("Add(%q) = %t, %v", url, ok, err)
		}
	}
	routes, err := l.Routes()
	if err != nil {
		t.Fatal(err)
	}
	return routes
}

func TestRoutes(t *testing.T) {
	for scenario, test := range map[string]struct {
		urls [][]string
		want []string
	}{
		"frequent siblings stay": {
			[][]string{expand(100, "/users/NAME"), expand(30, "/users/me", "/users/me/keys"), expand(9, "/users/search")},
			[]string{"/users/me", "/users/search", "/users/{name}"},
		},
		"a page among busy names": {
			[][]string{zipf(200, "/NAME", "/NAME/likes"), expand(30, "/login")},
			[]string{"/login", "/{name}", "/{name}/likes"},
		},
		"each host has its own": {
			[][]string{expand(40, "https://a.example/tags/NAME", "http://b.example:8080/tags/all", "http://wiki/page/NAME", "http://*.example/a/NAME")},
			[]string{"a.example/tags/{name}", "//wiki/page/{name}"},
		},
		"names that repeat": {
			slices.Repeat([][]string{expand(10, "/NAME/status/NUMBER")}, 20),
			[]string{"/{name}/status/{id}"},
		},
		"a name within a name": {
			[][]string{expand(50, "/repos/NAME/xNAME", "/repos/NAME/xNAME/issues/NUMBER", "/repos/NAME/followers")},
			[]string{"/repos/{name}/followers", "/repos/{name}/{name}", "/repos/{name}/{name}/issues/{id}"},
		},
		"handles among pages": {
			[][]string{expand(9, "/@NAME", "/~NAME/cv"), expand(30, "/@me", "/about", "/login")},
			[]string{"/@me", "/@{name}", "/~{name}/cv"},
		},
		"dated articles": {
			[][]string{expand(4, "/2024/01/NUMBER/why-we-like-NAME.html")},
			[]string{"/{id}/{id}/{id}/{name}.html"},
		},
		"fixed pages among titles": {
			[][]string{expand(9, "/why-we-like-NAME"), {"/about", "/contact-us", "/:id", "/*", "/<id>", "/[id]", "/"}},
			[]string{"/about", "/contact-us", "/{name}"},
		},
		"collections of an API":   {[][]string{expand(60, "/v1/NAMEs", "/v1/NAMEs/NUMBER")}, []string{}},
		"resources with one form": {[][]string{expand(30, "/admin/NAMEs/NUMBER", "/admin/NAMEs/new")}, []string{}},
		"ids with a prefix":       {[][]string{expand(20, "/v1/bank/NAMEs/txn_NUMBER/cancel")}, []string{}},
		"remote calls":            {[][]string{expand(150, "/methods/NAME.list", "/methods/NAME.info")}, []string{}},
		"versions of an API":      {[][]string{expand(12, "/vNUMBER/jobs/7", "/v1betaNUMBER/jobs/7")}, []string{}},
		"methods on an id":        {[][]string{expand(30, "/jobs/NUMBER", "/jobs/NUMBER:NAME")}, []string{}},
		"words in camel case":     {[][]string{expand(60, "/jobs/NUMBER/NAMERules")}, []string{}},
		"a few pages":             {[][]string{expand(8, "/settings/NAME", "/NAME")}, []string{}},
	} {
		t.Run(scenario, func(t *testing.T) {
			if diff := cmp.Diff(test.want, learnFrom(t, New(), slices.Concat(test.urls...))); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestSubmittedLinks(t *testing.T) {
	folder := os.Getenv("CANONURL_DATA")
	if folder == "" {
		t.Skip("CANONURL_DATA is not set")
	}
	text, err := os.ReadFile(filepath.Join(folder, "urls-reddit.txt"))
	if err != nil {
		t.Fatal(err)
	}
	urls := slices.DeleteFunc(strings.Split(string(text), "\n"), func(url string) bool { return !strings.HasPrefix(canon.Pattern(url), "http") })
	routes := learnFrom(t, New(), urls)
	for _, want := range []string{
		"www.reddit.com/user/{name}", "www.reddit.com/r/{name}/comments/{id}/{name}", "twitter.com/{name}/status/{id}",
		"github.com/{name}/{name}", "en.wikipedia.org/wiki/{name}", "www.guardian.co.uk/world/{id}/{id}/{id}/{name}",
	} {
		if !slices.Contains(routes, want) {
			t.Errorf("%s was not learned", want)
		}
	}
}

func TestPastTheBudget(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	const budget = 100_000
	urls := slices.Concat(expand(5000, "/users/NAME", "/users/NAME/posts/NUMBER"), expand(200, "/users/me"))
	random := rand.New(rand.NewPCG(1, 2))
	var first map[string]int
	for range 3 {
		random.Shuffle(len(urls), func(i, j int) { urls[i], urls[j] = urls[j], urls[i] })
		l := New()
		l.budget = budget
		want := []string{"/users/me", "/users/{name}", "/users/{name}/posts/{id}"}
		if diff := cmp.Diff(want, learnFrom(t, l, urls)); diff != "" {
			t.Error(diff)
		}
		if len(l.counts) > budget/costOf("/users/an") {
			t.Errorf("%d patterns are held", len(l.counts))
		}
		if first == nil {
			first = l.counts
		} else if diff := cmp.Diff(first, l.counts); diff != "" {
			t.Errorf("the sample depends on the order:\n%s", diff)
		}
	}
	if left, _ := os.ReadDir(folder); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

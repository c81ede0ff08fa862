package canon_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/canonurl/canonurl/canon"
)

// goldenPatterns are frozen, as keys are: a pattern can sit in an index.
var goldenPatterns = map[string]map[string]string{
	"default": {
		"https://ann:secret@Example.COM.:443/Posts/42/?a=1#top":            "https://example.com/Posts/{id}",
		"http://example.com:8080/":                                         "http://example.com:8080",
		"http://10.0.0.1/hosts/10.0.0.2":                                   "http://10.0.0.1/hosts/{id}",
		"https://bücher.example/café/./7":                                  "https://xn--bcher-kva.example/caf%C3%A9/{id}",
		"https://example.com/cart/%34%32;jsessionid=0A1b":                  "https://example.com/cart/{id}",
		"https://example.com/a/{E40B1D0D-DC6B-4D78-9172-D183B3FF3769}":     "https://example.com/a/{id}",
		"https://example.com/u/ann%40example.com/2024-01-31T10%3A00%3A00Z": "https://example.com/u/{id}/{id}",
		"https://example.com/v1/oauth2/product-42/1234.json":               "https://example.com/v1/oauth2/product-{id}/{id}.json",
		"https://example.com/a//b/dQw4w9WgXcQ":                             "https://example.com/a//b/{id}",
		"example.com/posts/42":                                             "https://example.com/posts/{id}",
		"//example.com/posts/42":                                           "https://example.com/posts/{id}",
		"wss://example.com/rooms/42":                                       "wss://example.com/rooms/{id}",
		"file:///logs/2024-01-31.txt":                                      "file:///logs/{id}.txt",
		"mailto:ann@example.com?subject=hi":                                "mailto:{id}",
		"/posts/42?page=2":                                                 "/posts/{id}",
		" /posts/42/\u00a0":                                                "/posts/{id}",
		"/my posts/42":                                                     "/my%20posts/{id}",
		"localhost:8080/posts/42":                                          "https://localhost:8080/posts/{id}",
		"10.0.0.1/posts/42":                                                "https://10.0.0.1/posts/{id}",
		"10.0.0.1:81/posts/42":                                             "https://10.0.0.1:81/posts/{id}",
		"10:30/posts":                                                      "",
		"posts/42":                                                         "/posts/{id}",
		"../posts/42":                                                      "/posts/{id}",
		"/?a=1":                                                            "/",
		"":                                                                 "",
		" \t":                                                              "",
		"42":                                                               "",
		"TODO: read this":                                                  "",
		"this and/or that":                                                 "",
		"://example.com/42":                                                "",
		"https://":                                                         "",
		"https://exa mple.com/42":                                          "",
	},
	`{"placeholder":"0"}`: {
		"https://example.com/posts/42":                                          "https://example.com/posts/0",
		"https://example.com/product/e40b1d0d-dc6b-4d78-9172-d183b3ff3769/view": "https://example.com/product/0/view",
		"https://example.com/article?id=42":                                     "https://example.com/article",
	},
	`{"profile":"loose","routes":["/users/{name}","/users/me","/café/{dish}/","Example.com/users/{login}",
		"https://example.com:8443/users/{admin}","//wiki/{page...}","example.com/2010-04-01/{account}"]}`: {
		"/users/alice":                       "/users/{name}",
		"/users/me/":                         "/users/me",
		"/users/alice/posts/7":               "/users/alice/posts/{id}",
		"/caf%c3%a9/soup":                    "/caf%C3%A9/{dish}",
		"http://www.example.com/users/alice": "http://www.example.com/users/{name}",
		"http://example.com:81/users/me":     "http://example.com:81/users/{login}",
		"https://example.com:8443/users/al":  "https://example.com:8443/users/{admin}",
		"https://example.com/2010-04-01/a":   "https://example.com/2010-04-01/{account}",
		"http://wiki/a/b":                    "http://wiki/{page...}",
		"http://wiki/":                       "http://wiki",
	},
}

func patternRules(t testing.TB, spec string) *canon.Rules {
	t.Helper()
	rules, err := canon.ParseRules(spec)
	if err != nil {
		t.Fatal(err)
	}
	return rules
}

func TestGoldenPatterns(t *testing.T) {
	for spec, patterns := range goldenPatterns {
		rules := patternRules(t, spec)
		for _, rules := range []*canon.Rules{rules, patternRules(t, rules.String())} {
			for raw, want := range patterns {
				if got := rules.Pattern(raw); got != want {
					t.Errorf("%q with %s: got %q, want %q", raw, rules, got, want)
				}
			}
		}
	}
}

func TestPatternRulesNormalForm(t *testing.T) {
	for spec, want := range map[string]string{
		`{"placeholder":"{id}","routes":[]}`:                          "default",
		`{"routes":["/b/{x}/","/a b","/b/{y}","/"]}`:                  `{"routes":["/","/a%20b","/b/{x}"]}`,
		`{"routes":["HTTP://Example.com.:80/{x}","http://wiki/{x}"]}`: `{"routes":["//wiki/{x}","example.com/{x}"]}`,
	} {
		if got := patternRules(t, spec).String(); got != want {
			t.Errorf("%s: got %s, want %s", spec, got, want)
		}
	}
}

func TestInvalidPatternRules(t *testing.T) {
	for spec, want := range map[string]string{
		`{"placeholder":""}`:                  "placeholder: want 1 to 64 bytes",
		`{"routes":[""]}`:                     "want a slash or a host",
		`{"routes":["users/{name}"]}`:         "want a slash or a host",
		`{"routes":["*.example.com/{name}"]}`: "want one host",
		`{"routes":["/users/:name"]}`:         `"/users/:name": for :name write {name}`,
		`{"routes":["/users/<int:id>"]}`:      "write {name}",
		`{"routes":["/users/[name]"]}`:        "write {name}",
	} {
		if _, err := canon.ParseRules(spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got error %v, want %q", spec, err, want)
		}
	}
}

func TestPatternOfTooLongPath(t *testing.T) {
	var failure *canon.Error
	if _, err := canon.AppendPattern(nil, strings.Repeat("/a", canon.MaxLength)); !errors.As(err, &failure) || failure.Reason != canon.TooLong {
		t.Errorf("got error %v", err)
	}
}

func TestPatternAllocations(t *testing.T) {
	routes := make([]string, 5000)
	for i := range routes {
		routes[i] = fmt.Sprintf(`"/section%d/{name}"`, i)
	}
	rules := patternRules(t, `{"routes":[`+strings.Join(routes, ",")+`]}`)
	dst := make([]byte, 0, 256)
	for name, test := range map[string]struct {
		call func()
		want float64
	}{
		"AppendPattern":  {func() { _, _ = canon.AppendPattern(dst, "https://example.com/Jan-2024/cus_NffrFeUfNV2Hib/4jv-jai-fe2") }, 0},
		"a route":        {func() { _, _ = rules.AppendPattern(dst, "https://example.com:8443/section77/ann") }, 0},
		"nothing to add": {func() { canon.Pattern("https://example.com/about/?a=1") }, 0},
		"invalid":        {func() { canon.Pattern("not a URL") }, 0},
		"an id":          {func() { canon.Pattern("https://example.com/posts/42") }, 1},
	} {
		if got := testing.AllocsPerRun(100, test.call); got > test.want {
			t.Errorf("%s: %v allocations, want %v", name, got, test.want)
		}
	}
}

func FuzzPattern(f *testing.F) {
	for _, patterns := range goldenPatterns {
		for raw := range patterns {
			f.Add(raw, "example.com/{a}.{b}/{c...}")
		}
	}
	f.Fuzz(func(t *testing.T, raw, route string) {
		pattern, err := canon.AppendPattern(nil, raw)
		if got := canon.Pattern(raw); got != string(pattern) || (got == "") != (err != nil) || strings.ContainsAny(got, "?#\n") {
			t.Errorf("%q: Pattern is %q, AppendPattern %q, %v", raw, got, pattern, err)
		}
		// Leading space takes a URL or path past the shortcut for plain ones.
		if padded := canon.Pattern(" " + raw); (strings.HasPrefix(raw, "http") || strings.HasPrefix(raw, "/")) && padded != string(pattern) {
			t.Errorf("%q: the pattern is %q, and with a space before it %q", raw, pattern, padded)
		}
		if _, keyErr := canon.URL(raw); keyErr == nil && err != nil {
			t.Errorf("%q has a key and no pattern: %v", raw, err)
		}
		rules, err := canon.ParseRules(fmt.Sprintf(`{"routes":[%q]}`, route))
		if err != nil {
			return
		}
		again := patternRules(t, rules.String())
		if again.String() != rules.String() || again.Pattern(raw) != rules.Pattern(raw) {
			t.Errorf("%q: %s reads back as %s", raw, rules, again)
		}
	})
}

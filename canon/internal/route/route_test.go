package route

import (
	"slices"
	"strings"
	"testing"
)

func mustParse(t *testing.T, path string) Template {
	t.Helper()
	template, err := Parse(path, strings.NewReplacer(" ", "%20").Replace)
	if err != nil {
		t.Fatal(err)
	}
	return template
}

func TestMatch(t *testing.T) {
	templates := []string{
		"/", "/users/{name}", "/users/me", "/users/{name}/posts/{post}", "/users/me/settings/", "/users/{name}.json",
		"/users/@{handle}", "/{section}/all/feed", "/files/{path...}", "/files/{name}", "/compare/{base}...{head}", "/a b/{c}",
	}
	for range 2 {
		var tree Tree
		for _, path := range templates {
			tree.Add(mustParse(t, path))
		}
		for path, want := range map[string]string{
			"":                     "",
			"/users/alice":         "/users/{name}",
			"/users/me":            "/users/me",
			"/users/me/settings":   "/users/me/settings",
			"/users/me/posts/1":    "/users/{name}/posts/{post}",
			"/users/all/feed":      "/{section}/all/feed",
			"/users/alice.json":    "/users/{name}.json",
			"/users/.json":         "/users/{name}",
			"/users/@alice.json":   "/users/@{handle}",
			"/files/a":             "/files/{name}",
			"/files/a/b/c":         "/files/{path...}",
			"/compare/v1.0...main": "/compare/{base}...{head}",
			"/a%20b/c":             "/a%20b/{c}",
			"/compare/...main":     "none",
			"/compare/main...":     "none",
			"/files":               "none",
			"/users":               "none",
			"/Users/alice":         "none",
			"/users//posts/1":      "none",
			"/users/alice/posts":   "none",
		} {
			got := "none"
			if match := tree.Match(path); match != nil {
				got = match.String()
			}
			if got != want {
				t.Errorf("%q: got %q, want %q", path, got, want)
			}
		}
		slices.Reverse(templates) // order must not matter
	}
}

func TestFirstNameStays(t *testing.T) {
	var tree Tree
	if !tree.Add(mustParse(t, "/a/{x}")) || tree.Add(mustParse(t, "/a/{y}")) || tree.Match("/a/b").String() != "/a/{x}" {
		t.Error("/a/{y} should be a repeat of /a/{x}")
	}
}

func TestParseErrors(t *testing.T) {
	for path, want := range map[string]string{
		"/a/{name":       "in braces",
		"/a/{}":          "in braces",
		"/a/{id:[0-9]+}": "in braces",
		"/a/x{rest...}":  "in braces",
		"/{rest...}/a":   "must come last",
		"/a/:name":       "write {name}",
		"/a/*":           "write {name}",
		"/a?id={id}":     "no query",
		"/\r/a":          "control character",
	} {
		if _, err := Parse(path, strings.Clone); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got error %v, want %q", path, err, want)
		}
	}
}

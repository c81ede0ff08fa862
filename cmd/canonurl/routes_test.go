package main

import (
	"fmt"
	"strings"
	"testing"
)

func TestPattern(t *testing.T) {
	equal(t, mustRun(t, "pattern", "https://Example.com/posts/42/?a=1", "/product-43"), "https://example.com/posts/{id}\n/product-{id}\n")
	res := run(t, "/posts/42\nTODO: read this\n\n/users/ann\n", "pattern", "--rules", `{"placeholder":"0","routes":["/users/{name}"]}`)
	equal(t, res.stdout, "/posts/0\n\n\n/users/{name}\n")
}

func TestRoutes(t *testing.T) {
	var urls, rows []string
	for name := range strings.FieldsSeq("ann bob cleo dev eve finn gus hana" + strings.Repeat(" me", 20)) {
		url := "https://example.com/users/" + name + "/posts"
		urls, rows = append(urls, url), append(rows, fmt.Sprintf("('%s', '%[1]s')", url))
	}
	lines := strings.Join(urls, "\n")
	db := newDatabase(t, "CREATE TABLE events(url, page); INSERT INTO events VALUES (NULL, 'junk'), "+strings.Join(rows, ","))
	const want = `{
  "routes": [
    "example.com/users/me/posts",
    "example.com/users/{name}/posts"
  ]
}
`
	equal(t, mustRun(t, "routes", writeFile(t, "urls.txt", lines)), want)
	equal(t, run(t, lines, "routes", "-").stdout, want)
	equal(t, mustRun(t, "routes", db, "events"), want)
	equal(t, mustRun(t, "routes", db, "events", "page"), want)
	equal(t, run(t, strings.ReplaceAll(lines, "https://example.com", ""), "routes", "-").stdout, strings.ReplaceAll(want, "example.com", ""))
	equal(t, mustRun(t, "pattern", "--rules", writeFile(t, "routes.json", want), "example.com/users/zoe/posts"), "https://example.com/users/{name}/posts\n")

	mustFail(t, "events", "routes", db, "visits")
	mustFail(t, "no URL", "routes", newDatabase(t, "CREATE TABLE t(url); INSERT INTO t VALUES ('not this')"), "t")
}

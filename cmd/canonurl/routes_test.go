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

func TestRoutesFromOpenAPI(t *testing.T) {
	const (
		inYAML = "# Pets\nopenapi: 3.1.0\nservers: [{url: 'https://api.example.com/v1'}]\npaths:\n  /pets/{pet}: {get: {}}\n"
		want   = "{\n  \"routes\": [\n    \"/v1/pets/{pet}\"\n  ]\n}\n"
	)
	padding := `{"x": "` + strings.Repeat("x", 300_000) + `"}`
	sorted := `{"basePath": "/v1", "definitions": ` + padding + `, "paths": {"/pets/{pet}": {}}, "swagger": "2.0"}`
	equal(t, mustRun(t, "routes", writeFile(t, "api.yaml", inYAML)), want)
	equal(t, mustRun(t, "routes", writeFile(t, "api.json", "\uFEFF"+sorted)), want)
	equal(t, run(t, inYAML, "routes", "-").stdout, want)
	equal(t, run(t, `{"info": `+padding+", "+sorted[1:], "routes", "--format", "openapi", "-").stdout, want)

	res := run(t, "/v1/pets/rex\n/v1/jobs/7\n/v1/jobs/undefined\n", "routes", "-", writeFile(t, "api.yaml", inYAML))
	equal(t, res.stdout, strings.Replace(want, `{pet}"`, "{pet}\",\n    \"/v1/jobs/{id}\"", 1))
	equal(t, res.stderr, "2 routes from 1 OpenAPI document and 3 URLs; 0 not a URL\n")

	mustFail(t, "api.yaml: invalid OpenAPI document", "routes", writeFile(t, "api.yaml", inYAML+"  - broken"))
}

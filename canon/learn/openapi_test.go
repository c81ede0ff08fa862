package learn_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/canonurl/canonurl/canon/learn"
)

func TestOpenAPIRoutes(t *testing.T) {
	for scenario, test := range map[string]struct{ document, want string }{
		"JSON": {
			`{"openapi": "3.0.3", "paths": {"/": {}, "/pets/": {}, "/pets/{pet-id}.json": {}, "x-order": [1]}}`,
			"/ /pets /pets/{pet-id}.json",
		},
		"Swagger in YAML": {
			"swagger: 2.0\nhost: api.example.com\nbasePath: /v2/\npaths:\n  /pets/{id}:\n    get: {responses: {200: {}}}\n  /{owner}: {}",
			"/v2/pets/{id} api.example.com/v2/{owner}",
		},
		"servers": {
			`{"openapi": "3.1.0", "paths": {"/pets": {}}, "servers": [{"url": "https://example.com/api/"}, {"url": "/v1"},
				{"url": "./v2"}, {"url": "example.com:8080/v3"}, {"url": "{root}/v4"}, {"url": "v5"}]}`,
			"/api/pets /v1/pets /v2/pets /v3/pets /v4/pets /v5/pets",
		},
		"variables of a server": {
			"openapi: 3.0.0\npaths: {'/{pet}': {}}\nservers:\n- url: https://{region}.example.com/v{major}\n" +
				"  variables: {region: {default: eu}, major: {default: 2, enum: [1, 2]}}",
			"eu.example.com/v1/{pet} eu.example.com/v2/{pet}",
		},
		"servers of a path and of an operation": {
			`{"openapi": "3.1.0", "servers": [{"url": "/all"}], "paths": {"/a": {"servers": [{"url": "/path"}], "get": {}},
				"/b": {"get": {}, "put": {"servers": [{"url": "/put"}]}}, "/c": {"put": {"servers": [{"url": "/put"}]}}}}`,
			"/all/b /path/a /put/b /put/c",
		},
		"other spellings": {
			`{"openapi": "3.0.0", "paths": {"/a/{proxy+}": {}, "/b/:id/c": {}, "/d/{id}#Action=Get": {}, "/e{?page}": {}, "/f/*": {},
				"/g/{user id}": {}, "/h/{}": {}}}`,
			"/a/{proxy...} /b/{id}/c /d/{id} /e /f/{name...} /g/{user_id} /h/{name}",
		},
	} {
		got, err := learn.OpenAPIRoutes(strings.NewReader(test.document))
		if diff := cmp.Diff(strings.Fields(test.want), got); diff != "" || err != nil {
			t.Errorf("%s: %v\n%s", scenario, err, diff)
		}
	}
}

func TestInvalidOpenAPI(t *testing.T) {
	for document, want := range map[string]string{
		`{"paths": {"/a": {}}}`:                         "not an OpenAPI document",
		`{"openapi": "3.1.0", "webhooks": {}}`:          "has no paths",
		`{"openapi": "3.1.0", "paths": {"/a": {}`:       "invalid OpenAPI document",
		`{"openapi": "3.1.0", "paths": {"/a": []}}`:     `path "/a"`,
		`{"openapi": "3.1.0", "paths": {"/a/{b": {}}}`:  `"/a/{b"`,
		"openapi: 3.1.0\npaths: {$ref: ./paths.yaml}\n": "bundle",
	} {
		if _, err := learn.OpenAPIRoutes(strings.NewReader(document)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got error %v, want %q", document, err, want)
		}
	}
}

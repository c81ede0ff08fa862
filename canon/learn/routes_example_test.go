package learn_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/canonurl/canonurl/canon"
	"github.com/canonurl/canonurl/canon/learn"
)

func ExampleRouteLearner() {
	var learner learn.RouteLearner
	for _, user := range []string{"me", "ingrid", "kofi77", "priya", "Sven", "tariq"} {
		learner.Add("https://example.com/users/" + user + "/posts")
	}
	routes := learner.Routes()
	fmt.Println(routes)

	rules, err := canon.Spec{Routes: routes}.Compile()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(rules.Pattern("https://example.com/users/zoe/posts"))
	// Output:
	// [example.com/users/me/posts example.com/users/{name}/posts]
	// https://example.com/users/{name}/posts
}

func ExampleOpenAPIRoutes() {
	routes, err := learn.OpenAPIRoutes(strings.NewReader(`
openapi: 3.1.0
servers:
  - url: https://api.example.com/v1
paths:
  /pets/{pet}: {}
  /pets/search: {}
`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(routes)
	// Output: [/v1/pets/search /v1/pets/{pet}]
}

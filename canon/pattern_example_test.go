package canon_test

import (
	"fmt"
	"log"

	"github.com/canonurl/canonurl/canon"
)

func ExamplePattern() {
	fmt.Println(canon.Pattern("https://example.com/posts/42?page=2"))
	fmt.Println(canon.Pattern("/questions/11/on-green-tea"))
	fmt.Println(canon.Pattern("/users/7/reset-password"))
	// Output:
	// https://example.com/posts/{id}
	// /questions/{id}/{id}
	// /users/{id}/reset-password
}

func ExampleRules_Pattern() {
	rules, err := canon.Spec{Routes: []string{"/users/{name}", "/users/me"}}.Compile()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(rules.Pattern("https://example.com/users/alice"))
	fmt.Println(rules.Pattern("https://example.com/users/me"))
	// Output:
	// https://example.com/users/{name}
	// https://example.com/users/me
}

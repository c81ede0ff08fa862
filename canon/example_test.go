package canon_test

import (
	"fmt"
	"log"

	"github.com/canonurl/canonurl/canon"
)

func ExampleURL() {
	fmt.Println(canon.URL("https://Example.com/Post/?utm_source=tw&ref=home#top"))
	_, err := canon.URL("TODO: read this")
	fmt.Println(err)
	// Output:
	// https://example.com/Post <nil>
	// "TODO: read this": text with a colon, not a URL
}

func ExampleSamePage() {
	fmt.Println(canon.SamePage("https://youtu.be/AAAAbbbb111", "http://m.youtube.com/watch?v=AAAAbbbb111&feature=share"))
	fmt.Println(canon.SamePage("https://example.com/a", "https://example.com/A"))
	// Output:
	// true
	// false
}

func ExampleParseRules() {
	rules, err := canon.ParseRules(`{"profile":"loose","drop":["sid"]}`)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(rules.URL("http://www.example.com/topic?sid=9&id=7"))
	// Output: https://example.com/topic?id=7 <nil>
}

func ExampleExplain() {
	for _, step := range canon.Explain("https://Example.com/Post/?utm_source=tw&ref=home#top").Steps {
		fmt.Printf("%s: %s\n", step.Rule, step.Detail)
	}
	// Output:
	// case: scheme and host in lower case
	// trailing-slash: /Post/ -> /Post
	// tracker: utm_source=tw
	// ref: ref=home
	// fragment: #top
}

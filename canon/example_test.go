package canon_test

import (
	"flag"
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

func ExampleAppend() {
	var key []byte
	for _, url := range []string{"https://Example.com/a/", "no URL"} {
		var err error
		key, err = canon.Append(key[:0], url)
		fmt.Printf("%q %v\n", key, err)
	}
	// Output:
	// "https://example.com/a" <nil>
	// "" "no URL": not an absolute URL
}

func ExampleHash() {
	a, _ := canon.Hash("https://example.com/a?utm_source=x")
	fmt.Println(a == canon.HashKey([]byte("https://example.com/a")))
	// Output: true
}

func ExampleClean() {
	fmt.Println(canon.Clean("http://Example.com/Post/?z=1&utm_source=tw&a=2#top"))
	// Output: http://Example.com/Post/?z=1&a=2#top <nil>
}

func ExampleSpec_Compile() {
	rules, err := canon.Spec{Hosts: map[string]canon.HostSpec{"example.com": {
		HTTPS:   true,
		Aliases: []string{"m.example.com"},
		Pages:   []canon.PageSpec{{Path: []string{"/item/{id:digits}/*"}, To: "/item/{id}"}},
	}}}.Compile()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(rules.URL("http://m.example.com/item/7/blue-mug"))
	// Output: https://example.com/item/7 <nil>
}

func ExampleBuiltin() {
	spec, err := canon.Builtin("youtube.com")
	if err != nil {
		log.Fatal(err)
	}
	youtube := spec.Hosts["www.youtube.com"]
	youtube.Aliases = append(youtube.Aliases, "tube.example.org")
	spec.Hosts["www.youtube.com"] = youtube

	rules, err := spec.Compile()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(rules.URL("https://tube.example.org/shorts/AAAAbbbb111"))
	// Output: https://www.youtube.com/watch?v=AAAAbbbb111 <nil>
}

func ExampleRules_UnmarshalText() {
	var rules canon.Rules
	flags := flag.NewFlagSet("crawler", flag.ExitOnError)
	flags.TextVar(&rules, "rules", canon.Default(), "which URLs count as one page")
	if err := flags.Parse([]string{"-rules", "loose"}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(&rules, rules.SamePage("http://example.com", "https://www.example.com"))
	// Output: loose true
}

func ExampleResolve() {
	fmt.Println(canon.Resolve("https://example.com/blog/post", "../about?a=b c"))
	// Output: https://example.com/about?a=b%20c <nil>
}

func ExamplePart_Of() {
	fmt.Println(canon.Host.Of("https://Bücher.example/a"))
	// Output: xn--bcher-kva.example true
}

func ExampleParam() {
	fmt.Println(canon.Param("https://example.com/?q=caf%C3%A9+noir", "q"))
	fmt.Println(canon.Param("https://example.com/?q=caf%E9", "q"))
	// Output:
	// café noir true
	// caf%E9 true
}

func ExampleDomain() {
	fmt.Println(canon.Domain("https://news.bbc.co.uk/a"))
	// Output: bbc.co.uk true
}

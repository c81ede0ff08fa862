package main

import (
	"log"
	"os"
)

func Example() {
	dir, err := os.MkdirTemp("", "recipe")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	if err := os.Chdir(dir); err != nil {
		log.Fatal(err)
	}
	main()
	main()
	// Output:
	// [https://Example.com/Post/?utm_source=tw https://example.com/About]
	// [https://Example.com/Post/?utm_source=tw https://example.com/About]
}

package recipes_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestPageQuotesOnlyCodeThatRuns(t *testing.T) {
	var recipes string
	for _, file := range must(filepath.Glob("*_test.go")) {
		recipes += string(must(os.ReadFile(file)))
	}
	fences := regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(string(must(os.ReadFile("../go.md"))), -1)
	if len(fences) == 0 {
		t.Fatal("go.md has no Go code")
	}
	for _, fence := range fences {
		for line := range strings.Lines(fence[1]) {
			if !strings.Contains(recipes, strings.TrimSpace(line)) {
				t.Errorf("no recipe has this line of go.md: %s", line)
			}
		}
	}
}

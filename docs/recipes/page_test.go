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
	for _, pattern := range []string{"*.go", "*/*.go", "testdata/*/*.sql"} {
		for _, file := range must(filepath.Glob(pattern)) {
			recipes += string(must(os.ReadFile(file)))
		}
	}
	fences := regexp.MustCompile("(?s)```(?:go|sql|sqlite)\n(.*?)```").FindAllStringSubmatch(string(must(os.ReadFile("../go.md"))), -1)
	if len(fences) == 0 {
		t.Fatal("go.md has no code")
	}
	for _, fence := range fences {
		for line := range strings.Lines(fence[1]) {
			if !strings.Contains(recipes, strings.TrimSpace(line)) {
				t.Errorf("no recipe has this line of go.md: %s", line)
			}
		}
	}
}

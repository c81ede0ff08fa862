package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestPythonRecipes(t *testing.T) {
	for recipe, module := range map[string]string{"django": "django", "sqlalchemy": "alembic"} {
		t.Run(recipe, func(t *testing.T) {
			u := newUser(t)
			python := u.pipInstall(nativeWheel(t), module)
			u.run(python, "-B", "-m", "unittest", "discover", "--start-directory", filepath.Join(checkout, "docs", "recipes", recipe))
		})
	}
}

func TestNodeRecipe(t *testing.T) {
	newNodeUser(t).runNodeRecipe(program(t, "node"))
}

func TestPythonExamples(t *testing.T) {
	u := newUser(t)
	python := u.pipInstall(nativeWheel(t))
	for _, page := range []string{"docs/python.md", "sqlfunc/loadable/python/README.md"} {
		u.checkExamples(page, "python", "#", python, "example.py")
	}
}

func TestNodeExamples(t *testing.T) {
	u := newNodeUser(t)
	for _, page := range []string{"docs/node.md", "sqlfunc/loadable/node/README.md"} {
		u.checkExamples(page, "js", "//", program(t, "node"), "example.mjs")
	}
}

// checkExamples checks a page's code in one language. An example whose first line is a comment that names a file
// under docs/recipes must quote that file. Any other is run, and must print the comment on its last line.
func (u *user) checkExamples(page, language, comment, interpreter, file string) {
	u.t.Helper()
	fences := regexp.MustCompile("(?s)```"+language+"\n(.*?)\n```").FindAllStringSubmatch(read(u.t, filepath.Join(checkout, page)), -1)
	if len(fences) == 0 {
		u.t.Errorf("%s has no examples", page)
	}
	for _, fence := range fences {
		code := fence[1]
		firstLine, rest, _ := strings.Cut(code, "\n")
		if name, ok := strings.CutPrefix(firstLine, comment+" recipes/"); ok {
			recipe := read(u.t, filepath.Join(checkout, "docs", "recipes", name))
			for paragraph := range strings.SplitSeq(rest, "\n\n") {
				if !strings.Contains(recipe, strings.TrimSpace(paragraph)) {
					u.t.Errorf("%s quotes what %s does not have:\n%s", page, name, paragraph)
				}
			}
			continue
		}
		check(u.t, os.WriteFile(u.path(file), []byte(code), 0o666))
		if got := u.run(interpreter, file); !strings.HasSuffix(code, "\n"+comment+" "+got) {
			u.t.Errorf("%s:\n%s\nprints\n%s", page, code, got)
		}
	}
}

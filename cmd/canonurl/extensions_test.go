package main

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// buildExtension compiles testdata/double.c, and returns the library's path.
func buildExtension(t *testing.T) string {
	t.Helper()
	headers, err := exec.Command("go", "list", "-f", "{{.Dir}}", "github.com/mattn/go-sqlite3").Output()
	if err != nil {
		t.Fatal(err)
	}
	library := filepath.Join(t.TempDir(), "double.so")
	compile := exec.Command("cc", "-shared", "-fPIC", "-I", strings.TrimSpace(string(headers)), "-o", library, "testdata/double.c")
	if output, err := compile.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return library
}

func TestVerbsLoadExtensions(t *testing.T) {
	library := buildExtension(t)
	t.Chdir(filepath.Dir(library))
	load := "--load-extension=" + filepath.Base(library)
	equal(t, mustRun(t, "sql", load, "--load-extension", library, ":memory:", "SELECT double_it(21)"), "42\n")

	// Nothing can write to this table without the extension.
	mustRun(t, "sql", load, "--create", "links.db", `CREATE TABLE links (id INTEGER PRIMARY KEY, url TEXT);
		CREATE INDEX doubled ON links (double_it(id));
		INSERT INTO links (url) VALUES ('https://example.com/a'), ('https://example.com/a/')`)
	mustFail(t, "double_it", "migrate", "links.db", "links", "--keep", "first")
	for _, step := range []struct {
		args []string
		rows string
	}{
		{[]string{"dupes", "links.db", "links"}, "2"},
		{[]string{"migrate", "links.db", "links", "--keep", "first"}, "1"},
		{[]string{"import", "links.db", writeFile(t, "more.txt", "https://example.com/b\n")}, "2"},
		{[]string{"check", "links.db"}, "2"},
		{[]string{"undo", "links.db", "links"}, "3"},
	} {
		mustRun(t, append(step.args, load)...)
		equal(t, query(t, "links.db", "SELECT count(url) FROM links"), step.rows)
	}
	mustFail(t, "missing.so", "sql", "--load-extension", "./missing.so", "links.db", "SELECT 1")
}

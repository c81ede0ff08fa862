package recipes_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestSQLC(t *testing.T) {
	if _, err := exec.LookPath("sqlc"); err != nil {
		t.Skip("sqlc is not installed")
	}
	project, migrations := t.TempDir(), linkMigrations()
	check(os.CopyFS(project, os.DirFS("testdata/sqlc")))
	check(os.CopyFS(filepath.Join(project, "migrations"), migrations))
	if output, err := exec.Command("sqlc", "generate", "--file", filepath.Join(project, "sqlc.yaml")).CombinedOutput(); err != nil {
		t.Fatalf("sqlc: %v\n%s", err, output)
	}

	database := filepath.Join(project, "links.db")
	check(migrateUp(database, migrations))
	args := append([]string{"run", "-tags=sqlite_fts5"}, must(filepath.Glob(filepath.Join(project, "*.go")))...)
	output, err := exec.Command("go", append(args, database)...).CombinedOutput()
	if want := "added 1\nadded 0\n1 https://example.com/Post\n"; err != nil || string(output) != want {
		t.Errorf("the program printed %q (%v), want %q", output, err, want)
	}
}

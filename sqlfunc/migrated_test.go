package sqlfunc_test

import (
	"errors"
	"fmt"
	"os"
	osexec "os/exec"
	"path/filepath"
	"testing"

	"github.com/canonurl/canonurl/migrate"
	"github.com/canonurl/canonurl/sqlfunc"
)

func TestGuardKeepsTheFileSoundWhenTheFunctionChanges(t *testing.T) {
	db := open(t, tempFile(t)+"?_fk=1")
	db.SetMaxOpenConns(1)
	exec(t, db, `CREATE TABLE links(id INTEGER PRIMARY KEY, url TEXT, title TEXT);
		INSERT INTO links VALUES (1, 'https://example.com/a/', 'old')`)
	if _, err := migrate.Apply(t.Context(), db, migrate.Key{Table: "links", Column: "url"}); err != nil {
		t.Fatal(err)
	}

	conn, err := db.Conn(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	err = conn.Raw(func(raw any) error {
		return raw.(*sqlfunc.Conn).RegisterFunc("canonical_url", func(url any) string { return fmt.Sprint(url) }, true)
	})
	if err := errors.Join(err, conn.Close()); err != nil {
		t.Fatal(err)
	}
	for _, statement := range []string{
		`UPDATE links SET title = 'new'`,
		`UPDATE OR IGNORE links SET title = 'new'`,
		`INSERT INTO links(id, url) VALUES (1, 'https://example.com/b') ON CONFLICT (id) DO UPDATE SET title = 'new'`,
		`INSERT INTO links(url) VALUES ('https://example.com/a') ON CONFLICT (url_key) DO UPDATE SET title = 'new'`,
	} {
		_, err := db.Exec(statement)
		expectError(t, err, "links.url_key is stale")
		expect(t, db, "ok", `PRAGMA integrity_check`)
	}
	expect(t, db, "old", `SELECT group_concat(title) FROM links`)
	exec(t, db, `DELETE FROM links WHERE id = 1`)
	expect(t, db, "ok", `PRAGMA integrity_check`)
}

func TestProgramInAnotherModule(t *testing.T) {
	checkout, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	module := t.TempDir()
	sums, err := os.ReadFile("../go.sum") // so that the build needs no network
	err = errors.Join(err, os.WriteFile(filepath.Join(module, "go.sum"), sums, 0o600), os.CopyFS(module, os.DirFS("testdata/app")))
	if err != nil {
		t.Fatal(err)
	}
	var output []byte
	for _, args := range [][]string{
		{"mod", "init", "example.com/app"},
		{"mod", "edit", "-require=github.com/canonurl/canonurl@v0.0.0", "-replace=github.com/canonurl/canonurl=" + checkout},
		{"build", "-mod=mod", "-tags=sqlite_fts5"},
	} {
		command := osexec.CommandContext(t.Context(), "go", args...)
		command.Dir = module
		if output, err = command.CombinedOutput(); err != nil {
			t.Fatalf("go %v: %v\n%s", args, err, output)
		}
	}
	output, err = osexec.CommandContext(t.Context(), filepath.Join(module, "app"), tempFile(t)).CombinedOutput()
	if want := "[https://example.com/Post]\n"; err != nil || string(output) != want {
		t.Errorf("the program printed %q (%v), want %q", output, err, want)
	}
}

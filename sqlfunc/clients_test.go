package sqlfunc_test

import (
	"fmt"
	"os"
	osexec "os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/canonurl/canonurl/migrate"
)

// output runs a program that must succeed.
func output(t *testing.T, command *osexec.Cmd) string {
	t.Helper()
	text, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%.300s: %v\n%s", command, err, text)
	}
	return string(text)
}

func goCommand(cgo string, args ...string) *osexec.Cmd {
	command := osexec.Command("go", args...)
	command.Env = append(os.Environ(), "CGO_ENABLED="+cgo)
	return command
}

// A client is a program of its own that has the functions.
type client struct {
	name   string
	addKey func(t *testing.T, path string)
	run    func(t *testing.T, path, statements string)
}

func goClient(t *testing.T, name, cgo, tag string) client {
	program := filepath.Join(t.TempDir(), "writer.exe")
	output(t, goCommand(cgo, "build", "-tags", tag, "-o", program, "./testdata/writer"))
	run := func(t *testing.T, path, job string) { output(t, osexec.Command(program, path, job)) }
	return client{name, func(t *testing.T, path string) { run(t, path, "key") }, run}
}

// shellClient is the sqlite3 shell with the extension. It adds a key with the script of migrate.
func shellClient(t *testing.T) client {
	library := filepath.Join(t.TempDir(), "canonurl.so")
	output(t, goCommand("1", "build", "-buildmode=c-shared", "-o", library, "./loadable"))
	run := func(t *testing.T, path, statements string) {
		shell := osexec.Command("sqlite3", "-bail", "-init", os.DevNull, "-cmd", ".load '"+library+"'", path)
		shell.Stdin = strings.NewReader(statements)
		output(t, shell)
	}
	addKey := func(t *testing.T, path string) {
		run(t, path, `DELETE FROM links WHERE id NOT IN (SELECT min(id) FROM links GROUP BY canonical_url(url));`)
		script, err := migrate.Script(t.Context(), open(t, path), migrate.Key{Table: "links", Column: "url"})
		if err != nil {
			t.Fatal(err)
		}
		run(t, path, script)
	}
	return client{"extension", addKey, run}
}

func TestFileKeyedByOneClientIsWrittenByTheOthers(t *testing.T) {
	clients := []client{goClient(t, "go-sqlite3", "1", "sqlite_fts5"), goClient(t, "modernc", "0", "modernc"), goClient(t, "ncruces", "0", "ncruces")}
	if _, err := osexec.LookPath("sqlite3"); err == nil {
		clients = append(clients, shellClient(t))
	} else {
		t.Run("extension", func(t *testing.T) { t.Skip("the sqlite3 shell is not installed") })
	}
	for _, first := range clients {
		t.Run(first.name, func(t *testing.T) {
			path := tempFile(t)
			first.run(t, path, `CREATE TABLE links(id INTEGER PRIMARY KEY, url TEXT NOT NULL, saves INTEGER NOT NULL DEFAULT 0);
				INSERT INTO links(url) VALUES ('https://bücher.example/é'), ('https://BÜCHER.example/é/'), ('https://youtu.be/dQw4w9WgXcQ');`)
			first.addKey(t, path)
			for _, other := range clients {
				other.run(t, path, fmt.Sprintf(`INSERT INTO links(url) VALUES
					('https://xn--bcher-kva.example/%%C3%%A9?utm_source=%s'), ('https://www.youtube.com/watch?v=dQw4w9WgXcQ'), ('https://example.com/%[1]s')
					ON CONFLICT (url_key) DO UPDATE SET saves = saves + 1;
					UPDATE links SET url = url; VACUUM;`, other.name))
			}

			db := open(t, path)
			expect(t, db, 2+len(clients), `SELECT count(*) FROM links WHERE url_key = canonical_url(url)`)
			expect(t, db, 2, `SELECT count(*) FROM links WHERE saves = ?`, len(clients))
			expect(t, db, "ok", `PRAGMA integrity_check`)
		})
	}
}

func TestEachDriverCompilesNoOther(t *testing.T) {
	drivers := map[string]string{".": "github.com/mattn/go-sqlite3", "./modernc": "modernc.org/", "./ncruces": "github.com/ncruces/"}
	for folder := range drivers {
		dependencies := output(t, goCommand("1", "list", "-deps", folder, "../migrate", "../canon"))
		for other, module := range drivers {
			if compiles := strings.Contains(dependencies, module); compiles != (other == folder) {
				t.Errorf("a program with %s and migrate compiles %s: %t", folder, module, compiles)
			}
		}
	}
}

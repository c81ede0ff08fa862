package main

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestChecksumsCoverEveryFile(t *testing.T) {
	sums := read(t, released(t, "SHA256SUMS"))
	files, err := os.ReadDir(dist)
	check(t, err)
	if got := strings.Count(sums, "\n"); got != len(files)-1 {
		t.Errorf("%d checksums for %v", got, files)
	}
	_, err = runTool(t.Context(), dist, nil, program(t, "sha256sum"), "--check", "--strict", "SHA256SUMS")
	check(t, err)
}

func TestArchive(t *testing.T) {
	u := newUser(t, "gzip")
	u.run(program(t, "tar"), "xf", released(t, "canonurl-"+testVersion+"-linux-"+runtime.GOARCH+".tar.gz"))
	u.expect("v"+testVersion+" ", u.path("canonurl"), "--version")
	for _, holder := range []string{"The Go Authors", "Yasuhiro Matsumoto", "Kevin Atkinson"} {
		if !strings.Contains(read(t, u.path("NOTICES.txt")), holder) {
			t.Errorf("NOTICES.txt does not name %s", holder)
		}
	}
	u.expect("https://a.com/x", program(t, "sqlite3"), "-cmd", ".load ./canonurl.so", ":memory:", "SELECT canonical_url('A.com/x/')")
}

func TestWheel(t *testing.T) {
	u := newUser(t)
	python := u.pipInstall(nativeWheel(t))
	u.expect("v"+testVersion+" ", u.path("venv", "bin", "canonurl"), "--version")
	u.run(python, installedTest())
}

func TestWheelInATargetFolder(t *testing.T) {
	u := newUser(t)
	u.run(pythonWith(t), "-m", "pip", "install", "--no-index", "--target", ".", nativeWheel(t))
	u.expect(u.path("bin", "canonurl"), pythonWith(t), "-c", "import canonurl; print(canonurl.command_path())")
}

// Most Pythons have load_extension, so the route without it is forced here.
func TestPythonWithoutLoadExtension(t *testing.T) {
	u := newUser(t)
	u.expect("https://a.com/x", u.pipInstall(nativeWheel(t)), "-c", `
import sqlite3, canonurl
class Connection(sqlite3.Connection):
    def __getattribute__(self, name):
        if name.endswith("load_extension"):
            raise AttributeError(name)
        return super().__getattribute__(name)
db = sqlite3.connect(":memory:", factory=Connection)
canonurl.load(db)
print(db.execute("SELECT canonical_url('A.com/x/')").fetchone()[0])`)
}

func TestPlugins(t *testing.T) {
	u := newUser(t)
	python := u.pipInstall(nativeWheel(t), "datasette", "sqlite_utils")
	check(t, os.WriteFile(u.path("new.json"), []byte(`[{"url": "A.com/x/"}, {"url": "https://a.com/x#top"}]`), 0o666))
	u.run(python, "-m", "sqlite_utils", "create-table", "links.db", "links", "id", "integer", "url", "text", "--pk", "id")
	u.run(u.path("venv", "bin", "canonurl"), "migrate", "links.db", "links")
	u.run(python, "-m", "sqlite_utils", "insert", "links.db", "links", "new.json", "--ignore")
	u.expect(`["https://a.com/x"]`, python, "-m", "datasette", "links.db",
		"--get", "/links.json?_shape=arrayfirst&sql=SELECT+canonical_url(url)+FROM+links")
}

func TestNpmPackage(t *testing.T) {
	u := newNodeUser(t)
	u.expect(testVersion, program(t, "node"), "-p", "require('canonurl/package.json').version")
	u.expect("https://a.com/x", program(t, "sqlite3"), ":memory:",
		".load '"+u.run(program(t, "node"), "-p", "require('canonurl').getLoadablePath()")+"'", "SELECT canonical_url('A.com/x/')")
}

// newGitUser returns a user with the whole toolchain, and the URL of a repository of the checkout's files, tagged v1.5.0.
func newGitUser(t *testing.T) (u *user, url string) {
	t.Helper()
	git := program(t, "git")
	released(t, "SHA256SUMS") // which skips the test where tools are missing, and fills Go's caches
	u = newUser(t)
	u.setenv("PATH="+os.Getenv("PATH"), "GIT_ALLOW_PROTOCOL=file", "GIT_CONFIG_GLOBAL="+u.path("gitconfig"))
	u.run(git, "config", "--global", "user.name", "test")
	u.run(git, "config", "--global", "user.email", "test@example.com")
	u.run(git, "init", "--bare", "origin.git")
	for _, args := range [][]string{{"add", "--all"}, {"commit", "-m", "Test"}, {"tag", "v1.5.0"}} {
		u.run(git, append([]string{"--git-dir", u.path("origin.git"), "--work-tree", checkout}, args...)...)
	}
	return u, "file://" + u.path("origin.git")
}

func TestPipInstallFromGit(t *testing.T) {
	u, url := newGitUser(t)
	python := u.pipInstall("git+" + url + "#subdirectory=sqlfunc/loadable/python")
	u.expect("Version: 1.5.0\n", python, "-m", "pip", "show", "canonurl")
	u.run(python, installedTest())
}

func TestGoInstallFromGit(t *testing.T) {
	const module = "github.com/canonurl/canonurl"
	u, url := newGitUser(t)
	u.run("git", "config", "--global", "url."+url+".insteadOf", "https://"+module)
	// Dependencies come from this machine's module cache, and the made-up version stays out of it.
	u.run("go", "-C", checkout, "mod", "download")
	downloads := filepath.Join(u.run("go", "env", "GOMODCACHE"), "cache", "download")
	u.setenv("GOPROXY=file://"+downloads, "GONOPROXY="+module, "GOSUMDB=off", "GOFLAGS=-modcacherw -trimpath",
		"GOMODCACHE="+u.path("modules"), "GOBIN="+u.dir)
	u.setenv("CGO_CFLAGS=-O0") // SQLite is compiled anew for each module cache
	u.run("go", "install", "-tags", commandTags, module+"/cmd/canonurl@latest")
	u.expect("v1.5.0 ", u.path("canonurl"), "--version")
	u.expect("https://a.com/x", u.path("canonurl"), "sql", ":memory:", "SELECT canonical_url('A.com/x/') WHERE sqrt(4) = 2")
}

package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/canonurl/canonurl/canon"
)

const testVersion = "1.2.3-rc.4"

var (
	checkout, dist string
	// foreign names the folder of interpreters for other systems. With it, the tests build with --all.
	foreign = os.Getenv("CANONURL_FOREIGN")
)

func TestMain(m *testing.M) {
	var err error
	if checkout, err = filepath.Abs("../.."); err != nil {
		panic(err)
	}
	if dist, err = os.MkdirTemp("", "canonurl release"); err != nil { // with a space, which must survive every tool
		panic(err)
	}
	defer os.RemoveAll(dist)
	m.Run()
}

var buildRelease = sync.OnceValue(func() error {
	return release(context.Background(), options{out: dist, version: testVersion, all: foreign != ""}, io.Discard)
})

// released builds the release if need be, and returns its one file that matches pattern.
func released(t *testing.T, pattern string) string {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("the release's tests run on Linux")
	}
	program(t, "npm")
	pythonWith(t)
	check(t, buildRelease())
	files, err := filepath.Glob(filepath.Join(dist, pattern))
	if len(files) != 1 {
		t.Fatalf("the release's files that match %s: %q (%v)", pattern, files, err)
	}
	return files[0]
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return string(data)
}

// program returns the path of a program without which the test is skipped.
func program(t *testing.T, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		t.Skipf("%s is not installed", name)
	}
	return path
}

// pythonWith returns a Python that builds wheels and has the modules, or skips the test.
func pythonWith(t *testing.T, modules ...string) string {
	t.Helper()
	python, err := findPython(t.Context())
	if err != nil {
		t.Skip(err)
	}
	script := "import " + strings.Join(append(modules, "sys"), ", ") + "; assert sys.version_info >= (3, 11); print(sys.executable)"
	path, err := runTool(t.Context(), "", nil, python, "-c", script)
	if err != nil {
		t.Skipf("Python 3.11 or later with %q is not installed", modules)
	}
	return path
}

// user runs programs in a folder outside the checkout.
type user struct {
	t   *testing.T
	dir string
	env []string
}

// newUser returns a user whose PATH has only the named programs, and so neither Go nor a C compiler.
func newUser(t *testing.T, programs ...string) *user {
	t.Helper()
	bin := t.TempDir()
	for _, name := range programs {
		check(t, os.Symlink(program(t, name), filepath.Join(bin, name)))
	}
	goldenKeys := filepath.Join(checkout, "testdata", fmt.Sprintf("keys-v%d.tsv", canon.Version))
	return &user{t, t.TempDir(), []string{"PATH=" + bin, "NODE_PATH=", "GOLDEN_KEYS=" + goldenKeys}}
}

func (u *user) setenv(variables ...string) { u.env = append(u.env, variables...) }

func (u *user) path(parts ...string) string { return filepath.Join(u.dir, filepath.Join(parts...)) }

// run returns the output of a program that must succeed, and must not hang.
func (u *user) run(name string, args ...string) string {
	u.t.Helper()
	ctx, cancel := context.WithTimeout(u.t.Context(), 8*time.Minute)
	defer cancel()
	output, err := runTool(ctx, u.dir, u.env, name, args...)
	check(u.t, err)
	return output
}

func (u *user) expect(want, name string, args ...string) {
	u.t.Helper()
	if got := u.run(name, args...); !strings.Contains(got, want) {
		u.t.Errorf("%s %q printed\n%s\nwithout\n%s", name, args, got, want)
	}
}

// pipInstall installs a package in a new virtual environment that sees the modules, and returns its Python.
func (u *user) pipInstall(requirement string, modules ...string) string {
	u.t.Helper()
	u.run(pythonWith(u.t, modules...), "-m", "venv", "--system-site-packages", "--without-pip", "venv")
	python := u.path("venv", "bin", "python")
	u.run(python, "-m", "pip", "install", "--no-index", "--no-build-isolation", "--ignore-installed", requirement)
	return python
}

func nativeWheel(t *testing.T) string {
	t.Helper()
	return released(t, "canonurl-1.2.3rc4-py3-none-manylinux_2_*_"+map[string]string{"amd64": "x86_64", "arm64": "aarch64"}[runtime.GOARCH]+".whl")
}

// newNodeUser returns a user whose project has the npm package, better-sqlite3 and the Node recipe.
func newNodeUser(t *testing.T) *user {
	t.Helper()
	const findDriver = "require('node:sqlite'); path.dirname(require.resolve('better-sqlite3/package.json'))"
	driver, err := runTool(t.Context(), "", nil, program(t, "node"), "-p", findDriver)
	if err != nil {
		t.Skip("Node.js 22.13 or later, with better-sqlite3 on its NODE_PATH, is not installed")
	}
	u := newUser(t, "node")
	check(t, os.CopyFS(u.dir, os.DirFS(filepath.Join(checkout, "docs", "recipes", "node"))))
	u.run(program(t, "npm"), "install", "--offline", "--prefix", ".", released(t, "canonurl-"+testVersion+".tgz"))
	check(t, os.Symlink(driver, u.path("node_modules", "better-sqlite3")))
	return u
}

// runNodeRecipe tests the recipe on both drivers. node is the command that starts Node.js.
func (u *user) runNodeRecipe(node ...string) {
	u.t.Helper()
	for _, driver := range []string{"better-sqlite3", "node:sqlite"} {
		u.setenv("DRIVER=" + driver)
		u.expect("# fail 0", node[0], append(node[1:], "--test-reporter=tap", "links.test.mjs")...)
	}
}

func installedTest() string {
	return filepath.Join(checkout, "cmd", "release", "testdata", "test_installed.py")
}

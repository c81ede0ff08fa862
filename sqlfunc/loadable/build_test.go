package main_test

import (
	"context"
	"debug/elf"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

var buildDir, sourceDir string

func TestMain(m *testing.M) {
	var err error
	if sourceDir, err = os.Getwd(); err == nil {
		buildDir, err = os.MkdirTemp("", "canonurl-extension")
	}
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(buildDir)
	m.Run()
}

var build = sync.OnceValues(func() ([]byte, error) {
	command := exec.Command("go", "build", "-buildmode=c-shared", "-o", filepath.Join(buildDir, "canonurl.so"), sourceDir)
	command.Dir = sourceDir
	return command.CombinedOutput()
})

// library returns the built extension's path, without the suffix that SQLite adds.
func library(t *testing.T) string {
	t.Helper()
	if output, err := build(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return filepath.Join(buildDir, "canonurl")
}

// run returns the output of a command that must succeed, and must not hang.
func run(t *testing.T, input, name string, args ...string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, name, args...)
	command.Stdin = strings.NewReader(input)
	command.WaitDelay = time.Second
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%.2000s", name, err, output)
	}
	return string(output)
}

func TestExtensionHasNoSQLiteOfItsOwn(t *testing.T) {
	if dependencies := run(t, "", "go", "list", "-deps", "."); strings.Contains(dependencies, "go-sqlite3") {
		t.Error("the extension imports go-sqlite3")
	}
}

func TestRoutinesMatchSQLitesHeader(t *testing.T) {
	headers := strings.TrimSpace(run(t, "", "go", "list", "-f", "{{.Dir}}", "github.com/mattn/go-sqlite3"))
	source := fmt.Sprintf(`
		#include "%s/sqlite3ext.h"
		#include "../internal/glue/glue.h"
		#define X(slot, result, name, parameters) \
			_Static_assert(offsetof(sqlite3_api_routines, name) == slot * sizeof(void *), #name); \
			_Static_assert(__builtin_types_compatible_p(__typeof__(((sqlite3_api_routines *)0)->name), result(*) parameters), #name);
		CANONURL_SQLITE_ROUTINES(X)`, headers)
	run(t, source, "cc", "-fsyntax-only", "-I.", "-x", "c", "-")
}

// runtime_unix.c refers to this private symbol weakly, so that a build with a Go that lacks it still links.
func TestGoStillDefinesBindm(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the symbol is used only on Linux")
	}
	file, err := elf.Open(library(t) + ".so")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	symbols, err := file.Symbols()
	if err != nil {
		t.Fatal(err)
	}
	if !slices.ContainsFunc(symbols, func(s elf.Symbol) bool { return s.Name == "x_cgo_bindm" && s.Section != elf.SHN_UNDEF }) {
		t.Errorf("%s does not define x_cgo_bindm: forget_thread in runtime_unix.c needs another way to unbind a thread from Go", runtime.Version())
	}
}

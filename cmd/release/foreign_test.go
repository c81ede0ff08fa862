package main

import (
	"context"
	"debug/macho"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func needForeign(t *testing.T) {
	t.Helper()
	if foreign == "" {
		t.Skip("CANONURL_FOREIGN is not set; .ci/run --all sets it, and cross-builds")
	}
}

// useWine gives the user a Windows 10 of their own, and returns the program that enters it.
func (u *user) useWine() string {
	u.t.Helper()
	wine, server := program(u.t, "wine"), program(u.t, "wineserver")
	u.setenv("PATH="+os.Getenv("PATH"), "WINEPREFIX="+u.path("wine"), "WINEDEBUG=-all")
	u.run(wine, "winecfg", "-v", "win10")
	u.t.Cleanup(func() { // the server writes to its folder as it ends
		_, err := runTool(context.Background(), "", u.env, server, "--wait")
		check(u.t, err)
	})
	u.run("zig", "cc", "-target", "x86_64-windows-gnu", "-O2", "-shared", "-ladvapi32",
		"-o", u.path("wine", "drive_c", "windows", "system32", "bcryptprimitives.dll"),
		filepath.Join(checkout, "cmd", "release", "testdata", "bcryptprimitives.c"))
	return wine
}

func TestWindowsUnderWine(t *testing.T) {
	needForeign(t)
	u := newNodeUser(t)
	wine, windows := u.useWine(), filepath.Join(foreign, "win-64")

	u.run(pythonWith(t), "-m", "zipfile", "--extract", released(t, "*-windows-amd64.zip"), ".")
	u.expect("v"+testVersion+" ", wine, "canonurl.exe", "--version")
	u.expect("https://a.com/x", wine, filepath.Join(windows, "Library", "bin", "sqlite3.exe"), ":memory:",
		".load ./canonurl", "SELECT canonical_url('A.com/x/')")

	python := filepath.Join(windows, "python.exe")
	u.run(wine, python, "-m", "ensurepip", "--user")
	u.run(wine, python, "-m", "pip", "install", "--no-index", "--user", released(t, "*-win_amd64.whl"))
	u.run(wine, python, installedTest())

	const throughFile = `"$@" >output 2>&1; status=$?; cat output; exit $status` // Node.js cannot use Wine's Unix pipes
	u.runNodeRecipe("sh", "-c", throughFile, "sh", wine, filepath.Join(windows, "node.exe"))
}

func TestArm64UnderQemu(t *testing.T) {
	needForeign(t)
	u := newUser(t)
	qemu, python := program(t, "qemu-aarch64"), filepath.Join(foreign, "linux-aarch64", "bin", "python3")
	u.setenv("QEMU_LD_PREFIX=/usr/aarch64-linux-gnu", "EMULATOR="+qemu, "PYTHONUSERBASE="+u.dir)
	u.run(qemu, python, "-m", "pip", "install", "--no-index", "--user", released(t, "*-manylinux_2_17_aarch64.whl"))
	u.run(qemu, python, installedTest())
}

func TestOldGlibc(t *testing.T) {
	needForeign(t)
	u := newUser(t, "gzip")
	u.run(program(t, "tar"), "xf", released(t, "*-linux-amd64.tar.gz"))
	glibc := filepath.Join(foreign, "glibc", "x86_64-conda-linux-gnu", "sysroot", "lib64")
	const query = "SELECT canonical_url('A.com/x/')"
	for _, command := range [][]string{
		{u.path("canonurl"), "sql", ":memory:", query},
		{oldShell("3.33"), ":memory:", ".load ./canonurl", query},
	} {
		u.expect("https://a.com/x", filepath.Join(glibc, "ld-2.17.so"), append([]string{"--library-path", glibc}, command...)...)
	}
}

func oldShell(version string) string {
	return filepath.Join(foreign, "sqlite-"+version, "bin", "sqlite3")
}

// These are the limits that docs/install.md states.
func TestOldSQLite(t *testing.T) {
	needForeign(t)
	u := newUser(t, "gzip")
	u.run(program(t, "tar"), "xf", released(t, "*-linux-amd64.tar.gz"))
	u.run(oldShell("3.30"), "app.db", "CREATE TABLE other (x); CREATE TABLE links (url TEXT); INSERT INTO links VALUES ('A.com/x/')")
	script := u.run(u.path("canonurl"), "migrate", "app.db", "links", "--sql")
	check(t, os.WriteFile(u.path("key.sql"), []byte(script), 0o666))
	u.expect("https://a.com/x", oldShell("3.33"), "-bail", "app.db", ".load ./canonurl", ".read key.sql", "SELECT url_key FROM links")

	_, err := runTool(t.Context(), u.dir, nil, oldShell("3.30"), "app.db", "SELECT * FROM other")
	if err == nil || !strings.Contains(err.Error(), "malformed database schema") {
		t.Errorf("SQLite 3.30 on a keyed file: %v", err)
	}
}

// Nothing here can run macOS programs, so this checks what its loader would look for.
func TestMacOSExtensionHasItsEntryPoint(t *testing.T) {
	needForeign(t)
	for arch, cpu := range map[string]macho.Cpu{"amd64": macho.CpuAmd64, "arm64": macho.CpuArm64} {
		u := newUser(t, "gzip")
		u.run(program(t, "tar"), "xf", released(t, "*-darwin-"+arch+".tar.gz"))
		file, err := macho.Open(u.path("canonurl.dylib"))
		check(t, err)
		defer file.Close()
		isEntry := func(s macho.Symbol) bool { return s.Name == "_sqlite3_extension_init" }
		if file.Cpu != cpu || file.Type != macho.TypeDylib || !slices.ContainsFunc(file.Symtab.Syms, isEntry) {
			t.Errorf("%s: %v for %v, with %d symbols", arch, file.Type, file.Cpu, len(file.Symtab.Syms))
		}
	}
}

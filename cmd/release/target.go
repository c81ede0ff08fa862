package main

import (
	"debug/elf"
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
)

// target is a system to build for, under the name that each tool has for it.
type target struct {
	goos, goarch string
	node         string // process.platform and process.arch
	wheel        string // the wheel's platform tag; on Linux, %d stands for the minor version of glibc
	zig          string // empty for a build with this machine's own C compiler
}

const oldestMacOS = "13.0"

var allTargets = []target{
	{"linux", "amd64", "linux-x64", "manylinux_2_%d_x86_64", "x86_64-linux-gnu.2.17"},
	{"linux", "arm64", "linux-arm64", "manylinux_2_%d_aarch64", "aarch64-linux-gnu.2.17"},
	{"windows", "amd64", "win32-x64", "win_amd64", "x86_64-windows-gnu"},
	{"darwin", "amd64", "darwin-x64", "macosx_13_0_x86_64", "x86_64-macos." + oldestMacOS},
	{"darwin", "arm64", "darwin-arm64", "macosx_13_0_arm64", "aarch64-macos." + oldestMacOS},
}

func chooseTargets(all bool) ([]target, error) {
	if all {
		if _, err := exec.LookPath("zig"); err != nil {
			return nil, errors.New("--all needs zig on the PATH, as the C compiler for other systems")
		}
		return allTargets, nil
	}
	for _, t := range allTargets {
		if t.goos == runtime.GOOS && t.goarch == runtime.GOARCH {
			t.zig = ""
			return []target{t}, nil
		}
	}
	return nil, fmt.Errorf("there are no packages for %s/%s; docs/install.md shows how to build with go alone", runtime.GOOS, runtime.GOARCH)
}

func (t target) String() string { return t.goos + "-" + t.goarch }

func (t target) fileNames() (command, extension string) {
	switch t.goos {
	case "windows":
		return "canonurl.exe", "canonurl.dll"
	case "darwin":
		return "canonurl", "canonurl.dylib"
	}
	return "canonurl", "canonurl.so"
}

// wheelPlatform reads from Linux binaries which glibc they need, so that pip installs them only where they run.
func (t target) wheelPlatform(binaries ...string) (string, error) {
	if t.goos != "linux" {
		return t.wheel, nil
	}
	needed := 17 // the oldest that pip knows on every processor
	for _, path := range binaries {
		minor, err := glibcNeeded(path)
		if err != nil {
			return "", err
		}
		needed = max(needed, minor)
	}
	return fmt.Sprintf(t.wheel, needed), nil
}

// glibcNeeded returns N for a binary that needs glibc 2.N.
func glibcNeeded(path string) (int, error) {
	file, err := elf.Open(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	symbols, err := file.ImportedSymbols()
	if err != nil {
		return 0, err
	}
	needed := 0
	for _, symbol := range symbols {
		if rest, ok := strings.CutPrefix(symbol.Version, "GLIBC_2."); ok {
			digits, _, _ := strings.Cut(rest, ".")
			minor, err := strconv.Atoi(digits)
			if err != nil {
				return 0, fmt.Errorf("%s: symbol version %s: %w", path, symbol.Version, err)
			}
			needed = max(needed, minor)
		}
	}
	if needed == 0 {
		return 0, errors.New("this machine's C library is not glibc, and Go's shared libraries load with no other on Linux")
	}
	return needed, nil
}

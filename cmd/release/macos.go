package main

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

// dynamicImport matches a line with which Go's standard library names a function of macOS and its library.
var dynamicImport = regexp.MustCompile(`(?m)^//go:cgo_import_dynamic \S+ (\w+) "(/System/\S+|/usr/lib/libresolv\S+)"`)

// stubForm is Apple's text form of a library, which is all that a linker needs of it.
const stubForm = `--- !tapi-tbd
tbd-version: 4
targets: [ x86_64-macos, arm64-macos ]
install-name: '%s'
exports:
  - targets: [ x86_64-macos, arm64-macos ]
    symbols: [ %s ]
...
`

// writeMacOSStubs describes to the linker the system libraries that Go uses and zig does not know: those for
// certificates and DNS. Apple's SDK would do the same, but may be used only on a Mac.
func writeMacOSStubs(ctx context.Context, root string, env []string, dir string) error {
	const standardFiles = `{{if .Standard}}{{range .GoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}{{end}}`
	files, err := runTool(ctx, root, env, "go", "list", "-deps", "-f", standardFiles, "./cmd/canonurl", "./sqlfunc/loadable")
	if err != nil {
		return err
	}
	symbolsOf := map[string][]string{}
	for file := range strings.FieldsFuncSeq(files, func(r rune) bool { return r == '\n' }) {
		code, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		for _, match := range dynamicImport.FindAllStringSubmatch(string(code), -1) {
			symbolsOf[match[2]] = append(symbolsOf[match[2]], "_"+match[1])
		}
	}
	for library, symbols := range symbolsOf {
		name, _, _ := strings.Cut(path.Base(library), ".")
		stub := filepath.Join(dir, name+".tbd")
		if strings.Contains(library, ".framework/") {
			stub = filepath.Join(dir, name+".framework", name+".tbd")
		}
		if err := os.MkdirAll(filepath.Dir(stub), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(stub, fmt.Appendf(nil, stubForm, library, strings.Join(symbols, ", ")), 0o666); err != nil {
			return err
		}
	}
	return nil
}

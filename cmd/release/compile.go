package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const commandTags = "sqlite_fts5,sqlite_math_functions"

// build is a folder with one target's binaries. Its exported fields are written to manifest.json there, for setup.py.
type build struct {
	target        target
	dir           string
	Version       string `json:"version"`
	Command       string `json:"command"`
	Extension     string `json:"extension"`
	WheelPlatform string `json:"wheel_platform"`
}

func (b build) path(name string) string { return filepath.Join(b.dir, name) }

// compile builds the command and the extension into dir.
func compile(ctx context.Context, source source, target target, dir string) (build, error) {
	b := build{target: target, dir: dir, Version: source.version}
	b.Command, b.Extension = target.fileNames()
	env := []string{"CGO_ENABLED=1", "GOOS=" + target.goos, "GOARCH=" + target.goarch, "MACOSX_DEPLOYMENT_TARGET=" + oldestMacOS}
	ldflags := "-s -w -X main.release=v" + source.version
	if target.zig != "" {
		env = append(env, "CC=zig cc -target "+target.zig, "CGO_CFLAGS=-O2 -g0", "CGO_CPPFLAGS=", "CGO_LDFLAGS=")
	}
	if target.zig != "" && target.goos == "darwin" {
		stubs := filepath.Join(dir, "stubs")
		if err := writeMacOSStubs(ctx, source.root, env, stubs); err != nil {
			return b, err
		}
		ldflags += fmt.Sprintf(` -extldflags "'-L%s' '-F%[1]s'"`, stubs)
	}
	for _, args := range [][]string{
		{"-o", b.path(b.Command), "-tags", commandTags, "./cmd/canonurl"},
		{"-o", b.path(b.Extension), "-buildmode=c-shared", "./sqlfunc/loadable"},
	} {
		if _, err := runTool(ctx, source.root, env, "go", append([]string{"build", "-trimpath", "-ldflags", ldflags}, args...)...); err != nil {
			return b, err
		}
	}
	// Go also writes a header, for C programs that would call the library directly.
	if err := os.RemoveAll(b.path(strings.TrimSuffix(b.Extension, filepath.Ext(b.Extension)) + ".h")); err != nil {
		return b, err
	}
	if err := writeNotices(ctx, source.root, env, b.path(noticesName)); err != nil {
		return b, err
	}

	var err error
	if b.WheelPlatform, err = target.wheelPlatform(b.path(b.Command), b.path(b.Extension)); err != nil {
		return b, err
	}
	manifest, err := json.MarshalIndent(b, "", "  ")
	if err != nil {
		return b, err
	}
	return b, os.WriteFile(b.path("manifest.json"), manifest, 0o666)
}

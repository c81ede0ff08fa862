package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const noticesName = "NOTICES.txt"

var noticeFile = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice)(\.txt|\.md)?$`)

// writeNotices gathers the licences of the code and data in the binaries, which ask to be passed on with them.
func writeNotices(ctx context.Context, root string, env []string, path string) error {
	// Each line is a name and a folder: a package's, its module's, or Go's own.
	const folders = `{{if .Standard}}Go {{context.GOROOT}}{{else}}{{.ImportPath}} {{.Dir}}{{"\n"}}{{.Module.Path}} {{.Module.Dir}}{{end}}`
	list, err := runTool(ctx, root, env, "go", "list", "-deps", "-tags", commandTags, "-f", folders, "./cmd/canonurl", "./sqlfunc/loadable")
	if err != nil {
		return err
	}
	var notices bytes.Buffer
	for _, line := range slices.Compact(slices.Sorted(strings.SplitSeq(list, "\n"))) {
		name, dir, _ := strings.Cut(line, " ")
		entries, err := os.ReadDir(dir)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			if !noticeFile.MatchString(entry.Name()) {
				continue
			}
			text, err := os.ReadFile(filepath.Join(dir, entry.Name()))
			if err != nil {
				return err
			}
			fmt.Fprintf(&notices, "==== %s: %s\n\n%s\n", name, entry.Name(), text)
		}
	}
	return os.WriteFile(path, notices.Bytes(), 0o666)
}

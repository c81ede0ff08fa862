package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"

	"github.com/spf13/cobra"

	"github.com/canonurl/canonurl/canon/learn"
	"github.com/canonurl/canonurl/cmd/internal/linkfile"
)

const openAPIFormat = "openapi"

// readOpenAPIFiles returns the routes of the paths that are OpenAPI documents, and the other paths.
func readOpenAPIFiles(cmd *cobra.Command, format string, paths []string) (routes, others []string, err error) {
	if format != "" && format != openAPIFormat {
		return nil, paths, nil
	}
	for _, path := range paths {
		if format == "" && !isOpenAPI(cmd, path) {
			others = append(others, path)
			continue
		}
		documented, err := readOpenAPI(cmd, path)
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", inputName(path), err)
		}
		routes = append(routes, documented...)
	}
	return routes, others, nil
}

func readOpenAPI(cmd *cobra.Command, path string) ([]string, error) {
	input := cmd.InOrStdin()
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, errors.Unwrap(err)
		}
		defer file.Close()
		input = file
	}
	document, err := io.ReadAll(linkfile.FollowBOM(interruptible(cmd.Context(), input)))
	if err != nil {
		return nil, err
	}
	return learn.OpenAPIRoutes(document)
}

// openAPIStart matches a document's version, in YAML and in JSON. Sorted keys put that late, so it also matches their first.
var openAPIStart = regexp.MustCompile(`(?m)^["']?(openapi|swagger)["']?:\s*["']?\d|^(basePath|components|definitions):|` +
	`\A\s*\{((?s:.*)"(openapi|swagger)"\s*:\s*"\d\.\d|\s*"(basePath|components|consumes|definitions)"\s*:)`)

// isOpenAPI looks at the start of a file or of standard input, and uses none of it up.
// It leaves errors to whatever reads the input next.
func isOpenAPI(cmd *cobra.Command, path string) bool {
	const startLength = 64 << 10
	var input *bufio.Reader
	if path == "-" && !isTerminal(cmd.InOrStdin()) {
		input = bufio.NewReaderSize(interruptible(cmd.Context(), cmd.InOrStdin()), startLength)
		cmd.SetIn(input)
	} else if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || isDatabase(path) {
		return false // a pipe can be read only once
	} else {
		file, err := os.Open(path)
		if err != nil {
			return false
		}
		defer file.Close()
		input = bufio.NewReaderSize(file, startLength)
	}
	start, _ := input.Peek(startLength)
	text, _ := io.ReadAll(linkfile.FollowBOM(bytes.NewReader(start)))
	return openAPIStart.Match(text)
}

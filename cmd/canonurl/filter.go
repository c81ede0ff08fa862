package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/canonurl/canonurl/cmd/canonurl/internal/linkfile"
)

// appendFunc appends its result for raw to dst, or returns why there is none.
// Several goroutines call it at once.
type appendFunc func(dst []byte, raw string) ([]byte, error)

// filterLines prints one line for each argument, empty where there is no result.
// Without arguments, or for "-", it does so for each line of standard input.
// Each write is of whole lines.
func filterLines(cmd *cobra.Command, args []string, result appendFunc) (err error) {
	if len(args) == 0 {
		args = []string{"-"}
	}
	for _, arg := range args {
		if arg == "-" {
			err = result.filter(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout())
		} else {
			line, reason := result(nil, arg)
			if reason != nil {
				fmt.Fprintln(cmd.ErrOrStderr(), "canonurl:", safeText(reason.Error()))
			}
			_, err = cmd.OutOrStdout().Write(append(line, '\n'))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// filter works on every core, and prints in order. It holds nothing back while it
// waits for input, so that each answer reaches a program that is waiting for it.
func (result appendFunc) filter(ctx context.Context, in io.Reader, out io.Writer) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var readErr error
	pending := make(chan chan []byte, runtime.GOMAXPROCS(0))
	go func() {
		defer close(pending)
		readErr = linkfile.ReadBlocks(in, func(block string) bool {
			done := make(chan []byte, 1)
			go func() { done <- result.ofLines(block) }()
			select {
			case pending <- done:
				return true
			case <-ctx.Done():
				return false
			}
		})
	}()
	for {
		select {
		case done, more := <-pending:
			if !more {
				return cmp.Or(readErr, ctx.Err())
			}
			if _, err := out.Write(<-done); err != nil {
				return err
			}
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (result appendFunc) ofLines(block string) []byte {
	out := make([]byte, 0, len(block)+len(block)/8)
	for line := range strings.Lines(block) {
		out, _ = result(out, strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")) // an empty line says it
		out = append(out, '\n')
	}
	return out
}

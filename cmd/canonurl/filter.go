package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/canonurl/canonurl/cmd/canonurl/internal/linkfile"
)

// appendFunc appends its result for raw to dst, or returns why there is none.
type appendFunc func(dst []byte, raw string) ([]byte, error)

// errOmit makes a filter print no line at all for an input.
var errOmit = errors.New("omitted")

const pipeSize = 64 << 10

// filterLines prints one line for each argument, empty where there is no
// result. Without arguments, or for "-", it does so for each line of standard input.
func filterLines(cmd *cobra.Command, args []string, result appendFunc) error {
	f := &filter{result: result, stdout: cmd.OutOrStdout()}
	if len(args) == 0 {
		args = []string{"-"}
	}
	for _, arg := range args {
		if arg == "-" {
			if err := f.addLines(interruptible(cmd.Context(), cmd.InOrStdin())); err != nil {
				return err
			}
		} else if err := f.add(arg); err != nil {
			fmt.Fprintln(cmd.ErrOrStderr(), "canonurl:", safeText(err.Error()))
		}
	}
	return f.flush()
}

type filter struct {
	result appendFunc
	stdin  io.Reader
	stdout io.Writer
	out    []byte
}

func (f *filter) add(raw string) error {
	out, err := f.result(f.out, raw)
	switch {
	case err == nil:
		f.out = append(out, '\n')
	case errors.Is(err, errOmit):
		return nil
	default:
		f.out = append(f.out, '\n')
	}
	return err
}

func (f *filter) addLines(stdin io.Reader) error {
	f.stdin = stdin
	lines := linkfile.NewLineReader(decodeBOM(bufio.NewReaderSize(f, pipeSize)), '\n')
	for {
		line, ok := lines.Next()
		if !ok {
			return lines.Err()
		}
		_ = f.add(strings.TrimSuffix(line, "\r")) // the empty line says it
	}
}

// Read flushes before it waits for input, so that each answer reaches a person
// or a program that is waiting for it.
func (f *filter) Read(p []byte) (int, error) {
	if err := f.flush(); err != nil {
		return 0, err
	}
	return f.stdin.Read(p)
}

func (f *filter) flush() error {
	_, err := f.stdout.Write(f.out)
	f.out = f.out[:0]
	return err
}

// interruptible reads ahead from r, and lets a blocked read end with ctx.
func interruptible(ctx context.Context, r io.Reader) io.Reader {
	reader, writer := io.Pipe()
	stop := context.AfterFunc(ctx, func() { writer.CloseWithError(ctx.Err()) })
	go func() {
		defer stop()
		_, err := io.CopyBuffer(writer, struct{ io.Reader }{r}, make([]byte, pipeSize))
		writer.CloseWithError(err)
	}()
	return reader
}

// decodeBOM follows a byte-order mark, and passes other text on as it is.
func decodeBOM(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

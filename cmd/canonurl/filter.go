package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"runtime"
	"strings"
	"sync"
	"unsafe"

	"github.com/spf13/cobra"

	"github.com/canonurl/canonurl/cmd/internal/linkfile"
)

// appendFunc appends its result for raw to dst, or returns why there is none.
// Several goroutines call it at once, and it must not keep raw.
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
	pending := make(chan *filterJob, runtime.GOMAXPROCS(0))
	spare := sync.Pool{New: func() any { return &filterJob{} }}
	go func() {
		defer close(pending)
		readErr = linkfile.ReadBlocks(in, func(block []byte) bool {
			job := spare.Get().(*filterJob)
			job.in = append(job.in[:0], block...)
			job.Go(func() { job.run(result) })
			select {
			case pending <- job:
				return true
			case <-ctx.Done():
				return false
			}
		})
	}()
	for {
		select {
		case job, more := <-pending:
			if !more {
				return cmp.Or(readErr, ctx.Err())
			}
			job.Wait()
			if _, err := out.Write(job.out); err != nil {
				return err
			}
			spare.Put(job)
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// filterJob is a block of lines and their results. Its buffers are used again.
type filterJob struct {
	sync.WaitGroup
	in, out []byte
}

func (job *filterJob) run(result appendFunc) {
	out := job.out[:0]
	// No line outlives this loop, so none needs a copy.
	for line := range strings.Lines(unsafe.String(&job.in[0], len(job.in))) {
		out, _ = result(out, strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")) // an empty line says it
		out = append(out, '\n')
	}
	job.out = out
}

// Command canonurl deduplicates URLs in SQLite tables, PostgreSQL tables and
// files. Run "canonurl help" for its verbs.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
)

const (
	exitFailure     = 1
	exitUsage       = 2
	exitInterrupted = 130
)

// errSilent fails a verb whose output has already said why.
var errSilent = errors.New("failed")

// usageError is a mistake in the verb, flags or arguments.
type usageError struct{ error }

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), stopSignals()...)
	context.AfterFunc(ctx, stop) // a second Ctrl-C kills at once
	os.Exit(exitCode(ctx, execute(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr), os.Stderr))
}

// stopSignals end a verb cleanly, with its transaction rolled back and its temporary files removed.
func stopSignals() []os.Signal {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	return signals
}

func exitCode(ctx context.Context, err error, stderr io.Writer) int {
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		fmt.Fprintln(stderr, "canonurl: interrupted")
		return exitInterrupted
	case !errors.Is(err, errSilent):
		fmt.Fprintln(stderr, "canonurl:", safeLines(err.Error()))
	}
	if errors.As(err, new(usageError)) {
		return exitUsage
	}
	return exitFailure
}

// Command release builds canonurl's packages: for each system an archive with the command and the extension, and
// a wheel; one npm package for all of them; and a file of checksums. It publishes nothing.
//
//	go run ./cmd/release --out dist         # for this machine, with its C compiler
//	go run ./cmd/release --out dist --all   # for every system, with zig
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"
)

type options struct {
	out, version  string
	all, unpacked bool
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := newCommand().ExecuteContext(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func newCommand() *cobra.Command {
	var opts options
	cmd := &cobra.Command{
		Use:           "release --out DIR",
		Short:         "Build the archives, the wheels and the npm package",
		Args:          cobra.NoArgs,
		SilenceErrors: true,
		SilenceUsage:  true,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return release(cmd.Context(), opts, cmd.OutOrStdout())
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&opts.out, "out", "", "the `folder` to write to")
	flags.StringVar(&opts.version, "version", "", "the `version` to stamp, such as 1.2.0 or 1.2.0-rc.1 (default from git's tags)")
	flags.BoolVar(&opts.all, "all", false, "cross-build for Linux, Windows and macOS, with zig")
	flags.BoolVar(&opts.unpacked, "unpacked", false, "write only this machine's command and extension, which needs neither Python nor npm")
	cmd.MarkFlagsMutuallyExclusive("all", "unpacked")
	return cmd
}

func release(ctx context.Context, opts options, progress io.Writer) error {
	if opts.out == "" {
		return errors.New("say where to write with --out DIR")
	}
	out, err := filepath.Abs(opts.out)
	if err != nil {
		return err
	}
	source, err := findSource(ctx, opts.version)
	if err != nil {
		return err
	}
	targets, err := chooseTargets(opts.all)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(out, 0o777); err != nil {
		return err
	}
	if opts.unpacked {
		_, err := compile(ctx, source, targets[0], out)
		return err
	}
	return buildPackages(ctx, source, targets, out, progress)
}

// buildPackages works in a temporary folder, so that a failure leaves no part of a release in out.
func buildPackages(ctx context.Context, source source, targets []target, out string, progress io.Writer) error {
	packer, err := newPacker(ctx, source, out)
	if err != nil {
		return err
	}
	defer packer.close()
	var builds []build
	for _, target := range targets {
		fmt.Fprintf(progress, "building canonurl %s for %s\n", source.version, target)
		build, err := compile(ctx, source, target, packer.path(target.String()))
		if err != nil {
			return err
		}
		if err := packer.archive(build); err != nil {
			return err
		}
		if err := packer.wheel(ctx, build); err != nil {
			return err
		}
		builds = append(builds, build)
	}
	if err := packer.npm(ctx, builds); err != nil {
		return err
	}
	return packer.deliver(out, progress)
}

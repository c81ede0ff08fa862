package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/mattn/go-sqlite3"
	"github.com/spf13/cobra"

	"github.com/canonurl/canonurl/canon"
)

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "canonurl",
		Short: "Deduplicate URLs in SQLite",
		Example: `  canonurl import links.db bookmarks.html
  canonurl sql links.db 'SELECT url, url_key FROM links'`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(
		newImportCommand(),
		newDupesCommand(),
		newMigrateCommand(),
		newUndoCommand(),
		newCheckCommand(),
		newSQLCommand(),
		newKeyCommand(),
		newExplainCommand(),
		newPatternCommand(),
		newRoutesCommand(),
	)
	return root
}

// execute runs one command line.
func execute(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) error {
	root := newRootCommand()
	root.SetArgs(protectComments(args))
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	started := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := cmd.ValidateFlagGroups()
		started = err == nil
		return err
	}

	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return nil
	}
	if message := hidePasswords(err.Error(), args); message != err.Error() {
		err = errors.New(message)
	}
	if !started {
		return usageError{fmt.Errorf("%s\nusage: %s\nRun '%s --help' for more", strings.TrimSpace(err.Error()), cmd.UseLine(), cmd.CommandPath())}
	}
	return err
}

// protectComments keeps SQL that starts with a comment from being read as a flag.
func protectComments(args []string) []string {
	args = slices.Clone(args)
	for i, arg := range args {
		if name, _, _ := strings.Cut(arg, "="); strings.HasPrefix(name, "--") && strings.ContainsAny(name, " \n") {
			args[i] = " " + arg
		}
	}
	return args
}

func version() string {
	release := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		release = info.Main.Version
	}
	sqlite, _, _ := sqlite3.Version()
	return fmt.Sprintf("%s (key format %d, SQLite %s)", release, canon.Version, sqlite)
}

package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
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
	addGroup(root, "Tables", withExtensionFlag(tableCommands()...)...)
	addGroup(root, "Files and queries", withExtensionFlag(newImportCommand(), newSQLCommand())...)
	addGroup(root, "Single URLs", urlCommands()...)
	addGroup(root, "Learning rules", withExtensionFlag(newSuggestCommand(), newRoutesCommand())...)
	return root
}

// addGroup lists verbs under a heading of their own in the help.
func addGroup(root *cobra.Command, title string, verbs ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
	for _, verb := range verbs {
		verb.GroupID = title
		root.AddCommand(verb)
	}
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

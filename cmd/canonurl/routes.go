package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/canonurl/canonurl/canon/learn"
	"github.com/canonurl/canonurl/cmd/internal/linkfile"
)

func newRoutesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "routes {FILE... | DB TABLE [COLUMN]}",
		Short: "Learn route templates, such as /users/{name}, from many URLs",
		Long: `Learn each host's route templates from files of URLs or paths ("-" is standard input),
or from a table's column, and print them as rules for url_pattern() and --rules.`,
		Example: `  canonurl routes requests.txt > routes.json
  canonurl routes errors.db events url > routes.json`,
		Args: cobra.MinimumNArgs(1),
	}
	in := addInputFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if (len(args) == 2 || len(args) == 3) && isDatabase(args[0]) && !isDatabase(args[1]) {
			if in.table = args[1]; len(args) == 3 {
				in.Column = args[2]
			}
			args = args[:1]
		}
		return learnRoutes(cmd, in, args)
	}
	return cmd
}

func learnRoutes(cmd *cobra.Command, in *inputFlags, paths []string) error {
	learner := learn.New()
	defer learner.Close()
	var urls, skipped int
	err := in.read(cmd, paths, func(r linkfile.Record) error {
		ok, err := learner.Add(r.URL)
		if ok {
			urls++
		} else {
			skipped++
		}
		return err
	})
	if err != nil {
		return err
	}
	if urls == 0 && skipped > 0 {
		return errors.New("the input has no URL or path; name the column that holds them with --column")
	}
	routes, err := learner.Routes()
	if err != nil {
		return err
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "%s from %s; %d not a URL\n", plural(len(routes), "route"), plural(urls, "URL"), skipped)
	return writeJSON(cmd.OutOrStdout(), learn.Spec{Routes: routes})
}

package main

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/canonurl/canonurl/canon/learn"
	"github.com/canonurl/canonurl/cmd/internal/linkfile"
)

func newRoutesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "routes {FILE... | DB TABLE [COLUMN]}",
		Short: "Learn route templates, such as /users/{name}, from URLs or an OpenAPI document",
		Long: `Learn each host's route templates from files of URLs or paths ("-" is standard input),
or from a table's column, and print them as rules for url_pattern() and --rules.

A file may also be an OpenAPI document in JSON or YAML (--format openapi says so, if its
start does not). Its paths become routes, and others are learned for the URLs that they miss.`,
		Example: `  canonurl routes requests.txt > routes.json
  canonurl routes errors.db events url > routes.json
  canonurl routes openapi.yaml access.log > routes.json`,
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
	var (
		learner                  learn.RouteLearner
		documented               []string
		documents, urls, skipped int
	)
	in.OpenAPI = func(r io.Reader) error {
		routes, err := learn.OpenAPIRoutes(r)
		documented = append(documented, routes...)
		documents++
		return err
	}
	err := in.read(cmd, paths, func(r linkfile.Record) error {
		if learner.Add(r.URL) {
			urls++
		} else {
			skipped++
		}
		return nil
	})
	if err != nil {
		return err
	}
	if urls == 0 && skipped > 0 {
		return errors.New("the input has no URL or path; name the column that holds them with --column")
	}
	routes, err := learner.Extend(documented)
	if err != nil {
		return err
	}
	var sources []string
	if documents > 0 {
		sources = append(sources, plural(documents, "OpenAPI document"))
	}
	if urls > 0 || documents == 0 {
		sources = append(sources, fmt.Sprintf("%s; %d not a URL", plural(urls, "URL"), skipped))
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "%s from %s\n", plural(len(routes), "route"), strings.Join(sources, " and "))
	// Unlike a canon.Spec, this shows the field when there are no routes.
	return writeJSON(cmd.OutOrStdout(), map[string][]string{"routes": append([]string{}, routes...)})
}

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/canonurl/canonurl/canon"
	"github.com/canonurl/canonurl/cmd/internal/importer"
	"github.com/canonurl/canonurl/cmd/internal/importer/postgres"
	"github.com/canonurl/canonurl/cmd/internal/importer/sqlite"
)

func newImportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import DB FILE...",
		Short: "Load links into a table, keeping the first spelling of each page",
		Long: `Load links into a table, keeping the first spelling of each page.

DB is an SQLite file or a postgres:// URL. The file, the table and its key are
created if missing. A FILE holds one URL a line, CSV, TSV, JSON, JSON Lines or
browser bookmarks, and may be gzipped; or it is an SQLite database, or - for
standard input. Its other columns are kept.

An import that was interrupted can be run again.`,
		Example: `  canonurl import links.db links.txt pocket.csv bookmarks.html
  canonurl import links.db --table feeds --rules loose - < feed.jsonl
  canonurl import postgres://ann@localhost/crawl links.db`,
		Args: cobra.MinimumNArgs(2),
	}
	var opts importer.Options
	cmd.Flags().StringVar(&opts.Table, "table", "links", "table to load into")
	cmd.Flags().BoolVar(&opts.NoNewColumns, "no-new-columns", false, "leave out the input's columns that the table lacks")
	input := addInputFlags(cmd)
	rules := addRulesFlag(cmd)
	asJSON := addJSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		database, paths := args[0], args[1:]
		if opts.Table == "" {
			return usageError{errors.New("--table is empty")}
		}
		if err := input.check(paths); err != nil {
			return err
		}
		if slices.ContainsFunc(paths, func(path string) bool { return sameFile(database, path) }) {
			return fmt.Errorf("%s is both the database and an input", database)
		}
		input.likelyTable = opts.Table
		var err error
		if rules.Given {
			opts.Rules = rules.Rules
		} else if opts.Rules, err = sourceRules(cmd.Context(), input, paths); err != nil {
			return err
		}
		job := newImportJob(cmd, func(ctx context.Context) (importer.Target, error) { return openTarget(ctx, database, opts) })
		if err := job.run(input, paths); err != nil {
			if postgres.IsURL(database) {
				return err // earlier batches are committed
			}
			return fmt.Errorf("nothing was imported: %w", err)
		}
		return job.report.print(cmd, *asJSON)
	}
	return cmd
}

// sourceRules returns the rules of the inputs that are keyed tables, or nil.
// Under others, the copy could merge rows that its source keeps apart.
func sourceRules(ctx context.Context, input *inputFlags, paths []string) (rules *canon.Rules, err error) {
	for _, path := range paths {
		if !isDatabase(path) {
			continue
		}
		source, err := input.openTable(ctx, path)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		keys, err := sqlite.UniqueKeys(ctx, source.DB, source.name)
		if err := errors.Join(err, source.Close()); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		for _, key := range keys {
			if !strings.EqualFold(key.Column, source.column) {
				continue
			}
			own, err := canon.ParseRules(key.Rules)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", path, err)
			}
			if rules != nil && rules.String() != own.String() {
				return nil, fmt.Errorf("the inputs are keyed with different rules, %s and %s: choose with --rules", rules, own)
			}
			rules = own
		}
	}
	return rules, nil
}

func openTarget(ctx context.Context, database string, opts importer.Options) (importer.Target, error) {
	if postgres.IsURL(database) {
		return postgres.Open(ctx, database, opts)
	}
	db, err := openDatabase(ctx, database, create)
	if err != nil {
		return nil, err
	}
	return sqlite.Open(ctx, db, opts)
}

func sameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"

	"github.com/canonurl/canonurl/canon"
	"github.com/canonurl/canonurl/cmd/internal/importer"
	"github.com/canonurl/canonurl/cmd/internal/importer/postgres"
	"github.com/canonurl/canonurl/cmd/internal/importer/sqlite"
	"github.com/canonurl/canonurl/cmd/internal/linkdb"
	"github.com/canonurl/canonurl/cmd/internal/linkfile"
	"github.com/canonurl/canonurl/migrate"
)

func newImportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import DB FILE...",
		Short: "Load links into a table, keeping the first spelling of each page",
		Long: `Load links into a table, keeping the first spelling of each page.

DB is an SQLite file or a postgres:// URL. The file, the table and its key are
created if missing. A FILE is a list of URLs, CSV, TSV, JSON, JSON Lines, browser
bookmarks, a feed, OPML, a sitemap or Markdown, plain, gzipped or in a ZIP archive;
or it is an SQLite database, or - for standard input. Its other columns are kept.

An import that was interrupted can be run again.`,
		Example: `  canonurl import links.db links.txt pocket.zip bookmarks.html
  canonurl import links.db --table feeds --rules loose - < feed.xml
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
		input.likelyTable, input.Paths = opts.Table, false
		var err error
		if rules.Given {
			opts.Rules = rules.Rules
		} else if opts.Rules, err = sourceRules(cmd.Context(), input, paths); err != nil {
			return err
		}
		report, err := runImport(cmd, database, opts, input, paths)
		switch {
		case err == nil:
			return report.print(cmd, *asJSON)
		case postgres.IsURL(database): // earlier batches are committed
			return adviseOnTarget(err, "postgres://...", opts.Table)
		}
		return fmt.Errorf("nothing was imported: %w", adviseOnTarget(err, database, opts.Table))
	}
	return cmd
}

func runImport(cmd *cobra.Command, database string, opts importer.Options, input *inputFlags, paths []string) (report *importReport, err error) {
	if os.Getenv("GOMEMLIMIT") == "" {
		// Large values make garbage quickly, and the collector would let it pile up to twice what is in use.
		defer debug.SetMemoryLimit(debug.SetMemoryLimit(96 << 20))
	}
	report = newImportReport(cmd)
	finishing := newProgress(cmd, "finishing", -1)
	defer finishing.Close()
	job := importer.Job{
		Read: func(ctx context.Context, i int, emit func(linkfile.Record) error) error {
			sources, err := input.readPath(ctx, cmd, paths[i], emit)
			report.addSources(inputName(paths[i]), sources)
			return err
		},
		Open:      func(ctx context.Context) (importer.Target, error) { return openTarget(ctx, cmd, database, opts) },
		Skip:      report.skip,
		Finishing: func() { _ = finishing.RenderBlank() },
	}
	for _, path := range paths {
		job.Files = append(job.Files, inputName(path))
		if info, err := os.Stat(path); err == nil {
			opts.InputSize += info.Size()
		}
	}
	report.Counts, err = job.Run(cmd.Context())
	return report, err
}

// sourceRules returns the rules of the inputs that are keyed tables, or nil.
// Under others, the copy could merge rows that its source keeps apart.
func sourceRules(ctx context.Context, input *inputFlags, paths []string) (rules *canon.Rules, err error) {
	for _, path := range paths {
		if !isDatabase(path) {
			continue
		}
		var own *canon.Rules
		err := input.withTable(ctx, path, func(table linkdb.Table) (err error) {
			own, err = table.Rules(ctx)
			return err
		})
		switch {
		case err != nil:
			return nil, fmt.Errorf("%s: %w", path, err)
		case own == nil:
		case rules != nil && rules.String() != own.String():
			return nil, fmt.Errorf("the inputs are keyed with different rules, %s and %s: choose with --rules", rules, own)
		default:
			rules = own
		}
	}
	return rules, nil
}

func openTarget(ctx context.Context, cmd *cobra.Command, database string, opts importer.Options) (importer.Target, error) {
	if postgres.IsURL(database) {
		return postgres.Open(ctx, database, opts)
	}
	db, err := openDatabase(ctx, database, create)
	if err != nil {
		return nil, err
	}
	if err := refuseBrowserFile(ctx, db); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return sqlite.Open(ctx, db, opts, func(key migrate.Key, isNewTable bool) error {
		if _, err := migrate.Apply(ctx, db, key); err != nil {
			return adviseOnKey(err, database, key)
		}
		if !isNewTable {
			noteWriters(cmd, key.Table)
		}
		return nil
	})
}

// adviseOnTarget adds the flag or command that settles a problem with the table.
func adviseOnTarget(err error, database, table string) error {
	format, isFormat := errors.AsType[*importer.FormatError](err)
	switch {
	case isFormat && format.Version > canon.Version:
		return fmt.Errorf("%w: use a later release", err)
	case isFormat && postgres.IsURL(database):
		return fmt.Errorf("%w: renew them with `%s`", err, migrateCommand(database, table))
	case isFormat:
		return fmt.Errorf("%w: renew them with `%s`", err, migrateCommand(database))
	case errors.Is(err, sqlite.ErrNoKey):
		return fmt.Errorf("%w: add one with `%s`, after which every writer needs canonical_url(), or choose another --table",
			err, migrateCommand(database, table))
	case errors.As(err, new(*importer.RulesError)):
		return fmt.Errorf("%w: pass its own as --rules, or choose another --table", err)
	case errors.As(err, new(*importer.ColumnError)):
		return fmt.Errorf("%w (--no-new-columns leaves it out)", err)
	}
	return err
}

func sameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

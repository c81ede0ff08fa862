package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/jmoiron/sqlx"
	"github.com/spf13/cobra"

	"github.com/canonurl/canonurl/canon"
	"github.com/canonurl/canonurl/canon/learn"
	"github.com/canonurl/canonurl/migrate"
	"github.com/canonurl/canonurl/sqlfunc/sqlname"
)

// evidenceQuery names the URLs and values that suggest reads.
type evidenceQuery struct{ table, column, same, where string }

func newSuggestCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "suggest DB TABLE [COLUMN] --same COLUMN",
		Short: "Suggest rules from a column that is equal for equal pages",
		Long: `Find the parameters that never change a page, and the schemes and hosts that serve
the same pages. The evidence is a column that is equal for equal pages: a content
hash, a final URL or a title. COLUMN holds the URLs, and defaults to url.

The rules go to standard output, ready for --rules, and the evidence for each to
standard error. They add to the rules of the table's key. Nothing is changed.`,
		Example: `  canonurl suggest crawl.db pages --same content_hash > rules.json
  canonurl dupes crawl.db pages --rules rules.json --against default`,
		Args: cobra.RangeArgs(2, 3),
	}
	query := evidenceQuery{column: "url"}
	cmd.Flags().StringVar(&query.same, "same", "", "the `column` that is equal for equal pages")
	cmd.Flags().StringVar(&query.where, "where", "true", "only rows that meet this SQL `condition` are read")
	rules, asJSON := addRulesFlag(cmd), addJSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if query.table = args[1]; len(args) > 2 {
			query.column = args[2]
		}
		if query.same == "" || strings.EqualFold(query.same, query.column) {
			return usageError{errors.New("--same must name another column that is equal for equal pages, such as a content hash or a title")}
		}
		db, err := openDatabase(cmd.Context(), args[0], previewAccess(args[0]))
		if err != nil {
			return err
		}
		defer db.Close()
		if !rules.Given {
			if rules.Rules, err = query.keyRules(cmd.Context(), db); err != nil {
				return err
			}
		}
		suggestion, err := query.suggest(cmd.Context(), db, rules.Rules)
		if err != nil {
			return err
		}
		if *asJSON {
			return writeJSON(cmd.OutOrStdout(), struct {
				learn.Suggestion
				Rules canon.Spec `json:"rules"`
			}{suggestion, suggestion.Rules.Spec()})
		}
		printEvidence(cmd.ErrOrStderr(), suggestion)
		return writeJSON(cmd.OutOrStdout(), suggestion.Rules.Spec())
	}
	return cmd
}

// keyRules returns the rules of the table's key, or the default ones.
func (q evidenceQuery) keyRules(ctx context.Context, db *sqlx.DB) (*canon.Rules, error) {
	key, err := migrate.Lookup(ctx, db, migrate.Key{Table: q.table, Column: q.column})
	if err != nil {
		return nil, err
	}
	return canon.ParseRules(key.Rules)
}

func (q evidenceQuery) suggest(ctx context.Context, db *sqlx.DB, base *canon.Rules) (learn.Suggestion, error) {
	suggester := learn.NewSuggester(base)
	defer suggester.Close()
	if err := q.read(ctx, db, suggester); err != nil {
		return learn.Suggestion{}, err
	}
	return suggester.Suggest(ctx)
}

func (q evidenceQuery) read(ctx context.Context, db *sqlx.DB, suggester *learn.Suggester) error {
	tx, err := db.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	// Without its table's name, SQLite takes a quoted name that it does not know for a string.
	table := sqlname.Quote(q.table)
	// A context that can end costs the driver a goroutine for each row; the transaction ends the query just as well.
	rows, err := tx.QueryContext(context.WithoutCancel(ctx), fmt.Sprintf(
		"SELECT coalesce(CAST(%[1]s.%[2]s AS TEXT), ''), +%[1]s.%[3]s FROM %[1]s WHERE (%[4]s\n)",
		table, sqlname.Quote(q.column), sqlname.Quote(q.same), q.where))
	if err != nil {
		return err
	}
	defer rows.Close()
	var url string
	var value sql.RawBytes
	var total, usable int
	for ; rows.Next(); total++ {
		if err := rows.Scan(&url, &value); err != nil {
			return err
		}
		ok, err := suggester.Add(url, value)
		if err != nil {
			return err
		}
		if ok && len(value) > 0 {
			usable++
		}
	}
	if err := rows.Err(); err != nil {
		return err
	}
	if total > 0 && usable == 0 {
		return fmt.Errorf("no row of %s has both an http or https URL in %s and a value in %s", q.table, q.column, q.same)
	}
	return nil
}

func printEvidence(w io.Writer, s learn.Suggestion) {
	for _, e := range s.Accepted {
		fmt.Fprintf(w, "%s\n  %s for, on %s; %d against; %d unclear; merges %s\n  %s = %s\n", safeText(e.String()),
			plural(e.For, "pair"), plural(e.Pages, "page"), e.Against, e.Unclear, plural(e.Merges, "row"), safeText(e.Example[0]), safeText(e.Example[1]))
	}
	for _, e := range s.Rejected {
		if e.Path != "" {
			continue // the parameter has been named for its host
		}
		fmt.Fprintf(w, "rejected: %s: %s\n", safeText(e.String()), e.Objection)
		if e.Example[0] != "" {
			fmt.Fprintf(w, "  %s for; %d against; %d unclear\n  %s is not %s\n",
				plural(e.For, "pair"), e.Against, e.Unclear, safeText(e.Example[0]), safeText(e.Example[1]))
		}
	}
	fmt.Fprintf(w, "%s suggested, to merge %s\n", plural(len(s.Accepted), "rule"), plural(s.Merges, "more row"))
}

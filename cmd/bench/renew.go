package main

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"time"

	"github.com/jmoiron/sqlx"
	"github.com/spf13/cobra"

	"github.com/canonurl/canonurl/cmd/bench/internal/markdown"
	"github.com/canonurl/canonurl/migrate"
	"github.com/canonurl/canonurl/sqlfunc"
)

// staleTable is keyed as by a format that dropped no tracker. Every Nth link has one, and every other of those
// repeats the link before it. The keys are written to a plain column, which is then declared generated.
const staleTable = `
CREATE TABLE links (id INTEGER PRIMARY KEY, url TEXT NOT NULL, title TEXT, url_key TEXT /* generated */);
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %[1]d),
pages AS (SELECT i, i - (i %% (2 * %[2]d) = 0) AS page FROM n),
urls AS (SELECT i, format('https://site%%d.example.com/articles/%%x/notes-on-things', page * 7919 %% 5003, page * 2654435761 %% 4294967296)
  || iif(i %% %[2]d, '', '?utm_source=feed') AS url FROM pages)
INSERT INTO links SELECT i, url, 'Title of page ' || i, url FROM urls;
CREATE UNIQUE INDEX links_url_key ON links (url_key);
CREATE TRIGGER guard BEFORE UPDATE ON links WHEN OLD.url_key IS NOT canonical_url(OLD.url) BEGIN SELECT RAISE(ABORT, 'stale'); END;
PRAGMA writable_schema = ON;
UPDATE sqlite_master SET sql = replace(sql, '/* generated */', 'AS (canonical_url(url)) STORED');
PRAGMA writable_schema = RESET`

func renewCommand() *cobra.Command {
	var sizes, spacings []int
	var rounds int
	command := &cobra.Command{
		Use:   "renew",
		Short: "Time check beside integrity_check, and renewal beside copying and indexing the table",
		Long: "Generates a keyed table in which some keys are stale. Half of those rows become duplicates, and are held.\n" +
			"Each round has a fresh file, and the best time counts.",
		Example: "  go run -tags sqlite_fts5 . renew --links 100000,1000000 --stale-every 1000,20",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			rows := [][]string{{"links", "stale", "held", "renewal", "µs a row", "against copy and index", "check", "against integrity_check"}}
			for _, spacing := range spacings {
				for _, links := range sizes {
					best := bestTimes{}
					for range rounds {
						if err := best.renewalRound(command.Context(), links, spacing); err != nil {
							return err
						}
					}
					rows = append(rows, []string{fmt.Sprint(links), fmt.Sprint(links / spacing), fmt.Sprint(links / spacing / 2),
						fmt.Sprintf("%.2f s", best["renew"]), fmt.Sprintf("%.2f", best["renew"]*1e6/float64(links)), fmt.Sprintf("%.2f", best["renew"]/best["copy"]),
						fmt.Sprintf("%.2f s", best["check"]), fmt.Sprintf("%.2f", best["check"]/best["integrity_check"])})
				}
			}
			return markdown.Table(command.OutOrStdout(), rows)
		},
	}
	command.Flags().IntSliceVar(&sizes, "links", []int{100_000, 1_000_000}, "sizes of the table")
	command.Flags().IntSliceVar(&spacings, "stale-every", []int{1000, 20}, "one row in this many is stale; at least 2")
	command.Flags().IntVar(&rounds, "rounds", 3, "rounds at each size")
	return command
}

// bestTimes holds the fewest seconds that each step has taken.
type bestTimes map[string]float64

func (best bestTimes) renewalRound(ctx context.Context, links, spacing int) error {
	folder, err := os.MkdirTemp("", "bench-renew-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	script := func(sql string) func(*sqlx.DB) error {
		return func(db *sqlx.DB) error {
			_, err := db.ExecContext(ctx, sql)
			return err
		}
	}
	for _, step := range []struct {
		name string
		work func(*sqlx.DB) error
	}{
		{"generate", script(fmt.Sprintf(staleTable, links, spacing))},
		{"renew", func(db *sqlx.DB) error {
			renewal, err := migrate.Renew(ctx, db, migrate.RenewOptions{})
			if err == nil && len(renewal.Keys[0].Held) != links/spacing/2 {
				return fmt.Errorf("held %d rows, not %d", len(renewal.Keys[0].Held), links/spacing/2)
			}
			return err
		}},
		{"integrity_check", func(db *sqlx.DB) error { return db.SelectContext(ctx, new([]string), "PRAGMA integrity_check") }},
		{"check", func(db *sqlx.DB) error {
			_, err := migrate.Check(ctx, db)
			return err
		}},
		{"copy", script(`BEGIN; CREATE TABLE copy (id INTEGER PRIMARY KEY, url TEXT NOT NULL, title TEXT, url_key TEXT);
			INSERT INTO copy SELECT id, url, title, url_key FROM links; CREATE UNIQUE INDEX copy_url_key ON copy (url_key); COMMIT`)},
	} {
		if err := best.time(step.name, filepath.Join(folder, "links.db"), step.work); err != nil {
			return fmt.Errorf("%s: %w", step.name, err)
		}
	}
	return nil
}

// time gives work a new connection, whose cache is empty.
func (best bestTimes) time(name, path string, work func(*sqlx.DB) error) error {
	db, err := sqlfunc.Open(path)
	if err != nil {
		return err
	}
	defer db.Close()
	if _, ok := best[name]; !ok {
		best[name] = math.Inf(1)
	}
	start := time.Now()
	err = work(db)
	best[name] = min(best[name], time.Since(start).Seconds())
	return err
}

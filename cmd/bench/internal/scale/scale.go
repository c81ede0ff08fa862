// Package scale times a migration of a large table with duplicates and children.
package scale

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/canonurl/canonurl/cmd/bench/internal/markdown"
	"github.com/canonurl/canonurl/migrate"
	"github.com/canonurl/canonurl/sqlfunc"
)

// Options say what to try, and how often.
type Options struct {
	Links  []int
	Rounds int
	Keep   string
	// IndexChildren gives the foreign key an index, which the copy must then build too.
	IndexChildren bool
}

// Every fifth link is another spelling of a page that is somewhere else in the table.
const generate = `
CREATE TABLE links (id INTEGER PRIMARY KEY, url TEXT NOT NULL, title TEXT, added_at INTEGER);
CREATE TABLE visits (id INTEGER PRIMARY KEY, link_id INTEGER NOT NULL REFERENCES links ON DELETE CASCADE, at INTEGER);
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %[1]d)
INSERT INTO links SELECT i, format('https://site%%d.example.com/articles/%%x/notes-on-things', page * 7919 %% 5003, page * 2654435761 %% 4294967296)
  || iif(page = i, '', '/?utm_source=feed#top'), 'Title of page ' || page, 1700000000 + i
FROM (SELECT i, iif(i %% 5, i, i / 5 * 2654435761 %% (%[1]d / 5) * 5 + 1) AS page FROM n);
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2 * %[1]d)
INSERT INTO visits SELECT i, i * 2654435761 %% %[1]d + 1, 1700000000 + i FROM n`

// The index on url stands for the key's.
const copyAndIndex = `
CREATE TABLE new_links (id INTEGER PRIMARY KEY, url TEXT NOT NULL, title TEXT, added_at INTEGER);
CREATE TABLE new_visits (id INTEGER PRIMARY KEY, link_id INTEGER NOT NULL, at INTEGER);
INSERT INTO new_links SELECT id, url, title, added_at FROM links;
INSERT INTO new_visits SELECT id, link_id, at FROM visits;
CREATE INDEX new_links_url ON new_links (url)`

// Run prints a table with a row for each size.
func Run(ctx context.Context, out io.Writer, options Options) error {
	folder, err := os.MkdirTemp("", "bench-migrate-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	rows := [][]string{{"links", "child rows", "copy and index", "migrate", "ratio", "ratio of CPU time", "peak memory", "preview of a small table: alone", "in this file"}}
	for _, links := range options.Links {
		copying, migrating, err := measure(ctx, filepath.Join(folder, fmt.Sprint(links, ".db")), links, options)
		if err != nil {
			return err
		}
		_, peak := usage()
		alone, within, err := measurePreview(ctx, filepath.Join(folder, fmt.Sprint(links, ".db")), options.Rounds)
		if err != nil {
			return err
		}
		rows = append(rows, []string{fmt.Sprint(links), fmt.Sprint(2 * links), fmt.Sprintf("%.2f s", copying.wall), fmt.Sprintf("%.2f s", migrating.wall),
			fmt.Sprintf("%.2f", migrating.wall/copying.wall), fmt.Sprintf("%.2f", migrating.cpu/copying.cpu), fmt.Sprint(peak>>20, " MB"),
			fmt.Sprintf("%.0f ms", 1000*alone), fmt.Sprintf("%.0f ms", 1000*within)})
	}
	return markdown.Table(out, rows)
}

// A cost is in seconds.
type cost struct{ wall, cpu float64 }

func measure(ctx context.Context, path string, links int, options Options) (copying, migrating cost, err error) {
	original, err := sqlfunc.Open(path)
	if err != nil {
		return copying, migrating, err
	}
	defer original.Close()
	tables, copies := fmt.Sprintf(generate, links), copyAndIndex
	if options.IndexChildren {
		tables += "; CREATE INDEX visits_link ON visits (link_id)"
		copies += "; CREATE INDEX new_visits_link ON new_visits (link_id)"
	}
	_, err = original.ExecContext(ctx, tables)
	copying, migrating = cost{math.Inf(1), math.Inf(1)}, cost{math.Inf(1), math.Inf(1)}
	for round := 0; round < options.Rounds && err == nil; round++ {
		err = errors.Join(
			copying.try(ctx, original, path+".round", func(db *sqlx.DB) error {
				_, err := db.ExecContext(ctx, "BEGIN;"+copies+"; COMMIT")
				return err
			}),
			migrating.try(ctx, original, path+".round", func(db *sqlx.DB) error {
				report, err := migrate.Apply(ctx, db, migrate.Key{Table: "links", Keep: migrate.Keep(options.Keep)})
				if err == nil && report.Duplicates != int64(links/5) {
					return fmt.Errorf("merged %d rows, not %d", report.Duplicates, links/5)
				}
				return err
			}))
	}
	return copying, migrating, err
}

// try times work on a fresh copy of original, and keeps the lower cost.
func (best *cost) try(ctx context.Context, original *sqlx.DB, path string, work func(*sqlx.DB) error) error {
	defer os.Remove(path)
	if _, err := original.ExecContext(ctx, "VACUUM INTO ?", path); err != nil {
		return err
	}
	syscall.Sync() // or the first commit would pay for writing the copy
	db, err := sqlfunc.Open(path)
	if err != nil {
		return err
	}
	defer db.Close()
	before, _ := usage()
	start := time.Now()
	err = work(db)
	after, _ := usage()
	*best = cost{min(best.wall, time.Since(start).Seconds()), min(best.cpu, after-before)}
	return err
}

// usage returns the process's CPU seconds, and its peak memory in bytes.
func usage() (cpu float64, peak int64) {
	var u syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &u) // fails only for a bad argument
	if peak = u.Maxrss; runtime.GOOS != "darwin" {
		peak <<= 10
	}
	return time.Duration(u.Utime.Nano() + u.Stime.Nano()).Seconds(), peak
}

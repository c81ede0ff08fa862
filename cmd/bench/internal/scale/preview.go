package scale

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/canonurl/canonurl/migrate"
	"github.com/canonurl/canonurl/sqlfunc"
)

const generateFeeds = `CREATE TABLE feeds (id INTEGER PRIMARY KEY, url TEXT);
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1000)
INSERT INTO feeds SELECT i, 'https://feeds.example.org/' || (i % 800) || iif(i > 800, '/', '') FROM n`

// measurePreview returns the seconds that previewing a small table takes, in a new file and in the large one at path.
func measurePreview(ctx context.Context, path string, rounds int) (alone, within float64, err error) {
	alone, errAlone := timePreview(ctx, path+".alone", rounds)
	within, errWithin := timePreview(ctx, path, rounds)
	return alone, within, errors.Join(errAlone, errWithin)
}

func timePreview(ctx context.Context, path string, rounds int) (seconds float64, err error) {
	db, err := sqlfunc.Open(path)
	if err != nil {
		return 0, err
	}
	defer db.Close()
	if _, err := db.ExecContext(ctx, generateFeeds); err != nil {
		return 0, err
	}
	seconds = math.Inf(1)
	for range rounds {
		start := time.Now()
		if _, err := migrate.Plan(ctx, db, migrate.Key{Table: "feeds", Keep: migrate.KeepFirst}); err != nil {
			return 0, err
		}
		seconds = min(seconds, time.Since(start).Seconds())
	}
	return seconds, nil
}

package main

import (
	"context"

	"github.com/jmoiron/sqlx"
)

// A browserFileError refuses a key to a database that a browser writes.
type browserFileError struct{ browser string }

func (e browserFileError) Error() string {
	return "this is a file of " + e.browser + ", which lacks canonurl's functions: with a key it could no longer write, and may erase the file. Nothing was changed"
}

// All of Chromium's databases have the same table meta.
const findBrowser = `WITH tables AS (SELECT name, sql FROM sqlite_master WHERE type = 'table')
SELECT CASE
  WHEN EXISTS (SELECT 1 FROM tables WHERE name = 'meta' AND sql LIKE '%key LONGVARCHAR%value LONGVARCHAR%'
    OR name = 'urls' AND sql LIKE '%typed_count%last_visit_time%') THEN 'Chromium or a browser built on it'
  WHEN EXISTS (SELECT 1 FROM tables WHERE name GLOB 'moz_*') THEN 'Firefox'
  WHEN (SELECT count(*) FROM tables WHERE name IN ('history_items', 'history_visits')) = 2
    OR EXISTS (SELECT 1 FROM tables WHERE name = 'cloud_tab_devices' OR name = 'bookmarks' AND sql LIKE '%special_id%external_uuid%') THEN 'Safari'
  ELSE '' END`

// refuseBrowserFile fails if db belongs to a browser.
func refuseBrowserFile(ctx context.Context, db *sqlx.DB) error {
	var browser string
	if err := db.GetContext(ctx, &browser, findBrowser); err != nil || browser == "" {
		return err
	}
	return browserFileError{browser}
}

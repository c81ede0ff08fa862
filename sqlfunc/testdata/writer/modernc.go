//go:build modernc

package main

import (
	"database/sql"

	"github.com/canonurl/canonurl/sqlfunc/modernc"
)

func open(path string) (*sql.DB, error) {
	if err := modernc.Register(); err != nil {
		return nil, err
	}
	return sql.Open("sqlite", path)
}

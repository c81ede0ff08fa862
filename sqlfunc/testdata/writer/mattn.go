//go:build cgo

package main

import (
	"database/sql"

	"github.com/canonurl/canonurl/sqlfunc"
)

func open(path string) (*sql.DB, error) { return sql.Open(sqlfunc.DriverName, path) }

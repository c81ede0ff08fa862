//go:build ncruces

package main

import (
	"database/sql"

	"github.com/ncruces/go-sqlite3/driver"

	"github.com/canonurl/canonurl/sqlfunc/ncruces"
)

func open(path string) (*sql.DB, error) { return driver.Open(path, ncruces.Register) }

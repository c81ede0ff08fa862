package main

import (
	"fmt"
	"runtime/debug"

	"github.com/mattn/go-sqlite3"

	"github.com/canonurl/canonurl/canon"
)

func version() string {
	release := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		release = info.Main.Version
	}
	sqlite, _, _ := sqlite3.Version()
	return fmt.Sprintf("%s (key format %d, SQLite %s)", release, canon.Version, sqlite)
}

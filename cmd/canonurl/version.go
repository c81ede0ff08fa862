package main

import (
	"cmp"
	"fmt"
	"runtime/debug"

	"github.com/mattn/go-sqlite3"

	"github.com/canonurl/canonurl/canon"
)

// release is set by cmd/release, through the linker. Other builds report the version that Go recorded.
var release string

func version() string {
	var recorded string
	if info, ok := debug.ReadBuildInfo(); ok {
		recorded = info.Main.Version
	}
	sqlite, _, _ := sqlite3.Version()
	return fmt.Sprintf("%s (key format %d, SQLite %s)", cmp.Or(release, recorded, "(devel)"), canon.Version, sqlite)
}

package main

import (
	"path/filepath"
	"testing"
)

func TestImportAsksAboutRowsThatMostlyLackTheirCells(t *testing.T) {
	db := filepath.Join(t.TempDir(), "links.db")
	file := writeFile(t, "links.csv", "https://a.com/1;One;tag\nhttps://b.com/2\nhttps://c.com/3\nhttps://d.com/4\nhttps://e.com/5;Five\n")
	mustFail(t, "--format csv", "import", db, file)
	mustRun(t, "import", db, file, "--format", "csv")
	equal(t, query(t, db, "SELECT url FROM links ORDER BY url"), "https://a.com/1\nhttps://b.com/2\nhttps://c.com/3\nhttps://d.com/4\nhttps://e.com/5")
}

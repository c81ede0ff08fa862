// Package docs_test runs the SQL examples of the README and of every page here.
//
// A page's sql fences run in order, on one connection to a fresh database. The "-- " lines straight after a
// statement are the rows it must return, with " | " between columns, or "-- error: " and part of the error
// it must give. A statement with no such lines must return no rows.
package docs_test

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/canonurl/canonurl/sqlfunc"
)

type example struct {
	line int
	sql  string
	want []string
}

var (
	statementEnd = regexp.MustCompile(`;\s*(--[^\n']*)?\s*$`)
	openTrigger  = regexp.MustCompile(`(?is)\bCREATE\s+(TEMP\w*\s+)?TRIGGER\b`)
	triggerEnd   = regexp.MustCompile(`(?is);\s*(--[^\n]*\s*)*END\s*;`)
)

func (e example) complete() bool {
	return statementEnd.MatchString(e.sql) && (!openTrigger.MatchString(e.sql) || triggerEnd.MatchString(e.sql))
}

func examplesIn(page string) []example {
	var examples []example
	var inFence, inStatement, inRows bool
	for i, line := range strings.Split(page, "\n") {
		line = strings.TrimSpace(line)
		switch {
		case strings.HasPrefix(line, "```"):
			inFence, inStatement, inRows = line == "```sql", false, false
		case !inFence:
		case !inStatement && (line == "" || strings.HasPrefix(line, "--")):
			if inRows = inRows && line != ""; inRows {
				last := &examples[len(examples)-1]
				last.want = append(last.want, strings.TrimSpace(line[2:]))
			}
		default:
			if !inStatement {
				examples = append(examples, example{line: i + 1})
			}
			last := &examples[len(examples)-1]
			last.sql += line + "\n"
			inRows = last.complete()
			inStatement = !inRows
		}
	}
	return examples
}

func rowsOf(db *sql.DB, query string) ([]string, error) {
	// The driver would take a trailing comment for the statement to run.
	rows, err := db.Query(statementEnd.ReplaceAllString(query, ""))
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var lines []string
	for rows.Next() {
		columns, err := rows.Columns()
		if err != nil {
			return nil, err
		}
		cells, targets := make([]string, len(columns)), make([]any, len(columns))
		for i := range cells {
			targets[i] = (*cell)(&cells[i])
		}
		if err := rows.Scan(targets...); err != nil {
			return nil, err
		}
		lines = append(lines, strings.TrimSpace(strings.Join(cells, " | ")))
	}
	return lines, rows.Err()
}

type cell string

func (c *cell) Scan(value any) error {
	text := fmt.Sprint(value)
	if value == nil {
		text = "NULL"
	} else if blob, ok := value.([]byte); ok {
		if text = string(blob); !utf8.Valid(blob) {
			text = fmt.Sprintf("X'%X'", blob)
		}
	}
	*c = cell(text)
	return nil
}

// mismatch says how the example's result differs from what its page shows, or returns "".
func (e example) mismatch(db *sql.DB) string {
	got, err := rowsOf(db, e.sql)
	want := strings.Join(e.want, "\n")
	if err != nil {
		if message, ok := strings.CutPrefix(want, "error: "); ok && strings.Contains(err.Error(), message) {
			return ""
		}
		got = []string{"error: " + err.Error()}
	} else if slices.Equal(got, e.want) {
		return ""
	}
	return fmt.Sprintf("%sgives\n%s\nbut the page shows\n%s", e.sql, strings.Join(got, "\n"), want)
}

func freshDatabase(t *testing.T) *sql.DB {
	t.Chdir(t.TempDir()) // for the files that examples attach
	db, err := sqlfunc.Open("examples.db")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	db.SetMaxOpenConns(1)
	return db.DB
}

func TestSQLExamples(t *testing.T) {
	pages, _ := filepath.Glob("*.md")
	topLevel, _ := filepath.Glob("../README.md")
	total := 0
	for _, path := range append(pages, topLevel...) {
		page, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		examples := examplesIn(string(page))
		total += len(examples)
		t.Run(filepath.Base(path), func(t *testing.T) {
			db := freshDatabase(t)
			for _, e := range examples {
				if mismatch := e.mismatch(db); mismatch != "" {
					t.Errorf("%s:%d:\n%s", path, e.line, mismatch)
				}
			}
		})
	}
	if total == 0 {
		t.Error("no examples were found")
	}
}

func TestWrongExamplesAreCaught(t *testing.T) {
	db := freshDatabase(t)
	for fence, right := range map[string]bool{
		"SELECT 1, NULL; -- why\n-- 1 | NULL\n\n-- a remark": true,
		"SELECT 1;\n-- 2":                    false,
		"SELECT 1;":                          false,
		"SELECT 1;\n-- error: none":          false,
		"SELECT x;\n-- error: no such col":   true,
		"SELECT x;\n-- error: no such table": false,
	} {
		examples := examplesIn("```sql\n" + fence + "\n```\n")
		if len(examples) != 1 || (examples[0].mismatch(db) == "") != right {
			t.Errorf("%q was misjudged", fence)
		}
	}
}

//go:build !race

package sqlfunc_test

import (
	"strings"
	"testing"
)

func TestScanAllocatesNothingPerRow(t *testing.T) {
	const rows = 5000
	db := open(t, ":memory:")
	exec(t, db, `CREATE TABLE t AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)
		SELECT 'https://Example.com/' || i || '/' || printf('%.*c', i / 4, 'a') || '?b=1&utm_source=x&a=2' AS url FROM n`, rows)
	for _, call := range []string{
		`canonical_url(url)`,
		`canonical_url(url, 'loose')`,
		`canonical_url(url, '{"drop":["a"]` + strings.Repeat(" ", 1000) + `}')`,
		`canonical_url_hash(url)`,
		`same_page(url, url)`,
		`clean_url(url)`,
		`url_pattern(url)`,
	} {
		allocations := testing.AllocsPerRun(1, func() { expect(t, db, rows, `SELECT count(`+call+`) FROM t`) })
		if allocations > rows/50 {
			t.Errorf("%.50s: %v allocations for %d rows", call, allocations, rows)
		}
	}
}

package functest

import (
	"strings"
	"testing"
)

// Benchmark times scans on the registered database/sql driver of that name. cmd/bench compares them with peers.
func Benchmark(b *testing.B, driverName string) {
	const rows = 10_000
	db := driver(driverName).open(b, ":memory:")
	Exec(b, db, `CREATE TABLE t AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)
		SELECT 'https://example.com/posts/' || i || '/a-title' AS url FROM n`, rows)
	for _, scan := range []struct{ name, call string }{
		{"no function", `url`},
		{"empty function", `canonical_url_version()`},
		{"key", `canonical_url(url)`},
		{"key with short rules", `canonical_url(url, 'default')`},
		{"key with 50 KB of rules", `canonical_url(url, '{` + strings.Repeat(" ", 50_000) + `}')`},
	} {
		b.Run(scan.name, func(b *testing.B) {
			for b.Loop() {
				Expect(b, db, rows, `SELECT count(`+scan.call+`) FROM t`)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*rows), "ns/row")
		})
	}
}

package postgres

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/canonurl/canonurl/cmd/internal/importer"
	"github.com/canonurl/canonurl/sqlfunc/sqlname"
)

// batch is rows on their way through a staging table, since COPY cannot skip duplicates.
type batch struct {
	columns []*importer.Column // all but url_hash, staged as text
	values  [][]any            // position, hash, then a value for each column
	hashes  [][]byte
}

const leadingValues = 2

func (t *Table) newBatch(ctx context.Context, rows []importer.Row) (batch, error) {
	b := batch{columns: []*importer.Column{t.columns.Named("url")}}
	keyColumn := t.columns.Named("url_key")
	for len(rows) > 0 {
		run := importer.LeadingRun(rows, len(rows))
		rows = rows[len(run):]
		columns, err := t.columns.Match(ctx, run[0].Fields)
		if err != nil {
			return b, importer.Blame(run[:1], err)
		}
		for i := range run {
			row := &run[i]
			b.hashes = append(b.hashes, row.Hash[:])
			b.values = append(b.values, []any{len(b.values), row.Hash[:], row.URL})
			if keyColumn != nil {
				key, _ := t.rules.URL(row.URL) // every Row has one
				b.set(keyColumn, key)
			}
			for j, column := range columns {
				if column != nil {
					b.set(column, column.Value(row.Fields[j].Value))
				}
			}
		}
	}
	for i := range b.values {
		b.widen(i)
	}
	return b, nil
}

// set gives the last row a value.
func (b *batch) set(column *importer.Column, value any) {
	at := slices.Index(b.columns, column)
	if at < 0 {
		at, b.columns = len(b.columns), append(b.columns, column)
	}
	switch v := value.(type) {
	case nil, string:
	case []byte:
		value = fmt.Sprintf(`\x%x`, v)
	default:
		value = fmt.Sprint(v)
	}
	b.widen(len(b.values) - 1)[leadingValues+at] = value
}

func (b *batch) widen(row int) []any {
	b.values[row] = append(b.values[row], make([]any, leadingValues+len(b.columns)-len(b.values[row]))...)
	return b.values[row]
}

func (b *batch) stage(ctx context.Context, tx pgx.Tx) error {
	names, declared := []string{"n", "hash"}, "n integer, hash bytea"
	for i := range b.columns {
		names = append(names, fmt.Sprintf("c%d", i))
		declared += fmt.Sprintf(", c%d text", i)
	}
	if _, err := tx.Exec(ctx, "CREATE TEMPORARY TABLE _canonurl_batch ("+declared+") ON COMMIT DROP"); err != nil {
		return err
	}
	_, err := tx.CopyFrom(ctx, pgx.Identifier{"_canonurl_batch"}, names, pgx.CopyFromRows(b.values))
	return err
}

// selection is the column list and SELECT of an INSERT from the staging table.
func (b *batch) selection() string {
	names, values := []string{"url_hash"}, []string{"hash"}
	for i, column := range b.columns {
		names = append(names, sqlname.Quote(column.Name))
		values = append(values, fmt.Sprintf("coalesce(c%d::%s, %s)", i, column.Type, column.Default))
	}
	return " (" + strings.Join(names, ", ") + ") SELECT " + strings.Join(values, ", ") + " FROM _canonurl_batch ORDER BY n"
}

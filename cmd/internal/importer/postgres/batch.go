package postgres

import (
	"bytes"
	"context"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/canonurl/canonurl/cmd/internal/hashset"
	"github.com/canonurl/canonurl/cmd/internal/importer"
	"github.com/canonurl/canonurl/sqlfunc/sqlname"
)

// batch is rows on their way to the server. Values travel as text, which each column's own type reads:
// a cast would round, shift or cut some of them.
type batch struct {
	columns []*importer.Column // all but url_hash
	rows    []row
}

type row struct {
	hash   *hashset.Hash
	values []any // a string or nil for each column; those at the end may be missing
}

func (r row) value(column int) (text string, ok bool) {
	if column < len(r.values) {
		text, ok = r.values[column].(string)
	}
	return text, ok
}

func (t *Table) newBatch(ctx context.Context, rows []importer.Row) (batch, error) {
	b := batch{rows: make([]row, 0, len(rows))}
	urlColumn, keyColumn := t.columns.Named("url"), t.columns.Named("url_key")
	for len(rows) > 0 {
		run := importer.LeadingRun(rows, len(rows))
		rows = rows[len(run):]
		columns, err := t.columns.Match(ctx, run[0].Fields)
		if err != nil {
			return b, importer.Blame(run[:1], err)
		}
		for i := range run {
			b.rows = append(b.rows, row{&run[i].Hash, make([]any, len(b.columns))})
			b.set(urlColumn, run[i].URL)
			b.set(keyColumn, run[i].Key)
			for j, column := range columns {
				b.set(column, run[i].Fields[j].Value)
			}
		}
	}
	return b, nil
}

// set gives the last row a value, unless column is nil.
func (b *batch) set(column *importer.Column, value any) {
	if column == nil || column.Value(value) == nil {
		return
	}
	switch v := value.(type) {
	case string:
	case []byte:
		value = `\x` + hex.EncodeToString(v)
	case float64:
		value = strconv.FormatFloat(v, 'f', -1, 64) // with an exponent, 2500000 would be no bigint
	default:
		value = fmt.Sprint(v)
	}
	last := &b.rows[len(b.rows)-1]
	if at := slices.Index(b.columns, column); at >= 0 {
		last.values[at] = value
	} else {
		b.columns, last.values = append(b.columns, column), append(last.values, value)
	}
}

func (b batch) hashes() [][]byte {
	hashes := make([][]byte, len(b.rows))
	for i, r := range b.rows {
		hashes[i] = r.hash[:]
	}
	return hashes
}

func (b batch) columnList() string {
	list := " (url_hash"
	for _, column := range b.columns {
		list += ", " + sqlname.Quote(column.Name)
	}
	return list + ")"
}

// needsDefaults reports whether a row lacks a value that its column's default must supply, which COPY cannot ask for.
func (b batch) needsDefaults() bool {
	for i, column := range b.columns {
		if column.HasDefault && slices.ContainsFunc(b.rows, func(r row) bool { _, ok := r.value(i); return !ok }) {
			return true
		}
	}
	return false
}

var copyEscapes = strings.NewReplacer(`\`, `\\`, "\t", `\t`, "\n", `\n`, "\r", `\r`)

func (b batch) copyInto(ctx context.Context, tx pgx.Tx, table string) (int64, error) {
	var text bytes.Buffer
	for _, r := range b.rows {
		text.Write(hex.AppendEncode(append(text.AvailableBuffer(), `\\x`...), r.hash[:]))
		for i := range b.columns {
			text.WriteByte('\t')
			if value, ok := r.value(i); ok {
				text.WriteString(copyEscapes.Replace(value))
			} else {
				text.WriteString(`\N`)
			}
		}
		text.WriteByte('\n')
	}
	tag, err := tx.Conn().PgConn().CopyFrom(ctx, &text, "COPY "+table+b.columnList()+" FROM STDIN")
	return tag.RowsAffected(), err
}

func (b batch) insertInto(ctx context.Context, tx pgx.Tx, table, onConflict string) (added int64, err error) {
	const maxParameters = 65535
	for rows := range slices.Chunk(b.rows, maxParameters/(1+len(b.columns))) {
		var parameters [][]byte
		bind := func(text string) string {
			parameters = append(parameters, append([]byte{}, text...))
			return "$" + strconv.Itoa(len(parameters))
		}
		tuples := make([]string, len(rows))
		for i, r := range rows {
			values := []string{bind(`\x` + hex.EncodeToString(r.hash[:]))}
			for j := range b.columns {
				if text, ok := r.value(j); ok {
					values = append(values, bind(text))
				} else {
					values = append(values, "DEFAULT")
				}
			}
			tuples[i] = "(" + strings.Join(values, ",") + ")"
		}
		statement := "INSERT INTO " + table + b.columnList() + " VALUES " + strings.Join(tuples, ",") + onConflict
		tag, err := tx.Conn().PgConn().ExecParams(ctx, statement, parameters, nil, nil, nil).Close()
		if err != nil {
			return 0, err
		}
		added += tag.RowsAffected()
	}
	return added, nil
}

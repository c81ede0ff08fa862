package renew

import (
	"fmt"
	"slices"
	"strings"

	"github.com/canonurl/canonurl/migrate/internal/rebuild"
	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
)

// An index that holds rows is partial, so queries can no longer use it. A plain copy, named with lookupPrefix, serves them.
const lookupPrefix = schema.OwnPrefix + "lookup_"

// rewrite writes only the moving rows if it can, and otherwise all.
func (w *renewal) rewrite() error {
	t, definition := w.table, w.definition()
	var changing []schema.Column
	for _, k := range w.keys {
		if !k.Index && k.Renewed {
			changing = append(changing, k.column)
		}
	}
	redefine, few, err := w.inPlace(definition)
	if err != nil {
		return err
	}
	dependents, statements := w.Schema.Dependents(t), rebuild.Rows{Table: t}.Redefine(definition)
	if few {
		dependents = slices.DeleteFunc(dependents, func(o schema.Object) bool {
			return o.Type == "index" && (!w.reindex || !slices.ContainsFunc(t.Indexes, func(index schema.Index) bool {
				return index.Name == o.Name && w.mayNeedRebuild(index)
			}))
		})
		statements = rebuild.Rows{Table: t, Where: w.among(w.moving)}.Around(redefine...)
	}
	return w.Tx.Exec(slices.Concat(rebuild.Drops(dependents), statements, w.recreate(dependents), w.reindexText(t, changing))...)
}

// inPlace reports whether it is enough to write the moving rows. If so, redefine gives the table its definition and touches no row.
func (w *renewal) inPlace(definition string) (redefine []string, ok bool, err error) {
	// An index that belongs to a constraint cannot be dropped, and no row can be deleted while it is stale.
	if w.reindex && slices.ContainsFunc(w.table.Indexes, func(index schema.Index) bool { return index.SQL == "" && w.mayMismatch(index) }) {
		return nil, false, nil
	}
	// Past a quarter of the rows, sorting new indexes is faster than updating the old ones.
	if few, err := w.Tx.Exists(fmt.Sprintf("SELECT 1 FROM %s NOT INDEXED LIMIT 1 OFFSET %d", w.table.Ref(), 4*w.movingCount)); err != nil || !few {
		return nil, false, err
	}
	if definition == w.table.SQL {
		return nil, true, nil
	}
	redefine, err = rebuild.InPlace(w.Tx, w.table, definition)
	return redefine, redefine != nil, err
}

func (w *renewal) definition() string {
	definition := w.table.SQL
	for _, k := range slices.Backward(w.keys) {
		if !k.Index {
			definition = k.column.Expression.Replace(definition, k.final)
		}
	}
	return mendCalls(definition)
}

// recreate returns the statements that make dropped triggers and indexes again, in step with the held rows.
func (w *renewal) recreate(dropped []schema.Object) (statements []string) {
	edited := map[schema.Object][]string{}
	for _, k := range w.keys {
		if k.Index {
			edited[k.index.Object] = k.createIndex()
		} else if k.final != k.written {
			for _, guard := range Guards(w.Schema, w.table, k.column) {
				edited[guard] = []string{guardedBy(guard).Replace(guard.SQL, guardCondition(w.table, k.Name, k.final))}
			}
		}
	}
	for _, o := range dropped {
		if creates, ok := edited[o]; ok {
			statements = append(statements, creates...)
		} else if !strings.HasPrefix(o.Name, lookupPrefix) {
			statements = append(statements, mendCalls(o.Create()))
		}
	}
	return statements
}

// createIndex returns the index, and its lookup index if it holds rows.
func (k *key) createIndex() []string {
	sql := mendCalls(k.index.SQL)
	if k.final == k.written && k.final == k.plain {
		return []string{sql}
	}
	head := sqltext.Scan(sql).Before("WHERE")
	statements := []string{head.In(sql) + where(k.final)}
	if k.final != k.plain {
		statements = append(statements, "CREATE INDEX "+sqltext.Name(lookupPrefix+k.Name)+" ON "+head.After("ON").In(sql)+where(k.plain))
	}
	return statements
}

func where(condition string) string {
	if condition == "" {
		return ""
	}
	return " WHERE " + condition
}

// HoldingAll returns the statement that makes an index with every row held, which no duplicate can fail.
// The next renewal releases all rows but the duplicates.
func HoldingAll(index schema.Index) string {
	everyRow := "instr(" + labelScheme + ", ':')"
	return sqltext.Scan(index.SQL).Before("WHERE").In(index.SQL) + where(holdInIndex(UnheldCondition(index.Where), everyRow))
}

// reindexText returns the statements that rebuild the full-text indexes which take one of these columns from t.
func (r Renewer) reindexText(t *schema.Table, columns []schema.Column) (statements []string) {
	for _, o := range r.Schema.Objects {
		if content, ok := o.Content(); ok && sqltext.Same(content, t.Name) &&
			slices.ContainsFunc(columns, func(c schema.Column) bool { return sqltext.Scan(o.SQL).Inside().Mentions(c.Name) > 0 }) {
			statements = append(statements, fmt.Sprintf("INSERT INTO %s (%[1]s) VALUES ('rebuild')", sqltext.Name(o.Name)))
		}
	}
	return statements
}

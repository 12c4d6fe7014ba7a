package write

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// shownBytes is how much of a value a message shows.
const shownBytes = 64

// rowError is a constraint's error about a row of the source.
type rowError struct {
	row int64
	err *pgerr.Error
}

func (e *rowError) Error() string { return e.err.Error() }

func (e *rowError) Unwrap() error { return e.err }

// RowOf returns the row of the source, counted from zero, that broke a
// constraint, if that is why a Write with no ON CONFLICT clause failed.
func RowOf(err error) (row int64, ok bool) {
	if e, ok := errors.AsType[*rowError](err); ok {
		return e.row, true
	}
	if e, ok := errors.AsType[*storage.DuplicateError](err); ok {
		return e.Row, true
	}
	return 0, false
}

// checkedSource yields the rows of a source for as long as they are fit for a
// table and the statement is not cancelled.
type checkedSource struct {
	source Source
	table  *catalog.Table
	env    *eval.Env
	rows   int64
}

func (c *checkedSource) Next() (*vector.Batch, error) {
	batch, err := c.source.Next()
	if err == nil {
		err = context.Cause(c.env.Context)
	}
	if batch == nil || err != nil {
		return nil, err
	}
	if row, err := checkNotNull(c.table, batch, c.env.Zone); err != nil {
		return nil, &rowError{c.rows + int64(row), err}
	}
	c.rows += int64(batch.Rows)
	return batch, nil
}

// checkNotNull returns the first row that has a NULL where none may be.
func checkNotNull(table *catalog.Table, batch *vector.Batch, zone *time.Location) (int, *pgerr.Error) {
	first, name := batch.Rows, ""
	for i, column := range table.Columns {
		if nulls := batch.Columns[i].Nulls(); column.NotNull && nulls.Any() {
			row := 0
			for !nulls.Has(row) {
				row++
			}
			if row < first {
				first, name = row, column.Name
			}
		}
	}
	if first == batch.Rows {
		return 0, nil
	}
	err := pgerr.New(pgerr.NotNullViolation, "null value in column \"%s\" of relation \"%s\" violates not-null constraint", name, table.Name).
		WithDetail("Failing row contains (%s).", showRow(table, batch, first, zone))
	err.Table, err.Column = table.Name, name
	return first, err
}

func showRow(table *catalog.Table, batch *vector.Batch, row int, zone *time.Location) string {
	shown := make([]string, len(table.Columns))
	for i, column := range table.Columns {
		shown[i] = "null"
		if value := batch.Columns[i].Value(row); !value.IsNull() {
			shown[i] = string(types.AppendText(nil, value, column.Type, zone))
		}
		if len(shown[i]) > shownBytes {
			shown[i] = strings.ToValidUTF8(shown[i][:shownBytes], "") + "..."
		}
	}
	return strings.Join(shown, ", ")
}

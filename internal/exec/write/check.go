package write

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/plan"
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
// constraint, if that is why a plain insert failed.
func RowOf(err error) (row int64, ok bool) {
	if e, ok := errors.AsType[*rowError](err); ok {
		return e.row, true
	}
	if e, ok := errors.AsType[*storage.DuplicateError](err); ok {
		return e.Row, e.Row >= 0
	}
	return 0, false
}

// checker holds the policies and the constraints that a row must meet by itself.
type checker struct {
	table    *catalog.Table
	policies *policies
	names    []string
	violated []*eval.Filter
}

func newChecker(w *plan.Write, checks plan.Checks) *checker {
	c := &checker{table: w.Table, policies: newPolicies(w.Table, checks.List, slices.Concat(checks.Row, sourceColumns(w)), newRowRefused)}
	for _, check := range checks.List {
		if check.Policy {
			continue
		}
		c.names = append(c.names, check.Name)
		c.violated = append(c.violated, eval.NewFilter([]plan.Expr{check.Violated}, checks.Row))
	}
	return c
}

// check fails for the first bad row of a batch, which begins with the table's
// columns and follows some rows. Source has the source's result for each row.
func (c *checker) check(env *eval.Env, batch, source *vector.Batch, before int64) error {
	row, refusal, err := c.policies.enforce(env, batch.Columns[:len(c.table.Columns)], source)
	if refusal != nil {
		return &rowError{before + int64(row), refusal}
	}
	if err != nil {
		return err
	}
	first, failure := c.firstNull(batch)
	for i, violated := range c.violated {
		rows, err := violated.Select(env, batch)
		if err != nil {
			return err
		}
		if len(rows) > 0 && int(rows[0]) < first {
			first = int(rows[0])
			failure = pgerr.New(pgerr.CheckViolation, "new row for relation \"%s\" violates check constraint \"%s\"", c.table.Name, c.names[i])
			failure.Constraint = c.names[i]
		}
	}
	if failure == nil {
		return nil
	}
	failure.Table = c.table.Name
	return &rowError{before + int64(first), failure.WithDetail("Failing row contains (%s).", showRow(c.table, batch, first, env.Zone))}
}

// firstNull returns the first row that has a NULL where none may be, or else the
// number of rows.
func (c *checker) firstNull(batch *vector.Batch) (first int, failure *pgerr.Error) {
	first = batch.Rows
	for i := range c.table.Columns {
		column, nulls := &c.table.Columns[i], batch.Columns[i].Nulls()
		if !column.NotNull || !nulls.Any() {
			continue
		}
		for row := 0; row < first; row++ {
			if nulls.Has(row) {
				first = row
				failure = pgerr.New(pgerr.NotNullViolation,
					"null value in column \"%s\" of relation \"%s\" violates not-null constraint", column.Name, c.table.Name)
				failure.Column = column.Name
			}
		}
	}
	return first, failure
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

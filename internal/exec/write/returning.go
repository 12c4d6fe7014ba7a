package write

import (
	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/vector"
)

// newReturning compiles a RETURNING list, if there is one. It reads the columns
// of the source, and after them any that DO UPDATE has fetched.
func newReturning(w *plan.Write) *eval.Projection {
	if w.Returning == nil {
		return nil
	}
	input := sourceColumns(w)
	for _, position := range fetched(w) {
		input = append(input, w.OnConflict.Existing[position])
	}
	exprs := make([]plan.Expr, len(w.Returning))
	for i, returned := range w.Returning {
		exprs[i] = returned.Expr
	}
	return eval.NewProjection(exprs, input)
}

func sourceColumns(w *plan.Write) []plan.ColumnID {
	if w.Source == nil {
		return nil
	}
	ids := make([]plan.ColumnID, len(w.Source.Result))
	for i, column := range w.Source.Result {
		ids[i] = column.ID
	}
	return ids
}

// keep adds what RETURNING makes of a batch to the result. No row may reach the
// client before the whole statement has succeeded.
func (j *job) keep(batch *vector.Batch) error {
	if j.returning == nil {
		return nil
	}
	values, err := j.returning.Eval(j.env, batch)
	if err != nil {
		return err
	}
	if j.returned == nil {
		j.returned = vector.NewBatch(values.Classes(), j.env.Arena)
	}
	j.returned.Append(values)
	return nil
}

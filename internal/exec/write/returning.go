package write

import (
	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/vector"
)

// returning is a RETURNING list. It reads the columns of the source, and after
// them any that DO UPDATE has fetched.
type returning struct {
	exprs  []*eval.Expr
	values vector.Batch
}

func newReturning(w *plan.Write) *returning {
	if w.Returning == nil {
		return nil
	}
	input := sourceColumns(w)
	for _, position := range fetched(w) {
		input = append(input, w.OnConflict.Existing[position])
	}
	r := &returning{values: vector.Batch{Columns: make([]*vector.Vector, len(w.Returning))}}
	for _, returned := range w.Returning {
		r.exprs = append(r.exprs, eval.Compile(returned.Expr, input))
	}
	return r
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
	r := j.returning
	if r == nil {
		return nil
	}
	if err := evalAll(j.env, r.exprs, batch, &r.values); err != nil {
		return err
	}
	if j.returned == nil {
		j.returned = vector.NewBatch(r.values.Classes(), j.env.Arena)
	}
	j.returned.Append(&r.values)
	return nil
}

func evalAll(env *eval.Env, exprs []*eval.Expr, in, out *vector.Batch) (err error) {
	out.Rows = in.Rows
	for i := 0; i < len(exprs) && err == nil; i++ {
		out.Columns[i], err = exprs[i].Eval(env, in)
	}
	return err
}

// blocks yields a batch of any length, which may be nil, block by block.
type blocks struct {
	all, block *vector.Batch
	done       int
}

func (b *blocks) Next() (block *vector.Batch, err error) {
	if b.all != nil && b.done < b.all.Rows {
		if b.block == nil {
			b.block = vector.NewBatch(b.all.Classes(), nil)
		}
		b.block.Slice(b.all, b.done, min(b.done+vector.BlockRows, b.all.Rows))
		b.done += b.block.Rows
		block = b.block
	}
	return block, nil
}

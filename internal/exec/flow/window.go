package flow

import (
	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// Window is a LIMIT with its OFFSET.
type Window struct{ count, offset *eval.Constant }

// NewWindow compiles the two; either may be nil.
func NewWindow(count, offset plan.Expr) *Window {
	compile := func(e plan.Expr) *eval.Constant {
		if e == nil {
			e = &plan.Const{Of: types.Of(types.Int8)}
		}
		return eval.NewConstant(e)
	}
	return &Window{count: compile(count), offset: compile(offset)}
}

// Clip makes out those rows of a batch that lie from from up to to, given that
// so many came before it.
func Clip(out, in *vector.Batch, before, from, to int64) {
	rows := int64(in.Rows)
	out.Slice(in, int(min(max(from-before, 0), rows)), int(min(to-before, rows)))
}

// Rows returns the numbers of the first row to yield and of the first after them.
func (w *Window) Rows(env *eval.Env) (from, to int64, err error) {
	offset, err := w.offset.Value(env)
	if err != nil {
		return 0, 0, err
	}
	count, err := w.count.Value(env)
	if err != nil {
		return 0, 0, err
	}
	return function.RowWindow(count, offset)
}

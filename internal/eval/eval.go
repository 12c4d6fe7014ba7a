// Package eval computes expressions over batches. It serves the executor, the
// pruning of scans, and the optimizer's estimates.
//
// A compiled expression keeps scratch space, so only one goroutine may use it
// at a time. Nothing that can fail is evaluated for a row that an earlier
// condition has ruled out.
package eval

import (
	"sync/atomic"

	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// Env is one execution of a statement.
type Env struct {
	function.Env
	Slots []types.Value
	// Failed holds the error of each slot whose subquery had one. It is raised
	// when the slot is read.
	Failed map[int]error
	// Arena bounds the results of functions; nil leaves them on the heap.
	Arena *memory.Arena
	// Epoch tells executions apart, so that constants are computed once in each.
	Epoch uint64
}

var lastEpoch atomic.Uint64

// Renew starts another execution.
func (e *Env) Renew() { e.Epoch, e.Failed = lastEpoch.Add(1), nil }

// A node computes a value for each row. The result is valid until the next call.
type node interface {
	eval(env *Env, in *vector.Batch) (*vector.Vector, error)
}

// A test decides a condition for the rows of mask, and leaves there those for
// which it is true. It adds those for which it is NULL to unknown, unless that
// is nil.
type test interface {
	test(env *Env, in *vector.Batch, mask, unknown vector.Bitmap) error
}

// Expr is a compiled expression.
type Expr struct{ root node }

// Compile compiles e for batches that hold the given columns.
func Compile(e plan.Expr, input []plan.ColumnID) *Expr {
	return &Expr{root: newCompiler(input).node(e)}
}

// Eval returns the value for each row, valid until the next call and no longer
// than the batch.
func (e *Expr) Eval(env *Env, in *vector.Batch) (*vector.Vector, error) { return e.root.eval(env, in) }

// Projection is a compiled list of expressions.
type Projection struct {
	columns []node
	out     vector.Batch
}

// NewProjection compiles exprs for batches that hold the given columns.
func NewProjection(exprs []plan.Expr, input []plan.ColumnID) *Projection {
	p := &Projection{out: vector.Batch{Columns: make([]*vector.Vector, len(exprs))}}
	c := newCompiler(input)
	for _, e := range exprs {
		p.columns = append(p.columns, c.node(e))
	}
	return p
}

// Eval returns a column for each expression, valid as that of Expr.Eval is.
func (p *Projection) Eval(env *Env, in *vector.Batch) (_ *vector.Batch, err error) {
	p.out.Rows = in.Rows
	for i, column := range p.columns {
		if p.out.Columns[i], err = column.eval(env, in); err != nil {
			return nil, err
		}
	}
	return &p.out, nil
}

// Fold returns the value of an expression that reads no column.
func Fold(e plan.Expr, fenv *function.Env, slots []types.Value) (value types.Value, err error) {
	defer pgerr.Recover(&err)
	return NewConstant(e).Value(&Env{Env: *fenv, Slots: slots})
}

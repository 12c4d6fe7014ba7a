package eval

import (
	"slices"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

type compiler struct {
	input   []plan.ColumnID
	scratch *scratch
	// folding is set within a constant, whose parts need no caches of their own.
	folding bool
	// memoized is set within a test or a call that is decided once for each dictionary entry.
	memoized bool
	// depth counts the calls above.
	depth int
}

// askedDepth is down to where a call is asked whether it is constant, or decided by one
// text. Each answer takes a walk, so a long chain would take quadratic time.
const askedDepth = 64

func newCompiler(input []plan.ColumnID) compiler {
	return compiler{input: input, scratch: new(scratch)}
}

func (c compiler) position(id plan.ColumnID) int {
	i := slices.Index(c.input, id)
	if i < 0 {
		panic(pgerr.Internal("column %d is not among the input's %v", id, c.input))
	}
	return i
}

func (c compiler) node(e plan.Expr) node {
	switch e := e.(type) {
	case *plan.Const, *plan.Param:
		return NewConstant(e)
	case *plan.Call:
		if c.depth++; c.depth > askedDepth && !e.Fn.AsksSession {
			return c.call(e)
		}
	}
	if !c.folding && plan.IsConstant(e) {
		return NewConstant(e)
	}
	switch e := e.(type) {
	case *plan.Column:
		return column(c.position(e.ID))
	case *plan.Call:
		return c.callByEntry(e)
	case *plan.Case:
		if isEither(e) && !c.folding {
			return c.either(e)
		}
		return c.choice(e)
	case *plan.Coalesce:
		return c.coalesce(e)
	case *plan.Compare, *plan.And, *plan.Or, *plan.Not, *plan.IsNull, *plan.In:
		return &boolean{test: c.test(e)}
	default:
		panic(pgerr.Internal("cannot evaluate a %T", e))
	}
}

func (c compiler) tests(exprs []plan.Expr) []test {
	tests := make([]test, len(exprs))
	for i, e := range exprs {
		tests[i] = c.test(e)
	}
	return tests
}

func (c compiler) test(e plan.Expr) test {
	if id, ok := soleText(e); ok && !c.memoized {
		c.memoized = true
		return &memoized{column: c.position(id), inner: c.test(e), width: len(c.input)}
	}
	switch e := e.(type) {
	case *plan.And:
		return &and{terms: c.tests(e.Terms)}
	case *plan.Or:
		return &or{terms: c.tests(e.Terms)}
	case *plan.Not:
		return &not{inner: c.test(e.Input)}
	case *plan.In:
		if slices.ContainsFunc(e.List, varies) {
			return c.test(spelledOut(e))
		}
	}
	leaf := c.leaf(e)
	if isComputed(e) {
		return &restricted{inner: leaf, subset: c.subset(e), canFail: plan.CanFail(e)}
	}
	return leaf
}

func (c compiler) leaf(e plan.Expr) test {
	switch e := e.(type) {
	case *plan.Compare:
		if operand, op, limit, ok := againstConstant(e); ok && isRangeOp(op) {
			r := &Range{operand: c.node(operand)}
			r.add(op, limit)
			return r
		} else if ok && op == plan.Ne {
			return &not{inner: c.leaf(&plan.Compare{Op: plan.Eq, Left: operand, Right: limit})}
		}
		return &comparison{op: e.Op, left: c.node(e.Left), right: c.node(e.Right)}
	case *plan.IsNull:
		return &isNull{operand: c.node(e.Input)}
	case *plan.In:
		return &membership{operand: c.node(e.Input), list: newList(e)}
	default:
		return &isTrue{operand: c.node(e)}
	}
}

func varies(e plan.Expr) bool { return !plan.IsConstant(e) }

// isComputed reports whether e does more for a row than compare its columns.
func isComputed(e plan.Expr) bool {
	return plan.Contains(e, func(e plan.Expr) bool {
		switch e.(type) {
		case *plan.Call, *plan.Case, *plan.Coalesce:
			return varies(e)
		}
		return false
	})
}

// soleText returns the one column that decides e, if it is text.
func soleText(e plan.Expr) (id plan.ColumnID, ok bool) {
	other := plan.Contains(e, func(e plan.Expr) bool {
		column, isColumn := e.(*plan.Column)
		if isColumn && id == 0 && column.Of.Class() == types.TextClass {
			id = column.ID
		}
		return isColumn && column.ID != id
	})
	return id, id != 0 && !other && !plan.IsVolatile(e)
}

// againstConstant reads a comparison as operand op limit, with a constant limit.
func againstConstant(e *plan.Compare) (operand plan.Expr, op plan.CompareOp, limit plan.Expr, ok bool) {
	if plan.IsConstant(e.Right) {
		return e.Left, e.Op, e.Right, true
	}
	return e.Right, e.Op.Swapped(), e.Left, plan.IsConstant(e.Left)
}

func spelledOut(e *plan.In) plan.Expr {
	terms := make([]plan.Expr, len(e.List))
	for i, item := range e.List {
		terms[i] = &plan.Compare{Op: plan.Eq, Left: e.Input, Right: item}
	}
	return &plan.Or{Terms: terms}
}

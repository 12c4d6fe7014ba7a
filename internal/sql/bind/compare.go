package bind

import (
	"slices"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

var comparisons = map[string]plan.CompareOp{
	"=": plan.Eq, "<>": plan.Ne, "<": plan.Lt, "<=": plan.Le, ">": plan.Gt, ">=": plan.Ge,
}

func (b *binder) operator(s *scope, e *parse.Operator) plan.Expr {
	if e.Left == nil {
		return b.apply(e, e.Name, b.expr(s, e.Right))
	}
	op, isComparison := comparisons[e.Name]
	sub, isSubquery := e.Right.(*parse.Subquery)
	if !isComparison || !isRow(e.Left) || !isRow(e.Right) && !isSubquery {
		return b.binary(e, e.Name, b.expr(s, e.Left), b.expr(s, e.Right))
	}
	left := b.row(s, e.Left)
	if !isSubquery {
		return b.compareRows(e, op, left, b.row(s, e.Right))
	}
	r := b.subquery(s, sub, sub.Query)
	return &plan.Subquery{Kind: plan.ScalarSubquery, Input: r.node, Value: b.compareRows(e, op, left, b.rowOf(e, r, len(left)))}
}

func (b *binder) binary(at place, name string, left, right plan.Expr) plan.Expr {
	if op, ok := comparisons[name]; ok {
		return b.compare(at, op, left, right)
	}
	return b.apply(at, name, left, right)
}

func (b *binder) compare(at place, op plan.CompareOp, left, right plan.Expr) *plan.Compare {
	x, y := b.comparable(at, op, left, right)
	return b.comparison(at, op, x, y)
}

// comparable converts the operands of a comparison.
func (b *binder) comparable(at place, op plan.CompareOp, left, right plan.Expr) (plan.Expr, plan.Expr) {
	name := plan.Eq
	if op < plan.NotDistinct {
		name = op
	}
	b.checkAlike(left, right)
	x, y, err := function.ComparisonTypes(name.String(), left.Type(), right.Type())
	check(at, err)
	return b.coerce(left, x), b.coerce(right, y)
}

// row binds the fields of a row, or any other expression as a row of one.
func (b *binder) row(s *scope, e parse.Expr) []*operand {
	syntax, ok := e.(*parse.Row)
	if !ok {
		return []*operand{b.operand(s, e)}
	}
	fields := b.rowFields(s, syntax)
	if len(fields) == 0 {
		panic(errorAt(e, pgerr.FeatureNotSupported, "cannot compare rows of zero length"))
	}
	return fields
}

func isRow(e parse.Expr) bool {
	_, ok := e.(*parse.Row)
	return ok
}

// comparands binds the sides of a comparison: by their fields if all are written as rows.
func (b *binder) comparands(s *scope, exprs ...parse.Expr) [][]*operand {
	sides := make([][]*operand, len(exprs))
	whole := slices.ContainsFunc(exprs, func(e parse.Expr) bool { return !isRow(e) })
	for i, e := range exprs {
		if whole {
			sides[i] = []*operand{b.operand(s, e)}
		} else {
			sides[i] = b.row(s, e)
		}
	}
	return sides
}

func (b *binder) compareRows(at place, op plan.CompareOp, left, right []*operand) plan.Expr {
	if len(left) != len(right) {
		panic(errorAt(at, pgerr.SyntaxError, "unequal number of entries in row expressions"))
	}
	pair := func(op plan.CompareOp, i int) plan.Expr { return b.compare(at, op, left[i].use(), right[i].use()) }
	if op == plan.Eq || op == plan.Ne || op == plan.Distinct {
		terms := make([]plan.Expr, len(left))
		for i := range terms {
			terms[i] = pair(op, i)
		}
		if op == plan.Eq {
			return and(terms...)
		}
		return or(terms...)
	}
	// (a, b) < (x, y) is a <= x AND (a < x OR b < y), whose first term can prune.
	strict, loose := plan.Lt, plan.Le
	if op == plan.Gt || op == plan.Ge {
		strict, loose = plan.Gt, plan.Ge
	}
	last := len(left) - 1
	e := pair(op, last)
	for i := last - 1; i >= 0; i-- {
		left[i].once()
		right[i].once()
		e = and(pair(loose, i), or(pair(strict, i), e))
	}
	return e
}

func (b *binder) between(s *scope, e *parse.Between) plan.Expr {
	sides := b.comparands(s, e.Arg, e.Low, e.High)
	arg, low, high := sides[0], sides[1], sides[2]
	inside := func(low, high []*operand) plan.Expr {
		return and(b.compareRows(e, plan.Ge, arg, low), b.compareRows(e, plan.Le, arg, high))
	}
	if e.Symmetric {
		return or(inside(low, high), inside(high, low))
	}
	return inside(low, high)
}

func (b *binder) in(s *scope, e *parse.In) plan.Expr {
	sides := b.comparands(s, append([]parse.Expr{e.Arg}, e.List...)...)
	arg, list := sides[0], sides[1:]
	if in := b.inConstants(arg, list); in != nil {
		return in
	}
	terms := make([]plan.Expr, len(list))
	for i, item := range list {
		if len(arg) == 1 && len(list) > 1 {
			arg[0].once()
		}
		terms[i] = b.compareRows(e, plan.Eq, arg, item)
	}
	return or(terms...)
}

// inConstants returns an In for several constants that have a common type with
// its argument, and otherwise nil.
func (b *binder) inConstants(arg []*operand, list [][]*operand) *plan.In {
	if len(arg) > 1 || len(list) == 1 {
		return nil
	}
	all := []types.Type{arg[0].expr.Type()}
	for _, item := range list {
		if len(item) > 1 || !plan.IsConstant(item[0].expr) {
			return nil
		}
		all = append(all, item[0].expr.Type())
	}
	common, err := function.CommonType("IN", all)
	if err != nil {
		return nil
	}
	x, y, err := function.ComparisonTypes("=", all[0], common)
	if err != nil {
		return nil
	}
	if y == types.Unpadded {
		common = y
	}
	in := &plan.In{Input: b.equalityKeyed(nowhere, b.coerce(arg[0].use(), x)), List: make([]plan.Expr, len(list))}
	for i, item := range list {
		in.List[i] = b.equalityKeyed(nowhere, b.coerce(b.coerce(item[0].use(), common), y))
	}
	return in
}

package normalize

import (
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// cast converts between types for which there is a cast.
func cast(e plan.Expr, to types.Type) plan.Expr {
	if e.Type() == to {
		return e
	}
	fn, _ := function.Cast(e.Type(), to, function.Explicit)
	return &plan.Call{Fn: fn, Args: []plan.Expr{e}, Of: to}
}

// call applies a function that exists for such arguments.
func call(name string, args ...plan.Expr) plan.Expr {
	fn, _ := function.Resolve(name, mapped(args, plan.Expr.Type))
	for i, t := range fn.ArgTypes(mapped(args, plan.Expr.Type)) {
		args[i] = cast(args[i], t)
	}
	return &plan.Call{Fn: fn, Args: args, Of: fn.ResultType(mapped(args, plan.Expr.Type))}
}

// unlabel drops the casts that make no difference to a comparison.
func unlabel(e plan.Expr) plan.Expr {
	if call, ok := e.(*plan.Call); ok && call.Fn.Relabel {
		return unlabel(call.Args[0])
	}
	return e
}

// uncast bares the operands of a comparison where it can, so that they prune
// scans and serve as keys. A date that is compared with a constant timestamp
// is compared with the nearest date instead.
func uncast(e *plan.Compare) plan.Expr {
	if left, right := unlabel(e.Left), unlabel(e.Right); left != e.Left || right != e.Right {
		e = &plan.Compare{Op: e.Op, Left: left, Right: right}
	}
	call, ok := e.Left.(*plan.Call)
	if !ok || call.Fn.Syntax != function.CastSyntax || call.Of.Kind != types.Timestamp || !plan.IsConstant(e.Right) {
		return e
	}
	date, ok := call.Args[0].(*plan.Column)
	if !ok || date.Of.Kind != types.Date {
		return e
	}
	against := func(op plan.CompareOp, round *function.Function) plan.Expr {
		return compare(date, op, &plan.Call{Fn: round, Args: []plan.Expr{e.Right}, Of: date.Of})
	}
	switch e.Op {
	case plan.Lt, plan.Ge:
		return against(e.Op, function.DateAtOrAfter)
	case plan.Le, plan.Gt:
		return against(e.Op, function.DateAtOrBefore)
	case plan.Eq:
		return and(against(plan.Ge, function.DateAtOrAfter), against(plan.Le, function.DateAtOrBefore))
	}
	return e
}

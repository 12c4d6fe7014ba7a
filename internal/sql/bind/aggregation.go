package bind

import (
	"slices"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// aggregation binds the arguments and clauses of a call of an aggregate, and
// returns the type of its result.
func (b *binder) aggregation(s *scope, call *parse.Call) (a plan.Aggregation, result types.Type) {
	checkWithinGroup(call)
	args := withoutSeries(s, "in an aggregate's arguments", func() []plan.Expr {
		args := b.exprs(s, call.Args)
		for _, item := range call.Order {
			args = append(args, b.expr(s, item.Expr))
		}
		return args
	})
	own := len(call.Args)
	if call.WithinGroup {
		own = len(args)
	}
	a.Fn = resolveAggregate(call, typesOf(args[:own]))
	for i, t := range a.Fn.ArgTypes(typesOf(args[:own])) {
		a.Args = append(a.Args, b.coerce(args[i], t))
	}
	result = a.Fn.AggregateType(typesOf(a.Args))
	a.Distinct = call.Distinct && !a.Fn.Aggregate.IgnoresRepeats
	if call.WithinGroup {
		args = slices.Clone(a.Args)
	}
	b.orderArgs(call, &a, args)
	if a.Fn.Aggregate.Compares && (a.Distinct || !a.Is(function.Counting)) {
		a.Args[0] = b.equalityKeyed(call, a.Args[0])
	}
	a.Filter = b.clause(s, "FILTER", call.Filter)
	return a, result
}

func checkWithinGroup(call *parse.Call) {
	switch needed := function.IsOrderedSet(call.Name); {
	case needed && !call.WithinGroup:
		panic(errorAt(call, pgerr.WrongObjectType, "WITHIN GROUP is required for ordered-set aggregate %s", call.Name))
	case call.Name == function.CountRows.Name && len(call.Args) == 0 && !call.Star && !call.WithinGroup:
		panic(errorAt(call, pgerr.WrongObjectType, "count(*) must be used to call a parameterless aggregate function"))
	}
}

func resolveAggregate(call *parse.Call, args []types.Type) *function.Function {
	fn, err := function.ResolveAggregate(call.Name, args)
	check(call, err)
	switch {
	case call.WithinGroup && !fn.Aggregate.WithinGroup:
		panic(errorAt(call, pgerr.WrongObjectType, "%s is not an ordered-set aggregate, so it cannot have WITHIN GROUP", call.Name))
	case call.WithinGroup && len(call.Args) != fn.DirectArgs():
		panic(errorAt(call, pgerr.UndefinedFunction, "ordered-set aggregate %s takes %d direct arguments, not %d",
			call.Name, fn.DirectArgs(), len(call.Args)))
	}
	return fn
}

// orderArgs sets the order of a call, given its arguments and then the
// expressions of its ORDER BY as they were written. A distinct call that needs
// its rows together is ordered by all its arguments, so that repeats are neighbours.
func (b *binder) orderArgs(call *parse.Call, a *plan.Aggregation, written []plan.Expr) {
	args, direct := written[:len(call.Args)], a.Fn.DirectArgs()
	orderBy := func(e plan.Expr, item parse.OrderItem) {
		e = b.keyed(call, b.settle(e))
		i := slices.IndexFunc(a.Args[direct:], func(arg plan.Expr) bool { return b.same(arg, e) })
		if i < 0 {
			i, a.Args = len(a.Args)-direct, append(a.Args, e)
		}
		if !slices.ContainsFunc(a.Order, func(key plan.ArgKey) bool { return key.Arg == direct+i }) {
			a.Order = append(a.Order, plan.ArgKey{Arg: direct + i, Descending: item.Desc, NullsFirst: item.NullsFirst})
		}
	}
	for i, item := range call.Order {
		e := written[len(args)+i]
		if call.Distinct {
			among := slices.IndexFunc(args, func(arg plan.Expr) bool { return b.same(arg, e) })
			if among < 0 {
				panic(errorAt(start(item.Expr), pgerr.InvalidColumnReference,
					"in an aggregate with DISTINCT, ORDER BY expressions must appear in argument list"))
			}
			e = a.Args[among]
		}
		orderBy(e, item)
	}
	if a.Distinct && a.Gathers() {
		for _, arg := range a.Args[:len(args)] {
			orderBy(arg, parse.OrderItem{})
		}
	}
}

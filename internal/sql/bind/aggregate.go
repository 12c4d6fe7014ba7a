package bind

import (
	"slices"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

const maxAggregates = 4096

var aggregateFuncs = map[string]plan.AggregateFunc{
	"count": plan.Count, "sum": plan.Sum, "avg": plan.Avg, "min": plan.Min, "max": plan.Max,
}

// aggregate binds a call of an aggregate function to the column that will hold
// its result. The call belongs to the innermost query whose columns it reads.
func (b *binder) aggregate(s *scope, call *parse.Call, fn plan.AggregateFunc) plan.Expr {
	mark := len(b.refs)
	args := withoutSeries(s, "in an aggregate's arguments", func() []plan.Expr { return b.exprs(s, call.Args) })
	a := plan.Aggregation{Func: fn, Distinct: call.Distinct}
	result := types.Of(types.Int8)
	switch {
	case fn == plan.Count && call.Star:
	case fn == plan.Count && len(args) == 0:
		panic(errorAt(call, pgerr.WrongObjectType, "count(*) must be used to call a parameterless aggregate function"))
	default:
		input, output, err := function.ResolveAggregate(call.Name, typesOf(args))
		check(call, err)
		a.Arg, result = b.coerce(args[0], input), output
	}
	a.Filter = b.clause(s, "FILTER", call.Filter)

	owner := b.aggregateOwner(s, mark)
	if owner.clause != "" {
		panic(errorAt(call, pgerr.GroupingError, "aggregate functions are not allowed in %s", owner.clause))
	}
	b.forget(owner, mark)
	i := slices.IndexFunc(owner.aggregations, func(old plan.Aggregation) bool {
		return old.Func == a.Func && old.Distinct == a.Distinct && b.same(old.Arg, a.Arg) && b.same(old.Filter, a.Filter)
	})
	if i >= 0 {
		return b.refer(owner, nil, owner.aggregations[i].ID, call)
	}
	if len(owner.aggregations) == maxAggregates {
		panic(errorAt(call, pgerr.ProgramLimitExceeded, "a query can have at most %d aggregates", maxAggregates))
	}
	a.ID = b.newField("", call.Name, result, call).id()
	owner.aggregations = append(owner.aggregations, a)
	b.aggregates[a.ID] = owner
	return b.refer(owner, nil, a.ID, call)
}

// same compares two expressions that may be nil.
func (b *binder) same(x, y plan.Expr) bool {
	return x == y || x != nil && y != nil && plan.Equal(x, y, b.Slots)
}

// aggregateOwner returns the level of an aggregate, given the references since mark.
func (b *binder) aggregateOwner(s *scope, mark int) *level {
	refs := b.refs[mark:]
	if len(refs) == 0 {
		return s.level
	}
	owner := slices.MaxFunc(refs, func(x, y reference) int { return x.level.depth - y.level.depth }).level
	for _, ref := range refs {
		if ref.from == nil && ref.level == owner {
			panic(errorAt(ref.at, pgerr.GroupingError, "aggregate function calls cannot be nested"))
		}
	}
	return owner
}

package bind

import (
	"slices"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

const maxAggregates = 4096

// aggregate binds a call of an aggregate function to the column that will hold
// its result. The call belongs to the innermost query whose columns it reads.
func (b *binder) aggregate(s *scope, call *parse.Call) plan.Expr {
	mark := len(b.refs)
	a, result := b.aggregation(s, call)
	return b.register(b.claim(s, call, mark, a.Args[:a.Fn.DirectArgs()]), call, a, result)
}

// claim returns the query of an aggregate, given the references since mark. Only
// those in its direct arguments remain references to that query's groups.
func (b *binder) claim(s *scope, call *parse.Call, mark int, direct []plan.Expr) *level {
	owner := b.aggregateOwner(s, mark)
	if owner.clause != "" {
		panic(errorAt(call, pgerr.GroupingError, "aggregate functions are not allowed in %s", owner.clause))
	}
	kept := slices.DeleteFunc(slices.Clone(b.refs[mark:]), func(r reference) bool {
		reads := func(e plan.Expr) bool { return plan.Contains(e, func(e plan.Expr) bool { return e == r.column }) }
		return r.level != owner || !slices.ContainsFunc(direct, reads)
	})
	b.forget(owner, mark)
	b.refs, owner.direct = append(b.refs, kept...), append(owner.direct, direct...)
	return owner
}

// register adds an aggregation to its query, unless that has the like.
func (b *binder) register(owner *level, call *parse.Call, a plan.Aggregation, result types.Type) plan.Expr {
	b.refuseWindows(owner, a.Args, pgerr.GroupingError, "aggregate function calls cannot contain window function calls")
	hash := plan.Hash(b.Slots, a.Args...)
	if a.Filter != nil {
		hash += 3 * plan.Hash(b.Slots, a.Filter)
	}
	alike := owner.alike[hash]
	i := slices.IndexFunc(alike, func(position int) bool {
		old := &owner.aggregations[position]
		return old.Fn == a.Fn && old.Distinct == a.Distinct && slices.Equal(old.Order, a.Order) &&
			slices.EqualFunc(old.Args, a.Args, b.same) && b.same(old.Filter, a.Filter)
	})
	if i >= 0 {
		return b.refer(owner, nil, owner.aggregations[alike[i]].ID, call)
	}
	if len(owner.aggregations) == maxAggregates {
		panic(errorAt(call, pgerr.ProgramLimitExceeded, "a query can have at most %d aggregates", maxAggregates))
	}
	a.ID, a.Secret = b.newField("", call.Name, result, call).id(), b.meetsHidden()
	if result.Kind.Elem() == types.Record {
		b.shapes[a.ID] = b.passedShape(a.Args)
	}
	if owner.alike == nil {
		owner.alike = map[uint64][]int{}
	}
	owner.alike[hash] = append(alike, len(owner.aggregations))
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

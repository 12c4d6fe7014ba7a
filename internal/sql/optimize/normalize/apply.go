package normalize

import (
	"slices"

	"github.com/terrace/terrace/internal/sql/optimize/props"
	"github.com/terrace/terrace/internal/sql/plan"
)

// apply joins two relations, of which the right may read the left's columns.
// With a guard, the join's kind keeps every left row, and what it adds to a row
// that fails the guard is arbitrary.
func (f *Factory) apply(op plan.Join, left, right *Rel, guard plan.Expr) *Rel {
	if mustGuard(guard, right, op.On) {
		right, op.On = f.filter(right, op.On...), nil
		return f.joinByDomain(op, left, right, guard)
	}
	if right.ExactlyOne && len(op.On) == 0 && (op.Kind == plan.SingleJoin || op.Kind == plan.LeftJoin) {
		op.Kind = plan.InnerJoin
	} else if guard != nil && op.Kind == plan.SingleJoin {
		op.On = append([]plan.Expr{guard}, op.On...)
	}
	if !right.Outer.Intersects(left.Columns) {
		return f.join(op, left, right)
	}
	if !f.uses(liftCorrelation) && !right.Volatile {
		return f.joinByDomain(op, left, right, nil)
	}
	if expand, ok := right.Op.(*plan.Expand); ok && op.Kind == plan.LeftJoin && len(op.On) == 0 && isUnit(right.Inputs[0]) {
		return f.node(&plan.Expand{Calls: expand.Calls, Ordinal: expand.Ordinal, Outer: true}, left)
	}
	if op.Kind == plan.InnerJoin {
		if rel := f.applyInner(left, right); rel != nil {
			return f.filter(rel, op.On...)
		}
	}
	if rel, lifted, ok := f.lift(f.unordered(right), left.Columns); ok {
		op.On = slices.Concat(lifted, op.On)
		return f.join(op, left, rel)
	}
	return f.joinByDomain(op, left, right, nil)
}

func mustGuard(guard plan.Expr, right *Rel, on []plan.Expr) bool {
	return guard != nil && (right.CanFail || slices.ContainsFunc(on, plan.CanFail))
}

// applyInner moves the top operator of the right side above an inner join. It
// returns nil if it cannot.
func (f *Factory) applyInner(left, right *Rel) *Rel {
	below := func() *Rel { return f.apply(plan.Join{Kind: plan.InnerJoin}, left, right.Inputs[0], nil) }
	switch op := right.Op.(type) {
	case *plan.Project:
		return f.project(below(), op.Computed...)
	case *plan.Filter:
		return f.filter(below(), op.Conditions...)
	case *plan.Expand:
		return f.node(op, below())
	case *plan.Aggregate:
		if len(op.Keys) > 0 {
			break
		}
		if input, keys, on, ok := f.liftAsKeys(right, left.Columns); ok && len(keys) > 0 {
			return f.countingZero(op.Aggregates, func(aggregates []plan.Aggregation) *Rel {
				return f.join(plan.Join{Kind: plan.LeftJoin, On: on}, left, f.aggregate(input, keys, aggregates))
			})
		}
	}
	return nil
}

// lift returns a relation that reads none of the outer columns, and conditions
// under which it yields the rows of rel.
func (f *Factory) lift(rel *Rel, outer plan.ColumnSet) (*Rel, []plan.Expr, bool) {
	if !rel.Outer.Intersects(outer) {
		return rel, nil, true
	}
	switch op := rel.Op.(type) {
	case *plan.Filter:
		if input, lifted, ok := f.lift(rel.Inputs[0], outer); ok {
			lifted, stay := liftConditions(lifted, op.Conditions, outer)
			return f.filter(input, stay...), lifted, true
		}
	case *plan.Project:
		if indifferent(op, outer) {
			if input, lifted, ok := f.lift(rel.Inputs[0], outer); ok {
				return f.project(input, op.Computed...), lifted, true
			}
		}
	case *plan.Aggregate:
		if len(op.Keys) > 0 {
			if input, keys, lifted, ok := f.liftAsKeys(rel, outer); ok {
				return f.aggregate(input, slices.Concat(op.Keys, keys), op.Aggregates), lifted, true
			}
		}
	case *plan.Join:
		return f.liftFromJoin(*op, rel.Inputs[0], rel.Inputs[1], outer)
	}
	return nil, nil, false
}

// indifferent reports whether an operator may be given rows that a lifted
// condition would have kept from it.
func indifferent(op plan.Operator, outer plan.ColumnSet) bool {
	return !plan.Reads(op).Intersects(outer) &&
		!slices.ContainsFunc(plan.Expressions(op), func(e plan.Expr) bool { return !isHarmless(e) })
}

// liftConditions adds to lifted the conditions that are correlated, and those
// that a lifted one may guard.
func liftConditions(lifted, conditions []plan.Expr, outer plan.ColumnSet) (all, stay []plan.Expr) {
	for _, c := range conditions {
		if plan.ColumnsOf(c).Intersects(outer) || len(lifted) > 0 && !isHarmless(c) {
			lifted = append(lifted, c)
		} else {
			stay = append(stay, c)
		}
	}
	return lifted, stay
}

func (f *Factory) liftFromJoin(op plan.Join, left, right *Rel, outer plan.ColumnSet) (*Rel, []plan.Expr, bool) {
	if op.Kind != plan.InnerJoin &&
		(op.Kind == plan.FullJoin || op.Kind == plan.SingleJoin || right.Outer.Intersects(outer) || !indifferent(&op, outer)) {
		return nil, nil, false
	}
	left, fromLeft, leftOK := f.lift(left, outer)
	right, fromRight, rightOK := f.lift(right, outer)
	if !leftOK || !rightOK {
		return nil, nil, false
	}
	lifted, stay := liftConditions(slices.Concat(fromLeft, fromRight), op.On, outer)
	if slices.ContainsFunc(lifted, func(e plan.Expr) bool {
		return plan.ColumnsOf(e).Intersects(left.Columns) && plan.ColumnsOf(e).Intersects(right.Columns)
	}) && len(stay) == 0 {
		return nil, nil, false // What is left would be a product.
	}
	op.On = stay
	return f.join(op, left, right), lifted, true
}

// liftAsKeys lifts the conditions under an aggregate, if they only pick values
// of some keys, which must then be added to the aggregate's.
func (f *Factory) liftAsKeys(aggregate *Rel, outer plan.ColumnSet) (input *Rel, keys []plan.ColumnID, lifted []plan.Expr, ok bool) {
	if !indifferent(aggregate.Op, outer) {
		return nil, nil, nil, false
	}
	if input, lifted, ok = f.lift(aggregate.Inputs[0], outer); !ok {
		return nil, nil, nil, false
	}
	inner := input.Columns
	for i, c := range lifted {
		if !plan.ColumnsOf(c).Intersects(inner) && isHarmless(c) {
			continue
		}
		test, ok := props.Equality(c)
		if !ok {
			return nil, nil, nil, false
		}
		own, other := test.Left, test.Right
		if plan.ColumnsOf(other).Intersects(inner) {
			own, other = other, own
		}
		if !plan.ColumnsOf(own).SubsetOf(inner) || plan.ColumnsOf(other).Intersects(inner) || i > 0 && plan.CanFail(own) {
			return nil, nil, nil, false
		}
		var key plan.ColumnID
		input, key = f.compute(input, own)
		keys, lifted[i] = append(keys, key), compare(other, test.Op, f.ref(key))
	}
	return input, keys, lifted, true
}

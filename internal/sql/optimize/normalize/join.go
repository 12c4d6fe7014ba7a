package normalize

import (
	"slices"

	"github.com/terrace/terrace/internal/sql/optimize/props"
	"github.com/terrace/terrace/internal/sql/plan"
)

// join joins two relations, of which neither reads the other's columns.
func (f *Factory) join(op plan.Join, left, right *Rel) *Rel {
	left, right = f.unordered(left), f.unordered(right)
	if op.NullAware {
		return f.node(&op, left, right)
	}
	op.On = conjuncts(op.On)
	if rel := f.joinOtherwise(op, left, right); rel != nil {
		return rel
	}
	if op.Kind == plan.FullJoin {
		return f.node(&op, left, right)
	}
	op.On = mapped(op.On, func(e plan.Expr) plan.Expr { return plainEquality(e, left, right) })
	rejected := props.RejectsNull(op.On...)
	right, op.On = f.sink(f.withoutNulls(right, rejected), op.On)
	if dropsUnmatched(op.Kind) {
		left, op.On = f.sink(f.withoutNulls(left, rejected), op.On)
	}
	if f.uses(inferConditions) {
		left, right = f.infer(op, left, right)
	}
	if (op.Kind == plan.SingleJoin || op.Kind == plan.SemiJoin) && f.uses(uniqueJoins) && right.MatchesOne(op.On) {
		if op.Kind == plan.SemiJoin {
			return f.join(plan.Join{Kind: plan.InnerJoin, On: op.On}, left, right)
		}
		op.Kind = plan.LeftJoin
	}
	return f.node(&op, left, right)
}

// dropsUnmatched reports whether a left row without a match is lost.
func dropsUnmatched(kind plan.JoinKind) bool { return kind == plan.InnerJoin || kind == plan.SemiJoin }

// joinOtherwise returns the join with another operator on top, if it is better so.
func (f *Factory) joinOtherwise(op plan.Join, left, right *Rel) *Rel {
	if op.Kind == plan.InnerJoin {
		switch i := slices.IndexFunc(op.On, plan.IsVolatile); {
		case isUnit(left):
			return f.filter(right, op.On...)
		case isUnit(right):
			return f.filter(left, op.On...)
		case i >= 0:
			return f.filter(f.join(plan.Join{On: op.On[:i]}, left, right), op.On[i:]...)
		}
	}
	if op.Kind == plan.FullJoin || !f.uses(raiseProjections) {
		return nil
	}
	// A projection between two joins would fix their order.
	inputs := [2]*Rel{left, right}
	for i, input := range inputs {
		project, ok := input.Op.(*plan.Project)
		if !ok || i == 1 && op.Kind != plan.InnerJoin || input.Volatile || !isJoin(input) {
			continue
		}
		if on, ok := f.inlineAll(op.On, project); ok {
			op.On, inputs[i] = on, input.Inputs[0]
			return f.project(f.join(op, inputs[0], inputs[1]), project.Computed...)
		}
	}
	return nil
}

// isJoin reports whether a relation is a join under any filters and projections.
func isJoin(rel *Rel) bool {
	switch rel.Op.(type) {
	case *plan.Join:
		return true
	case *plan.Filter, *plan.Project:
		return isJoin(rel.Inputs[0])
	}
	return false
}

// plainEquality turns IS NOT DISTINCT FROM into = where one side has no NULL.
func plainEquality(e plan.Expr, left, right *Rel) plan.Expr {
	if test, ok := e.(*plan.Compare); ok && test.Op == plan.NotDistinct && !plan.IsConstant(test.Right) {
		notNull := left.NotNull.Union(right.NotNull)
		if props.NeverNull(test.Left, notNull) || props.NeverNull(test.Right, notNull) {
			return compare(test.Left, plan.Eq, test.Right)
		}
	}
	return e
}

// sink moves a join's conditions on one input into it, and returns the others.
func (f *Factory) sink(input *Rel, on []plan.Expr) (*Rel, []plan.Expr) {
	var moved, stay []plan.Expr
	for _, c := range on {
		if plan.ColumnsOf(c).SubsetOf(input.Columns) && (isHarmless(c) || becomesKey(input, c)) {
			moved = append(moved, c)
		} else {
			stay = append(stay, c)
		}
	}
	return f.filter(input, moved...), stay
}

// becomesKey reports whether e equates the two sides of an inner join in rel.
func becomesKey(rel *Rel, e plan.Expr) bool {
	test, ok := props.Equality(e)
	if !ok {
		return false
	}
	a, b := plan.ColumnsOf(test.Left), plan.ColumnsOf(test.Right)
	if a.Empty() || b.Empty() {
		return false
	}
	for isJoin(rel) {
		both := a.Union(b)
		if i := slices.IndexFunc(rel.Inputs, func(input *Rel) bool { return both.SubsetOf(input.Columns) }); i >= 0 {
			rel = rel.Inputs[i]
			continue
		}
		op, ok := rel.Op.(*plan.Join)
		if !ok || op.Kind != plan.InnerJoin {
			return false
		}
		left, right := rel.Inputs[0].Columns, rel.Inputs[1].Columns
		return a.SubsetOf(left) && b.SubsetOf(right) || a.SubsetOf(right) && b.SubsetOf(left)
	}
	return false
}

// infer filters the inputs of a join by what its conditions imply of each.
func (f *Factory) infer(op plan.Join, left, right *Rel) (*Rel, *Rel) {
	var forLeft, forRight []plan.Expr
	for _, c := range op.On {
		if or, ok := c.(*plan.Or); ok && !f.split[or] {
			f.split[or] = true
			forLeft, forRight = append(forLeft, f.Implied(or, left.Columns)), append(forRight, f.Implied(or, right.Columns))
		}
		a, b, ok := props.EqualColumns(c)
		if right.Columns.Has(a) {
			a, b = b, a
		}
		if ok && left.Columns.Has(a) && right.Columns.Has(b) {
			forLeft, forRight = f.appendFacts(forLeft, right.Facts(b), a), f.appendFacts(forRight, left.Facts(a), b)
		}
	}
	if dropsUnmatched(op.Kind) {
		left = f.filter(left, forLeft...)
	}
	return left, f.filter(right, forRight...)
}

func (f *Factory) appendFacts(conditions []plan.Expr, facts []props.Fact, id plan.ColumnID) []plan.Expr {
	for i, fact := range facts {
		if !slices.ContainsFunc(facts[:i], func(other props.Fact) bool { return slices.Equal(other.Values, fact.Values) }) {
			conditions = append(conditions, fact.About(f.columns.Ref(id)))
		}
	}
	return conditions
}

package normalize

import (
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/optimize/props"
	"github.com/terrace/terrace/internal/sql/plan"
)

// match is an EXISTS or an ANY: it asks whether a row of right passes the test.
type match struct {
	right *Rel
	test  []plan.Expr
}

func (h *hoister) buildMatch(sub *plan.Subquery, guard plan.Expr) match {
	var test []plan.Expr
	if sub.Kind == plan.AnySubquery {
		test = conjuncts([]plan.Expr{h.expr(sub.Value, guard, false)})
	}
	right := h.unordered(h.build(sub.Input))
	if sub.Kind == plan.ExistsSubquery {
		right = h.emptyAlike(right)
	}
	// Only now are the subquery's own aliases known.
	right, test = h.peel(right, conjuncts(mapped(test, h.simplify)))
	return h.extremes(match{right: right, test: test})
}

// comparison returns the one test of an uncorrelated match, if it compares
// something else, on the left, with a value of the subquery alone.
func (m match) comparison() (*plan.Compare, bool) {
	if len(m.test) != 1 || !m.right.Outer.Empty() {
		return nil, false
	}
	test, ok := m.test[0].(*plan.Compare)
	if !ok {
		return nil, false
	}
	if plan.ColumnsOf(test.Left).Intersects(m.right.Columns) {
		test = &plan.Compare{Op: test.Op.Swapped(), Left: test.Right, Right: test.Left}
	}
	return test, !plan.ColumnsOf(test.Left).Intersects(m.right.Columns) && plan.ColumnsOf(test.Right).SubsetOf(m.right.Columns)
}

// extremes cuts the subquery of an inequality down to the rows that decide it:
// one with its extreme values, and one with a NULL if it has any.
func (f *Factory) extremes(m match) match {
	test, ok := m.comparison()
	if !ok || !f.uses(keepExtremes) || test.Op == plan.Eq || test.Op == plan.NotDistinct || test.Op == plan.Distinct || plan.IsVolatile(test) {
		return m
	}
	var aggregates []plan.Aggregation
	against := func(fn *function.Function) plan.Expr {
		extreme := f.aggregation(fn, test.Right)
		aggregates = append(aggregates, extreme)
		return compare(test.Left, test.Op, f.ref(extreme.ID))
	}
	var either []plan.Expr
	if test.Op != plan.Lt && test.Op != plan.Le {
		either = append(either, against(function.Min))
	}
	if test.Op != plan.Gt && test.Op != plan.Ge {
		either = append(either, against(function.Max))
	}
	right, isNull := f.compute(m.right, &plan.IsNull{Input: test.Right})
	return match{right: f.aggregate(right, []plan.ColumnID{isNull}, aggregates), test: []plan.Expr{f.or(either)}}
}

// emptyAlike returns a simpler relation that has a row just when rel has one.
func (f *Factory) emptyAlike(rel *Rel) *Rel {
	same := false
	switch op := rel.Op.(type) {
	case *plan.Project, *plan.Sort:
		same = true
	case *plan.Aggregate:
		same = len(op.Keys) > 0
	case *plan.Limit:
		same = op.Offset == nil && f.isPositive(op.Count)
	}
	if same {
		return f.emptyAlike(rel.Inputs[0])
	}
	return rel
}

func (f *Factory) isPositive(count plan.Expr) bool {
	switch count := count.(type) {
	case *plan.Const:
		return count.Value.Int() > 0
	case *plan.Param:
		value, ok := f.slots.Peek(count)
		return ok && value.Int() > 0
	}
	return false
}

// ahead returns the answer to a match as a test of a slot, if it is the same
// for every row.
func (h *hoister) ahead(m match) (plan.Expr, bool) {
	if len(m.test) > 0 || !m.right.Outer.Empty() {
		return nil, false
	}
	found := h.let(h.compute(h.limit(m.right, plan.Limit{Count: integer(1)}), plan.Bool(true)))
	return h.not(&plan.IsNull{Input: found}), true
}

// requireMatch keeps the rows for which a match is true, or if negated false.
func (h *hoister) requireMatch(sub *plan.Subquery, negated bool) {
	m := h.buildMatch(sub, nil)
	if found, ok := h.ahead(m); ok {
		if negated {
			found = h.not(found)
		}
		h.rel = h.filter(h.rel, found)
		return
	}
	op := plan.Join{Kind: plan.SemiJoin, On: m.test}
	if negated {
		op.Kind = plan.AntiJoin
		if key, ok := h.nullAwareKey(m); ok {
			op.On, op.NullAware = key, true
		} else {
			op.On = mapped(m.test, func(e plan.Expr) plan.Expr { return h.notFalse(e, m.right) })
		}
	}
	h.rel = h.apply(op, h.rel, m.right, nil)
}

// notFalse returns a condition that is true where e is true or NULL.
func (h *hoister) notFalse(e plan.Expr, right *Rel) plan.Expr {
	if h.twoValued(match{right: right, test: []plan.Expr{e}}) {
		return e
	}
	return isNot(e, false)
}

func (h *hoister) twoValued(m match) bool {
	return props.NeverNull(and(m.test...), h.rel.NotNull.Union(m.right.NotNull))
}

// nullAwareKey returns the one equality of an uncorrelated match that may be
// NULL, with the subquery's side on the right.
func (h *hoister) nullAwareKey(m match) ([]plan.Expr, bool) {
	test, ok := m.comparison()
	return []plan.Expr{test}, ok && h.uses(nullAwareJoins) && test.Op == plan.Eq && !h.twoValued(m)
}

// quantified returns the value of an EXISTS or an ANY.
func (h *hoister) quantified(sub *plan.Subquery, guard plan.Expr, asTest bool) plan.Expr {
	m := h.buildMatch(sub, guard)
	if found, ok := h.ahead(m); ok {
		return found
	}
	op := plan.Join{Kind: plan.MarkJoin, On: m.test}
	if !asTest && !h.twoValued(m) {
		key, ok := h.nullAwareKey(m)
		if !ok || mustGuard(guard, m.right, key) {
			return h.threeValued(m, guard)
		}
		op.On, op.NullAware = key, true
	}
	op.Mark = h.columns.Add(plan.ColumnInfo{Name: "match", Type: plan.Boolean})
	h.rel = h.apply(op, h.rel, m.right, guard)
	return h.ref(op.Mark)
}

// threeValued finds the best result of a test, with true before NULL before false.
func (h *hoister) threeValued(m match, guard plan.Expr) plan.Expr {
	const unknown, yes = 1, 2
	right, test := h.compute(m.right, and(m.test...))
	rank := &plan.Case{Of: bigint, Else: integer(0), Arms: []plan.Arm{
		{When: h.ref(test), Then: integer(yes)},
		{When: &plan.IsNull{Input: h.ref(test)}, Then: integer(unknown)},
	}}
	best := h.aggregation(function.Max, rank)
	right = h.aggregate(right, nil, []plan.Aggregation{best})
	h.rel = h.apply(plan.Join{Kind: plan.SingleJoin}, h.rel, right, guard)
	return &plan.Case{Of: plan.Boolean, Else: plan.Bool(false), Arms: []plan.Arm{
		{When: compare(h.ref(best.ID), plan.Eq, integer(yes)), Then: plan.Bool(true)},
		{When: compare(h.ref(best.ID), plan.Eq, integer(unknown)), Then: null(plan.Boolean)},
	}}
}

package normalize

import (
	"github.com/terrace/terrace/internal/sql/optimize/props"
	"github.com/terrace/terrace/internal/sql/plan"
)

// hoister takes the subqueries out of expressions over a relation. Each becomes
// a slot, or a join that gives the relation more columns.
//
// A guard is a condition, never NULL, that is true of the rows for which an
// expression is evaluated; nil stands for all rows. A subquery raises no error
// on behalf of any other row.
type hoister struct {
	*Factory
	rel   *Rel
	order props.Order
}

func (f *Factory) hoistInto(rel *Rel) *hoister {
	return &hoister{Factory: f, rel: rel, order: rel.Order}
}

// result returns the relation in the order that it first had.
func (h *hoister) result() *Rel {
	if len(h.rel.Order) == 0 {
		return h.sort(h.rel, h.order)
	}
	return h.rel
}

// value simplifies an expression of the binder and rids it of subqueries.
func (h *hoister) value(e plan.Expr) plan.Expr { return h.expr(h.simplify(e), nil, false) }

// require keeps the rows for which a condition is true.
func (h *hoister) require(condition plan.Expr) {
	e, negated := condition, false
	if not, ok := e.(*plan.Not); ok {
		e, negated = not.Input, true
	}
	if sub, ok := e.(*plan.Subquery); ok && sub.Kind != plan.ScalarSubquery {
		h.requireMatch(sub, negated)
		return
	}
	condition = h.expr(condition, nil, true)
	h.rel = h.filter(h.rel, h.simplify(condition))
}

// expr rids e of subqueries. If asTest is set, false may stand for NULL.
func (h *hoister) expr(e, guard plan.Expr, asTest bool) plan.Expr {
	if h.CheckCancel(); !hasSubquery(e) {
		return e
	}
	// in rewrites the terms in order, each reached if passes held for all before it.
	in := func(terms []plan.Expr, asTest bool, passes func(plan.Expr) plan.Expr) []plan.Expr {
		return mapped(terms, func(term plan.Expr) plan.Expr {
			term = h.expr(term, guard, asTest)
			guard = narrow(guard, passes(term))
			return term
		})
	}
	switch e := e.(type) {
	case *plan.Subquery:
		if e.Kind == plan.ScalarSubquery {
			return h.scalar(e, guard)
		}
		return h.quantified(e, guard, asTest)
	case *plan.And:
		return &plan.And{Terms: in(e.Terms, asTest, func(e plan.Expr) plan.Expr { return isNot(e, false) })}
	case *plan.Or:
		return &plan.Or{Terms: in(e.Terms, asTest, func(e plan.Expr) plan.Expr { return isNot(e, true) })}
	case *plan.Coalesce:
		return &plan.Coalesce{Args: in(e.Args, false, func(e plan.Expr) plan.Expr { return &plan.IsNull{Input: e} }), Of: e.Of}
	case *plan.Case:
		arms := mapped(e.Arms, func(arm plan.Arm) plan.Arm {
			when := h.expr(arm.When, guard, true)
			then := h.expr(arm.Then, narrow(guard, isTrue(when)), asTest)
			guard = narrow(guard, isNot(when, true))
			return plan.Arm{When: when, Then: then}
		})
		return &plan.Case{Arms: arms, Else: h.expr(e.Else, guard, asTest), Of: e.Of}
	}
	return plan.MapOperands(e, func(e plan.Expr) plan.Expr { return h.expr(e, guard, false) })
}

// narrow adds a condition to a guard, unless it cannot be evaluated twice.
func narrow(guard, condition plan.Expr) plan.Expr {
	switch {
	case plan.IsVolatile(condition):
		return guard
	case guard == nil:
		return condition
	}
	return &plan.And{Terms: []plan.Expr{guard, condition}}
}

func (h *hoister) scalar(sub *plan.Subquery, guard plan.Expr) plan.Expr {
	right, id := h.buildColumn(h.build(sub.Input), sub.Value)
	right = h.unordered(right)
	if right.Outer.Empty() {
		return h.let(right, id)
	}
	right, values := h.peel(right, []plan.Expr{h.ref(id)})
	value := values[0]
	if !right.ExactlyOne && (!props.StrictIn(value).Intersects(right.Columns) || plan.CanFail(value)) {
		right, id = h.compute(right, plan.Bool(true))
		value = &plan.Case{Arms: []plan.Arm{{When: h.ref(id), Then: value}}, Else: null(value.Type()), Of: value.Type()}
	}
	h.rel = h.apply(plan.Join{Kind: plan.SingleJoin}, h.rel, right, guard)
	return value
}

// peel moves the projections on top of a relation into expressions over it.
func (f *Factory) peel(rel *Rel, exprs []plan.Expr) (*Rel, []plan.Expr) {
	if op, ok := rel.Op.(*plan.Project); ok {
		if inlined, ok := f.inlineAll(exprs, op); ok {
			return f.peel(rel.Inputs[0], inlined)
		}
	}
	return rel, exprs
}

package memo

import (
	"slices"

	"github.com/terrace/terrace/internal/sql/optimize/cost"
	"github.com/terrace/terrace/internal/sql/optimize/joinorder"
	"github.com/terrace/terrace/internal/sql/optimize/props"
	"github.com/terrace/terrace/internal/sql/plan"
)

func (r *region) insertLeaves() {
	needed := r.neededBeyond(0)
	estimates := make([]cost.Estimate, len(r.leaves))
	for i := range r.leaves {
		l := &r.leaves[i]
		l.group = r.insert(l.rel, needed)
		r.sets[joinorder.Single(i)], estimates[i] = l.group, l.group.shape.Estimate
	}
	r.whole = cost.Joined(1, estimates...)
	for i := range r.leaves {
		l := &r.leaves[i]
		l.factor = estimates[i].Rows
		if l.join != nil {
			l.factor = r.estimator.Fanout(l.join, r.whole, estimates[i], l.group.Columns)
		}
		if l.join != nil && l.join.Kind == plan.FullJoin {
			l.factor = max(l.factor, estimates[i].Rows/estimates[0].Rows)
		}
	}
	for i := range r.predicates {
		r.predicates[i].selectivity = r.selectivity(r.predicates[i])
	}
}

// selectivity returns the share of rows that pass a predicate, given that each
// leaf has been filtered by what an OR implies of it.
func (r *region) selectivity(p predicate) float64 {
	share := r.estimator.Selectivity(r.whole, p.expr)
	if or, ok := p.expr.(*plan.Or); ok {
		for _, l := range r.leaves {
			if l.join == nil && l.rel.Columns.Intersects(p.reads) && !p.reads.SubsetOf(l.rel.Columns) {
				share /= r.estimator.Selectivity(r.whole, r.factory.Implied(or, l.rel.Columns))
			}
		}
	}
	return min(share, 1)
}

// neededBeyond returns the columns that are read after a set has been joined.
func (r *region) neededBeyond(set joinorder.Set) plan.ColumnSet {
	needed := r.needed
	for _, p := range r.predicates {
		if !p.leaves.Within(set) {
			needed = needed.Union(p.reads)
		}
	}
	for i, l := range r.leaves {
		if !joinorder.Single(i).Within(set) {
			needed = needed.Union(l.reads)
		}
	}
	for _, c := range r.classes {
		if set == 0 {
			needed = needed.Union(c.columns)
		} else if c.leaves&set != 0 && !c.leaves.Within(set) {
			needed = needed.With(r.representatives(c, set)[0])
		}
	}
	return needed
}

// estimate returns the rows of a set, which do not depend on the order of its joins.
func (r *region) estimate(set joinorder.Set) float64 {
	if set == 0 {
		return 1
	}
	rows, ok := r.rows[set]
	if ok {
		return rows
	}
	r.factory.CheckCancel()
	last := set.Last()
	rest := set &^ joinorder.Single(last)
	rows = r.estimate(rest) * r.leaves[last].factor * r.classSelectivity(last, rest)
	for _, p := range r.predicates {
		if p.leaves.Within(set) && !p.leaves.Within(rest) {
			rows *= p.selectivity
		}
	}
	for _, c := range r.corrections {
		if c.leaves.Within(set) && !c.leaves.Within(rest) {
			rows *= c.factor
		}
	}
	const extreme = 1e100
	rows = max(min(rows, extreme), 1/extreme)
	r.rows[set] = rows
	return rows
}

// join adds the members that join two sets.
func (r *region) join(a, b joinorder.Set) {
	set, left, right := a|b, r.sets[a], r.sets[b]
	conditions := r.equalities(a, b)
	var pinned []plan.Expr
	for _, p := range r.predicates {
		switch {
		case !p.leaves.Within(set) || p.leaves.Within(a) || p.leaves.Within(b):
		case isPinned(p.expr):
			pinned = append(pinned, p.expr)
		default:
			conditions = append(conditions, p.expr)
		}
	}
	op, after := &plan.Join{Kind: plan.InnerJoin, On: append(conditions, pinned...)}, []plan.Expr(nil)
	if r.graph.IsAttached(b) {
		op, after = r.leaves[b.Last()].join, op.On
	}
	g, ok := r.sets[set]
	if !ok {
		logical := props.Derive(op, left.Logical, right.Logical)
		if len(after) > 0 {
			logical = props.Derive(&plan.Filter{Conditions: after}, logical)
		}
		g = r.newGroup(logical, cost.Joined(r.estimate(set), left.shape.Estimate, right.shape.Estimate), r.neededBeyond(set))
		r.sets[set] = g
	}
	if !slices.ContainsFunc(r.corrections, func(c correction) bool { return c.leaves == set }) {
		g.boundBy(op, left, right)
	}
	r.addJoins(g, op, left, right, after)
}

// boundBy lowers the estimate of an N:1 join to that of its other input.
func (g *group) boundBy(op *plan.Join, left, right *group) {
	if op.Kind != plan.FullJoin && g.shape.Rows > left.shape.Rows && right.MatchesOne(op.On) {
		g.shape.Rows = left.shape.Rows
	}
	if op.Kind == plan.InnerJoin && g.shape.Rows > right.shape.Rows && left.MatchesOne(op.On) {
		g.shape.Rows = right.shape.Rows
	}
}

package memo

import (
	"slices"

	"github.com/terrace/terrace/internal/sql/plan"
)

// copyOut builds the plan of a group's winner, following what each winner asked
// of its inputs. A node yields the needed columns that it has, and those of an
// order that it merges by or may have to restore.
func (m *Memo) copyOut(g *group, want required, needed plan.ColumnSet) *plan.Node {
	m.factory.CheckCancel()
	w := m.best(g, want)
	needed = needed.Intersect(g.Columns)
	node := func(op plan.Operator, output plan.ColumnSet, inputs ...*plan.Node) *plan.Node {
		return &plan.Node{Op: op, Inputs: inputs, Output: output.List(), Rows: g.shape.Rows, Cost: w.cost, Secrecy: g.secrecy}
	}
	if w.exchange != nil {
		return node(w.exchange, needed, m.copyOut(g, w.asked[0], needed.Union(plan.Reads(w.exchange))))
	}
	if w.member == nil {
		return node(&plan.Sort{Keys: w.order}, needed, m.copyOut(g, w.asked[0], needed.Union(plan.ColumnsOfOrder(w.order))))
	}
	if _, ok := w.member.op.(*plan.Sort); ok {
		return m.copyOut(w.member.inputs[0], w.asked[0], needed)
	}
	op, order := g.settle(w)
	output := needed.Union(plan.ColumnsOf(w.member.after...)).Union(plan.ColumnsOfOrder(order))
	below := output.Union(plan.Reads(op))
	inputs := make([]*plan.Node, len(w.member.inputs))
	for i, input := range w.member.inputs {
		inputs[i] = m.copyKeyed(input, w.asked[i], below, sideOf(joinKeys(op), i))
	}
	if len(w.member.after) > 0 {
		join := node(op, output, inputs...)
		if g.secrecy == plan.Border {
			join.Secrecy = plan.Secret
		}
		return node(&plan.Filter{Conditions: w.member.after}, needed, join)
	}
	return node(op, output, inputs...)
}

// settle returns a winner's operator with all that depends on the requirement,
// and an order whose columns it must yield.
func (g *group) settle(w *winner) (plan.Operator, []plan.SortKey) {
	unique := func(side int) bool { return w.member.inputs[side].IsKey(sideOf(joinKeys(w.member.op), side)) }
	switch op := w.member.op.(type) {
	case *plan.Scan:
		scan := *op
		scan.OrderedBy, _ = g.Implies(scanOrder(op), w.order)
		scan.Divided = w.distribution == divided
		return &scan, nil
	case *plan.UnionAll:
		union := *op
		union.Merge = w.order
		return &union, w.order
	case *plan.HashJoin:
		join := *op
		join.LeftUnique, join.Unique, join.Order = unique(0), unique(1), nil
		if order := w.asked[0].order; len(order) > 0 {
			join.Order = order
		}
		return &join, join.Order
	case *plan.MergeJoin:
		join := *op
		join.Keys, join.Sorted = g.mergeKeys(op, w.order)
		join.Unique = unique(1)
		return &join, nil
	case *plan.LookupJoin:
		join := *op
		join.Unique = unique(1)
		return &join, nil
	}
	return w.member.op, nil
}

func joinKeys(op plan.Operator) []plan.JoinKey {
	switch op := op.(type) {
	case *plan.HashJoin:
		return op.Keys
	case *plan.MergeJoin:
		return op.Keys
	case *plan.LookupJoin:
		return op.Keys
	}
	return nil
}

// sideOf returns the keys' columns in the left input, which is 0, or the right.
func sideOf(keys []plan.JoinKey, side int) plan.ColumnSet {
	var set plan.ColumnSet
	for _, key := range keys {
		set = set.With([...]plan.ColumnID{key.Left, key.Right}[side])
	}
	return set
}

// copyKeyed is copyOut for an input whose join keys may have to be computed.
func (m *Memo) copyKeyed(g *group, want required, needed, keys plan.ColumnSet) *plan.Node {
	computed := slices.DeleteFunc(keys.List(), g.Columns.Has)
	if len(computed) == 0 {
		return m.copyOut(g, want, needed)
	}
	project := &plan.Project{}
	for _, id := range computed {
		project.Computed = append(project.Computed, plan.Assignment{ID: id, Expr: m.keys[id]})
	}
	input := m.copyOut(g, want, needed.Union(plan.Reads(project)))
	output := needed.Intersect(g.Columns).Union(keys).List()
	return &plan.Node{Op: project, Inputs: []*plan.Node{input}, Output: output, Rows: input.Rows, Cost: input.Cost, Secrecy: g.secrecy}
}

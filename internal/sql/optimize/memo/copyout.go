package memo

import (
	"github.com/terrace/terrace/internal/sql/plan"
)

// copyOut builds the plan of a group's winner, following what each winner asked
// of its inputs. Each node yields only those of its columns that are needed.
func (m *Memo) copyOut(g *group, want required, needed plan.ColumnSet) *plan.Node {
	w := m.best(g, want)
	needed = needed.Intersect(g.Columns)
	node := func(op plan.Operator, output plan.ColumnSet, inputs ...*plan.Node) *plan.Node {
		return &plan.Node{Op: op, Inputs: inputs, Output: output.List(), Rows: g.shape.Rows, Cost: w.cost}
	}
	if w.member == nil {
		return node(&plan.Sort{Keys: w.order}, needed, m.copyOut(g, everything, needed.Union(plan.ColumnsOfOrder(w.order))))
	}
	mem := w.member
	switch op := mem.op.(type) {
	case *plan.Sort:
		return m.copyOut(mem.inputs[0], w.asked[0], needed)
	case *plan.Scan:
		scan := *op
		scan.OrderedBy, _ = g.Implies(scanOrder(op), w.order)
		return node(&scan, needed)
	case *plan.HashJoin:
		joined := needed.Union(plan.ColumnsOf(mem.after...))
		join, inputs := m.copyJoin(*op, w, joined)
		if len(mem.after) == 0 {
			return node(join, needed, inputs...)
		}
		return node(&plan.Filter{Conditions: mem.after}, needed, node(join, joined, inputs...))
	}
	below := needed.Union(plan.Reads(mem.op))
	inputs := make([]*plan.Node, len(mem.inputs))
	for i, input := range mem.inputs {
		inputs[i] = m.copyOut(input, w.asked[i], below)
	}
	return node(mem.op, needed, inputs...)
}

func (m *Memo) copyJoin(op plan.HashJoin, w *winner, needed plan.ColumnSet) (*plan.HashJoin, []*plan.Node) {
	var keys [2]plan.ColumnSet
	for _, key := range op.Keys {
		keys[0], keys[1] = keys[0].With(key.Left), keys[1].With(key.Right)
	}
	needed = needed.Union(plan.ColumnsOf(op.Residual...))
	inputs := make([]*plan.Node, 2)
	for i, input := range w.member.inputs {
		inputs[i] = m.copyKeyed(input, w.asked[i], needed.Intersect(input.Columns), keys[i])
	}
	op.LeftUnique, op.Unique = w.member.inputs[0].IsKey(keys[0]), w.member.inputs[1].IsKey(keys[1])
	return &op, inputs
}

// copyKeyed is copyOut for the input of a join, whose keys may have to be computed.
func (m *Memo) copyKeyed(g *group, want required, needed, keys plan.ColumnSet) *plan.Node {
	needed = needed.Union(keys)
	project := &plan.Project{}
	for id := range keys.All() {
		if e, ok := m.keys[id]; ok {
			project.Computed = append(project.Computed, plan.Assignment{ID: id, Expr: e})
		}
	}
	input := m.copyOut(g, want, needed.Union(plan.Reads(project)))
	if len(project.Computed) == 0 {
		return input
	}
	return &plan.Node{Op: project, Inputs: []*plan.Node{input}, Output: needed.List(), Rows: input.Rows, Cost: input.Cost}
}

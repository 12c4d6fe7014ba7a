package memo

import (
	"github.com/terrace/terrace/internal/sql/optimize/cost"
	"github.com/terrace/terrace/internal/sql/optimize/normalize"
	"github.com/terrace/terrace/internal/sql/plan"
)

// addStages adds the members that run an aggregate or a limit on both sides of a
// spread exchange, if its input is large.
func (m *Memo) addStages(g *group, rel *normalize.Rel, needed plan.ColumnSet) {
	switch rel.Op.(type) {
	case *plan.Aggregate, *plan.Limit:
	default:
		return
	}
	if t := m.traitsOf(g); !t.canTravel() || t&large == 0 {
		return
	}
	if staged := m.factory.InStages(rel); staged != nil {
		g.members = append(g.members, m.insert(staged, needed).members...)
		// The last stage has described the same columns again, knowing less.
		m.estimator.Derive(rel.Op, m.byRel[rel.Inputs[0]].shape.Estimate)
	}
}

// insertPartial returns the group of a first stage, which is the input of rel.
func (m *Memo) insertPartial(rel *normalize.Rel, needed plan.ColumnSet) *group {
	stage := rel.Inputs[0]
	below := stage.Inputs[0]
	input := m.insert(below, needed.Union(plan.Reads(stage.Op)))
	if _, ok := stage.Op.(*plan.Limit); ok && len(below.Order) > 0 {
		input.partial = true
	}
	estimate := cost.Partial(m.estimator.Derive(stage.Op, input.shape.Estimate), input.shape.Estimate)
	if m.placement.Eager {
		estimate.Rows = 1 // So that stages pay for a few rows too.
	}
	g := m.newGroup(rel.Logical, estimate, needed)
	g.partial = true
	m.addMembers(g, stage.Op, []*group{input})
	return g
}

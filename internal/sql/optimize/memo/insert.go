package memo

import (
	"slices"

	"github.com/terrace/terrace/internal/sql/optimize/cost"
	"github.com/terrace/terrace/internal/sql/optimize/normalize"
	"github.com/terrace/terrace/internal/sql/optimize/props"
	"github.com/terrace/terrace/internal/sql/plan"
)

// insert returns the group of a relation, with all its members.
func (m *Memo) insert(rel *normalize.Rel, needed plan.ColumnSet) *group {
	g, ok := m.byRel[rel]
	if ok {
		return g
	}
	m.factory.CheckCancel()
	needed = needed.Intersect(rel.Columns)
	g = m.implement(rel, needed)
	if m.placement.Spread {
		m.addStages(g, rel, needed)
	}
	// A hint is about the joins as they are written.
	if len(m.hints) == 0 {
		if other := m.factory.Alternative(rel, m.gain); other != nil {
			g.members = append(g.members, m.insert(other, needed).members...)
		}
	}
	m.byRel[rel] = g
	return g
}

// secretly is insert for a relation that may hold hidden rows.
func (m *Memo) secretly(rel *normalize.Rel, needed plan.ColumnSet) *group {
	defer func(was bool) { m.estimator.Secret = was }(m.estimator.Secret)
	m.estimator.Secret = m.factory.HasBarrier()
	return m.insert(rel, needed)
}

func (m *Memo) secrecy() plan.Secrecy {
	if m.estimator.Secret {
		return plan.Secret
	}
	return plan.Open
}

func (m *Memo) implement(rel *normalize.Rel, needed plan.ColumnSet) *group {
	if _, isJoin := rel.Op.(*plan.Join); isJoin || flattens(rel) {
		return m.insertRegion(rel, needed)
	}
	switch op := rel.Op.(type) {
	case *plan.Scan:
		return m.insertScan(rel, op, nil, needed)
	case *plan.Exchange:
		return m.insertPartial(rel, needed)
	case *plan.Barrier:
		// Nothing moves between groups, so the barrier needs no operator.
		g := m.secretly(rel.Inputs[0], needed)
		g.secrecy = m.secrecy()
		if g.secrecy == plan.Open {
			g.secrecy = plan.Border
		}
		return g
	case *plan.Shared:
		from := m.shared[op.ID]
		g := m.newGroup(rel.Logical, m.estimator.Share(from.group.shape.Estimate, from.columns, op.Columns), needed)
		m.add(g, op)
		return g
	case *plan.Filter:
		if scan, ok := rel.Inputs[0].Op.(*plan.Scan); ok {
			return m.insertScan(rel, scan, op.Conditions, needed)
		}
	}
	below := needed.Union(plan.Reads(rel.Op))
	inputs, estimates := make([]*group, len(rel.Inputs)), make([]cost.Estimate, len(rel.Inputs))
	for i, input := range rel.Inputs {
		inputs[i] = m.insert(input, below)
		estimates[i] = inputs[i].shape.Estimate
	}
	g := m.newGroup(rel.Logical, m.estimator.Derive(rel.Op, estimates...), needed)
	m.addMembers(g, rel.Op, inputs)
	return g
}

// gain implements normalize.Gain: it is the rows saved.
func (m *Memo) gain(rel *normalize.Rel, keys []plan.ColumnID, leastRatio float64) float64 {
	g, ok := m.byRel[rel]
	if !ok {
		return 0
	}
	groups := m.estimator.Derive(&plan.Aggregate{Keys: keys}, g.shape.Estimate).Rows
	if m.exhaustive() {
		return g.shape.Rows
	} else if groups*leastRatio > g.shape.Rows {
		return 0
	}
	return g.shape.Rows - groups
}

func (m *Memo) addMembers(g *group, op plan.Operator, inputs []*group) {
	switch op := op.(type) {
	case *plan.Filter:
		m.add(g, &plan.Filter{Conditions: m.estimator.Ordered(inputs[0].shape.Estimate, op.Conditions)}, inputs...)
	case *plan.Sort:
		m.addMember(g, &member{op: op, inputs: inputs})
	case *plan.Aggregate:
		m.add(g, op, inputs...)
		if len(op.Keys) > 0 && op.Splits() {
			streaming := *op
			streaming.Streaming, streaming.Keys = true, slices.SortedStableFunc(slices.Values(op.Keys), m.byRank)
			m.add(g, &streaming, inputs...)
		}
	case *plan.Window:
		m.addWindows(g, op, inputs[0])
	case *plan.Limit:
		m.add(g, op, inputs...).demand = m.estimator.Demand(op, inputs[0].shape.Estimate)
		if below := inputs[0].members[0]; isA[*plan.Sort](below) && op.Count != nil && len(op.PartitionBy) == 0 {
			m.addTopNs(g, op, below.inputs[0], inputs[0].Order)
		}
	default:
		m.add(g, op, inputs...)
	}
}

// addTopNs adds a member for each prefix of an order that the input might have.
func (m *Memo) addTopNs(g *group, op *plan.Limit, input *group, order props.Order) {
	const longestPrefix = 4
	keys := input.Reduce(order)
	for sorted := range min(len(keys), longestPrefix+1) {
		topN, read, demand := &plan.TopN{Keys: keys, Count: op.Count, Offset: op.Offset, Sorted: sorted}, input.shape, 1.0
		if sorted > 0 {
			demand = m.estimator.DemandWithTies(op, read.Estimate, plan.ColumnsOfOrder(keys[:sorted]))
		}
		read.Rows *= demand
		m.addMember(g, &member{op: topN, inputs: []*group{input}, work: cost.Operator(topN, read, g.shape), demand: demand})
	}
}

package memo

import (
	"slices"

	"github.com/terrace/terrace/internal/sql/optimize/cost"
	"github.com/terrace/terrace/internal/sql/optimize/normalize"
	"github.com/terrace/terrace/internal/sql/plan"
)

// insert returns the group of a relation, with all its members.
func (m *Memo) insert(rel *normalize.Rel, needed plan.ColumnSet) *group {
	g, ok := m.byRel[rel]
	if ok {
		return g
	}
	m.factory.CheckCancel()
	g = m.implement(rel, needed)
	for _, other := range m.factory.Alternatives(rel) {
		g.members = append(g.members, m.insert(other, needed).members...)
	}
	m.byRel[rel] = g
	return g
}

func (m *Memo) implement(rel *normalize.Rel, needed plan.ColumnSet) *group {
	if startsRegion(rel) {
		return m.insertRegion(rel, needed)
	}
	switch op := rel.Op.(type) {
	case *plan.Scan:
		return m.insertScan(rel, op, nil, needed)
	case *plan.Shared:
		from := m.shared[op.ID]
		g := m.newGroup(rel.Logical, m.estimator.Share(from.group.shape.Estimate, from.columns, op.Columns), needed)
		g.add(op)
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
	if op, ok := rel.Op.(*plan.Join); ok {
		left, right := estimates[0], estimates[1]
		rows := max(left.Rows*m.estimator.Fanout(op, left, right, inputs[1].Columns), right.Rows)
		g := m.newGroup(rel.Logical, cost.Joined(rows, left, right), needed)
		m.addJoins(g, op, inputs[0], inputs[1], nil)
		return g
	}
	g := m.newGroup(rel.Logical, m.estimator.Derive(rel.Op, estimates...), needed)
	m.addMembers(g, rel.Op, inputs)
	return g
}

func (m *Memo) addMembers(g *group, op plan.Operator, inputs []*group) {
	switch op := op.(type) {
	case *plan.Filter:
		g.add(&plan.Filter{Conditions: m.estimator.Ordered(inputs[0].shape.Estimate, op.Conditions)}, inputs...)
	case *plan.Sort:
		g.add(op, inputs...).work = cost.Work{}
	case *plan.Aggregate:
		g.add(op, inputs...)
		if len(op.Keys) > 0 && !slices.ContainsFunc(op.Aggregates, func(a plan.Aggregation) bool { return a.Distinct }) {
			streaming := *op
			streaming.Streaming = true
			g.add(&streaming, inputs...)
		}
	case *plan.Limit:
		g.add(op, inputs...).demand = m.estimator.Demand(op, inputs[0].shape.Estimate)
		below := inputs[0].members[0]
		if sort, ok := below.op.(*plan.Sort); ok && op.Count != nil && len(op.PartitionBy) == 0 {
			if keys := below.inputs[0].Reduce(sort.Keys); len(keys) > 0 {
				g.add(&plan.TopN{Keys: keys, Count: op.Count, Offset: op.Offset}, below.inputs...)
			}
		}
	default:
		g.add(op, inputs...)
	}
}

// insertScan returns the group of a scan under conditions. Those that are not
// volatile go into the scan, where they may be tested more than once.
func (m *Memo) insertScan(rel *normalize.Rel, scan *plan.Scan, conditions []plan.Expr, needed plan.ColumnSet) *group {
	table := m.estimator.Derive(scan)
	conditions = m.estimator.Ordered(table, conditions)
	if i := slices.IndexFunc(conditions, plan.IsVolatile); i >= 0 {
		above := &plan.Filter{Conditions: conditions[i:]}
		input := m.insertScan(rel.Inputs[0], scan, conditions[:i], needed.Union(plan.Reads(above)))
		g := m.newGroup(rel.Logical, m.estimator.Derive(above, input.shape.Estimate), needed)
		g.add(above, input)
		return g
	}
	g := m.newGroup(rel.Logical, m.estimator.Derive(&plan.Filter{Conditions: conditions}, table), needed)
	op := *scan
	op.Filter = conditions
	work := m.estimator.Scan(&op, g.shape)
	g.members = append(g.members, &member{op: &op, work: work})
	if len(scan.Table.SortKey) > 0 {
		for _, direction := range []plan.Direction{plan.Forward, plan.Backward} {
			ordered := op
			ordered.Direction = direction
			g.members = append(g.members, &member{op: &ordered, work: cost.OrderedScan(work, g.shape)})
		}
	}
	return g
}

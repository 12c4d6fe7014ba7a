package memo

import (
	"cmp"
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/sql/optimize/cost"
	"github.com/terrace/terrace/internal/sql/optimize/normalize"
	"github.com/terrace/terrace/internal/sql/optimize/props"
	"github.com/terrace/terrace/internal/sql/plan"
)

// A path is an unordered scan by the sort key, the primary key or an index.
type path struct {
	scan *plan.Scan
	key  []plan.ColumnID
	// sought is the scan as the right input of a lookup join, which pays for it.
	sought *group
}

// insertScan returns the group of a scan under conditions. The pushable ones go
// into the scan.
func (m *Memo) insertScan(rel *normalize.Rel, scan *plan.Scan, conditions []plan.Expr, needed plan.ColumnSet) *group {
	table := m.estimator.Derive(scan)
	conditions = m.estimator.Ordered(table, conditions)
	if pushable, rest := plan.Pushable(conditions); len(rest) > 0 {
		above := &plan.Filter{Conditions: rest}
		input := m.insertScan(rel.Inputs[0], scan, pushable, needed.Union(plan.Reads(above)))
		g := m.newGroup(rel.Logical, m.estimator.Derive(above, input.shape.Estimate), needed)
		m.add(g, above, input)
		return g
	}
	g := m.newGroup(rel.Logical, m.estimator.Derive(&plan.Filter{Conditions: conditions}, table), needed)
	g.shape.Scanned = true
	m.addPath(g, scan, conditions, "", nil)
	if key := scan.Table.Key; len(key) > len(scan.Table.SortKey) || !slices.Equal(key, scan.Table.SortKey[:len(key)]) {
		m.addPath(g, scan, conditions, scan.Table.KeyName, key)
	}
	for _, index := range scan.Table.Indexes {
		if len(index.Columns) > 0 {
			m.addPath(g, scan, conditions, index.Name, index.Columns)
		}
	}
	return g
}

func (m *Memo) addPath(g *group, scan *plan.Scan, conditions []plan.Expr, name string, index []catalog.ColumnID) {
	op := *scan
	op.Filter, op.Index, op.IndexName = conditions, index, name
	work, key := m.estimator.Scan(&op, g.shape), props.ScanKey(&op)
	if index == nil || len(cost.Sought(&op)) > 0 {
		m.addMember(g, &member{op: &op, work: work})
	}
	if len(key) == 0 {
		return
	}
	g.paths = append(g.paths, &path{scan: &op, key: key})
	for _, id := range key {
		if m.ranks[id] == 0 {
			m.ranks[id] = len(m.ranks) + 1
		}
	}
	for _, direction := range []plan.Direction{plan.Forward, plan.Backward} {
		ordered := op
		ordered.Direction = direction
		m.addMember(g, &member{op: &ordered, work: cost.OrderedScan(work, g.shape)})
	}
}

// byRank compares columns by their places in the orders that scans supply.
// Those that have none come last.
func (m *Memo) byRank(a, b plan.ColumnID) int {
	return cmp.Compare(uint(m.ranks[a]-1), uint(m.ranks[b]-1))
}

func scanOrder(op *plan.Scan) props.Order {
	if op.Direction == plan.Unordered {
		return nil
	}
	var order props.Order
	backward := op.Direction == plan.Backward
	for _, id := range props.ScanKey(op) {
		order = append(order, plan.SortKey{Column: id, Descending: backward, NullsFirst: backward})
	}
	return order
}

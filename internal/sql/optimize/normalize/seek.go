package normalize

import (
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/sql/optimize/props"
	"github.com/terrace/terrace/internal/sql/plan"
)

// seekEach is push for a limit over one table, whose rows a binary search finds for
// each value of the domain. That reads the first few, where a join would read and
// sort all. It returns nil if no order of the table serves.
func (d *domain) seekEach(limit *Rel) (*Rel, []plan.ColumnID) {
	op := limit.Op.(*plan.Limit)
	if !d.uses(seekLimits) || op.Count == nil || len(op.PartitionBy) > 0 || !limit.Outer.SubsetOf(d.outer) || !seeks(limit) {
		return nil, nil
	}
	values, keys := d.scan()
	apply, params := new(plan.Apply), map[plan.ColumnID]plan.Expr{}
	for i, id := range d.keys {
		if limit.Outer.Has(id) {
			param := d.slots.Row(d.columns.Type(id))
			params[id], apply.Columns, apply.Slots = param, append(apply.Columns, keys[i]), append(apply.Slots, param.Slot)
		}
	}
	var fill func(plan.Expr) plan.Expr
	fill = func(e plan.Expr) plan.Expr {
		if c, ok := e.(*plan.Column); ok && params[c.ID] != nil {
			return params[c.ID]
		}
		return plan.MapOperands(e, fill)
	}
	return d.node(apply, values, d.filled(limit, func(e plan.Expr) plan.Expr { return d.simplify(fill(e)) })), keys
}

// filled rebuilds a relation that seeks, with fill applied to its expressions.
func (f *Factory) filled(rel *Rel, fill func(plan.Expr) plan.Expr) *Rel {
	if rel.Outer.Empty() {
		return rel
	}
	input := f.filled(rel.Inputs[0], fill)
	switch op := rel.Op.(type) {
	case *plan.Filter:
		return f.filter(input, mapped(op.Conditions, fill)...)
	case *plan.Project:
		return f.project(input, mapAssignments(op.Computed, fill)...)
	}
	return f.node(rel.Op, input)
}

// seeks reports whether a limit reads one table, one of whose orders leads with
// columns that the outer ones fix or bound.
func seeks(limit *Rel) bool {
	var conditions []plan.Expr
	for rel := limit.Inputs[0]; ; rel = rel.Inputs[0] {
		switch op := rel.Op.(type) {
		case *plan.Sort, *plan.Project:
		case *plan.Filter:
			conditions = append(conditions, op.Conditions...)
		case *plan.Barrier:
			// A call on an outer column would be a constant that cannot be ensured ahead.
			if slices.ContainsFunc(conditions, func(c plan.Expr) bool {
				return plan.Contains(c, func(e plan.Expr) bool { return isCall(e) && plan.ColumnsOf(e).Intersects(limit.Outer) })
			}) {
				return false
			}
		case *plan.Scan:
			orders := append(mapped(op.Table.Indexes, func(index catalog.Index) []catalog.ColumnID { return index.Columns }), op.Table.SortKey, op.Table.Key)
			return slices.ContainsFunc(orders, func(order []catalog.ColumnID) bool {
				return leads(props.ScanKey(&plan.Scan{Table: op.Table, Columns: op.Columns, Index: order}), conditions, limit)
			})
		default:
			return false
		}
	}
}

// leads reports whether conditions fix the first columns of a key, some by outer
// columns, or bound by those the column by which a limit then orders.
func leads(key []plan.ColumnID, conditions []plan.Expr, limit *Rel) bool {
	for _, id := range key {
		fixed := false
		for _, c := range conditions {
			op, other, ok := comparesColumn(c, id)
			reads := plan.ColumnsOf(other...)
			if !ok || !reads.SubsetOf(limit.Outer) {
				continue
			}
			if !reads.Empty() && (op == plan.Eq || len(limit.Order) > 0 && limit.Order[0].Column == id) {
				return true
			}
			fixed = fixed || op == plan.Eq
		}
		if !fixed {
			break
		}
	}
	return false
}

// comparesColumn returns the other side of a condition that limits a column's range.
func comparesColumn(c plan.Expr, id plan.ColumnID) (op plan.CompareOp, other []plan.Expr, ok bool) {
	test, ok := c.(*plan.Compare)
	if !ok || test.Op == plan.Ne || test.Op >= plan.NotDistinct || plan.IsVolatile(c) {
		return 0, nil, false
	}
	sides := plan.Operands(test)
	for i, side := range sides {
		if column, ok := side.(*plan.Column); ok && column.ID == id {
			return test.Op, sides[1-i : 2-i], true
		}
	}
	return 0, nil, false
}

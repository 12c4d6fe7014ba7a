package exec

import (
	"slices"

	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/exec/sort"
	"github.com/terrace/terrace/internal/exec/window"
	"github.com/terrace/terrace/internal/sql/plan"
)

func (c *compiler) window(n *plan.Node, op *plan.Window, site *flow.Site) *flow.Stream {
	input := n.Inputs[0]
	split := c.alignSort(input, op.PartitionBy)
	if op.Top != nil {
		c.limitSort(input, op.PartitionBy, op.OrderBy[0], op.Top)
	}
	return window.New(site, op, c.stream(input), split, n.Output)
}

// alignSort asks the sort from which a node's rows come, if they do, for morsels that
// split no partition. Windows that share the sort get the largest of their partitions.
func (c *compiler) alignSort(n *plan.Node, by []plan.ColumnID) bool {
	switch op := n.Op.(type) {
	case *plan.Filter, *plan.Project:
		return c.alignSort(n.Inputs[0], by)
	case *plan.Window:
		own := plan.SetOf(op.PartitionBy...)
		return (own.SubsetOf(plan.SetOf(by...)) || plan.SetOf(by...).SubsetOf(own)) && c.alignSort(n.Inputs[0], by)
	case *plan.Sort:
		asked, wanted := c.partitions[n], plan.SetOf(by...)
		switch have := plan.SetOf(asked.By...); {
		case asked.Whole && have.SubsetOf(wanted):
			return true
		case asked.Whole && !wanted.SubsetOf(have) || !wanted.SubsetOf(plan.SetOf(n.Inputs[0].Output...)):
			return false
		}
		c.partitions[n] = sort.Partitions{Whole: true, By: by}
		return true
	}
	return false
}

// limitSort tells a node, if it is a sort, that only the first rows of each partition matter.
func (c *compiler) limitSort(n *plan.Node, by []plan.ColumnID, first plan.SortKey, top plan.Expr) {
	asked := c.partitions[n]
	if _, ok := n.Op.(*plan.Sort); ok && (!asked.Whole || slices.Equal(asked.By, by)) {
		c.partitions[n] = sort.Partitions{Whole: asked.Whole, By: by, Top: top, First: first}
	}
}

func (c *compiler) limit(n *plan.Node, op *plan.Limit, site *flow.Site) *flow.Stream {
	input := n.Inputs[0]
	if order, ok := input.Op.(*plan.Sort); ok && len(op.PartitionBy) > 0 && op.Count != nil && op.Offset == nil {
		if i := slices.IndexFunc(order.Keys, func(key plan.SortKey) bool { return !slices.Contains(op.PartitionBy, key.Column) }); i >= 0 {
			c.limitSort(input, op.PartitionBy, order.Keys[i], op.Count)
		}
	}
	return newLimit(site, op, c.stream(input))
}

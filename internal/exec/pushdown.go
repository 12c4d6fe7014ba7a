package exec

import (
	"slices"

	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/exec/join"
	"github.com/terrace/terrace/internal/exec/scan"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// pushKeys gives a hash join's keys to the scans under its left input.
func (c *compiler) pushKeys(n *plan.Node, op *plan.HashJoin, h *join.Hash) {
	for i, key := range op.Keys {
		if !join.DropsUnmatched(op.Kind) || key.NullsEqual || c.plain.Columns.Type(key.Left).Class() != types.IntegerClass {
			continue
		}
		tracer{isSettled: true, found: func(source *plan.Node, column plan.ColumnID) {
			pushed := c.pushed[source]
			pushed.Keys = append(pushed.Keys, scan.KeyFilter{Column: column, Filter: h.KeyFilter(i)})
			c.pushed[source] = pushed
		}}.trace(n.Inputs[0], key.Left)
	}
}

// pushBar returns a top-N's bar, which the scans under it have been given.
func (c *compiler) pushBar(n *plan.Node, op *plan.TopN) *flow.Bar {
	bar := new(flow.Bar)
	if op.Sorted == 0 {
		tracer{found: func(source *plan.Node, column plan.ColumnID) {
			pushed := c.pushed[source]
			pushed.Bar, pushed.BarColumn = bar, column
			c.pushed[source] = pushed
		}}.trace(n.Inputs[0], op.Keys[0].Column)
	}
	return bar
}

// tracer finds the scans under a node where dropping the rows with some value
// changes only those rows of the node that have that value in a column.
type tracer struct {
	// isSettled says that the values are known before the scans start. If not,
	// only the scans that stream into the node count.
	isSettled bool
	found     func(*plan.Node, plan.ColumnID)
}

func (t tracer) trace(n *plan.Node, column plan.ColumnID) {
	if !slices.Contains(n.Output, column) {
		return
	}
	switch op := n.Op.(type) {
	case *plan.Scan:
		t.found(n, column)
	case *plan.Project:
		for _, a := range op.Computed {
			if source, ok := a.Expr.(*plan.Column); ok && a.ID == column {
				column = source.ID
				break
			}
		}
		t.trace(n.Inputs[0], column)
	case *plan.Filter, *plan.Series, *plan.With, *plan.Let, *plan.Ensure, *plan.MergeJoin, *plan.LookupJoin:
		t.trace(n.Inputs[0], column)
	case *plan.Aggregate, *plan.Sort:
		if t.isSettled {
			t.trace(n.Inputs[0], column)
		}
	case *plan.UnionAll:
		for i, input := range n.Inputs {
			t.trace(input, op.Sources[i][slices.Index(op.Columns, column)])
		}
	case *plan.HashJoin:
		t.traceJoin(n, op, column)
	}
}

func (t tracer) traceJoin(n *plan.Node, op *plan.HashJoin, column plan.ColumnID) {
	left, right := n.Inputs[0], n.Inputs[1]
	if op.Kind != plan.RightJoin && op.Kind != plan.FullJoin {
		t.trace(left, column)
		for _, key := range op.Keys {
			if key.Left == column && t.isSettled && !op.NullAware {
				t.trace(right, key.Right)
			}
		}
	}
	if t.isSettled && join.DropsUnmatched(op.Kind) {
		// The join passes what is left of its keys on to its left input by itself.
		t.trace(right, column)
	}
}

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
		tracer{steps: new(int), isSettled: true, found: func(source *plan.Node, column plan.ColumnID) {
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
		tracer{steps: new(int), found: func(source *plan.Node, column plan.ColumnID) {
			pushed := c.pushed[source]
			pushed.Bar, pushed.BarColumn = bar, column
			c.pushed[source] = pushed
		}}.trace(n.Inputs[0], op.Keys[0].Column)
	}
	return bar
}

// maxTraced is how many nodes a tracer visits, which keeps a long chain of joins linear.
const maxTraced = 256

// tracer finds the scans under a node where dropping the rows with some value
// changes only those rows of the node that have that value in a column.
type tracer struct {
	// isSettled says that the values are known before the scans start. If not,
	// only the scans that stream into the node count.
	isSettled bool
	// mayFail says that an operator on the way can raise an error. It must not
	// meet a row that the dropping made: part of a group, or one that lost its match.
	mayFail bool
	found   func(*plan.Node, plan.ColumnID)
	steps   *int
}

func (t tracer) trace(n *plan.Node, column plan.ColumnID) {
	if *t.steps == maxTraced || !slices.Contains(n.Output, column) {
		return
	}
	*t.steps++
	above := t.mayFail
	t.mayFail = above || canFail(n.Op)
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
	case *plan.Filter, *plan.Expand, *plan.With, *plan.Let, *plan.Ensure, *plan.MergeJoin, *plan.LookupJoin:
		t.trace(n.Inputs[0], column)
	case *plan.Aggregate:
		if t.isSettled && (!above || len(op.Aggregates) == 0) {
			t.trace(n.Inputs[0], column)
		}
	case *plan.Window:
		if t.isSettled && slices.Contains(op.PartitionBy, column) {
			t.trace(n.Inputs[0], column)
		}
	case *plan.Sort:
		if t.isSettled {
			t.trace(n.Inputs[0], column)
		}
	case *plan.UnionAll:
		for i, input := range n.Inputs {
			t.trace(input, op.Sources[i][slices.Index(op.Columns, column)])
		}
	case *plan.HashJoin:
		t.traceJoin(n, op, column, !above || join.DropsUnmatched(op.Kind))
	}
}

// traceJoin may follow a left key to the right input only if acrossKeys is set.
func (t tracer) traceJoin(n *plan.Node, op *plan.HashJoin, column plan.ColumnID, acrossKeys bool) {
	left, right := n.Inputs[0], n.Inputs[1]
	if op.Kind != plan.RightJoin && op.Kind != plan.FullJoin {
		t.trace(left, column)
		for _, key := range op.Keys {
			if key.Left == column && acrossKeys && t.isSettled && !op.NullAware {
				t.trace(right, key.Right)
			}
		}
	}
	if t.isSettled && join.DropsUnmatched(op.Kind) {
		// The join passes what is left of its keys on to its left input by itself.
		t.trace(right, column)
	}
}

// canFail reports whether an operator may raise an error for some input row.
func canFail(op plan.Operator) bool {
	joinCanFail := func(kind plan.JoinKind, residual []plan.Expr) bool {
		return kind == plan.SingleJoin || slices.ContainsFunc(residual, plan.CanFail)
	}
	switch op := op.(type) {
	case *plan.Filter:
		return slices.ContainsFunc(op.Conditions, plan.CanFail)
	case *plan.Project:
		return slices.ContainsFunc(op.Computed, func(a plan.Assignment) bool { return plan.CanFail(a.Expr) })
	case *plan.Aggregate:
		return op.Gathers() || slices.ContainsFunc(plan.Expressions(op), plan.CanFail)
	case *plan.Window:
		return true
	case *plan.HashJoin:
		return joinCanFail(op.Kind, op.Residual)
	case *plan.MergeJoin:
		return joinCanFail(op.Kind, op.Residual)
	case *plan.LookupJoin:
		return joinCanFail(op.Kind, op.Residual)
	case *plan.Expand:
		return true
	default:
		return false
	}
}

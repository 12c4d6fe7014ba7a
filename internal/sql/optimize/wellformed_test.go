package optimize_test

import (
	"math"
	"testing"

	"github.com/terrace/terrace/internal/sql/plan"
)

// checkPlan verifies what the executor assumes: each node is physical, reads
// only what its inputs yield, and yields only what it has.
func checkPlan(t testing.TB, q *plan.Query) {
	t.Helper()
	for _, column := range q.Result {
		if !plan.SetOf(q.Root.Output...).Has(column.ID) {
			t.Errorf("the root lacks result column %d", column.ID)
		}
	}
	checkNode(t, q.Root)
}

func checkNode(t testing.TB, n *plan.Node) {
	var have plan.ColumnSet
	for _, input := range n.Inputs {
		checkNode(t, input)
		have = have.With(input.Output...)
	}
	if scan, ok := n.Op.(*plan.Scan); ok {
		have = plan.SetOf(scan.Columns...)
	}
	if reads := plan.Reads(n.Op); !reads.SubsetOf(have) {
		t.Errorf("%T reads %v, but has %v", n.Op, reads.List(), have.List())
	}
	if yields := columnsOf(t, n, have); !plan.SetOf(n.Output...).SubsetOf(yields) {
		t.Errorf("%T yields %v, but has %v", n.Op, n.Output, yields.List())
	}
	for _, e := range plan.Expressions(n.Op) {
		if plan.Contains(e, func(e plan.Expr) bool { _, ok := e.(*plan.Subquery); return ok }) {
			t.Errorf("%T holds a subquery", n.Op)
		}
	}
	if !(n.Rows >= 1 && n.Cost >= 0) || math.IsInf(n.Cost, 0) {
		t.Errorf("%T has %g rows and costs %g", n.Op, n.Rows, n.Cost)
	}
}

func columnsOf(t testing.TB, n *plan.Node, inputs plan.ColumnSet) plan.ColumnSet {
	switch op := n.Op.(type) {
	case *plan.Values:
		return plan.SetOf(op.Columns...)
	case *plan.Shared:
		return plan.SetOf(op.Columns...)
	case *plan.UnionAll:
		return plan.SetOf(op.Columns...)
	case *plan.Series:
		return inputs.With(op.Column)
	case *plan.HashJoin:
		return inputs.With(op.Mark)
	case *plan.MergeJoin:
		return inputs.With(op.Mark)
	case *plan.LookupJoin:
		return inputs.With(op.Mark)
	case *plan.Project:
		for _, a := range op.Computed {
			inputs = inputs.With(a.ID)
		}
	case *plan.Aggregate:
		inputs = plan.SetOf(op.Keys...).With(op.Carried...)
		for _, a := range op.Aggregates {
			inputs = inputs.With(a.ID)
		}
	case *plan.Join, *plan.SetOp:
		t.Errorf("%T is not physical", op)
	}
	return inputs
}

package optimize_test

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/sql/plan/wire"
)

// checkPlan verifies what the executor and the workers assume.
func checkPlan(t testing.TB, q *plan.Query) {
	t.Helper()
	for _, column := range q.Result {
		if !plan.SetOf(q.Root.Output...).Has(column.ID) {
			t.Errorf("the root lacks result column %d", column.ID)
		}
	}
	if err := q.Check(); err != nil {
		t.Error(err)
	}
	if isDivided(t, q.Root) {
		t.Error("a divided scan is under no exchange")
	}
	for n := range q.Root.All() {
		if !(n.Rows >= 1 && n.Cost >= 0) || math.IsInf(n.Cost, 0) {
			t.Errorf("%T has %g rows and costs %g", n.Op, n.Rows, n.Cost)
		}
		if _, ok := n.Op.(*plan.Exchange); ok {
			checkFragment(t, n.Inputs[0], q.Columns)
		}
	}
}

// isDivided reports whether a node's rows are shared out between workers.
func isDivided(t testing.TB, n *plan.Node) bool {
	divided := make([]bool, len(n.Inputs))
	for i, input := range n.Inputs {
		divided[i] = isDivided(t, input)
	}
	switch op := n.Op.(type) {
	case *plan.Scan:
		return op.Divided
	case *plan.Exchange:
		if divided[0] != op.Spread {
			t.Errorf("%+v has an input that is divided: %t", op, divided[0])
		}
		return false
	case *plan.UnionAll:
		if slices.Contains(divided, !divided[0]) {
			t.Error("only some inputs of a union are divided")
		}
	default:
		if len(divided) == 2 && divided[0] && divided[1] {
			t.Errorf("both inputs of a %T are divided", op)
		}
	}
	return slices.Contains(divided, true)
}

// checkFragment verifies that a fragment can travel, and arrives as it was sent.
func checkFragment(t testing.TB, input *plan.Node, columns *plan.Columns) {
	sent, err := wire.Encode(input, columns)
	if err != nil {
		t.Fatal(err)
	}
	q, err := wire.Decode(sent.Bytes)
	if err != nil {
		t.Fatal(err)
	}
	if again := must(wire.Encode(q.Root, q.Columns)); !bytes.Equal(again.Bytes, sent.Bytes) {
		t.Error("a fragment changed on its way")
	}
}

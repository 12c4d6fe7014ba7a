package exec_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/plan"
)

// joinCase is a join on the first columns of two inputs.
type joinCase struct {
	kind                           plan.JoinKind
	nullsEqual, nullAware, hasRest bool
	left, right                    []row
}

func (c joinCase) matches(l, r row) bool {
	return l[0] == r[0] && (l[0] != null || c.nullsEqual) && (!c.hasRest || l[1] < r[1]-900)
}

// naive joins by nested loops.
func (c joinCase) naive() (rows []row) {
	matched, pad := make([]bool, len(c.right)), row{null, null}
	hasNull := slices.ContainsFunc(c.right, func(r row) bool { return r[0] == null })
	for _, l := range c.left {
		var mark int64
		for i, r := range c.right {
			if c.matches(l, r) {
				if mark, matched[i] = 1, true; c.kind <= plan.FullJoin {
					rows = append(rows, slices.Concat(l, r))
				}
			}
		}
		if mark == 0 && c.nullAware && len(c.right) > 0 && (hasNull || l[0] == null) {
			mark = null
		}
		switch {
		case c.kind == plan.MarkJoin:
			rows = append(rows, row{l[0], l[1], mark})
		case c.kind == plan.SemiJoin && mark == 1, c.kind == plan.AntiJoin && mark == 0:
			rows = append(rows, l)
		case mark == 0 && (c.kind == plan.LeftJoin || c.kind == plan.FullJoin):
			rows = append(rows, slices.Concat(l, pad))
		}
	}
	for i, r := range c.right {
		switch {
		case c.kind == plan.RightSemiJoin && matched[i], c.kind == plan.RightAntiJoin && !matched[i]:
			rows = append(rows, r)
		case !matched[i] && (c.kind == plan.RightJoin || c.kind == plan.FullJoin):
			rows = append(rows, slices.Concat(pad, r))
		}
	}
	return rows
}

func (b *bench) hashJoin(c joinCase) (*plan.Node, *plan.HashJoin) {
	left, right := b.values(c.left), b.values(c.right)
	op := &plan.HashJoin{Kind: c.kind, NullAware: c.nullAware, Mark: b.column()}
	op.Keys = []plan.JoinKey{{Left: left.Output[0], Right: right.Output[0], NullsEqual: c.nullsEqual}}
	if c.hasRest {
		less := b.call("-", b.columns.Ref(right.Output[1]), constant(900))
		op.Residual = []plan.Expr{&plan.Compare{Op: plan.Lt, Left: b.columns.Ref(left.Output[1]), Right: less}}
	}
	n := &plan.Node{Op: op, Inputs: []*plan.Node{left, right}, Output: slices.Concat(left.Output, right.Output)}
	switch c.kind {
	case plan.SemiJoin, plan.AntiJoin:
		n.Output = left.Output
	case plan.RightSemiJoin, plan.RightAntiJoin:
		n.Output = right.Output
	case plan.MarkJoin:
		n.Output = append(slices.Clone(left.Output), op.Mark)
	default:
	}
	return n, op
}

func TestJoinsMatchNestedLoops(t *testing.T) {
	b := newBench(t, 256<<20)
	shapes := []struct{ left, right, keys int }{{0, 5, 3}, {5, 0, 3}, {40, 40, 20}, {2500, 30, 3000}, {2100, 2100, 2000}, {6, 4500, 2}}
	for round := range 216 {
		shape, spread := shapes[round/9%len(shapes)], []int64{1, 1 << 40}[b.IntN(2)]
		c := joinCase{kind: plan.JoinKind(round % 9), nullsEqual: b.IntN(3) == 0, hasRest: b.IntN(2) == 0}
		c.left, c.right = b.randomRows(shape.left, shape.keys, spread, b.IntN(2) == 0), b.randomRows(shape.right, shape.keys, spread, b.IntN(2) == 0)
		c.nullAware = (c.kind == plan.AntiJoin || c.kind == plan.MarkJoin) && !c.nullsEqual && !c.hasRest
		n, op := b.hashJoin(c)
		what, want := fmt.Sprintf("round %d, %v join", round, c.kind), c.naive()
		if !slices.Contains([]plan.JoinKind{plan.InnerJoin, plan.LeftJoin, plan.SemiJoin, plan.AntiJoin, plan.MarkJoin}, c.kind) {
			b.expect(what, n, want, 0)
			continue
		}
		op.Order = []plan.SortKey{{Column: n.Output[0]}}
		b.expect(what, n, want, 1)
		if !c.nullAware {
			n.Op = &plan.MergeJoin{Kind: c.kind, Keys: op.Keys, Residual: op.Residual, Mark: op.Mark, Sorted: op.Order}
			b.expect(what+" by merging", n, want, 1)
		}
	}
}

func TestSingleJoinRefusesASecondMatch(t *testing.T) {
	b := newBench(t, 64<<20)
	c := joinCase{kind: plan.SingleJoin, left: []row{{1, 0}, {2, 0}}, right: []row{{1, 5}, {3, 6}, {3, 7}}}
	n, _ := b.hashJoin(c)
	b.expect("one match", n, []row{{1, 0, 1, 5}, {2, 0, null, null}}, 0)

	c.left = append(c.left, row{3, 0})
	n, _ = b.hashJoin(c)
	if err := b.each(b.compile(n), func(row) {}); !pgerr.Is(err, pgerr.CardinalityViolation) {
		t.Errorf("got %v, want 21000", err)
	}
}

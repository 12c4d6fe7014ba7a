package exec_test

import (
	"context"
	"sync/atomic"
	"testing"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/plan"
)

// countdown is a context that is cancelled once it has been asked so many times.
type countdown struct {
	context.Context
	cancel context.CancelCauseFunc
	left   atomic.Int64
}

func (c *countdown) Err() error {
	if c.left.Add(-1) == 0 {
		c.cancel(pgerr.New(pgerr.QueryCanceled, "cancelled"))
	}
	return c.Context.Err()
}

func TestACancelStopsEachPhase(t *testing.T) {
	const rows = 40_000
	b := newBench(t, 256<<20)
	left, right := b.series(rows), b.series(rows)
	descending := func(n *plan.Node) *plan.Node {
		return &plan.Node{Op: &plan.Sort{Keys: []plan.SortKey{{Column: n.Output[0], Descending: true}}}, Inputs: []*plan.Node{n}, Output: n.Output}
	}
	join := &plan.Node{
		Op:     &plan.HashJoin{Keys: []plan.JoinKey{{Left: left.Output[0], Right: right.Output[0]}}},
		Inputs: []*plan.Node{left, descending(right)}, Output: left.Output,
	}
	root := descending(&plan.Node{Op: &plan.Aggregate{Keys: join.Output}, Inputs: []*plan.Node{join}, Output: join.Output})
	for _, b.run.Spill.Eager = range []bool{false, true} {
		for asks := int64(1); ; asks += 1 + asks/3 {
			ctx, got := new(countdown), 0
			ctx.Context, ctx.cancel = context.WithCancelCause(t.Context())
			ctx.left.Store(asks)
			b.run.Env.Context = ctx
			err := b.each(b.compile(root), func(row) { got++ })
			if ctx.cancel(nil); err == nil && got == rows && ctx.left.Load() > 0 {
				break
			}
			if !pgerr.Is(err, pgerr.QueryCanceled) {
				t.Fatalf("spilling %v, cancelled at check %d: %d rows, %v", b.run.Spill.Eager, asks, got, err)
			}
		}
	}
}

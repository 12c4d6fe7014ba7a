package eval_test

import (
	"testing"

	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

func TestLargeExpressionsCountTheirScratchSpace(t *testing.T) {
	pool, env, of := memory.NewPool(8<<20), newEnv(), types.Of(types.Int8)
	defer pool.Close()
	env.Arena = pool.NewArena()
	defer env.Arena.Release()
	column, conditions := &plan.Column{ID: 1, Of: of}, make([]plan.Expr, 1000)
	for i := range conditions {
		conditions[i] = &plan.IsNull{Input: &plan.Coalesce{Args: []plan.Expr{column, column}, Of: of}}
	}
	filter, batch := eval.NewFilter(conditions, input[:1]), vector.NewBatch([]types.Class{of.Class()}, nil)
	run := func(rows int) (err error) {
		defer pgerr.Recover(&err)
		batch.Rows = rows
		batch.Columns[0].Fill(types.Value{}, rows)
		_, err = filter.Mask(env, batch)
		return err
	}
	if err := run(10); err != nil {
		t.Errorf("a few rows: %v", err)
	}
	if err := run(vector.BlockRows); !pgerr.Is(err, pgerr.OutOfMemory) {
		t.Errorf("a block: got %v, want 53200", err)
	}
}

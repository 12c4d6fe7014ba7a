// Package optimize turns a logical plan into a physical one: normalize rewrites
// it, and memo chooses among the ways to run it. The plan is right by the catalog
// alone, for any data and for any values of the slots that their guards admit.
package optimize

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/optimize/cost"
	"github.com/terrace/terrace/internal/sql/optimize/hint"
	"github.com/terrace/terrace/internal/sql/optimize/memo"
	"github.com/terrace/terrace/internal/sql/optimize/normalize"
	"github.com/terrace/terrace/internal/sql/plan"
)

// A plan with this many joins and this cost is tied to the literals that its
// estimates used, since a poor join order would cost more than planning again.
const (
	guardedJoins = 2
	guardedCost  = 20e6
)

// Stats describes the data of tables.
type Stats = cost.Stats

// Placement says which exchanges a plan may have. The zero value allows none.
type Placement = memo.Placement

// Options is what planning may know beyond the query.
type Options struct {
	Stats Stats
	// Env serves to evaluate constants for estimates.
	Env *function.Env
	// Placement says where the plan may run.
	Placement Placement
	// Memo asks for a description of the memo.
	Memo bool
	// Shuffle, unless zero, seeds a random choice of rules to switch off and of
	// errors in the costs. Tests use it: the answer must stay the same.
	Shuffle uint64
}

// Result is a planned query.
type Result struct {
	Query *plan.Query
	// Memo holds the lines that describe the memo, if they were asked for.
	Memo []string
	// Notices tell of the hints that could not be read or used.
	Notices []*pgerr.Error
}

// Query plans q. The result shares its columns and slots, to which planning adds.
func Query(ctx context.Context, q *plan.Query, opts Options) (result Result, err error) {
	defer pgerr.Recover(&err)
	ids := make([]plan.ColumnID, len(q.Result))
	for i, column := range q.Result {
		ids[i] = column.ID
	}
	needed := plan.SetOf(ids...)

	var off normalize.Rules
	var noise *rand.Rand
	if opts.Shuffle != 0 {
		noise = rand.New(rand.NewPCG(opts.Shuffle, uint64(len(q.Slots.List))<<32|uint64(slices.Max(append(ids, 0)))))
		off = normalize.Rules(noise.Uint32() & noise.Uint32())
	}
	hints, notices := hint.Read(q.Hints)

	factory := normalize.NewFactory(ctx, q, off)
	root, preludes := factory.Normalize(q.Root, needed)
	m := memo.New(factory, cost.NewEstimator(opts.Stats, opts.Env, q.Slots, factory.CheckCancel), q.Columns, hints, noise, opts.Placement)
	physical := *q
	physical.HasSecrets = factory.HasBarrier()
	physical.Root = m.Plan(root, preludes, needed)
	new(planSize).add(physical.Root)

	if physical.Root.Cost >= guardedCost && joins(physical.Root) >= guardedJoins {
		q.Slots.GuardSamples()
	}
	result.Query, result.Notices = &physical, slices.Concat(notices, hint.Unused(hints))
	if opts.Memo {
		result.Memo = m.Describe()
	}
	return result, nil
}

func joins(n *plan.Node) int {
	count := 0
	switch n.Op.(type) {
	case *plan.HashJoin, *plan.MergeJoin, *plan.LookupJoin:
		count++
	}
	for _, input := range n.Inputs {
		count += joins(input)
	}
	return count
}

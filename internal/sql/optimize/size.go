package optimize

import (
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/plan"
)

// maxPlanSize limits the state that running a plan needs before it has met a row.
// That is on the heap, where no limit on memory can refuse it.
const maxPlanSize = 1 << 22

// What a column counts for in the operators that keep vectors for it.
const (
	heldColumn   = 4
	sortedColumn = 16
)

// planSize counts the columns and expressions of a plan's operators.
type planSize int

// streams counts the pipelines that pass through a node. Each of the arms has its own
// copy of an operator. A join's tail, which mostly stays idle, has only a place for one.
type streams struct{ arms, tails int }

// add counts a physical plan, and panics with a *pgerr.Error if that is too much.
func (s *planSize) add(n *plan.Node) streams {
	through := streams{arms: 1}
	_, isUnion := n.Op.(*plan.UnionAll)
	for i, input := range n.Inputs {
		if below := s.add(input); i == 0 {
			through = below
		} else if isUnion {
			through = streams{through.arms + below.arms, through.tails + below.tails}
		}
	}
	terms, columns := plan.Weight(plan.Expressions(n.Op)...), len(n.Output)
	switch n.Op.(type) {
	case *plan.UnionAll:
		*s += planSize(len(n.Inputs) * columns)
	case *plan.Sort, *plan.Window:
		*s += planSize(terms + sortedColumn*columns)
		through = streams{arms: 1}
	case *plan.TopN, *plan.Aggregate, *plan.Exchange, *plan.Recursive:
		*s += planSize(terms + heldColumn*columns)
		through = streams{arms: 1}
	case *plan.HashJoin, *plan.MergeJoin, *plan.LookupJoin:
		*s += planSize(through.arms*(1+terms+heldColumn*columns) + through.tails)
		through.tails++
	case *plan.With, *plan.Let:
		*s += planSize(through.arms + through.tails)
	default:
		*s += planSize(through.arms*(1+terms+columns) + through.tails)
	}
	if *s > maxPlanSize {
		panic(pgerr.New(pgerr.StatementTooComplex, "statement needs too large a plan").
			WithHint("Split it, use fewer windows or subqueries, or keep a long list in a table."))
	}
	return through
}

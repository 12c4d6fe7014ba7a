package normalize

import (
	"math"
	"slices"

	"github.com/terrace/terrace/internal/sql/optimize/props"
	"github.com/terrace/terrace/internal/sql/plan"
)

// InStages returns an aggregate or a limit in two stages, or nil. Between them
// stands a *plan.Exchange, whose rows are those of the first stage for each share
// of the input, however that is split. The Sort under a first limit is its own.
func (f *Factory) InStages(rel *Rel) *Rel {
	switch op := rel.Op.(type) {
	case *plan.Aggregate:
		return f.aggregateInStages(op, rel.Inputs[0])
	case *plan.Limit:
		if op.Count != nil {
			return f.limitInStages(op, rel.Inputs[0])
		}
	}
	return nil
}

func gathered(first *Rel, logical *props.Logical) *Rel {
	return &Rel{Op: &plan.Exchange{Spread: true}, Inputs: []*Rel{first}, Logical: logical}
}

func (f *Factory) aggregateInStages(op *plan.Aggregate, input *Rel) *Rel {
	if op.Gathers() {
		return nil
	}
	first, above, results := f.firstStage(op, input)
	var computed []plan.Assignment
	for i, a := range op.Aggregates {
		if !a.Distinct {
			computed = append(computed, plan.Assignment{ID: a.ID, Expr: results[i]})
		}
	}
	// Each worker may have each group, so nothing is unique.
	partials := gathered(first, &props.Logical{Columns: first.Columns, MaxRows: math.Inf(1)})
	return f.project(f.node(&plan.Aggregate{Keys: op.Keys, Carried: op.Carried, Aggregates: above}, partials), computed...)
}

// firstStage returns partial results, the aggregates of a second stage over those, and
// the operator's results in terms of these. It also groups by the argument of each
// DISTINCT aggregate, which the second stage computes alone, under its own id.
func (f *Factory) firstStage(op *plan.Aggregate, input *Rel) (first *Rel, above []plan.Aggregation, results []plan.Expr) {
	d, keys := &division{Factory: f}, slices.Clone(op.Keys)
	for _, a := range op.Aggregates {
		if !a.Distinct {
			results = append(results, d.divide(a))
			continue
		}
		var arg plan.ColumnID
		if input, arg = f.compute(input, a.Filtered()[0]); !slices.Contains(keys, arg) && !slices.Contains(op.Carried, arg) {
			keys = append(keys, arg)
		}
		d.above = append(d.above, plan.Aggregation{ID: a.ID, Fn: a.Fn, Args: []plan.Expr{f.ref(arg)}, Distinct: true})
		results = append(results, f.ref(a.ID))
	}
	return f.node(&plan.Aggregate{Keys: keys, Carried: op.Carried, Aggregates: d.below}, input), d.above, results
}

func (f *Factory) limitInStages(op *plan.Limit, input *Rel) *Rel {
	sort, isSorted := input.Op.(*plan.Sort)
	if isSorted {
		input = f.node(sort, input.Inputs[0])
	} else if len(input.Order) > 0 {
		return nil
	}
	// Any rows of the input may come, so only what holds of all those is known.
	partials := gathered(f.node(&plan.Limit{Count: reach(op), PartitionBy: op.PartitionBy}, input), input.Logical)
	if isSorted {
		partials = f.node(sort, partials)
	}
	return f.node(op, partials)
}

// reach returns how many rows a limit reads, or NULL for all.
func reach(op *plan.Limit) plan.Expr {
	if op.Offset == nil {
		return op.Count
	}
	addable := &plan.Compare{Op: plan.Lt, Left: call("greatest", op.Count, op.Offset), Right: integer(math.MaxInt64 / 2)}
	sum := call("+", op.Count, call("greatest", op.Offset, integer(0)))
	return &plan.Case{Arms: []plan.Arm{{When: addable, Then: sum}}, Else: &plan.Const{Of: bigint}, Of: bigint}
}

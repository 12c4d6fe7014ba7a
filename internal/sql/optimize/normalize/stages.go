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

// aggregateInStages also groups the first stage by the argument of each DISTINCT
// aggregate, which the second computes alone.
func (f *Factory) aggregateInStages(op *plan.Aggregate, input *Rel) *Rel {
	if op.Gathers() {
		return nil
	}
	d, keys := &division{Factory: f}, slices.Clone(op.Keys)
	var arguments, results []plan.Assignment
	for _, a := range op.Aggregates {
		if !a.Distinct {
			results = append(results, plan.Assignment{ID: a.ID, Expr: d.divide(a)})
			continue
		}
		filtered := a.Filtered()[0]
		arg, ok := filtered.(*plan.Column)
		if !ok {
			arg = f.columns.Ref(f.columns.Add(plan.ColumnInfo{Type: filtered.Type()}))
			arguments = append(arguments, plan.Assignment{ID: arg.ID, Expr: filtered})
		}
		if !slices.Contains(keys, arg.ID) && !slices.Contains(op.Carried, arg.ID) {
			keys = append(keys, arg.ID)
		}
		d.above = append(d.above, plan.Aggregation{ID: a.ID, Fn: a.Fn, Args: []plan.Expr{arg}, Distinct: true})
	}
	if len(arguments) > 0 {
		input = f.node(&plan.Project{Computed: arguments}, input)
	}
	first := f.node(&plan.Aggregate{Keys: keys, Carried: op.Carried, Aggregates: d.below}, input)
	// Each worker may have each group, so nothing is unique.
	partials := gathered(first, &props.Logical{Columns: first.Columns, MaxRows: math.Inf(1)})
	return f.project(f.node(&plan.Aggregate{Keys: op.Keys, Carried: op.Carried, Aggregates: d.above}, partials), results...)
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

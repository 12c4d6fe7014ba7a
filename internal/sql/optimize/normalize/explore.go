package normalize

import (
	"slices"

	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/optimize/props"
	"github.com/terrace/terrace/internal/sql/plan"
)

// Gain says how much it is worth to group a relation by some columns before it
// is joined. Zero rules it out, as when a group has fewer rows than leastRatio.
type Gain func(rel *Rel, keys []plan.ColumnID, leastRatio float64) float64

// Alternative returns another relation with the rows and at least the columns
// of rel, which only cost can tell to be better, or nil.
func (f *Factory) Alternative(rel *Rel, gain Gain) *Rel {
	if op, ok := rel.Op.(*plan.Window); ok {
		return f.windowAsJoin(op, rel.Inputs[0])
	}
	op, ok := rel.Op.(*plan.Aggregate)
	if !ok {
		return nil
	}
	input := rel.Inputs[0]
	if join, ok := input.Op.(*plan.Join); ok && len(op.Keys) > 0 && (join.Kind == plan.InnerJoin || join.Kind == plan.LeftJoin) {
		other := f.aggregateBelow(op, join, input.Inputs[0], input.Inputs[1])
		if other == nil && join.Kind == plan.InnerJoin {
			other = f.aggregateBelow(op, join, input.Inputs[1], input.Inputs[0])
		}
		if other != nil {
			return other
		}
	}
	if other := f.firstRow(op, input); other != nil {
		return other
	}
	return f.aggregateTwice(op, input, gain)
}

// firstRow finds a table's least or greatest value in the first row of an order.
func (f *Factory) firstRow(op *plan.Aggregate, input *Rel) *Rel {
	if len(op.Keys) > 0 || len(op.Aggregates) != 1 || input.MaxRows <= 1 || !isTable(input) {
		return nil
	}
	a := op.Aggregates[0]
	if a.Filter != nil || a.Gathers() || !a.Is(function.Least) && !a.Is(function.Greatest) {
		return nil
	}
	c, ok := a.Args[0].(*plan.Column)
	if !ok || c.Of.HasKey() {
		return nil
	}
	key := plan.SortKey{Column: c.ID, Descending: a.Is(function.Greatest), NullsFirst: a.Is(function.Greatest)}
	sorted := f.sort(f.filter(input, f.not(&plan.IsNull{Input: c})), []plan.SortKey{key})
	return f.node(op, f.limit(sorted, plan.Limit{Count: integer(1)}))
}

func isTable(rel *Rel) bool {
	switch rel.Op.(type) {
	case *plan.Scan:
		return true
	case *plan.Filter, *plan.Barrier:
		return isTable(rel.Inputs[0])
	}
	return false
}

// aggregateBelow aggregates one side of a join before joining, where each group
// is one row of the other side. It returns nil if that is not so.
func (f *Factory) aggregateBelow(op *plan.Aggregate, join *plan.Join, groups, details *Rel) *Rel {
	keys := plan.SetOf(op.Keys...)
	if !keys.With(op.Carried...).SubsetOf(groups.Columns) || !groups.IsKey(keys) || len(join.On) == 0 || op.Gathers() {
		return nil
	}
	exprs := plan.Expressions(op)
	if !plan.ColumnsOf(exprs...).SubsetOf(details.Columns) || !isHarmless(&plan.And{Terms: exprs}) {
		return nil
	}
	// The row of NULLs that a left join adds must count for nothing.
	seesNulls := func(a plan.Aggregation) bool {
		return len(a.Fn.Args) == 0 || props.StrictIn(a.Args[0]).Empty()
	}
	if join.Kind == plan.LeftJoin && slices.ContainsFunc(op.Aggregates, seesNulls) {
		return nil
	}
	var by plan.ColumnSet
	for _, c := range join.On {
		a, b, ok := props.EqualColumns(c)
		if !ok || details.Columns.Has(a) == details.Columns.Has(b) {
			return nil
		}
		by = by.Union(plan.SetOf(a, b).Intersect(details.Columns))
	}
	joined := func(aggregates []plan.Aggregation) *Rel {
		return f.node(join, groups, f.node(&plan.Aggregate{Keys: by.List(), Aggregates: aggregates}, details))
	}
	if join.Kind == plan.LeftJoin {
		return f.countingZero(op.Aggregates, joined)
	}
	return joined(op.Aggregates)
}

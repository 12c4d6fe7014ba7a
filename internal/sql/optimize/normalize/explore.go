package normalize

import (
	"slices"

	"github.com/terrace/terrace/internal/sql/optimize/props"
	"github.com/terrace/terrace/internal/sql/plan"
)

// Alternatives returns other relations with the rows and at least the columns
// of rel, between which only cost can decide.
func (f *Factory) Alternatives(rel *Rel) []*Rel {
	op, ok := rel.Op.(*plan.Aggregate)
	if !ok || len(op.Keys) == 0 {
		return nil
	}
	join, ok := rel.Inputs[0].Op.(*plan.Join)
	if !ok || join.Kind != plan.InnerJoin && join.Kind != plan.LeftJoin {
		return nil
	}
	left, right := rel.Inputs[0].Inputs[0], rel.Inputs[0].Inputs[1]
	other := f.aggregateBelow(op, join, left, right)
	if other == nil && join.Kind == plan.InnerJoin {
		other = f.aggregateBelow(op, join, right, left)
	}
	if other == nil {
		return nil
	}
	return []*Rel{other}
}

// aggregateBelow aggregates one side of a join before joining, where each group
// is one row of the other side. It returns nil if that is not so.
func (f *Factory) aggregateBelow(op *plan.Aggregate, join *plan.Join, groups, details *Rel) *Rel {
	keys := plan.SetOf(op.Keys...)
	if !keys.With(op.Carried...).SubsetOf(groups.Columns) || !groups.IsKey(keys) || len(join.On) == 0 {
		return nil
	}
	exprs := plan.Expressions(op)
	if !plan.ColumnsOf(exprs...).SubsetOf(details.Columns) || !isHarmless(&plan.And{Terms: exprs}) {
		return nil
	}
	// The row of NULLs that a left join adds must count for nothing.
	seesNulls := func(a plan.Aggregation) bool { return a.Arg == nil || props.StrictIn(a.Arg).Empty() }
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

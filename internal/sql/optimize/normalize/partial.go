package normalize

import (
	"slices"

	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/optimize/props"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

var double = types.Of(types.Float8)

// A site is an input of a tree of joins whose rows the tree only repeats or drops.
type site struct {
	rel *Rel
	// keys are its columns that are read above it.
	keys []plan.ColumnID
	// replace returns the tree with another relation in its place.
	replace func(*Rel) *Rel
}

// appendSites finds the sites in rel, of whose columns some are read above.
func (f *Factory) appendSites(sites []site, rel *Rel, read plan.ColumnSet, replace func(*Rel) *Rel) []site {
	if !isJoin(rel) {
		return append(sites, site{rel, read.Intersect(rel.Columns).List(), replace})
	}
	inputs := rel.Inputs[:1]
	if op, ok := rel.Op.(*plan.Join); ok && op.Kind == plan.InnerJoin {
		inputs = rel.Inputs
	} else if ok && op.Kind == plan.FullJoin {
		return sites
	}
	for i, input := range inputs {
		sites = f.appendSites(sites, input, read.Union(plan.Reads(rel.Op)), func(other *Rel) *Rel {
			inputs := slices.Clone(rel.Inputs)
			inputs[i] = other
			return replace(f.node(rel.Op, inputs...))
		})
	}
	return sites
}

// aggregateTwice aggregates the input of some joins from which all arguments
// come, and then the results of the joins. It returns nil if that gains nothing.
func (f *Factory) aggregateTwice(op *plan.Aggregate, input *Rel, gain Gain) *Rel {
	exprs := plan.Expressions(op)
	if !isJoin(input) || input.Volatile || len(op.Aggregates) == 0 || !isHarmless(&plan.And{Terms: exprs}) ||
		slices.ContainsFunc(op.Aggregates, func(a plan.Aggregation) bool { return a.Distinct }) {
		return nil
	}
	var best site
	most, arguments := 0.0, plan.ColumnsOf(exprs...)
	inexact := func(id plan.ColumnID) bool { return !props.EqualMeansSame(f.columns.Type(id)) }
	for _, s := range f.appendSites(nil, input, plan.SetOf(op.Keys...).With(op.Carried...), func(rel *Rel) *Rel { return rel }) {
		if len(s.keys) == 0 || !arguments.SubsetOf(s.rel.Columns) || s.rel.IsKey(plan.SetOf(s.keys...)) || slices.ContainsFunc(s.keys, inexact) {
			continue
		}
		if g := gain(s.rel, s.keys); g > most {
			best, most = s, g
		}
	}
	if most == 0 {
		return nil
	}
	d := &division{Factory: f}
	computed := mapped(op.Aggregates, func(a plan.Aggregation) plan.Assignment { return plan.Assignment{ID: a.ID, Expr: d.divide(a)} })
	joined := best.replace(f.node(&plan.Aggregate{Keys: best.keys, Aggregates: d.below}, best.rel))
	return f.project(f.node(&plan.Aggregate{Keys: op.Keys, Carried: op.Carried, Aggregates: d.above}, joined), computed...)
}

// A division collects the two halves of some aggregates.
type division struct {
	*Factory
	below, above []plan.Aggregation
}

// divide returns the value of an aggregate without DISTINCT in terms of the upper
// halves. It is the same digit for digit, the order of floating-point sums aside.
func (d *division) divide(a plan.Aggregation) plan.Expr {
	result := d.columns.Type(a.ID)
	if (a.Func == plan.Sum || a.Func == plan.Avg) && a.Arg.Type().Kind == types.Float4 {
		a.Arg = cast(a.Arg, double)
	}
	switch a.Func {
	case plan.Count:
		return &plan.Coalesce{Args: []plan.Expr{cast(d.halves(a, plan.Count, plan.Sum), result), integer(0)}, Of: result}
	case plan.Avg:
		return call("/", d.halves(a, plan.Sum, plan.Sum), d.halves(a, plan.Count, plan.Sum))
	}
	return cast(d.halves(a, a.Func, a.Func), result)
}

func (d *division) halves(a plan.Aggregation, below, above plan.AggregateFunc) plan.Expr {
	part := d.aggregation(below, a.Arg)
	part.Filter = a.Filter
	whole := d.aggregation(above, d.ref(part.ID))
	d.below, d.above = append(d.below, part), append(d.above, whole)
	return d.ref(whole.ID)
}

// aggregation defines the column of an aggregate that takes its argument as it is.
func (f *Factory) aggregation(fn plan.AggregateFunc, arg plan.Expr) plan.Aggregation {
	result := bigint
	if fn == plan.Sum {
		_, result, _ = function.ResolveAggregate(fn.String(), []types.Type{arg.Type()})
	} else if fn != plan.Count {
		result = arg.Type()
	}
	return plan.Aggregation{ID: f.columns.Add(plan.ColumnInfo{Name: fn.String(), Type: result}), Func: fn, Arg: arg}
}

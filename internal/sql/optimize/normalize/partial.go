package normalize

import (
	"slices"

	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/optimize/props"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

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
	if !isJoin(input) || input.Volatile || len(op.Aggregates) == 0 || !isHarmless(&plan.And{Terms: exprs}) || !op.Splits() {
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

// divide returns the value of an aggregate that splits, in terms of the upper
// halves. It is the same digit for digit, the order of floating-point sums aside.
func (d *division) divide(a plan.Aggregation) plan.Expr { return d.fromParts(a, d.halves) }

// halves computes a running value in two steps.
func (d *division) halves(part plan.Aggregation) plan.Expr {
	whole := d.aggregation(part.Fn.Merger(), d.ref(part.ID))
	d.below, d.above = append(d.below, part), append(d.above, whole)
	if part.Fn.Aggregate.Counts {
		return &plan.Coalesce{Args: []plan.Expr{cast(d.ref(whole.ID), bigint), integer(0)}, Of: bigint}
	}
	return d.ref(whole.ID)
}

// fromParts returns the value of an aggregate that splits, given what computes each
// of the running values of which it is made.
func (f *Factory) fromParts(a plan.Aggregation, compute func(plan.Aggregation) plan.Expr) plan.Expr {
	running := func(fn *function.Function, as types.Type) plan.Expr {
		args := slices.Clone(a.Args)
		for i, t := range fn.ArgTypes(mapped(args, plan.Expr.Type)) {
			args[i] = cast(args[i], t)
		}
		part := f.aggregation(fn, args...)
		part.Filter = a.Filter
		return cast(compute(part), as)
	}
	result, final := f.columns.Type(a.ID), a.Fn.Aggregate.Final
	if final == nil {
		return running(a.Fn, result)
	}
	parts := make([]plan.Expr, len(final.Args))
	for i, part := range a.Fn.Aggregate.Parts {
		parts[i] = running(part, types.Of(final.Args[i]))
	}
	return &plan.Call{Fn: final, Args: parts, Of: result}
}

// aggregation defines the column of an aggregate that takes its arguments as they are.
func (f *Factory) aggregation(fn *function.Function, args ...plan.Expr) plan.Aggregation {
	result := fn.AggregateType(mapped(args, plan.Expr.Type))
	return plan.Aggregation{ID: f.columns.Add(plan.ColumnInfo{Name: fn.Name, Type: result}), Fn: fn, Args: args}
}

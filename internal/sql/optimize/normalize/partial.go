package normalize

import (
	"slices"

	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/optimize/props"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// A first grouping is tried if a group has so many rows. Fewer will do if it spares them texts.
const (
	leastRatio         = 4
	leastRatioForTexts = 1.5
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
	if !isJoin(input) || input.Volatile || len(op.Aggregates) == 0 || slices.ContainsFunc(plan.Expressions(op), plan.IsVolatile) || !op.Splits() {
		return nil
	}
	aggregates := mapped(op.Aggregates, caseAsFilter)
	best, ok := f.bestSite(op, aggregates, input, gain)
	losesGuard := func(a plan.Aggregation) bool {
		return a.Filter != nil && !plan.ColumnsOf(a.Filter).SubsetOf(best.rel.Columns) && slices.ContainsFunc(a.Args, f.hasFailingConstant)
	}
	if !ok || slices.ContainsFunc(aggregates, losesGuard) || slices.ContainsFunc(plan.Expressions(op), f.mayRaise) {
		return nil
	}
	d := &division{Factory: f, late: input.Columns.Minus(best.rel.Columns)}
	computed := mapped(aggregates, func(a plan.Aggregation) plan.Assignment { return plan.Assignment{ID: a.ID, Expr: d.divide(a)} })
	joined := best.replace(f.node(&plan.Aggregate{Keys: best.keys, Aggregates: d.below}, best.rel))
	return f.project(f.node(&plan.Aggregate{Keys: op.Keys, Carried: op.Carried, Aggregates: d.above}, joined), computed...)
}

// mayRaise is plan.CanFail, but knows that a numeric can be divided by a literal
// other than zero. That ties the plan to the literal.
func (f *Factory) mayRaise(e plan.Expr) bool {
	call, ok := e.(*plan.Call)
	if !ok || call.Fn.Name != "/" || call.Of.Kind != types.Numeric {
		return plan.CanFail(e)
	}
	divisor, ok := call.Args[1].(*plan.Param)
	if !ok || f.mayRaise(call.Args[0]) {
		return true
	}
	value, ok := f.slots.Peek(divisor)
	return !ok || !value.IsNull() && value.Decimal().Sign() == 0
}

// caseAsFilter turns sum(CASE WHEN c THEN x END) into sum(x) FILTER (WHERE c),
// whose two parts need not come from one site.
func caseAsFilter(a plan.Aggregation) plan.Aggregation {
	if len(a.Args) != 1 || a.Filter != nil {
		return a
	}
	if choice, ok := a.Args[0].(*plan.Case); ok && len(choice.Arms) == 1 {
		if otherwise, ok := choice.Else.(*plan.Const); ok && otherwise.Value.IsNull() && !plan.IsConstant(choice.Arms[0].When) {
			a.Args, a.Filter = []plan.Expr{choice.Arms[0].Then}, choice.Arms[0].When
		}
	}
	return a
}

// bestSite returns the site that it pays most to group, if any.
func (f *Factory) bestSite(op *plan.Aggregate, aggregates []plan.Aggregation, input *Rel, gain Gain) (best site, ok bool) {
	var arguments plan.ColumnSet
	for _, a := range aggregates {
		arguments = arguments.Union(plan.ColumnsOf(a.Args...))
	}
	inexact := func(id plan.ColumnID) bool { return !props.EqualMeansSame(f.columns.Type(id)) }
	suits := func(s site) bool {
		// A filter is tested within the site, or else reads none of it.
		straddles := func(a plan.Aggregation) bool {
			return a.Filter != nil && plan.ColumnsOf(a.Filter).Intersects(s.rel.Columns) && !plan.ColumnsOf(a.Filter).SubsetOf(s.rel.Columns)
		}
		return len(s.keys) > 0 && arguments.SubsetOf(s.rel.Columns) && !s.rel.IsKey(plan.SetOf(s.keys...)) &&
			!slices.ContainsFunc(s.keys, inexact) && !slices.ContainsFunc(aggregates, straddles)
	}
	most, read := 0.0, plan.SetOf(op.Keys...).With(op.Carried...)
	for _, s := range kept(f.appendSites(nil, input, read, func(rel *Rel) *Rel { return rel }), suits) {
		if g := gain(s.rel, s.keys, leastRatio); g > most {
			best, most = s, g
		}
	}
	if most > 0 {
		return best, true
	}
	// Such a site has about the rows of all the input.
	best, ok = f.dimensionSite(input, read, arguments)
	return best, ok && suits(best) && gain(input, best.keys, leastRatioForTexts) > 0
}

// A division collects the two halves of some aggregates.
type division struct {
	*Factory
	below, above []plan.Aggregation
	// late holds the columns that only the upper halves can read.
	late plan.ColumnSet
}

// divide returns the value of an aggregate that splits, in terms of the upper
// halves. It is the same digit for digit, the order of floating-point sums aside.
func (d *division) divide(a plan.Aggregation) plan.Expr { return d.fromParts(a, d.halves) }

// halves computes a running value in two steps.
func (d *division) halves(part plan.Aggregation) plan.Expr {
	var filter plan.Expr
	if part.Filter != nil && plan.ColumnsOf(part.Filter).Intersects(d.late) {
		filter, part.Filter = part.Filter, nil
	}
	whole := d.aggregation(part.Fn.Merger(), d.ref(d.lower(part)))
	whole.Filter = filter
	d.above = append(d.above, whole)
	if part.Fn.Aggregate.Counts {
		return &plan.Coalesce{Args: []plan.Expr{cast(d.ref(whole.ID), bigint), integer(0)}, Of: bigint}
	}
	return d.ref(whole.ID)
}

// lower returns the column of a lower half, which those that are alike share.
func (d *division) lower(part plan.Aggregation) plan.ColumnID {
	d.CheckCancel()
	same := func(a, b plan.Expr) bool { return plan.Equal(a, b, d.slots) && !plan.IsVolatile(a) }
	for _, other := range d.below {
		if other.Fn == part.Fn && other.Splits() && other.Filter == part.Filter && slices.EqualFunc(other.Args, part.Args, same) {
			return other.ID
		}
	}
	d.below = append(d.below, part)
	return part.ID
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

package function

import (
	"slices"

	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// Aggregate says how an aggregate function is computed, in one of three ways.
// It is a running value; or Final makes it of its Parts, which are such; or a
// fold sees all of a group's rows. The first two skip rows with a NULL and can
// be split into stages; a fold cannot.
type Aggregate struct {
	Running Running
	// Merges marks one whose arguments are the results of others that run alike.
	Merges bool

	// Parts are given the aggregate's own arguments.
	Parts []*Function
	Final *Function

	// NewFold returns a fold for one call site, as Function.New does a kernel.
	NewFold func(args []types.Type, result types.Type) Fold

	// Counts marks one that gives zero for no rows, where others give NULL.
	Counts bool
	// OneSuffices marks one that is not NULL once its argument has had a value.
	OneSuffices bool
	// IgnoresRepeats marks one to which DISTINCT makes no difference.
	IgnoresRepeats bool
	// Compares marks one that asks of its argument only which values are equal.
	Compares bool
	// WithinGroup marks one whose first argument is a direct one, if it has two,
	// and whose last is what WITHIN GROUP orders.
	WithinGroup bool
	// Selects marks such a one that can pick from numbers that are not sorted.
	Selects bool
}

// Running is a value that the executor keeps up to date for each group.
type Running uint8

// The running values.
const (
	Counting Running = iota + 1
	Summing
	// SummingSquares takes integers and numerics.
	SummingSquares
	Least
	Greatest
	First
	BitAnd
	BitOr
	BitXor
	// These yield the bytes of Moments, of Comoments and of a sketch.
	Spreading
	Cospreading
	Sketching
)

// Fold appends to out, which is empty, one value for each range of in.
type Fold func(env *Env, in *Sets, out *vector.Vector) error

// Sets are the rows of several groups, each in the call's order. Unless the
// function sees NULLs, no row has one as its first argument.
type Sets struct {
	Args []*vector.Vector
	// Ranges may be empty, and the frames of a window overlap.
	Ranges []Range
	// Direct is the direct argument, with a row for each range.
	Direct *vector.Vector
	// Unsorted leaves it to one that selects to rearrange its argument, which
	// is then integers or floats, by an order that may be Descending.
	Unsorted, Descending bool
}

// Range is the rows from From up to To.
type Range struct{ From, To int }

// aggregates holds the overloads of every aggregate by name.
var aggregates = index(family("Aggregates",
	basicAggregates(), statisticalAggregates(), listAggregates(), percentileAggregates(), sketchAggregates(), jsonAggregates(),
))

// IsAggregate reports whether a name is that of an aggregate.
func IsAggregate(name string) bool { return aggregates[name] != nil }

// IsOrderedSet reports whether a name is that of an aggregate that needs WITHIN GROUP.
func IsOrderedSet(name string) bool {
	return IsAggregate(name) && aggregates[name][0].Aggregate.WithinGroup
}

// ResolveAggregate picks the overload of an aggregate, as Resolve does.
func ResolveAggregate(name string, args []types.Type) (*Function, error) {
	return choose(name, aggregates[name], args)
}

// AggregateType is ResultType for an aggregate. One that picks a char keeps its
// modifier, which is what pads it.
func (f *Function) AggregateType(args []types.Type) types.Type {
	if f.Result == types.Char {
		return args[0]
	}
	return f.ResultType(args)
}

// DirectArgs returns how many of an aggregate's arguments are direct ones.
func (f *Function) DirectArgs() int {
	if f.Aggregate.WithinGroup {
		return len(f.Args) - 1
	}
	return 0
}

// Merger returns the aggregate that makes one result of several of f, which is
// a running value.
func (f *Function) Merger() *Function {
	switch f.Aggregate.Running {
	case Counting, Summing, SummingSquares:
		return sums[f.Result]
	case Spreading, Cospreading, Sketching:
		return mergers[f.Aggregate.Running]
	default:
		return f
	}
}

var mergers = map[Running]*Function{
	Spreading: merging("merge_moments", Spreading), Cospreading: merging("merge_comoments", Cospreading),
	Sketching: merging("merge_sketches", Sketching),
}

// eachAggregate yields every aggregate and final function that a plan may hold.
func eachAggregate(yield func(role string, f *Function)) {
	all := []*Function{Min, Max}
	for _, f := range mergers {
		all = append(all, f)
	}
	for _, overloads := range aggregates {
		all = append(all, overloads...)
	}
	for _, f := range all {
		yield("aggregate", f)
		for _, part := range f.Aggregate.Parts {
			yield("aggregate", part)
		}
		if final := f.Aggregate.Final; final != nil {
			yield("final", final)
		}
	}
}

func aggregate(name string, result types.Kind, args []types.Kind, how Aggregate) *Function {
	return &Function{Name: name, Args: args, Result: result, Aggregate: &how}
}

// running defines an aggregate that is a running value.
func running(name string, result types.Kind, args []types.Kind, value Running) *Function {
	repeats := slices.Contains([]Running{Least, Greatest, First, BitAnd, BitOr, Sketching}, value)
	return aggregate(name, result, args, Aggregate{Running: value, Counts: value == Counting, OneSuffices: true, IgnoresRepeats: repeats})
}

func merging(name string, value Running) *Function {
	return aggregate(name, types.Bytea, kinds(types.Bytea), Aggregate{Running: value, Merges: true})
}

// composed defines an aggregate that final makes of some parts, and takes its name from it.
func composed(args []types.Kind, final *Function, parts ...*Function) *Function {
	final.SeesNulls = true
	return aggregate(final.Name, final.Result, args, Aggregate{Parts: parts, Final: final})
}

// folding defines an aggregate that sees all of a group's rows.
func folding(name string, result types.Kind, args []types.Kind, newFold func([]types.Type, types.Type) Fold) *Function {
	return aggregate(name, result, args, Aggregate{NewFold: newFold})
}

package plan

import (
	"slices"

	"github.com/terrace/terrace/internal/sql/function"
)

// Aggregation is one aggregate call.
type Aggregation struct {
	ID ColumnID
	Fn *function.Function
	// Args are those that Fn takes, and then any that only Order reads.
	Args  []Expr
	Order []ArgKey
	// Distinct keeps one of the rows that tie in Order or, without one, in Args.
	Distinct bool
	// Filter is the condition of a FILTER clause, or nil.
	Filter Expr
	// Secret is as in Call.
	Secret bool
}

// ArgKey is one key of the order in which an aggregate takes its rows.
type ArgKey struct {
	Arg                    int
	Descending, NullsFirst bool
}

// Map returns the aggregation with f applied to its expressions.
func (a Aggregation) Map(f func(Expr) Expr) Aggregation {
	a.Args = slices.Clone(a.Args)
	for i, arg := range a.Args {
		a.Args[i] = f(arg)
	}
	if a.Filter != nil {
		a.Filter = f(a.Filter)
	}
	return a
}

// Filtered returns the arguments, all but a direct one made NULL where the
// filter fails. A call that has a filter and no argument is given one.
func (a Aggregation) Filtered() []Expr {
	if a.Filter == nil {
		return a.Args
	}
	args := slices.Clone(a.Args)
	if len(args) == 0 {
		args = append(args, Bool(true))
	}
	for i := a.Fn.DirectArgs(); i < len(args); i++ {
		of := args[i].Type()
		args[i] = &Case{Arms: []Arm{{When: a.Filter, Then: args[i]}}, Else: &Const{Of: of}, Of: of}
	}
	return args
}

// Gathers reports whether all of a group's rows must be at hand at once.
func (a Aggregation) Gathers() bool {
	return a.Fn.Aggregate.NewFold != nil || len(a.Order) > 0 || a.Distinct && len(a.Args) > 1
}

// Splits reports whether the results for any shares of the rows give that for all.
func (a Aggregation) Splits() bool { return !a.Distinct && !a.Gathers() }

// KeepsArrival reports whether the result shows the order in which the rows came.
func (a Aggregation) KeepsArrival() bool { return a.Fn.Aggregate.NewFold != nil && len(a.Order) == 0 }

// Is reports whether the call is of a running value of some kind.
func (a Aggregation) Is(value function.Running) bool { return a.Fn.Aggregate.Running == value }

// Gathers reports whether any of the aggregates does.
func (op *Aggregate) Gathers() bool { return slices.ContainsFunc(op.Aggregates, Aggregation.Gathers) }

// Splits reports whether all of the aggregates do.
func (op *Aggregate) Splits() bool {
	return !slices.ContainsFunc(op.Aggregates, func(a Aggregation) bool { return !a.Splits() })
}

// isWhole reports whether the call has all that its function and its order read.
func (a Aggregation) isWhole() bool {
	return a.ID != 0 && a.Fn.Aggregate != nil && len(a.Args) >= len(a.Fn.Args) &&
		!slices.ContainsFunc(a.Order, func(key ArgKey) bool { return key.Arg < a.Fn.DirectArgs() || key.Arg >= len(a.Args) })
}

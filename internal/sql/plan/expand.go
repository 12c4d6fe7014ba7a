package plan

import (
	"slices"

	"github.com/terrace/terrace/internal/sql/function"
)

// Expand repeats each input row, in order, once for each row of some
// set-returning functions. They run side by side, and those that end early are
// padded with NULLs.
type Expand struct {
	Calls []SetCall
	// Ordinal, if set, numbers the repeats of each input row from one.
	Ordinal ColumnID
	// Outer keeps an input row that has no repeat, with NULLs.
	Outer bool
}

func (*Expand) operator() {}

// SetCall is a call of a set-returning function.
type SetCall struct {
	Fn      *function.Function
	Args    []Expr
	Columns []ColumnID
	// Names are those by which the function knows its columns.
	Names []string
	// Secret is as in Call.
	Secret bool
}

// Columns returns the columns that the operator adds, in order.
func (op *Expand) Columns() (columns []ColumnID) {
	for _, call := range op.Calls {
		columns = append(columns, call.Columns...)
	}
	if op.Ordinal != 0 {
		columns = append(columns, op.Ordinal)
	}
	return columns
}

// Args returns the arguments of all calls.
func (op *Expand) Args() (args []Expr) {
	for _, call := range op.Calls {
		args = append(args, call.Args...)
	}
	return args
}

// Map returns the operator with f applied to each argument.
func (op *Expand) Map(f func(Expr) Expr) *Expand {
	mapped := &Expand{Calls: slices.Clone(op.Calls), Ordinal: op.Ordinal, Outer: op.Outer}
	for i, call := range op.Calls {
		mapped.Calls[i].Args = make([]Expr, len(call.Args))
		for j, arg := range call.Args {
			mapped.Calls[i].Args[j] = f(arg)
		}
	}
	return mapped
}

// Any reports whether test holds for any of the functions.
func (op *Expand) Any(test func(*function.Function) bool) bool {
	return slices.ContainsFunc(op.Calls, func(call SetCall) bool { return test(call.Fn) })
}

func (call SetCall) isSound() bool {
	return call.Fn.Set != nil && takes(call.Fn, call.Args) && len(call.Columns) > 0 && len(call.Columns) == len(call.Names)
}

func takes(fn *function.Function, args []Expr) bool {
	return len(args) == len(fn.Args) || fn.Variadic && len(args) > len(fn.Args)
}

// Repeat returns the operator that counts a column from one bigint to another.
func Repeat(column ColumnID, from, to Expr) *Expand {
	return &Expand{Calls: []SetCall{{Fn: function.Counter(), Args: []Expr{from, to}, Columns: []ColumnID{column}, Names: []string{""}}}}
}

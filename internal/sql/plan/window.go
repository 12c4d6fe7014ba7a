package plan

import (
	"slices"

	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/parse"
)

// Window adds a column for each call to the rows of its input, in order. In a
// physical plan the rows of a partition come together, sorted by OrderBy. Rows of
// a partition that tie in that order are peers.
type Window struct {
	PartitionBy []ColumnID
	OrderBy     []SortKey
	Calls       []WindowCall
	// Top, unless nil, is a constant bigint. It says that a row whose rank is greater
	// will be dropped, and that no other row's results depend on it.
	Top Expr
}

// WindowCall is one call with an OVER clause.
type WindowCall struct {
	ID   ColumnID
	Func WindowFunc
	Args []Expr
	// Aggregate and Filter, which may be nil, are for OverFrame.
	Aggregate *function.Function
	Filter    Expr
	// Frame is for the functions that have one.
	Frame Frame
	// Secret is as in Call.
	Secret bool
}

// WindowFunc is a window function.
type WindowFunc uint8

// The window functions. OverFrame stands for every aggregate.
const (
	RowNumber WindowFunc = iota
	Rank
	DenseRank
	PercentRank
	CumeDist
	Ntile
	Lag
	Lead
	FirstValue
	LastValue
	NthValue
	OverFrame
)

var windowNames = [...]string{
	"row_number", "rank", "dense_rank", "percent_rank", "cume_dist", "ntile",
	"lag", "lead", "first_value", "last_value", "nth_value",
}

// WindowFuncNamed returns the function with a name, or OverFrame if there is none.
func WindowFuncNamed(name string) WindowFunc {
	if i := slices.Index(windowNames[:], name); i >= 0 {
		return WindowFunc(i)
	}
	return OverFrame
}

// HasFrame reports whether the function looks at its frame.
func (f WindowFunc) HasFrame() bool { return f >= FirstValue }

// Name returns the name of the function or aggregate.
func (c WindowCall) Name() string {
	if c.Func == OverFrame {
		return c.Aggregate.Name
	}
	return windowNames[c.Func]
}

// Aggregation returns a call of an aggregate, without its frame.
func (c WindowCall) Aggregation() Aggregation {
	return Aggregation{ID: c.ID, Fn: c.Aggregate, Args: c.Args, Filter: c.Filter, Secret: c.Secret}
}

// Frame says which rows of its partition a row sees.
type Frame struct {
	Unit       parse.FrameUnit
	Start, End Bound
	Exclude    parse.Exclusion
	// Value (physical) is, for a RANGE with an offset, the one key of the order, in
	// the type of the bounds' targets.
	Value Expr
}

// Bound is one end of a frame.
type Bound struct {
	Kind parse.BoundKind
	// Offset is the constant of Preceding and Following.
	Offset Expr
	// Target (physical) is, for an offset in a RANGE, the Value at which the bound lies.
	Target Expr
}

// Map returns the call with f applied to each of its expressions.
func (c WindowCall) Map(f func(Expr) Expr) WindowCall {
	c.Args = slices.Clone(c.Args)
	for i, arg := range c.Args {
		c.Args[i] = f(arg)
	}
	frame := &c.Frame
	for _, e := range [...]*Expr{&c.Filter, &frame.Value, &frame.Start.Offset, &frame.Start.Target, &frame.End.Offset, &frame.End.Target} {
		if *e != nil {
			*e = f(*e)
		}
	}
	return c
}

// Exprs returns the expressions of the call.
func (c WindowCall) Exprs() (exprs []Expr) {
	c.Map(func(e Expr) Expr {
		exprs = append(exprs, e)
		return e
	})
	return exprs
}

// Columns returns the columns that the operator adds.
func (op *Window) Columns() []ColumnID {
	columns := make([]ColumnID, len(op.Calls))
	for i, c := range op.Calls {
		columns[i] = c.ID
	}
	return columns
}

// HasKeys reports whether the window partitions or sorts. If not, it takes its rows
// in the order in which they come.
func (op *Window) HasKeys() bool { return len(op.PartitionBy)+len(op.OrderBy) > 0 }

// isWhole reports whether each call has all that its function and its frame read.
func (op *Window) isWhole() bool {
	return (op.Top == nil || len(op.OrderBy) > 0) && !slices.ContainsFunc(op.Calls, func(c WindowCall) bool {
		for _, b := range [...]Bound{c.Frame.Start, c.Frame.End} {
			hasOffset := b.Kind == parse.Preceding || b.Kind == parse.Following
			if hasOffset != (b.Offset != nil) ||
				hasOffset && c.Frame.Unit == parse.Range && (b.Target == nil || c.Frame.Value == nil) {
				return true
			}
		}
		switch {
		case c.Frame.Value != nil && len(op.OrderBy) != 1:
			return true
		case c.Func == OverFrame:
			return c.Aggregate == nil || !c.Aggregation().isWhole()
		}
		return c.Func >= Ntile && len(c.Args) == 0 || c.Func == NthValue && len(c.Args) != 2
	})
}

func (*Window) operator() {}

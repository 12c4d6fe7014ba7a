package function

import (
	"slices"

	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// Set describes a function that returns rows.
type Set struct {
	// New returns a generator for one call site. Only one goroutine uses it.
	New func(args []types.Type, columns []Column) Generator
	// Defined marks a function whose columns a column definition list gives.
	Defined bool
	// Series marks a function whose values, never NULL, run from its first argument
	// to its second by steps of its third, or of one.
	Series bool
	// columns is nil for a function whose one column has no name of its own.
	columns func(args []types.Type) []Column
}

// Column is a column of a set-returning function's rows.
type Column struct {
	Name string
	Type types.Type
}

// Generator makes the rows of a set-returning function, for one row of its
// arguments at a time.
type Generator interface {
	// Start begins on a row of args, which stay valid until the next Start. None
	// of them is NULL there, unless the function sees NULLs.
	Start(env *Env, args []*vector.Vector, row int) error
	// Next appends up to room rows to out, which has a vector for each column,
	// and says how many. Fewer than room means that there are no more.
	Next(out []*vector.Vector, room int) (int, error)
}

// Columns returns the columns that a set-returning function yields for arguments
// of the given types. A lone column may have no name.
func (f *Function) Columns(args []types.Type) []Column {
	if f.Set.columns == nil {
		return []Column{{Type: f.ResultType(args)}}
	}
	return f.Set.columns(args)
}

// setOf defines a set-returning function.
func setOf(name string, args []types.Kind, result types.Kind, newGenerator func([]types.Type, []Column) Generator) *Function {
	f := define(name, result, args, nil)
	f.Set = &Set{New: newGenerator}
	return f
}

func (f *Function) yielding(columns ...Column) *Function {
	return f.yieldingBy(func([]types.Type) []Column { return columns })
}

func (f *Function) yieldingBy(columns func(args []types.Type) []Column) *Function {
	f.Set.columns = columns
	return f
}

func (f *Function) defined() *Function { f.Set.Defined = true; return f }

// rowsOf defines a set-returning function by f, which appends all the rows for one
// row of its arguments. So their size must be bounded by that of the arguments.
func rowsOf(name string, args []types.Kind, result types.Kind, f func(c *call, out []*vector.Vector) error) *Function {
	return setOf(name, args, result, func(argTypes []types.Type, columns []Column) Generator {
		return &buffered{call: call{argTypes: slices.Clone(argTypes), resultType: columns[0].Type, columns: columns}, fill: f}
	})
}

// buffered is the generator of rowsOf.
type buffered struct {
	call
	fill func(*call, []*vector.Vector) error
	rows *vector.Batch
	view vector.Vector
	// next is the first of rows that is still to be given, or negative before they are made.
	next int
}

// Start implements Generator.
func (g *buffered) Start(env *Env, args []*vector.Vector, row int) error {
	g.start(env, args, row)
	g.next = -1
	return nil
}

// Next implements Generator.
func (g *buffered) Next(out []*vector.Vector, room int) (int, error) {
	if g.rows == nil {
		g.rows = vector.NewBatch((&vector.Batch{Columns: out}).Classes(), out[0].Arena())
	}
	if g.next < 0 {
		g.rows.Reset()
		if err := g.fill(&g.call, g.rows.Columns); err != nil {
			return 0, err
		}
		if g.next = 0; cap(g.buf) > keptBuffer {
			g.buf = nil
		}
		g.regexps.release()
	}
	n := min(room, g.rows.Columns[0].Len()-g.next)
	for i, column := range g.rows.Columns {
		g.view.Init(column.Class(), nil)
		g.view.Slice(column, g.next, g.next+n)
		out[i].Append(&g.view)
	}
	g.next += n
	return n, nil
}

// Once yields its argument as one row. It lets a plain value stand beside sets.
var Once = func() *Function {
	f := rowsOf("set of one", kinds(types.Unknown), types.Unknown, func(c *call, out []*vector.Vector) error {
		out[0].AppendRow(c.args[0], c.row)
		return nil
	}).yieldingBy(func(args []types.Type) []Column { return []Column{{Type: args[0]}} })
	f.SeesNulls = true
	return f.infallible()
}()

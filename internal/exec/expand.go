package exec

import (
	"slices"

	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// expand repeats each input row for the rows of set-returning functions.
type expand struct {
	site  *flow.Site
	op    *plan.Expand
	calls []setCall
	// passed picks the input's columns that are repeated.
	passed *flow.Picker

	// expansions is nil unless they can serve, and byEntry says that they do for this batch.
	expansions *expansions
	byEntry    bool

	in *vector.Batch
	// row is the input row being repeated, and repeats how often it has been so far.
	row     int
	repeats int64

	rows vector.Selection
	// out is the columns of repeated, and then those of made.
	repeated, made vector.Batch
	out            *vector.Batch
}

type setCall struct {
	function.Generator
	strict bool
	exprs  *eval.Projection
	args   []*vector.Vector
	out    []*vector.Vector
	done   bool
}

func newExpand(site *flow.Site, op *plan.Expand, input *flow.Stream, needed []plan.ColumnID) *flow.Stream {
	columns := input.Columns
	passed := slices.DeleteFunc(slices.Clone(columns), func(id plan.ColumnID) bool { return !slices.Contains(needed, id) })
	output := slices.Concat(passed, op.Columns())
	return input.Then(site, flow.Stateless(func() flow.Operator {
		e := &expand{site: site, op: op, passed: flow.NewPicker(flow.Positions(columns, passed)), out: site.NewBatch(output)}
		e.repeated.Columns, e.made.Columns = e.out.Columns[:len(passed)], e.out.Columns[len(passed):]
		e.expansions = newExpansions(site, op)
		rest := e.made.Columns
		for _, call := range op.Calls {
			e.calls = append(e.calls, setCall{
				Generator: newGenerator(site, call), strict: !call.Fn.SeesNulls,
				exprs: eval.NewProjection(call.Args, columns), out: rest[:len(call.Columns)],
			})
			rest = rest[len(call.Columns):]
		}
		return e
	}), output)
}

func newGenerator(site *flow.Site, call plan.SetCall) function.Generator {
	args, columns := make([]types.Type, len(call.Args)), make([]function.Column, len(call.Columns))
	for i, arg := range call.Args {
		args[i] = arg.Type()
	}
	for i, id := range call.Columns {
		columns[i] = function.Column{Name: call.Names[i], Type: site.Columns.Type(id)}
	}
	generator := call.Fn.Set.New(args, columns)
	if call.Secret {
		return secretGenerator{generator}
	}
	return generator
}

// secretGenerator is that of a call whose errors must not quote its arguments.
type secretGenerator struct{ function.Generator }

func (g secretGenerator) Start(env *function.Env, args []*vector.Vector, row int) error {
	return eval.Conceal(true, func() error { return g.Generator.Start(env, args, row) })
}

func (g secretGenerator) Next(out []*vector.Vector, room int) (n int, err error) {
	err = eval.Conceal(true, func() (err error) {
		n, err = g.Generator.Next(out, room)
		return err
	})
	return n, err
}

// Push implements flow.Operator.
func (e *expand) Push(in *vector.Batch) (*vector.Batch, flow.Status, error) {
	for i := range e.calls {
		args, err := e.calls[i].exprs.Eval(e.site.Env, in)
		if err != nil {
			return nil, flow.NeedInput, err
		}
		e.calls[i].args = args.Columns
	}
	e.in, e.row, e.repeats = e.passed.Pick(in), 0, 0
	e.byEntry = e.expansions != nil && e.expansions.start(e.site, e.calls[0].args)
	return e.Resume()
}

// Resume implements flow.Expander.
func (e *expand) Resume() (_ *vector.Batch, status flow.Status, err error) {
	rows := e.rows.Make(vector.BlockRows)[:0]
	if e.byEntry {
		rows, err = e.repeatByEntry(rows)
	} else {
		rows, err = e.repeat(rows)
	}
	if e.row < e.in.Rows {
		status = flow.HaveMore
	}
	e.repeated.Gather(e.in, rows)
	e.out.Rows = len(rows)
	return e.out, status, err
}

// repeat makes up to a block of rows, and appends the input row of each.
func (e *expand) repeat(rows []uint32) ([]uint32, error) {
	e.made.Reset()
	for len(rows) < vector.BlockRows && e.row < e.in.Rows {
		room := vector.BlockRows - len(rows)
		n, err := e.generate(room)
		if err != nil {
			return nil, err
		}
		if e.number(n); e.repeats == 0 && e.op.Outer {
			n = 1
		}
		for range n {
			rows = append(rows, uint32(e.row))
		}
		e.pad(len(rows))
		if n < room || e.repeats == 0 {
			e.row, e.repeats = e.row+1, 0
		}
	}
	return rows, nil
}

// generate has each call make up to room more rows, and returns the most that one made.
func (e *expand) generate(room int) (most int, err error) {
	for i := range e.calls {
		call := &e.calls[i]
		if e.repeats == 0 {
			call.done = call.strict && slices.ContainsFunc(call.args, func(v *vector.Vector) bool { return v.IsNull(e.row) })
			if !call.done {
				err = call.Start(&e.site.Env.Env, call.args, e.row)
			}
		}
		if !call.done && err == nil {
			var n int
			n, err = call.Next(call.out, room)
			most, call.done = max(most, n), n < room
		}
		if err != nil {
			return 0, err
		}
	}
	return most, nil
}

func (e *expand) number(n int) {
	if e.op.Ordinal != 0 {
		ordinals := e.made.Columns[len(e.made.Columns)-1]
		for i := range int64(n) {
			ordinals.AppendInt(e.repeats + i + 1)
		}
	}
	e.repeats += int64(n)
}

func (e *expand) pad(rows int) {
	for _, column := range e.made.Columns {
		for column.Len() < rows {
			column.AppendNull()
		}
	}
}

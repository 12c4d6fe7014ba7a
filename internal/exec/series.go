package exec

import (
	"slices"

	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// series repeats each input row for the values of generate_series.
type series struct {
	site *flow.Site
	// limits computes start, stop and step.
	limits *eval.Projection
	// add is the + of a series that is not of integers, with its operands.
	add      *eval.Expr
	operands *vector.Batch

	in, args *vector.Batch
	// row is the input row being repeated, and next its next value, NULL at its end.
	row       int
	next      types.Value
	direction int

	rows     vector.Selection
	repeated vector.Batch
	out      *vector.Batch
}

func newSeries(site *flow.Site, op *plan.Series, input *flow.Stream) *flow.Stream {
	columns, output := input.Columns, slices.Concat(input.Columns, []plan.ColumnID{op.Column})
	return input.Then(site, flow.Stateless(func() flow.Operator {
		s := &series{site: site, limits: eval.NewProjection([]plan.Expr{op.Start, op.Stop, op.Step}, columns), out: site.NewBatch(output)}
		s.repeated.Columns = s.out.Columns[:len(columns)]
		if of, step := op.Start.Type(), op.Step.Type(); step.Class() != types.IntegerClass {
			plus, err := function.Resolve("+", []types.Type{of, step})
			if err != nil {
				panic(pgerr.From(err))
			}
			args := []plan.Expr{&plan.Column{ID: 1, Of: of}, &plan.Column{ID: 2, Of: step}}
			s.add = eval.Compile(&plan.Call{Fn: plus, Args: args, Of: types.Of(of.Kind)}, []plan.ColumnID{1, 2})
			s.operands = vector.NewBatch([]types.Class{of.Class(), step.Class()}, nil)
		}
		return s
	}), output)
}

// Push implements flow.Operator.
func (s *series) Push(in *vector.Batch) (_ *vector.Batch, status flow.Status, err error) {
	if s.args, err = s.limits.Eval(s.site.Env, in); err != nil {
		return nil, status, err
	}
	s.in, s.row, s.next = in, -1, types.Value{}
	return s.Resume()
}

// Resume implements flow.Expander.
func (s *series) Resume() (_ *vector.Batch, status flow.Status, err error) {
	values, rows := s.out.Columns[len(s.out.Columns)-1], s.rows.Make(vector.BlockRows)[:0]
	values.Reset()
	for len(rows) < vector.BlockRows && err == nil && (!s.next.IsNull() || s.row+1 < s.in.Rows) {
		switch {
		case s.next.IsNull():
			s.row++
			err = s.begin()
		case s.direction*vector.CompareValue(s.args.Columns[1], s.row, s.next) < 0:
			s.next = types.Value{}
		case s.add == nil:
			s.count(values, vector.BlockRows-len(rows))
		default:
			values.AppendValue(s.next)
			err = s.step()
		}
		for len(rows) < values.Len() {
			rows = append(rows, uint32(s.row))
		}
	}
	if len(rows) == vector.BlockRows {
		status = flow.HaveMore
	}
	s.repeated.Gather(s.in, rows)
	s.out.Rows = len(rows)
	return s.out, status, err
}

// begin starts the series of the current row.
func (s *series) begin() error {
	var args [3]types.Value
	for i, column := range s.args.Columns {
		if args[i] = column.Value(s.row); args[i].IsNull() {
			return nil
		}
	}
	zero := types.IntValue(0)
	switch args[2].Class() {
	case types.DecimalClass:
		zero = types.DecimalValue(types.Decimal{})
		for i, name := range [...]string{"start value", "stop value", "step size"} {
			if d := args[i].Decimal(); d.IsNaN() {
				return pgerr.New(pgerr.InvalidParameterValue, "%s cannot be NaN", name)
			} else if !d.IsFinite() {
				return pgerr.New(pgerr.InvalidParameterValue, "%s cannot be infinity", name)
			}
		}
	case types.IntervalClass:
		zero = types.SpanValue(types.Span{})
	default:
	}
	if s.next, s.direction = args[0], types.Compare(args[2], zero); s.direction == 0 {
		return pgerr.New(pgerr.InvalidParameterValue, "step size cannot equal zero")
	}
	return nil
}

// count appends up to room integers, of which there is at least one left.
func (s *series) count(values *vector.Vector, room int) {
	next, stop, step := s.next.Int(), s.args.Columns[1].Int(s.row), s.args.Columns[2].Int(s.row)
	after := uint64(stop-next) / uint64(step)
	if step < 0 {
		after = uint64(next-stop) / -uint64(step)
	}
	for range min(after, uint64(room-1)) + 1 {
		values.AppendInt(next)
		next += step
	}
	if s.next = types.IntValue(next); after < uint64(room) {
		s.next = types.Value{}
	}
}

func (s *series) step() error {
	s.operands.Reset()
	s.operands.Rows = 1
	s.operands.Columns[0].AppendValue(s.next)
	s.operands.Columns[1].AppendRow(s.args.Columns[2], s.row)
	sum, err := s.add.Eval(s.site.Env, s.operands)
	if err == nil {
		s.next = sum.Value(0)
	}
	return err
}

package function

import (
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

func seriesFunctions() []*Function {
	var all []*Function
	add := func(newGenerator func() Generator, args ...types.Kind) {
		f := setOf("generate_series", args, args[0], func([]types.Type, []Column) Generator { return newGenerator() })
		if f.Set.Series = true; args[0].IsInteger() {
			f.failsBy(2).CanFail = len(args) > 2
		}
		all = append(all, f.stableIfZoned())
	}
	for _, kind := range kinds(types.Int4, types.Int8, types.Numeric) {
		newGenerator := func() Generator { return new(integerSeries) }
		if kind == types.Numeric {
			newGenerator = func() Generator { return new(numericSeries) }
		}
		add(newGenerator, kind, kind)
		add(newGenerator, kind, kind, kind)
	}
	for _, kind := range kinds(types.Timestamp, types.TimestampTZ) {
		add(func() Generator { return &timeSeries{kind: kind} }, kind, kind, types.Interval)
	}
	add(func() Generator { return new(timeSeries) }, types.TimestampTZ, types.TimestampTZ, types.Interval, types.Text)
	return append(all, Once)
}

// Counter returns generate_series for two bigints.
func Counter() *Function { return WithSignature("generate_series(int8,int8)") }

var errZeroStep = pgerr.New(pgerr.InvalidParameterValue, "step size cannot equal zero")

type integerSeries struct {
	next, stop, step int64
	done             bool
}

// Start implements Generator.
func (s *integerSeries) Start(_ *Env, args []*vector.Vector, row int) error {
	s.next, s.stop, s.step = args[0].Int(row), args[1].Int(row), 1
	if len(args) > 2 {
		s.step = args[2].Int(row)
	}
	if s.done = s.next != s.stop && (s.next > s.stop) == (s.step > 0); s.step == 0 {
		return errZeroStep
	}
	return nil
}

// Next implements Generator.
func (s *integerSeries) Next(out []*vector.Vector, room int) (int, error) {
	if s.done {
		return 0, nil
	}
	after := uint64(s.stop-s.next) / uint64(s.step)
	if s.step < 0 {
		after = uint64(s.next-s.stop) / -uint64(s.step)
	}
	n := int(min(after, uint64(room-1))) + 1
	for range n {
		out[0].AppendInt(s.next)
		s.next += s.step
	}
	s.done = after < uint64(room)
	return n, nil
}

type numericSeries struct{ next, stop, step types.Decimal }

// Start implements Generator.
func (s *numericSeries) Start(_ *Env, args []*vector.Vector, row int) error {
	values := [...]types.Decimal{2: types.DecimalFrom(1)}
	for i, arg := range args {
		name := [...]string{"start value", "stop value", "step size"}[i]
		if values[i] = arg.Decimal(row); values[i].IsNaN() {
			return pgerr.New(pgerr.InvalidParameterValue, "%s cannot be NaN", name)
		} else if !values[i].IsFinite() {
			return pgerr.New(pgerr.InvalidParameterValue, "%s cannot be infinity", name)
		}
	}
	if s.next, s.stop, s.step = values[0], values[1], values[2]; s.step.Sign() == 0 {
		return errZeroStep
	}
	return nil
}

// Next implements Generator.
func (s *numericSeries) Next(out []*vector.Vector, room int) (n int, err error) {
	for ; n < room && err == nil && s.next.Cmp(s.stop)*s.step.Sign() <= 0; n++ {
		out[0].AppendDecimal(s.next)
		s.next, err = s.next.Add(s.step)
	}
	return n, err
}

type timeSeries struct {
	call
	kind       types.Kind
	next, stop int64
	step       types.Span
	ascending  bool
}

// Start implements Generator.
func (s *timeSeries) Start(env *Env, args []*vector.Vector, row int) (err error) {
	s.env, s.next, s.stop, s.step = env, args[0].Int(row), args[1].Int(row), args[2].Span(row)
	direction := s.step.Cmp(types.Span{})
	switch s.ascending = direction > 0; {
	case direction == 0:
		return errZeroStep
	case !s.step.IsFinite():
		return pgerr.New(pgerr.InvalidParameterValue, "step size cannot be infinite")
	case len(args) > 3:
		_, err = s.clockNamed(args[3].Text(row))
	default:
		s.clockFor(s.kind)
	}
	return err
}

// Next implements Generator.
func (s *timeSeries) Next(out []*vector.Vector, room int) (n int, err error) {
	for ; n < room && err == nil && (s.next == s.stop || (s.next < s.stop) == s.ascending); n++ {
		out[0].AppendInt(s.next)
		s.next, err = addSpan(s.next, s.step, &s.clock)
	}
	return n, err
}

package function

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// call is the state of one call site of a function that is written for a single row.
type call struct {
	env        *Env
	args       []*vector.Vector
	out        *vector.Vector
	row        int
	argTypes   []types.Type
	resultType types.Type
	// columns are those of a function that returns rows.
	columns []Column
	// buf is where a text result is built; it is copied before the next row.
	buf []byte
	// form holds the text form of an argument.
	form []byte
	// touched takes what is read only to bring it into the cache.
	touched byte
	// spent counts the steps since the last check for a cancel.
	spent int
	// heavy says that the batch has long values, so that each row needs that check.
	heavy bool
	arrayScratch
	// steps is room for a path into a JSON value.
	steps []string
	paths *pathWalker
	// clock is for zone, which is the session's unless the call names another.
	clock    types.Clock
	zone     *time.Location
	zoneName string
	// These are compiled from the arguments of the last row, which the next tends to share.
	field       namedField
	pattern     *pattern
	regexps     regexps
	pictures    pictures
	translation *translation
}

// shape says how Go values of type T stand for a SQL kind.
type shape[T any] struct {
	kind types.Kind
	get  func(v *vector.Vector, row int) T
	// load, unless nil, is get for the rows from the call's own on.
	load  func(c *call, dst []T, v *vector.Vector)
	begin func(c *call, rows int)
	put   func(c *call, value T)
}

func fixedShape[T vector.Element](kind types.Kind, get func(*vector.Vector, int) T) shape[T] {
	return shape[T]{
		kind:  kind,
		get:   get,
		load:  loadElements[T],
		begin: func(c *call, rows int) { vector.Make[T](c.out, rows) },
		put:   func(c *call, value T) { vector.Data[T](c.out)[c.row] = value },
	}
}

func appendedShape[T any](kind types.Kind, get func(*vector.Vector, int) T, add func(*vector.Vector, T)) shape[T] {
	return shape[T]{
		kind:  kind,
		get:   get,
		begin: func(c *call, _ int) { c.out.Reset() },
		put:   func(c *call, value T) { add(c.out, value) },
	}
}

func intShape(kind types.Kind) shape[int64] {
	s := fixedShape(kind, (*vector.Vector).Int)
	s.load = loadInts
	return s
}

func floatShape(kind types.Kind) shape[float64] { return fixedShape(kind, (*vector.Vector).Float) }

func textShape(kind types.Kind) shape[string] {
	return shape[string]{
		kind:  kind,
		get:   (*vector.Vector).Text,
		load:  loadTexts,
		begin: func(c *call, rows int) { vector.Make[vector.View](c.out, rows) },
		put:   func(c *call, s string) { c.out.SetText(c.row, s) },
	}
}

func valueShape(kind types.Kind) shape[types.Value] {
	return appendedShape(kind, (*vector.Vector).Value, (*vector.Vector).AppendValue)
}

var (
	integer     = intShape(types.Int4)
	date        = intShape(types.Date)
	timestamp   = intShape(types.Timestamp)
	timestampTZ = intShape(types.TimestampTZ)
	double      = floatShape(types.Float8)
	text        = textShape(types.Text)
	bytea       = textShape(types.Bytea)
	interval    = fixedShape(types.Interval, (*vector.Vector).Span)
	numeric     = appendedShape(types.Numeric, (*vector.Vector).Decimal, (*vector.Vector).AppendDecimal)
	boolean     = shape[bool]{
		kind:  types.Bool,
		get:   func(v *vector.Vector, row int) bool { return v.Int(row) != 0 },
		begin: func(c *call, rows int) { vector.Make[int8](c.out, rows); c.out.SetBounds(0, 1) },
		put:   func(c *call, b bool) { vector.Data[int8](c.out)[c.row] = int8(types.BoolValue(b).Int()) },
	}
)

var (
	integerKinds = kinds(types.Int2, types.Int4, types.Int8)
	floatKinds   = kinds(types.Float4, types.Float8)
)

// errNull is how a function of one row gives NULL.
var errNull = errors.New("null result")

// keptBuffer is the most scratch space that a call site holds on to.
const keptBuffer = 64 << 10

// rowwise defines a function that calls f for each row.
func rowwise[R any](name string, args []types.Kind, result shape[R], f func(*call) (R, error)) *Function {
	return stretchwise(name, args, result, func() (func(*call), func(*call) (R, error)) { return touchTexts, f })
}

// stretchwise is rowwise with an f for each call site, and a read that comes before each stretch.
func stretchwise[R any](
	name string, args []types.Kind, result shape[R], newSite func() (read func(*call), f func(*call) (R, error)),
) *Function {
	return define(name, result.kind, args, func(argTypes []types.Type, resultType types.Type) Kernel {
		c := &call{argTypes: slices.Clone(argTypes), resultType: resultType}
		var read func(*call)
		var f func(*call) (R, error)
		return func(env *Env, rows int, args []*vector.Vector, out *vector.Vector) error {
			if c.env, c.args, c.out = env, args, out; f == nil {
				read, f = newSite()
			}
			c.heavy = false
			result.begin(c, rows)
			for row := range rows {
				if c.row = row; row%stretchRows == 0 {
					read(c)
				}
				if row%rowsPerCheck == rowsPerCheck-1 || c.heavy || len(c.buf) > stepsPerCheck {
					env.CheckCancel()
				}
				value, err := f(c)
				if err != nil && !errors.Is(err, errNull) {
					return err
				}
				if result.put(c, value); err != nil {
					out.SetNull(row)
				}
			}
			if cap(c.buf)+cap(c.form) > keptBuffer {
				c.buf, c.form = nil, nil
			}
			c.releaseArrays()
			c.regexps.release()
			return nil
		}
	})
}

func unary[A, R any](name string, a shape[A], result shape[R], f func(*call, A) (R, error)) *Function {
	return stretchwise(name, kinds(a.kind), result, func() (func(*call), func(*call) (R, error)) {
		x := new(stretch[A])
		return func(c *call) { x.read(c, &a, 0) }, func(c *call) (R, error) { return f(c, x.at(c.row)) }
	})
}

func binary[A, B, R any](name string, a shape[A], b shape[B], result shape[R], f func(*call, A, B) (R, error)) *Function {
	return stretchwise(name, kinds(a.kind, b.kind), result, func() (func(*call), func(*call) (R, error)) {
		x, y := new(stretch[A]), new(stretch[B])
		return func(c *call) { x.read(c, &a, 0); y.read(c, &b, 1) }, func(c *call) (R, error) { return f(c, x.at(c.row), y.at(c.row)) }
	})
}

func ternary[A, B, C, R any](
	name string, a shape[A], b shape[B], third shape[C], result shape[R], f func(*call, A, B, C) (R, error),
) *Function {
	return stretchwise(name, kinds(a.kind, b.kind, third.kind), result, func() (func(*call), func(*call) (R, error)) {
		x, y, z := new(stretch[A]), new(stretch[B]), new(stretch[C])
		return func(c *call) { x.read(c, &a, 0); y.read(c, &b, 1); z.read(c, &third, 2) },
			func(c *call) (R, error) { return f(c, x.at(c.row), y.at(c.row), z.at(c.row)) }
	})
}

// total is unary for a function that needs no call and cannot fail.
func total[A, R any](name string, a shape[A], result shape[R], f func(A) R) *Function {
	return unary(name, a, result, func(_ *call, x A) (R, error) { return f(x), nil }).infallible()
}

// total2 is total for two arguments.
func total2[A, B, R any](name string, a shape[A], b shape[B], result shape[R], f func(A, B) R) *Function {
	return binary(name, a, b, result, func(_ *call, x A, y B) (R, error) { return f(x, y), nil }).infallible()
}

// partial is unary for a function that needs no call.
func partial[A, R any](name string, a shape[A], result shape[R], f func(A) (R, error)) *Function {
	return unary(name, a, result, func(_ *call, x A) (R, error) { return f(x) })
}

// partial2 is partial for two arguments.
func partial2[A, B, R any](name string, a shape[A], b shape[B], result shape[R], f func(A, B) (R, error)) *Function {
	return binary(name, a, b, result, func(_ *call, x A, y B) (R, error) { return f(x, y) })
}

// clockFor returns the clock by which a timestamp of a kind is read.
func (c *call) clockFor(kind types.Kind) *types.Clock {
	zone := c.env.Zone
	if kind != types.TimestampTZ {
		zone = nil
	}
	if zone != c.zone {
		c.zone, c.clock = zone, types.NewClock(zone)
	}
	return &c.clock
}

// clockNamed returns the clock of a zone that is given as an argument.
func (c *call) clockNamed(name string) (*types.Clock, error) {
	if c.zone == nil || name != c.zoneName {
		zone, err := types.LookupZone(name)
		if err != nil {
			return nil, err
		}
		c.zone, c.zoneName, c.clock = zone, strings.Clone(name), types.NewClock(zone)
	}
	return &c.clock, nil
}

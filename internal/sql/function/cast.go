package function

import (
	"slices"
	"sync"

	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// Context says where a cast is asked for. Each allows the casts of those before it.
type Context uint8

// The contexts.
const (
	Implicit Context = iota
	Assignment
	Explicit
	never
)

// declaredCasts holds the casts that families declare, by their kinds.
var declaredCasts = func() map[[2]types.Kind]declaredCast {
	table := map[[2]types.Kind]declaredCast{}
	for _, cast := range slices.Concat(oidCasts(), scalarCasts(), byteaCasts(), jsonCasts()) {
		table[[2]types.Kind{cast.fn.Args[0], cast.fn.Result}] = cast
	}
	return table
}()

func castContext(from, to types.Kind) Context {
	if from == to || from == types.Unknown {
		return Implicit
	}
	if source, target := castRank(from), castRank(to); source >= 0 && target >= 0 && categoryOf(from) == categoryOf(to) {
		if source < target {
			return Implicit
		}
		return Assignment
	}
	if declared, ok := declaredCasts[[2]types.Kind{from, to}]; ok {
		return declared.context
	}
	switch source, target := categoryOf(from), categoryOf(to); {
	case from.IsArray() && to == to.Array():
		return castContext(from.Elem(), to.Elem())
	case source == stringCategory && target == source, from == types.InternalChar && to == types.Text:
		return Implicit
	case target == stringCategory, source == stringCategory && to == types.InternalChar:
		return Assignment
	case source == stringCategory && to != types.Unknown,
		from == types.Bool && to == types.Int4, from == types.Int4 && to == types.Bool:
		return Explicit
	}
	return never
}

// castRank orders the kinds of a category, which convert implicitly upward.
func castRank(kind types.Kind) int {
	return slices.Index([]types.Kind{
		types.Int2, types.Int4, types.Int8, types.Numeric, types.Float4, types.Float8,
		types.Date, types.Timestamp, types.TimestampTZ,
	}, kind)
}

// Cast returns the function that converts between two types and applies the
// modifier of the second, if context allows it. The call's type must be to.
func Cast(from, to types.Type, context Context) (*Function, bool) {
	if castContext(from.Kind, to.Kind) > context || from.Enum != nil && to.Enum != nil && from.Enum.OID != to.Enum.OID {
		return nil, false
	}
	switch variants := castsBetween(from.Kind, to.Kind); {
	case to.Mod == 0 || from == to:
		return variants.plain, true
	case context == Explicit:
		return variants.explicit, true
	default:
		return variants.assigned, true
	}
}

// castVariants are the casts between two kinds: without a modifier, and with
// one, which an explicit cast meets by cutting text where an assignment fails.
type castVariants struct{ plain, assigned, explicit *Function }

// casts holds the casts of each pair of kinds, made when they are first asked for.
var casts sync.Map

func castsBetween(from, to types.Kind) castVariants {
	pair := uint16(from)<<8 | uint16(to)
	variants, ok := casts.Load(pair)
	if !ok {
		variants, _ = casts.LoadOrStore(pair, newCasts(from, to))
	}
	return variants.(castVariants)
}

func newCasts(from, to types.Kind) castVariants {
	if from.IsArray() && to == to.Array() {
		of := castsBetween(from.Elem(), to.Elem())
		plain := eachElement(of.plain, from, to)
		if of.assigned == of.plain {
			return castVariants{plain, plain, plain}
		}
		assigned := eachElement(of.assigned, from, to)
		if of.explicit == of.assigned {
			return castVariants{plain, assigned, assigned}
		}
		return castVariants{plain, assigned, eachElement(of.explicit, from, to)}
	}
	plain := conversion(from, to).named(to.Name())
	plain.Syntax = CastSyntax
	assigned := plain.then(fitting(to))
	if to != types.Varchar && to != types.Char {
		return castVariants{plain, assigned, assigned}
	}
	explicit := plain.then(truncation(to))
	explicit.Name += "_truncated"
	return castVariants{plain, assigned, explicit}
}

// then returns the cast f followed by fit, which applies the result's modifier.
func (f *Function) then(fit *Function) *Function {
	if fit == nil {
		return f
	}
	both := f.named(f.Name + "_fitted")
	both.Relabel, both.CanFail, both.Monotonic = false, f.CanFail || fit.CanFail, f.Monotonic && fit.Monotonic
	both.New = func(args []types.Type, result types.Type) Kernel {
		unfitted := types.Of(result.Kind)
		second := fit.New([]types.Type{unfitted}, result)
		if f.Relabel {
			return second
		}
		first, between := f.New(args, unfitted), []*vector.Vector{new(vector.Vector)}
		return func(env *Env, rows int, args []*vector.Vector, out *vector.Vector) error {
			between[0].Init(out.Class(), out.Arena())
			if err := first(env, rows, args, between[0]); err != nil {
				return err
			}
			return second(env, rows, between, out)
		}
	}
	return both
}

// fitting returns the function that applies a kind's modifier, if it has any.
func fitting(kind types.Kind) *Function {
	switch kind {
	case types.Numeric:
		fit := func(c *call, d types.Decimal) (types.Decimal, error) { return types.FitDecimal(d, c.resultType) }
		return unary("", numeric, numeric, fit).monotonic(0).tryFirst(alreadyFitted)
	case types.Varchar, types.Char:
		return unary("", textShape(kind), sliceOf(kind), func(c *call, s string) (extent, error) {
			s, err := types.FitText(s, c.resultType)
			return extent{0, len(s)}, err
		})
	case types.Timestamp, types.TimestampTZ, types.Time:
		fit := func(c *call, micros int64) (int64, error) { return types.FitTimestamp(micros, c.resultType), nil }
		return unary("", intShape(kind), intShape(kind), fit).infallible().monotonic(0)
	case types.Interval:
		return unary("", interval, interval, func(c *call, s types.Span) (types.Span, error) { return types.FitSpan(s, c.resultType) })
	default:
		return nil
	}
}

// alreadyFitted passes on numerics that have the scale and precision of result.
func alreadyFitted(result types.Type) shortcut {
	precision, scale, _ := result.PrecisionScale()
	limit := types.Pow10[min(precision, len(types.Pow10)-1)] - 1
	return func(_ *Env, args []*vector.Vector, out *vector.Vector) bool {
		v := args[0]
		if !v.Layout().IsInt() || int(v.Scale()) != scale || v.Display() != nil || !boundsOf(v.Bounds()).within(bounds{-limit, limit}) {
			return false
		}
		out.Alias(v)
		return true
	}
}

func truncation(kind types.Kind) *Function {
	return unary("", text, sliceOf(kind), func(c *call, s string) (extent, error) {
		return extent{0, len(types.TruncateText(s, c.resultType))}, nil
	}).infallible()
}

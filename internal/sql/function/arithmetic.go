package function

import (
	"math"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// operator is one of + - * / %.
type operator byte

func arithmeticFunctions() []*Function {
	var all []*Function
	for _, a := range integerKinds {
		for _, b := range integerKinds {
			for _, op := range []operator("+-*/") {
				all = append(all, op.ofIntegers(a, b, max(a, b)))
			}
		}
		shape, remainder := intShape(a), operator('%').ofIntegers(a, a, a)
		negate := func(i int64) (int64, error) { return narrow(types.Int128From(i).Neg(), a) }
		abs := partial("abs", shape, shape, func(i int64) (int64, error) { return narrow(types.Int128From(i).Abs(), a) })
		all = append(all, remainder, remainder.named("mod"), partial("-", shape, shape, negate), identity("+", a, a), abs, abs.named("@"))
	}
	remainder := partial2("%", numeric, numeric, numeric, types.Decimal.Mod)
	return append(all,
		operator('+').ofDecimals(types.Decimal.Add),
		operator('-').ofDecimals(types.Decimal.Sub),
		operator('*').ofDecimals(types.Decimal.Mul),
		partial2("/", numeric, numeric, numeric, types.Decimal.Div).tryFirst(quotientLoop),
		remainder, remainder.named("mod"),
		total("-", numeric, numeric, types.Decimal.Neg).tryFirst(signLoop(true)),
		identity("+", types.Numeric, types.Numeric),
	)
}

// identity defines a function whose result is a view of its argument.
func identity(name string, arg, result types.Kind) *Function {
	alias := func(_ *Env, _ int, args []*vector.Vector, out *vector.Vector) error {
		out.Alias(args[0])
		return nil
	}
	return define(name, result, kinds(arg), stateless(alias)).infallible().monotonic(0)
}

func outOfRange(kind types.Kind) error {
	return pgerr.New(pgerr.NumericValueOutOfRange, "%s out of range", kind)
}

// narrow returns i if it is within the range of an integer kind.
func narrow(i types.Int128, kind types.Kind) (int64, error) {
	n, ok := i.Int64()
	if lo, hi := kind.Range(); !ok || n < lo || n > hi {
		return 0, outOfRange(kind)
	}
	return n, nil
}

func (op operator) ofIntegers(a, b, result types.Kind) *Function {
	f := partial2(string(op), intShape(a), intShape(b), intShape(result), func(x, y int64) (int64, error) {
		switch {
		case op != '/' && op != '%':
			return narrow(op.exact(x, y), result)
		case y == 0:
			return 0, types.ErrDivisionByZero
		case op == '%':
			return x % y, nil
		case y == -1:
			return narrow(types.Int128From(x).Neg(), result)
		}
		return x / y, nil
	})
	f.Monotonic = op == '+' || op == '-'
	lo, hi := result.Range()
	return f.tryFirst(op.within(lo, hi))
}

// exact applies +, - or * without overflow.
func (op operator) exact(a, b int64) types.Int128 {
	switch op {
	case '+':
		return types.Int128From(a).Add(types.Int128From(b))
	case '-':
		return types.Int128From(a).Sub(types.Int128From(b))
	default:
		return types.Mul64(a, b)
	}
}

func (op operator) ofDecimals(f func(a, b types.Decimal) (types.Decimal, error)) *Function {
	return partial2(string(op), numeric, numeric, numeric, f).infallible().tryFirst(func(types.Type) shortcut {
		l := &loop{op: op, limits: bounds{math.MinInt64, math.MaxInt64}}
		return func(_ *Env, args []*vector.Vector, out *vector.Vector) bool { return l.decimals(args[0], args[1], out) }
	})
}

// within returns the shortcut for integers whose results are surely from lo to hi.
func (op operator) within(lo, hi int64) func(types.Type) shortcut {
	return func(types.Type) shortcut {
		l := &loop{op: op, limits: bounds{lo, hi}}
		return func(_ *Env, args []*vector.Vector, out *vector.Vector) bool {
			return l.integers(args[0], args[1], out, 1, 1)
		}
	}
}

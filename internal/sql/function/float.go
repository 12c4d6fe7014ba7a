package function

import (
	"cmp"
	"math"
	"slices"

	"github.com/terrace/terrace/internal/kernel/precise"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

var (
	errFloatOverflow  error = pgerr.New(pgerr.NumericValueOutOfRange, "value out of range: overflow")
	errFloatUnderflow error = pgerr.New(pgerr.NumericValueOutOfRange, "value out of range: underflow")
)

func floatFunctions() []*Function {
	var all []*Function
	for _, a := range floatKinds {
		for _, b := range floatKinds {
			for _, op := range []operator("+-*/") {
				all = append(all, define(string(op), max(a, b), kinds(a, b), stateless(op.ofFloats(max(a, b)))))
			}
		}
		shape := floatShape(a)
		abs := total("abs", shape, shape, math.Abs)
		all = append(all, total("-", shape, shape, func(f float64) float64 { return -f }), identity("+", a, a), abs, abs.named("@"))
	}
	power := twinned2("power", tryPowers, floatPower)
	cubeRoot := total("cbrt", double, double, math.Cbrt)
	root := define("sqrt", types.Float8, kinds(types.Float8), stateless(squareRoots))
	return append(all,
		eachFloat("round", math.RoundToEven).monotonic(0),
		eachFloat("trunc", math.Trunc).monotonic(0),
		eachFloat("floor", math.Floor).monotonic(0),
		eachFloat("ceil", math.Ceil).monotonic(0),
		total("sign", double, double, func(f float64) float64 {
			if math.IsNaN(f) {
				return 0
			}
			return float64(cmp.Compare(f, 0))
		}),
		root, root.named("|/"), cubeRoot, cubeRoot.named("||/"),
		twinned("exp", precise.Fast.Exp, func(f float64) (float64, error) {
			if !finite(f) {
				return math.Exp(f), nil
			}
			return inRange(precise.Exp(f))
		}),
		twinned("ln", precise.Fast.Log, floatLog(precise.Log)), twinned("log", precise.Fast.Log10, floatLog(precise.Log10)),
		power, power.named("^"),
		rowwise("pi", nil, double, func(*call) (float64, error) { return math.Pi, nil }).infallible(),
		total("erf", double, double, math.Erf), total("erfc", double, double, math.Erfc),
		partial("gamma", double, double, func(f float64) (float64, error) {
			if math.IsNaN(f) || math.IsInf(f, 1) {
				return f, nil
			}
			if result := math.Gamma(f); !math.IsNaN(result) {
				return inRange(result)
			}
			return 0, errFloatOverflow
		}),
		partial("lgamma", double, double, func(f float64) (float64, error) {
			if result, _ := math.Lgamma(f); finite(result) {
				return result, nil
			} else if finite(f) {
				return 0, errFloatOverflow
			}
			return math.Abs(f), nil
		}),
	)
}

// eachFloat is total for a function of a double precision that is too cheap to call row by row.
func eachFloat(name string, f func(float64) float64) *Function {
	return define(name, types.Float8, kinds(types.Float8), stateless(func(_ *Env, rows int, args []*vector.Vector, out *vector.Vector) error {
		dst := vector.Make[float64](out, rows)
		for i, x := range vector.Data[float64](args[0])[:rows] {
			dst[i] = f(x)
		}
		return nil
	})).infallible()
}

// twinned2 defines a function of two doubles that calls f only for the rows that try leaves as NaN.
func twinned2(name string, try func(dst, a, b []float64), f func(a, b float64) (float64, error)) *Function {
	return define(name, types.Float8, kinds(types.Float8, types.Float8), stateless(func(_ *Env, rows int, args []*vector.Vector, out *vector.Vector) (err error) {
		dst, a, b := vector.Make[float64](out, rows), vector.Data[float64](args[0]), vector.Data[float64](args[len(args)-1])
		try(dst, a, b)
		for i, result := range dst {
			if math.IsNaN(result) {
				if dst[i], err = f(a[i], b[i]); err != nil {
					return err
				}
			}
		}
		return nil
	}))
}

// twinned is twinned2 for one argument.
func twinned(name string, twin precise.Twin, f func(float64) (float64, error)) *Function {
	one := twinned2(name, twin.Try, func(x, _ float64) (float64, error) { return f(x) })
	one.Args = one.Args[:1]
	return one
}

func squareRoots(_ *Env, rows int, args []*vector.Vector, out *vector.Vector) error {
	dst := vector.Make[float64](out, rows)
	for i, x := range vector.Data[float64](args[0])[:rows] {
		if x < 0 {
			return types.ErrNegativeRoot
		}
		dst[i] = math.Sqrt(x)
	}
	return nil
}

func finite(f float64) bool { return math.Abs(f) <= math.MaxFloat64 }

// isExtreme reports whether f is zero or not finite.
func isExtreme(f float64) bool { return math.Float64bits(f)<<1-1 >= 0x7ff<<53-1 }

// inRange checks a result that is known to be neither zero nor infinite.
func inRange(f float64) (float64, error) {
	switch {
	case f == 0:
		return 0, errFloatUnderflow
	case math.IsInf(f, 0):
		return 0, errFloatOverflow
	}
	return f, nil
}

// ofFloats computes in double precision. Rounding that to a real gives what
// computing in reals would.
func (op operator) ofFloats(result types.Kind) Kernel {
	return func(_ *Env, rows int, args []*vector.Vector, out *vector.Vector) error {
		dst, a, b := vector.Make[float64](out, rows), vector.Data[float64](args[0]), vector.Data[float64](args[1])
		if op.floats(dst, a[:len(dst)], b[:len(dst)]); result == types.Float4 {
			for i, f := range dst {
				dst[i] = float64(float32(f))
			}
		}
		for i, f := range dst {
			if isExtreme(f) {
				if err := op.checkFloat(a[i], b[i], f); err != nil {
					return err
				}
			}
		}
		return nil
	}
}

func (op operator) floats(dst, a, b []float64) {
	switch op {
	case '+':
		for i := range dst {
			dst[i] = a[i] + b[i]
		}
	case '-':
		for i := range dst {
			dst[i] = a[i] - b[i]
		}
	case '*':
		for i := range dst {
			dst[i] = a[i] * b[i]
		}
	default:
		for i := range dst {
			dst[i] = a[i] / b[i]
		}
	}
}

// checkFloat decides whether a result that is zero or not finite is an error.
func (op operator) checkFloat(a, b, result float64) error {
	if op == '/' && b == 0 && !math.IsNaN(a) {
		return types.ErrDivisionByZero
	}
	if !finite(a) || !finite(b) || result == 0 && (op == '+' || op == '-' || a == 0 || b == 0) {
		return nil
	}
	_, err := inRange(result)
	return err
}

func floatLog(log func(float64) float64) func(float64) (float64, error) {
	return func(f float64) (float64, error) {
		switch {
		case f == 0:
			return 0, types.ErrZeroLog
		case f < 0:
			return 0, types.ErrNegativeLog
		case !finite(f):
			return f, nil
		}
		return log(f), nil
	}
}

func tryPowers(dst, bases, exponents []float64) {
	if slices.ContainsFunc(exponents, func(e float64) bool { return e != 2 }) {
		precise.Fast.Pow.Try(dst, bases, exponents)
		return
	}
	for i, base := range bases {
		if dst[i] = base * base; isExtreme(dst[i]) {
			dst[i] = math.NaN()
		}
	}
}

func floatPower(base, exponent float64) (float64, error) {
	switch {
	case base == 0 && exponent < 0:
		return 0, types.ErrZeroPower
	case base < 0 && math.Floor(exponent) < exponent:
		return 0, types.ErrComplexPower
	case !finite(base) || !finite(exponent) || base == 0 || math.Abs(base) == 1:
		return math.Pow(base, exponent), nil
	case exponent == 2:
		return inRange(base * base)
	}
	result := precise.Pow(math.Abs(base), exponent)
	if base < 0 && math.Mod(exponent, 2) != 0 {
		result = -result
	}
	return inRange(result)
}

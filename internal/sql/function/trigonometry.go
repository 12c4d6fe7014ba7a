package function

import (
	"math"

	"github.com/terrace/terrace/internal/kernel/precise"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
)

var errInputRange error = pgerr.New(pgerr.NumericValueOutOfRange, "input is out of range")

const radiansPerDegree = math.Pi / 180

func trigonometricFunctions() []*Function {
	const most = math.MaxFloat64
	within := func(name string, lo, hi float64, f func(float64) float64) *Function {
		return partial(name, double, double, limited(lo, hi, f))
	}
	scaling := func(name string, op operator) *Function {
		f := define(name, types.Float8, kinds(types.Float8, types.Float8), stateless(op.ofFloats(types.Float8)))
		return withDefault(f, types.FloatValue(radiansPerDegree)).monotonic(0)
	}
	atan2 := twinned2("atan2", precise.Fast.Atan2.Try, func(y, x float64) (float64, error) { return precise.Atan2(y, x), nil }).infallible()
	return []*Function{
		twinned("sin", precise.Fast.Sin, limited(-most, most, precise.Sin)), twinned("cos", precise.Fast.Cos, limited(-most, most, precise.Cos)),
		within("tan", -most, most, precise.Tan), within("cot", -most, most, func(x float64) float64 { return 1 / precise.Tan(x) }),
		twinned("asin", precise.Fast.Asin, limited(-1, 1, precise.Asin)), twinned("acos", precise.Fast.Acos, limited(-1, 1, precise.Acos)),
		withDefault(atan2.named("atan"), types.FloatValue(1)), atan2,

		within("sind", -most, most, func(x float64) float64 { sin, _ := sinCosDegrees(x); return sin }),
		within("cosd", -most, most, func(x float64) float64 { _, cos := sinCosDegrees(x); return cos }),
		within("tand", -most, most, func(x float64) float64 { return ratioOfDegrees(sinCosDegrees(x)) }),
		within("cotd", -most, most, func(x float64) float64 { sin, cos := sinCosDegrees(x); return ratioOfDegrees(cos, sin) }),
		within("asind", -1, 1, arcSineDegrees),
		within("acosd", -1, 1, func(x float64) float64 {
			if x > 0.5 {
				return precise.Acos(x) / (math.Pi / 3) * 60
			}
			return 90 - arcSineDegrees(x)
		}),
		total("atand", double, double, func(x float64) float64 { return precise.Atan2(x, 1) / (math.Pi / 4) * 45 }),
		total2("atan2d", double, double, double, func(y, x float64) float64 { return precise.Atan2(y, x) / (math.Pi / 4) * 45 }),
		scaling("radians", '*'), scaling("degrees", '/'),

		total("sinh", double, double, hyperbolicSine), total("cosh", double, double, hyperbolicCosine),
		total("tanh", double, double, hyperbolicTangent), total("asinh", double, double, math.Asinh),
		within("acosh", 1, math.Inf(1), math.Acosh), within("atanh", -1, 1, math.Atanh),
	}
}

// limited makes it an error to call f outside a range.
func limited(lo, hi float64, f func(float64) float64) func(float64) (float64, error) {
	return func(x float64) (float64, error) {
		switch {
		case math.IsNaN(x):
			return x, nil
		case x < lo || x > hi:
			return 0, errInputRange
		}
		return f(x), nil
	}
}

// sinCosDegrees works in the first quadrant, scaled so that 30, 60 and 90 degrees give exact results.
func sinCosDegrees(x float64) (sin, cos float64) {
	sinSign, cosSign := 1.0, 1.0
	if x = math.Mod(x, 360); x < 0 {
		x, sinSign = -x, -1
	}
	if x > 180 {
		x, sinSign = 360-x, -sinSign
	}
	if x > 90 {
		x, cosSign = 180-x, -1
	}
	if x <= 30 {
		sin = smallSine(x)
	} else {
		sin = smallCosine(90 - x)
	}
	if x <= 60 {
		cos = smallCosine(x)
	} else {
		cos = smallSine(90 - x)
	}
	return sinSign * sin, cosSign * cos
}

// These are the sine of 30 degrees and one less the cosine of 60, as floats compute them.
const sine30, versine60 = 0.49999999999999994, 0.4999999999999999

func smallSine(degrees float64) float64 { return precise.Sin(degrees*radiansPerDegree) / sine30 / 2 }

func smallCosine(degrees float64) float64 {
	return 1 - (1-precise.Cos(degrees*radiansPerDegree))/versine60/2
}

func ratioOfDegrees(a, b float64) float64 {
	if a == 0 {
		return 0
	}
	return a / b
}

func arcSineDegrees(x float64) float64 {
	if math.Abs(x) <= 0.5 {
		return precise.Asin(x) / (math.Pi / 6) * 30
	}
	return math.Copysign(90-float64(precise.Acos(math.Abs(x))/(math.Pi/3)*60), x)
}

// Past this the lesser of the two powers in a hyperbolic function makes no difference.
const hyperbolicLimit = 22

// halfExp returns half of e to the power of x, which may itself be too large.
func halfExp(x float64) float64 {
	if x > 709 {
		root := precise.Exp(min(x/2, 800))
		return root / 2 * root
	}
	return precise.Exp(x) / 2
}

func hyperbolicSine(x float64) float64 {
	switch t := math.Expm1(math.Abs(x)); {
	case math.Abs(x) >= hyperbolicLimit:
		return math.Copysign(halfExp(math.Abs(x)), x)
	case math.Abs(x) < 1:
		return math.Copysign((2*t-t*t/(t+1))/2, x)
	default:
		return math.Copysign((t+t/(t+1))/2, x)
	}
}

func hyperbolicCosine(x float64) float64 {
	if x = math.Abs(x); x < math.Ln2/2 || math.IsNaN(x) {
		t := math.Expm1(x)
		return 1 + t*t/(2*(1+t))
	}
	half := halfExp(x)
	return half + 0.25/half
}

func hyperbolicTangent(x float64) float64 {
	if math.Abs(x) >= 1 {
		return math.Copysign(1-2/(math.Expm1(2*math.Abs(x))+2), x)
	}
	t := math.Expm1(-2 * math.Abs(x))
	return math.Copysign(-t/(t+2), x)
}

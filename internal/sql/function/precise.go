package function

import "math"

// precise is a number held as the sum of two floats. Package math's Exp, Log
// and Pow are often off in the last digits, while those of PostgreSQL's C
// library all but always round correctly; at this precision ours do too.
type precise struct{ hi, lo float64 }

var (
	preciseLn2    = precise{math.Ln2, math.Ln2 - 0x1.62e42fefa39efp-1}
	preciseLog10E = precise{math.Log10E, math.Log10E - 0x1.bcb7b1526e50ep-2}
)

func exactSum(a, b float64) precise {
	sum := a + b
	bPart := sum - a
	return precise{sum, (a - (sum - bPart)) + (b - bPart)}
}

func (p precise) add(q precise) precise {
	sum := exactSum(p.hi, q.hi)
	return exactSum(sum.hi, sum.lo+p.lo+q.lo)
}

func (p precise) mul(q precise) precise {
	product := float64(p.hi * q.hi) // The conversion forbids fusing.
	return exactSum(product, math.FMA(p.hi, q.hi, -product)+p.hi*q.lo+p.lo*q.hi)
}

// expm1 returns one less than e to the power of p, whose magnitude is below one.
func (p precise) expm1() precise {
	const halvings = 8
	x := precise{p.hi / (1 << halvings), p.lo / (1 << halvings)}
	h := x.hi
	tail := h * (1.0/6 + h*(1.0/24+h*(1.0/120+h*(1.0/720+h/5040))))
	result := x.add(x.mul(x).mul(exactSum(0.5, tail)))
	for range halvings {
		result = result.mul(result.add(precise{hi: 2}))
	}
	return result
}

// exp returns the float nearest to e to the power of p, which is finite.
func (p precise) exp() float64 {
	if math.Abs(p.hi) > 800 {
		return math.Exp(p.hi)
	}
	twos := math.Round(p.hi / math.Ln2)
	rest := p.add(preciseLn2.mul(precise{hi: -twos}))
	return math.Ldexp(rest.expm1().add(precise{hi: 1}).hi, int(twos))
}

// logSteps is how many fractions, in equal steps up to one, have their logarithms in a table.
const logSteps = 256

// stepLogs refines math.Log by one step of Newton's method.
var stepLogs = func() (table [logSteps * 3 / 2]precise) {
	for i := logSteps / 2; i < len(table); i++ {
		fraction := float64(i) / logSteps
		guess := math.Log(fraction)
		table[i] = precise{hi: -guess}.expm1().mul(precise{hi: fraction}).add(precise{hi: fraction - 1}).add(precise{hi: guess})
	}
	return table
}()

// preciseLog returns the logarithm of a positive, finite f.
func preciseLog(f float64) precise {
	fraction, twos := math.Frexp(f)
	if fraction < math.Sqrt2/2 {
		fraction, twos = fraction*2, twos-1
	}
	i := int(fraction*logSteps + 0.5)
	step := float64(i) / logSteps
	// The fraction is the step times one more than r, whose logarithm has a short series.
	r := (fraction - step) / step
	rLow, square := math.FMA(-r, step, fraction-step)/step, float64(r*r)
	tail := r * square * (1.0/3 + r*(-1.0/4+r*(1.0/5+r*(-1.0/6+r*(1.0/7+r*(-1.0/8+r/9))))))
	series := exactSum(r, -square/2)
	series.lo += rLow*(1-r) - math.FMA(r, r, -square)/2 + tail
	return preciseLn2.mul(precise{hi: float64(twos)}).add(stepLogs[i]).add(series)
}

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

// preciseLog refines math.Log of a positive, finite f by one step of Newton's method.
func preciseLog(f float64) precise {
	fraction, twos := math.Frexp(f)
	if fraction < math.Sqrt2/2 {
		fraction, twos = fraction*2, twos-1
	}
	guess := math.Log(fraction)
	correction := precise{hi: -guess}.expm1().mul(precise{hi: fraction}).add(precise{hi: fraction - 1})
	return correction.add(precise{hi: guess}).add(preciseLn2.mul(precise{hi: float64(twos)}))
}

// Package precise owns logarithms, powers and trigonometry of floats. Package math's
// are often off in the last digits, while those of PostgreSQL's C library all but
// always round correctly. These do too, by working with twice the digits.
package precise

import "math"

// pair is a number held as the sum of two floats.
type pair struct{ hi, lo float64 }

var (
	ln2    = pair{math.Ln2, math.Ln2 - 0x1.62e42fefa39efp-1}
	log10E = pair{math.Log10E, math.Log10E - 0x1.bcb7b1526e50ep-2}
)

func exactSum(a, b float64) pair {
	sum := a + b
	bPart := sum - a
	return pair{sum, (a - (sum - bPart)) + (b - bPart)}
}

func (p pair) add(q pair) pair {
	sum := exactSum(p.hi, q.hi)
	return exactSum(sum.hi, sum.lo+p.lo+q.lo)
}

func (p pair) mul(q pair) pair {
	product := float64(p.hi * q.hi) // The conversion forbids fusing.
	return exactSum(product, math.FMA(p.hi, q.hi, -product)+p.hi*q.lo+p.lo*q.hi)
}

// expm1 returns one less than e to the power of p, whose magnitude is below one.
func (p pair) expm1() pair {
	const halvings = 8
	x := pair{p.hi / (1 << halvings), p.lo / (1 << halvings)}
	h := x.hi
	tail := h * (1.0/6 + h*(1.0/24+h*(1.0/120+h*(1.0/720+h/5040))))
	result := x.add(x.mul(x).mul(exactSum(0.5, tail)))
	for range halvings {
		result = result.mul(result.add(pair{hi: 2}))
	}
	return result
}

// exp returns the float nearest to e to the power of p, which is finite.
func (p pair) exp() float64 {
	if math.Abs(p.hi) > 800 {
		return math.Exp(p.hi)
	}
	twos := math.Round(p.hi / math.Ln2)
	rest := p.add(ln2.mul(pair{hi: -twos}))
	return math.Ldexp(rest.expm1().add(pair{hi: 1}).hi, int(twos))
}

// logSteps is how many fractions, in equal steps up to one, have their logarithms in a table.
const logSteps = 256

// stepLogs refines math.Log by one step of Newton's method.
var stepLogs = func() (table [2 * logSteps]pair) {
	for i := logSteps / 2; i < logSteps*3/2; i++ {
		fraction := float64(i) / logSteps
		guess := math.Log(fraction)
		table[i] = pair{hi: -guess}.expm1().mul(pair{hi: fraction}).add(pair{hi: fraction - 1}).add(pair{hi: guess})
	}
	return table
}()

// logarithm returns the logarithm of a positive, finite f.
func logarithm(f float64) pair {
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
	return ln2.mul(pair{hi: float64(twos)}).add(stepLogs[i]).add(series)
}

// Log returns the natural logarithm of a positive, finite f.
func Log(f float64) float64 { return logarithm(f).hi }

// Log10 is Log to the base of ten.
func Log10(f float64) float64 { return logarithm(f).mul(log10E).hi }

// Exp returns e to the power of a finite f.
func Exp(f float64) float64 { return pair{hi: f}.exp() }

// Pow returns a power of a positive base. Both arguments are finite.
func Pow(base, exponent float64) float64 {
	// Past this limit every result overflows or underflows alike.
	return logarithm(base).mul(pair{hi: min(max(exponent, -1e30), 1e30)}).exp()
}

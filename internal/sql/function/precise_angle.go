package function

import "math"

// circleSteps is how many angles round the circle have their sines in a table.
const circleSteps = 256

// A step is the sum of these three floats.
const (
	stepHigh   = 0x1.921fb54442d18p-6
	stepMiddle = 0x1.1a62633145c07p-60
	stepLow    = 2*math.Pi/circleSteps - stepHigh - stepMiddle
)

var stepSines = func() (table [circleSteps]precise) {
	const quarter, half = circleSteps / 4, circleSteps / 2
	for i := 1; i <= quarter; i++ {
		angle := precise{stepHigh, stepMiddle}.mul(precise{hi: float64(i)})
		sum, term := angle, angle
		for n := 2.0; n < 40; n += 2 {
			term = term.mul(angle).mul(angle).div(precise{hi: -n * (n + 1)})
			sum = sum.add(term)
		}
		table[i], table[half-i], table[half+i], table[circleSteps-i] = sum, sum, sum.neg(), sum.neg()
	}
	return table
}()

func (p precise) neg() precise { return precise{-p.hi, -p.lo} }

func (p precise) div(q precise) precise {
	first := p.hi / q.hi
	return exactSum(first, p.add(q.mul(precise{hi: -first})).hi/q.hi)
}

func (p precise) sqrt() precise {
	root := precise{hi: math.Sqrt(p.hi)}
	if root.hi == 0 {
		return root
	}
	return exactSum(root.hi, p.add(root.mul(root).neg()).hi/(2*root.hi))
}

// angle is a number of steps and a rest of at most half of one.
type angle struct {
	steps int
	rest  precise
}

// maxAngle is the largest from which steps can be taken without loss.
const maxAngle = 1 << 40

func angleOf(x float64) angle {
	n := math.RoundToEven(x * (1 / stepHigh))
	rest := precise{hi: math.FMA(-n, stepHigh, x)}.add(precise{stepMiddle, stepLow}.mul(precise{hi: -n}))
	return angle{int(n), rest}
}

func (a angle) sin() precise {
	sin, cos := stepSines[a.steps&(circleSteps-1)], stepSines[(a.steps+circleSteps/4)&(circleSteps-1)]
	r, square := a.rest.hi, a.rest.hi*a.rest.hi
	sinTail := r * square * (-1.0/6 + square*(1.0/120-square/5040))
	cosTail := square * (-0.5 + square*(1.0/24+square*(-1.0/720+square/40320)))
	sin.lo += sin.hi*cosTail + cos.hi*sinTail
	return sin.add(cos.mul(a.rest))
}

func (a angle) cos() precise { return angle{a.steps + circleSteps/4, a.rest}.sin() }

func sine(x float64) float64 {
	if x == 0 || math.Abs(x) > maxAngle {
		return math.Sin(x)
	}
	return angleOf(x).sin().hi
}

func cosine(x float64) float64 {
	if math.Abs(x) > maxAngle {
		return math.Cos(x)
	}
	return angleOf(x).cos().hi
}

func tangent(x float64) float64 {
	if x == 0 || math.Abs(x) > maxAngle {
		return math.Tan(x)
	}
	a := angleOf(x)
	return a.sin().div(a.cos()).hi
}

// direction refines math.Atan2 by the small angle that is left after turning back by it.
func direction(y, x precise) float64 {
	guess := math.Atan2(y.hi, x.hi)
	if size := math.Abs(x.hi) + math.Abs(y.hi); guess == 0 || !(0x1p-900 < size && size < 0x1p900) {
		return guess
	}
	a := angleOf(guess)
	sin, cos := a.sin(), a.cos()
	return guess + y.mul(cos).add(x.mul(sin).neg()).hi/(x.hi*cos.hi+y.hi*sin.hi)
}

func arcTangent(y, x float64) float64 { return direction(precise{hi: y}, precise{hi: x}) }

// otherLeg returns that of a right triangle whose hypotenuse is one.
func otherLeg(x float64) precise { return exactSum(1, -x).mul(exactSum(1, x)).sqrt() }

func arcSine(x float64) float64 { return direction(precise{hi: x}, otherLeg(x)) }

func arcCosine(x float64) float64 { return direction(otherLeg(x), precise{hi: x}) }
